import { html } from "lit";
import { SHORTCUTS } from "./features/keys/shortcuts.js";
import "./features/checks/checks-panel.js";
import "./features/checks/fix-report.js";
import "./features/curves/curve-dock.js";
import "./features/export/export-dialog.js";
import "./features/export/take-exports.js";
import "./features/flags/flags-panel.js";
import "./features/flags/sketch.js";
import "./features/frame/messages.js";
import "./features/frame/side.js";
import "./features/setup/actors-panel.js";
import "./features/setup/prop-handles.js";
import "./features/setup/props-panel.js";
import "./features/setup/take-panel.js";
import "./features/solver/engine-panel.js";
import "./features/solver/solver-panel.js";
import "./features/takes/app-bar.js";
import "./features/takes/queue-panel.js";
import "./features/timeline/timeline.js";
import "./features/timeline/transport-bar.js";
import "./features/tree/tree-panel.js";
import "./features/viewport/early-source.js";
import "./features/viewport/stage.js";

/** Where each feature stands. Features place one another by their tags, and import none. */
export const page = html`
  <header><sp-app-bar></sp-app-bar></header>
  <main><sp-stage></sp-stage></main>
  <aside><sp-side></sp-side></aside>
  <footer>
    <sp-transport-bar></sp-transport-bar>
    <sp-curve-dock></sp-curve-dock>
    <sp-timeline></sp-timeline>
  </footer>
  <sp-export-dialog></sp-export-dialog>
  <sp-early-source></sp-early-source>
  <div class="zones" aria-hidden="true">
    <div data-purpose="any">Takes, a folder, a solver module, a setup, flags or a checkpoint</div>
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
