import { html } from "lit";
import { SHORTCUTS } from "../keys.js";
import "./app-bar.js";
import "./checks-panel.js";
import "./engine-panel.js";
import "./flags-panel.js";
import "./solver-panel.js";
import "./stage.js";
import "./take-panel.js";
import "./timeline.js";
import "./transport-bar.js";

/** @import { App } from "../app.js" */

const POINTER = [
  { label: "Drag", help: "Orbit; with Shift or the right button, pan" },
  { label: "Wheel", help: "Zoom" },
  { label: "Click", help: "Select a joint of the solved figure, for the next flag" },
];

/** @param {App} app */
export const page = (app) => html`
  <header><sp-app-bar .app=${app}></sp-app-bar></header>
  <main><sp-stage .app=${app}></sp-stage></main>
  <aside>
    <sp-warnings .app=${app}></sp-warnings>
    <sp-flags-panel .app=${app}></sp-flags-panel>
    <sp-checks-panel .app=${app}></sp-checks-panel>
    <sp-solver-panel .app=${app}></sp-solver-panel>
    <sp-engine-panel .app=${app}></sp-engine-panel>
    <sp-take-panel .app=${app}></sp-take-panel>
  </aside>
  <footer>
    <sp-transport-bar .app=${app}></sp-transport-bar>
    <sp-timeline .app=${app}></sp-timeline>
  </footer>
  <div class="zones" aria-hidden="true">
    <div data-purpose="any">Takes, a folder, a setup or flags</div>
    <div data-purpose="character">A character</div>
    <div data-purpose="against">Your engine's output</div>
    <div data-purpose="ghost">Its output with correctors off</div>
    <div data-purpose="channels">Its telemetry</div>
  </div>
  <section id="help" popover aria-label="Help">
    <h2>Reviewing</h2>
    <p>
      <b class="solved">Solved</b> is the take after the correctors. <b class="ghost">Ghost</b> is the same character with
      every corrector off. <b class="source">Source</b> is the take on its own skeleton.
    </p>
    <dl>${[...SHORTCUTS, ...POINTER].map(({ label, help }) => html`<dt><kbd>${label}</kbd></dt><dd>${help}</dd>`)}</dl>
  </section>
`;
