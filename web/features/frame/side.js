import { html, nothing } from "lit";
import { flagsOnTake } from "../../state/flags-on-take.js";
import { inScreenWords } from "../../state/screen-words.js";
import { panelUsing } from "../../ui/panel.js";

/** @import { Tab } from "../../state/selection.js" */

/** The panels, one tab at a time, under what was odd about the files. */
class Side extends panelUsing("store", "selection", "checks", "queue") {
  updated() {
    const { queue, selection } = this.parts;
    if (selection.tab === "Takes" || queue.all.length > 1) queue.rank();
  }

  render() {
    const { store, status, selection, checks, queue } = this.parts;
    const { problem } = store.place;
    const warnings = problem ? [] : store.session.inspection.warnings;
    const takes = queue.all.length;
    /** @type {[Tab, number][]} */
    const tabs = [
      ["Flags", flagsOnTake(store).length],
      ["Checks", problem ? 0 : checks.findings.length],
      ["Solver", 0],
      ["Tree", 0],
      ["Setup", 0],
      ["Takes", takes > 1 ? takes : 0],
    ];
    /** @param {Tab} tab */
    const show = (tab) => status.attempt(() => Object.assign(selection, { tab }));
    return html`
      <nav aria-label="Panels">
        ${tabs.map(([tab, count]) => html`<button aria-current=${tab === selection.tab} @click=${() => show(tab)}>${tab}${count ? html`<span class="count">${count}</span>` : nothing}</button>`)}
      </nav>
      <div class="panels">
        ${warnings.length > 0 ? html`<details class="warnings" open><summary>${warnings.length === 1 ? "A warning" : `${warnings.length} warnings`}</summary>${warnings.map((warning) => this.#warning(warning))}</details>` : nothing}
        <sp-fix-report ?hidden=${!["Flags", "Checks"].includes(selection.tab) || Boolean(problem)}></sp-fix-report>
        <div ?hidden=${selection.tab !== "Flags"}><sp-flags-panel></sp-flags-panel></div>
        <div ?hidden=${selection.tab !== "Checks" || Boolean(problem)}><sp-checks-panel></sp-checks-panel></div>
        <div ?hidden=${selection.tab !== "Solver" || Boolean(problem)}><sp-solver-panel></sp-solver-panel><sp-engine-panel></sp-engine-panel></div>
        <div ?hidden=${selection.tab !== "Tree" || Boolean(problem)}><sp-tree-panel></sp-tree-panel></div>
        <div ?hidden=${selection.tab !== "Setup" || Boolean(problem)}><sp-actors-panel></sp-actors-panel><sp-props-panel></sp-props-panel><sp-take-panel></sp-take-panel></div>
        <div ?hidden=${selection.tab !== "Takes"}><sp-queue-panel></sp-queue-panel></div>
      </div>
    `;
  }

  /**
   * With a button for the other reading, where it names one.
   * @param {string} warning
   */
  #warning(warning) {
    const { store, status } = this.parts;
    const other = store.session.inspection.other_readings.find((own) => own.warning === warning);
    if (!other) return html`<p class="warning">${inScreenWords(warning)}</p>`;
    const use = () => status.attempt(() => store.set(other.key, other.value, "other reading"));
    return html`<p class="warning">${warning.replace(/ If so, set \S+$/, "")} <button @click=${use}>Use ${other.label}</button></p>`;
  }
}

customElements.define("sp-side", Side);
