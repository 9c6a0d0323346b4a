import { html, nothing } from "lit";
import { flagFinding } from "../flag-edits.js";
import { showFinding } from "../visits.js";
import { icon, settingField } from "./controls.js";
import { Panel } from "./panel.js";
import { skinSection } from "./skin.js";

/** @import { CheckResult, Finding, Layer } from "../types.js" */

/** @type {Layer[]} */
const LAYERS = ["source", "ghost", "solved"];
const SHOWN_FINDINGS = 4;
const MOST_FINDINGS = 200;

/**
 * Lengths are shown in centimetres.
 * @param {number | null} value
 * @param {string} unit
 */
const figure = (value, unit) =>
  value === null
    ? "–"
    : unit === "m"
      ? (100 * value).toFixed(1)
      : value.toFixed(unit === "x" ? 1 : 0);

/** The scan: its findings, and each check's worst values. */
class ChecksPanel extends Panel {
  render() {
    const { app } = this;
    const { layer, scan, error, findings } = app.checks;
    const [first, rest] = [
      findings.slice(0, SHOWN_FINDINGS),
      findings.slice(SHOWN_FINDINGS, MOST_FINDINGS),
    ];
    const limits = app.session.inspection.settings.filter(({ key }) =>
      /^checks\..*\.limit$/.test(key),
    );
    const loops = app.session.inspection.settings.find(({ key }) => key === "checks.loops");
    return html`
      <div class="switch" role="group" aria-label="The layer that is judged">
        ${LAYERS.map((name) => html`<button aria-pressed=${name === layer} title="Judge the ${name} layer" @click=${() => app.checks.judge(name)}>Judge ${name}</button>`)}
      </div>
      ${findings.length === 0 ? html`<p class="hint">${error ?? (scan ? "No check is over its limit." : "Checking…")}</p>` : this.#list(first)}
      ${rest.length > 0 ? html`<details><summary>${rest.length} more</summary>${this.#list(rest)}</details>` : nothing}
      <details open>
        <summary>Worst values, and the ${layer} layer's margin</summary>
        <table>
          <tr><td></td>${[...LAYERS, "limit", "margin"].map((name) => html`<th scope="col">${name}</th>`)}</tr>
          ${scan?.checks.map((check) => this.#row(check))}
        </table>
        <p class="hint">In cm, but for jitter (reversals), root-lurch (m/s²), joint-limit (degrees) and mesh-stretch (times).</p>
      </details>
      ${skinSection(app)}
      <details><summary>Limits</summary>${limits.map((setting) => settingField(app, setting, setting.key.split(".")[1]))}${loops ? settingField(app, loops, "The take is a loop") : nothing}</details>
    `;
  }

  /** @param {Finding[]} findings */
  #list(findings) {
    return html`<ol>${findings.map(
      (finding) => html`<li><button @click=${() => showFinding(this.app, finding)}>
        <span><b>${finding.check}</b> <span class="origin">${finding.origin}</span></span>
        <span class="hint">${finding.summary}</span>
      </button><button class="flag" aria-label="Flag this ${finding.check} finding" title="Make a flag of this" @click=${() => this.app.attempt(() => flagFinding(this.app, finding))}>${icon("flag")}</button></li>`,
    )}</ol>`;
  }

  /** @param {CheckResult} check */
  #row({ id, reason, unit, limit, worst, margin }) {
    const cell = (/** @type {Layer} */ layer) => {
      const isOver = (margin[layer] ?? 0) < 0;
      return html`<td class=${isOver ? "over" : ""} title="Margin: ${figure(margin[layer], unit)}">${isOver ? "▲" : ""}${figure(worst[layer], unit)}</td>`;
    };
    return html`<tr title=${reason ? `Not applicable: ${reason}` : ""}><th scope="row">${id}</th>${LAYERS.map(cell)}<td>${figure(limit, unit)}</td><td>${figure(margin[this.app.checks.layer], unit)}</td></tr>`;
  }
}

customElements.define("sp-checks-panel", ChecksPanel);
