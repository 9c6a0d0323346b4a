import { html } from "lit";
import { SHORTCUTS } from "../keys.js";
import "./app-bar.js";
import "./curve-dock.js";
import "./side.js";
import "./stage.js";
import "./timeline.js";
import "./transport-bar.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export const page = (app) => html`
  <header><sp-app-bar .app=${app}></sp-app-bar></header>
  <main><sp-stage .app=${app}></sp-stage></main>
  <aside><sp-side .app=${app}></sp-side></aside>
  <footer>
    <sp-transport-bar .app=${app}></sp-transport-bar>
    <sp-curve-dock .app=${app}></sp-curve-dock>
    <sp-timeline .app=${app}></sp-timeline>
  </footer>
  <div class="zones" aria-hidden="true">
    <div data-purpose="any">Takes, a folder, a setup, flags or a checkpoint</div>
    <div data-purpose="character">A character</div>
    <div data-purpose="against">Your engine's output</div>
    <div data-purpose="ghost">Its output with correctors off</div>
    <div data-purpose="channels">Its telemetry</div>
  </div>
  <section id="help" popover tabindex="0" aria-label="Help">
    <h2>Reviewing</h2>
    <p>
      <b class="solved">Solved</b> is the take after the correctors. <b class="ghost">Ghost</b> is the same character with
      every corrector off. <b class="source">Source</b> is the take on its own skeleton.
    </p>
    <div class="columns">
      ${Object.entries(SHORTCUTS).map(
        ([group, shortcuts]) =>
          html`<div><h3>${group}</h3><dl>${shortcuts.map(({ label, help }) => html`<dt><kbd>${label}</kbd></dt><dd>${help}</dd>`)}</dl></div>`,
      )}
    </div>
  </section>
`;
