import { html, nothing } from "lit";
import { withCode } from "../../ui/controls.js";

/** @import { Answer } from "./explanations.js" */

/**
 * What `stillpoint explain` says of a flag.
 * @param {Answer | undefined} explanation None while it is on its way.
 */
export function explanationOf(explanation) {
  if (!explanation) return html`<p class="explanation hint">Replaying…</p>`;
  const { origin, summary, changes } = explanation;
  const rows = evidence(explanation);
  return html`<div class="explanation">
    <p><span class="origin" title="Where the fault comes from">${origin === "none" ? "no fault" : origin}</span> <span class="summary">${withCode(summary)}</span></p>
    ${changes.map((change) => html`<p class="changed">Changed: ${change}</p>`)}
    ${rows.length > 0 ? html`<details><summary>Evidence</summary><dl>${rows.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl></details>` : nothing}
  </div>`;
}

/** @param {Answer} explanation */
function evidence({
  experiments = [],
  correctors = [],
  channels = [],
  phases = [],
  tree,
  source,
  checks = [],
}) {
  return [
    ...experiments.map(({ change, corrector, gone }) => [
      "Tried",
      `${corrector} ${change === "off" ? "off" : "at its defaults"}: ${gone ? "gone" : "stays"}`,
    ]),
    ...correctors.map(({ corrector, joint, correction_mm, saturated }) => {
      const limits = Object.keys(saturated).join(", ");
      return [
        "Acted",
        `${corrector} ${joint ?? ""} up to ${correction_mm.toFixed(0)} mm${limits && `, limited by ${limits}`}`,
      ];
    }),
    ...channels.map(({ channel, low, high, usual }) => {
      const [from, to, median] = [low, high, usual].map((value) => Number(value.toFixed(3)));
      return ["Channel", `${channel}: ${from} to ${to}, usually ${median}`];
    }),
    ...phases.map(({ channel, words }) => ["Channel", `${channel}: ${words.join(", then ")}`]),
    ...Object.entries(tree?.parameters ?? {}).map(([name, value]) => [
      "Parameter",
      `${name}: ${value.toFixed(2)}`,
    ]),
    ...(source ? [["Source", source]] : []),
    ...checks.map(({ check, layer, value, limit, summary }) => [
      value > limit ? "Over" : "Near",
      `${check} (${layer}): ${summary}`,
    ]),
  ];
}
