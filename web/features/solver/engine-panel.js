import { html, nothing } from "lit";
import { openFiles } from "../../state/opening.js";
import { filePicker, settingField, shortened } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";

/** @import { EngineFile } from "#types" */

/** Recordings of the reviewer's own engine. */
class EnginePanel extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
) {
  render() {
    const { against, ghost, channels, settings, module } = this.parts.store.session.inspection;
    if (module) return nothing;
    const offset = settings.find(({ key }) => key === "against.offset_s");
    return html`
      <h2>Your own solver</h2>
      ${against ? nothing : html`<p class="hint">Drop a bundled <code>*.solver.js</code> to review a three.js solver live. Or review a recording of your engine's output as the solved layer.</p>`}
      ${this.#file("against", "Output", against?.name)}
      ${against ? this.#file("ghost", "Correctors off", ghost?.name) : nothing}
      ${against || channels ? this.#file("channels", "Telemetry", channels) : nothing}
      ${offset ? settingField(this.parts, offset) : nothing}
    `;
  }

  /**
   * @param {EngineFile} which
   * @param {string} label
   * @param {string | null} [name]
   */
  #file(which, label, name) {
    const { store, status, checks } = this.parts;
    const remove = async () => {
      await store.run({
        type: "edit",
        label: "removal of a recording",
        edit: { recordings: [which, []] },
      });
      checks.judge(null);
    };
    return html`<div class="engine-file">
      ${filePicker(`${label}…`, (files) => openFiles(this.parts, files, which))}
      <span>${name && shortened(name)}</span>
      ${name ? html`<button class="quiet" aria-label="Remove ${name}" @click=${() => status.attempt(remove)}>×</button>` : nothing}
    </div>`;
  }
}

customElements.define("sp-engine-panel", EnginePanel);
