// What the mesh-stretch check measured, and the way to its worst edge.

import { html, nothing } from "lit";
import { showEdge } from "../../state/visits.js";
import { settingField } from "../../ui/controls.js";

/** @import { Figures, WorstEdge } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "view" | "checks">} Parts */

/**
 * @param {string} label
 * @param {Figures} figures
 */
const row = (label, { edges, max, p999, over_2x, over_5x }) =>
  html`<tr title="${edges} edges"><th scope="row">${label}</th><td>${max.toFixed(1)}×</td><td>${p999.toFixed(2)}×</td><td>${over_2x}</td><td>${over_5x}</td></tr>`;

/** @param {Parts} parts */
export function skinSection(parts) {
  const { store, status, checks } = parts;
  const asked = store.session.inspection.settings.find(
    ({ key }) => key === "checks.mesh-stretch.enabled",
  );
  const stretch = checks.scan?.mesh_stretch;
  const toggle =
    asked &&
    settingField(
      parts,
      { ...asked, description: "It takes longer than all other checks" },
      "Measure how far the skin stretches",
    );
  if (!stretch) return toggle;
  /**
   * @param {string} words
   * @param {WorstEdge | null} edge
   */
  const button = (words, edge) =>
    edge
      ? html`<button @click=${() => status.attempt(() => showEdge(parts, edge))}>${words}</button>`
      : nothing;
  return html`${toggle}
    <table aria-label="Stretch of the skin" class=${checks.isStale ? "stale" : ""}>
      <tr><td></td>${["max", "p99.9", "> 2×", "> 5×"].map((name) => html`<th scope="col">${name}</th>`)}</tr>
      ${row("All edges", stretch)} ${stretch.slivers.edges > 0 ? row("< 1 mm", stretch.slivers) : nothing}
    </table>
    <p class="hint">Seams open by ${(1000 * stretch.gap_m).toFixed(2)} mm at most.</p>
    <div class="row">${button("Go to the worst edge", stretch.worst_edge)} ${button("Go to the worst seam", stretch.worst_gap)}</div>`;
}
