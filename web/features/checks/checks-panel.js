import { html, nothing } from "lit";
import { fix } from "../../state/fixing.js";
import { flagFinding } from "../../state/flagging.js";
import { showFinding } from "../../state/visits.js";
import { waive } from "../../state/waivers.js";
import { icon, settingField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { skinSection } from "./skin.js";
import { waiversSection } from "./waivers.js";

/** @import { CheckResult, Finding, Layer } from "#types" */

/** @type {Layer[]} */
const LAYERS = ["source", "ghost", "solved"];
const SHOWN_FINDINGS = 4;
const MOST_FINDINGS = 200;

/**
 * Lengths are shown in centimetres.
 * @param {number | null} value
 * @param {string} unit
 */
function figure(value, unit) {
  if (value === null) return "–";
  if (unit === "m" || unit === "m/s") return (100 * value).toFixed(1);
  if (unit === "s") return value.toFixed(3);
  const isFine = unit === "x" || (unit === "deg" && Math.abs(value) < 10);
  return value.toFixed(isFine ? 1 : 0);
}

/** The scan: its findings, and each check's worst values. */
class ChecksPanel extends panelUsing("store", "view", "selection", "preferences", "checks") {
  render() {
    const { store, status, checks } = this.parts;
    const { layer, scan, error, findings, waived, isStale } = checks;
    const clean = waived.length > 0 ? "Every finding is waived." : "No check is over its limit.";
    const [first, rest] = [
      findings.slice(0, SHOWN_FINDINGS),
      findings.slice(SHOWN_FINDINGS, MOST_FINDINGS),
    ];
    const limits = store.session.inspection.settings.filter(({ key }) =>
      /^checks\..*\.limit$/.test(key),
    );
    const loops = store.session.inspection.settings.find(({ key }) => key === "checks.loops");
    return html`
      <div class="switch" role="group" aria-label="The layer that is judged">
        ${LAYERS.map((name) => html`<button aria-pressed=${name === layer} title="Judge the ${name} layer" @click=${() => checks.judge(name)}>Judge ${name}</button>`)}
      </div>
      ${findings.length === 0 || isStale ? html`<p class="hint">${error ?? (isStale ? "Checking again. These figures are from before your edit." : scan ? clean : "Checking…")}</p>` : nothing}
      ${findings.length > 0 ? html`<button title="Look for the smallest changes that remove these findings" ?disabled=${isStale || Boolean(status.busy)} @click=${() => status.attempt(() => fix(this.parts))}>Fix all</button>` : nothing}
      ${first.length > 0 ? this.#list(first) : nothing}
      ${rest.length > 0 ? html`<details><summary>${rest.length} more</summary>${this.#list(rest)}</details>` : nothing}
      ${waiversSection(this.parts)}
      <details open>
        <summary>Worst values, and the ${layer} layer's margin</summary>
        <table class=${isStale ? "stale" : ""}>
          <tr><td></td>${[...LAYERS, "limit", "margin"].map((name) => html`<th scope="col">${name}</th>`)}</tr>
          ${scan?.checks.map((check) => this.#row(check))}
        </table>
        <p class="hint">In cm, but for jitter (reversals), root-lurch (m/s²), joint-limit, twist and wobble (degrees), freeze and skip (seconds), drift (cm/s) and mesh-stretch (times). The limit is the ${layer} layer's. Where another layer is over a limit of its own, that stands under its value.</p>
      </details>
      ${skinSection(this.parts)}
      <details><summary>Limits</summary>${limits.map((setting) => settingField(this.parts, setting, setting.key.split(".")[1]))}${loops ? settingField(this.parts, loops, "The take is a loop") : nothing}</details>
    `;
  }

  /** @param {Finding[]} findings */
  #list(findings) {
    const { isStale } = this.parts.checks;
    return html`<ol class=${isStale ? "stale" : ""}>${findings.map(
      (finding) => html`<li><button @click=${() => showFinding(this.parts, finding)}>
        <span><b>${finding.check}</b> <span class="origin">${finding.origin}</span></span>
        <span class="hint">${finding.summary}</span>
      </button><button class="flag" aria-label="Flag this ${finding.check} finding" title="Make a flag of this" ?disabled=${isStale} @click=${() => this.parts.status.attempt(() => flagFinding(this.parts, finding))}>${icon("flag")}</button><button class="quiet" aria-label="Fix this ${finding.check} finding" title="Look for the smallest change that removes it" ?disabled=${isStale || Boolean(this.parts.status.busy)} @click=${() => this.parts.status.attempt(() => fix(this.parts, { finding }))}>Fix</button><button class="quiet" aria-label="Waive this ${finding.check} finding" title="This motion is intended" ?disabled=${isStale} @click=${() => this.parts.status.attempt(() => this.#waive(finding))}>Waive</button></li>`,
    )}</ol>`;
  }

  /**
   * The note can be typed at once.
   * @param {Finding} finding
   */
  async #waive(finding) {
    await waive(this.parts.store, finding);
    await this.updateComplete;
    const note = this.querySelector(".waivers li:last-child input");
    if (note instanceof HTMLElement) note.focus();
  }

  /** @param {CheckResult} check */
  #row({ id, status, reason, unit, limit, worst, margin }) {
    const cell = (/** @type {Layer} */ layer) => {
      const isWaived = layer === this.parts.checks.layer && status === "pass";
      const isOver = (margin[layer] ?? 0) < 0 && !isWaived;
      // A limit scales with the body, so the source's may not be the character's.
      const own = figure((worst[layer] ?? 0) + (margin[layer] ?? 0), unit);
      return html`<td class=${isOver ? "over" : ""} title="Margin: ${figure(margin[layer], unit)}">${isOver ? "▲" : ""}${figure(worst[layer], unit)}${isOver && own !== figure(limit, unit) ? html`<br /><small>&gt; ${own}</small>` : nothing}</td>`;
    };
    return html`<tr title=${reason ? `Not applicable: ${reason}` : ""}><th scope="row">${id}</th>${LAYERS.map(cell)}<td>${figure(limit, unit)}</td><td>${figure(margin[this.parts.checks.layer], unit)}</td></tr>`;
  }
}

customElements.define("sp-checks-panel", ChecksPanel);
