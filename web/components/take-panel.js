import { html, nothing } from "lit";
import { exportSetup } from "../exports.js";
import { openFiles } from "../opening.js";
import { chooser, filePicker, settingField } from "./controls.js";
import { Panel } from "./panel.js";
import { roleEditor } from "./role-editor.js";

/** @import { RigSummary } from "../types.js" */

/** What was guessed about the take and the character, open to correction. */
class TakePanel extends Panel {
  render() {
    const { inspection } = this.app.session;
    return html`
      <h2>Take</h2>
      <p class="hint">Guessed from the file. Type to correct a value, or clear it to guess again.</p>
      ${inspection.floor_velocity_mps.some(Boolean) ? html`<p>It moves on the spot, so its feet are planted against a moving floor.</p>` : nothing}
      ${this.#field("fps", "Rate")} ${this.#rig("take", inspection)}
      ${inspection.character ? html`<h2>Character</h2>${this.#rig("character", inspection.character)}` : nothing}
      <div class="row"><button title="Roles, units and settings, to open again or to give to the command line" @click=${() => exportSetup(this.app)}>Save setup</button>
        ${filePicker("Load setup…", (files) => openFiles(this.app, files))}</div>
    `;
  }

  /**
   * @param {string} key
   * @param {string} label
   */
  #field(key, label) {
    const setting = this.#setting(key);
    return setting ? settingField(this.app, setting, label) : nothing;
  }

  /** @param {string} key */
  #setting(key) {
    return this.app.session.inspection.settings.find((setting) => setting.key === key);
  }

  /** @param {string} key */
  #upAxis(key) {
    const { app } = this;
    const up = this.#setting(key)?.value;
    const axes = ["y", "z", "x", "-y", "-z", "-x"].map((axis) => [axis, axis.toUpperCase()]);
    /** @param {string} axis */
    const set = (axis) => app.attempt(() => app.set(key, axis || null));
    return up
      ? html`<label class="setting"><span>Up axis</span>${chooser("Up axis", [...axes, ["", "Guess"]], String(up), set)}</label>`
      : nothing;
  }

  /**
   * @param {"take" | "character"} which
   * @param {RigSummary} rig
   */
  #rig(which, rig) {
    return html`
      ${this.#field(`${which}.space.metres_per_unit`, "One unit")} ${this.#upAxis(`${which}.space.up`)}
      ${which === "take" ? this.#field("take.space.floor_m", "Floor") : nothing}
      ${roleEditor(this.app, which, rig)}
    `;
  }
}

customElements.define("sp-take-panel", TakePanel);
