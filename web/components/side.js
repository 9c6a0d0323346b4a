import { html, nothing } from "lit";
import { Panel } from "./panel.js";
import "./actors-panel.js";
import "./checks-panel.js";
import "./engine-panel.js";
import "./flags-panel.js";
import "./props-panel.js";
import "./queue-panel.js";
import "./solver-panel.js";
import "./take-panel.js";
import "./tree-panel.js";

/** @import { Tab } from "../app.js" */

/** The panels, one tab at a time, under what was odd about the files. */
class Side extends Panel {
  updated() {
    const { queue, tab } = this.app;
    if (tab === "Takes" || queue.all.length > 1) queue.rank();
  }

  render() {
    const { app } = this;
    const { warnings } = app.session.inspection;
    const takes = app.queue.all.length;
    /** @type {[Tab, number][]} */
    const tabs = [
      ["Flags", app.takeFlags.length],
      ["Checks", app.checks.findings.length],
      ["Solver", 0],
      ["Tree", 0],
      ["Setup", 0],
      ["Takes", takes > 1 ? takes : 0],
    ];
    /** @param {Tab} tab */
    const show = (tab) => app.attempt(() => Object.assign(app, { tab }));
    return html`
      <nav aria-label="Panels">
        ${tabs.map(([tab, count]) => html`<button aria-current=${tab === app.tab} @click=${() => show(tab)}>${tab}${count ? html`<span class="count">${count}</span>` : nothing}</button>`)}
      </nav>
      <div class="panels">
        ${warnings.length > 0 ? html`<details class="warnings" open><summary>${warnings.length === 1 ? "A warning" : `${warnings.length} warnings`}</summary>${warnings.map((warning) => html`<p class="warning">${warning}</p>`)}</details>` : nothing}
        <div ?hidden=${app.tab !== "Flags"}><sp-flags-panel .app=${app}></sp-flags-panel></div>
        <div ?hidden=${app.tab !== "Checks"}><sp-checks-panel .app=${app}></sp-checks-panel></div>
        <div ?hidden=${app.tab !== "Solver"}><sp-solver-panel .app=${app}></sp-solver-panel><sp-engine-panel .app=${app}></sp-engine-panel></div>
        <div ?hidden=${app.tab !== "Tree"}><sp-tree-panel .app=${app}></sp-tree-panel></div>
        <div ?hidden=${app.tab !== "Setup"}><sp-actors-panel .app=${app}></sp-actors-panel><sp-props-panel .app=${app}></sp-props-panel><sp-take-panel .app=${app}></sp-take-panel></div>
        <div ?hidden=${app.tab !== "Takes"}><sp-queue-panel .app=${app}></sp-queue-panel></div>
      </div>
    `;
  }
}

customElements.define("sp-side", Side);
