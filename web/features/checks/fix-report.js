import { html, nothing } from "lit";
import { sideOf } from "../../state/fixing.js";
import { showFinding } from "../../state/visits.js";
import { panelUsing } from "../../ui/panel.js";

/** @import { Finding } from "#types" */

const MOST_LISTED = 50;

/** What the last fix did and could not do, with a switch between before and after. */
class FixReport extends panelUsing("store", "view", "selection", "preferences", "checks") {
  render() {
    const { store, status, checks } = this.parts;
    const side = checks.lastFix && sideOf(store, checks.lastFix);
    if (!checks.lastFix || !side) return nothing;
    const { fixed, remaining, reasons, new: caused, changes } = checks.lastFix.fix;
    const counts = [
      `${fixed.length} fixed`,
      `${remaining.length} remaining`,
      `${caused.length} new`,
    ];
    const isIdle = fixed.length + remaining.length === 0;
    /**
     * @param {string} words
     * @param {"undo" | "redo"} type
     */
    const way = (words, type) => {
      const isShown = side === words.toLowerCase();
      return html`<button aria-pressed=${isShown} title="${words} the fix. This is one ${type}" @click=${() => isShown || status.attempt(() => store.run({ type }))}>${words}</button>`;
    };
    const dismiss = () => status.attempt(() => Object.assign(checks, { lastFix: null }));
    return html`<section aria-label="The last fix">
      <p role="status"><b>${isIdle ? "There is nothing to fix on the solved layer" : counts.join(", ")}</b> <button class="quiet" aria-label="Close the report of the fix" @click=${dismiss}>×</button></p>
      ${side === "unchanged" ? nothing : html`<div class="switch" role="group" aria-label="Before or after the fix">${way("Before", "undo")}${way("After", "redo")}</div>`}
      <ol>
        ${this.#rows("new", caused)}${this.#rows("remains", remaining, reasons)}${this.#rows("fixed", fixed)}
      </ol>
      ${side === "unchanged" ? nothing : html`<details><summary>What was changed</summary>${changes.map(({ key, value, why }) => html`<p class="hint"><b>${key}</b> ${Object(value).kind ?? (Array.isArray(value) ? "" : String(value))}, because of ${why}</p>`)}</details>`}
    </section>`;
  }

  /**
   * @param {string} fate
   * @param {Finding[]} findings
   * @param {string[]} [reasons]
   */
  #rows(fate, findings, reasons = []) {
    return findings.slice(0, MOST_LISTED).map(
      (
        finding,
        at,
      ) => html`<li class=${fate}><button @click=${() => showFinding(this.parts, finding)}>
        <span><b>${finding.check}</b> <span class="origin">${fate}</span></span>
        <span class="hint">${finding.summary}${reasons[at] ? `: ${reasons[at]}` : ""}</span>
      </button></li>`,
    );
  }
}

customElements.define("sp-fix-report", FixReport);
