import { html, nothing } from "lit";
import { withEngineFiles } from "#core";
import { openFiles } from "../opening.js";
import { filePicker, settingField } from "./controls.js";
import { Panel } from "./panel.js";

/** @import { EngineFile } from "../types.js" */

/** Recordings of the reviewer's own engine. */
class EnginePanel extends Panel {
  render() {
    const { against, ghost, channels, settings } = this.app.session.inspection;
    const offset = settings.find(({ key }) => key === "against.offset_s");
    return html`
      <h2>Your own solver</h2>
      ${against ? nothing : html`<p class="hint">Review a recording of your engine's output as the solved layer.</p>`}
      ${this.#file("against", "Output", against?.name)}
      ${against ? this.#file("ghost", "Correctors off", ghost?.name) : nothing}
      ${against || channels ? this.#file("channels", "Telemetry", channels) : nothing}
      ${offset ? settingField(this.app, offset) : nothing}
    `;
  }

  /**
   * @param {EngineFile} which
   * @param {string} label
   * @param {string | null} [name]
   */
  #file(which, label, name) {
    const { app } = this;
    const remove = async () => {
      await app.edit("recording", (asked) => withEngineFiles(asked, which, [], app.files.library));
      app.checks.judge(null);
    };
    return html`<div class="engine-file">
      ${filePicker(`${label}…`, (files) => openFiles(app, files, which))}
      <span title=${name ?? ""}>${name}</span>
      ${name ? html`<button class="quiet" aria-label="Remove ${name}" @click=${() => app.attempt(remove)}>×</button>` : nothing}
    </div>`;
  }
}

customElements.define("sp-engine-panel", EnginePanel);
