// What the mesh-stretch check measured, and the way to its worst edge.
import { html, nothing } from "lit";
import { showEdge } from "../visits.js";
import { settingField } from "./controls.js";

/** @import { App } from "../app.js" */
/** @import { StretchFigures, WorstEdge } from "../types.js" */

/**
 * @param {string} label
 * @param {StretchFigures} figures
 */
const row = (label, { edges, max, p999, over_2x, over_5x }) =>
  html`<tr title="${edges} edges"><th scope="row">${label}</th><td>${max.toFixed(1)}×</td><td>${p999.toFixed(2)}×</td><td>${over_2x}</td><td>${over_5x}</td></tr>`;

/** @param {App} app */
export function skinSection(app) {
  const asked = app.session.inspection.settings.find(
    ({ key }) => key === "checks.mesh-stretch.enabled",
  );
  const stretch = app.checks.scan?.mesh_stretch;
  const toggle =
    asked &&
    settingField(
      app,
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
      ? html`<button @click=${() => app.attempt(() => showEdge(app, edge))}>${words}</button>`
      : nothing;
  return html`${toggle}
    <table aria-label="Stretch of the skin">
      <tr><td></td>${["max", "p99.9", "> 2×", "> 5×"].map((name) => html`<th scope="col">${name}</th>`)}</tr>
      ${row("All edges", stretch)} ${stretch.slivers.edges > 0 ? row("< 1 mm", stretch.slivers) : nothing}
    </table>
    <p class="hint">Seams open by ${(1000 * stretch.gap_m).toFixed(2)} mm at most.</p>
    <div class="row">${button("Go to the worst edge", stretch.worst_edge)} ${button("Go to the worst seam", stretch.worst_gap)}</div>`;
}
