import { html, nothing } from "lit";
import { ownerOf } from "../../core/index.js";
import { save } from "../../state/exports.js";
import { openFiles } from "../../state/opening.js";
import { chooser, filePicker, settingField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { roleEditor } from "./role-editor.js";

/** @import { RigSummary } from "#types" */

/** What was guessed about the take and the character, open to correction. */
class TakePanel extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
) {
  render() {
    const { store, status } = this.parts;
    const { inspection } = store.session;
    const isEdited = store.corrections.ofFile(ownerOf(store.place.take.file)).length > 0;
    return html`
      <h2>Take</h2>
      <p class="hint">Guessed from the file. Type to correct a value, or clear it to guess again.</p>
      ${inspection.floor_velocity_mps.some(Boolean) ? html`<p>It moves on the spot, so its feet are planted against a moving floor.</p>` : nothing}
      ${this.#arrays()} ${this.#field("fps", "Rate")} ${this.#rig("take", inspection)}
      ${inspection.character ? html`<h2>Character</h2>${this.#method()}${this.#rig("character", inspection.character)}` : nothing}
      <div class="row"><button title="Roles, units and settings, to open again or to give to the command line" @click=${() => save(store, "setup.json", store.session.review.setup())}>Save setup</button>
        ${filePicker("Load setup…", (files) => openFiles(this.parts, files))}
        ${isEdited ? html`<button title="Of this take, and of its file's roles, units, keys and tree" @click=${() => status.attempt(() => store.run({ type: "forgetEdits" }))}>Forget my edits</button>` : nothing}</div>
    `;
  }

  /**
   * @param {string} key
   * @param {string} label
   */
  #field(key, label) {
    const setting = this.parts.store.session.setting(key);
    return setting ? settingField(this.parts, setting, label) : nothing;
  }

  #arrays() {
    const { store, status } = this.parts;
    const { arrays } = store.session.inspection;
    if (!arrays) return nothing;
    const { read_as, has_rate, body_model, contact_agreement: share } = arrays;
    const remove = () =>
      status.attempt(() =>
        store.run({ type: "edit", label: "body model", edit: { bodyModel: null } }),
      );
    const body = html`<div class="row" data-purpose="body model">
      ${filePicker("SMPL model…", (files) => openFiles(this.parts, files, "body model"))}
      ${body_model ? html`<button @click=${remove}>Remove ${body_model}</button>` : nothing}</div>`;
    return html`<p>It is read as ${read_as}. ${has_rate ? nothing : "It states no rate."}
      ${share == null ? nothing : `Our foot contacts agree with ${Math.round(100 * share)}% of its own labels.`}</p>
      ${arrays.takes_body_model ? body : nothing}`;
  }

  #method() {
    const { store, status } = this.parts;
    const { retarget } = store.session.inspection;
    const methods = [
      ["names", "Names"],
      ["roles", "Roles"],
      ["", "Guess"],
    ];
    /** @param {string} method */
    const set = (method) =>
      status.attempt(() => store.set("retarget", method || null, "retargeting"));
    const how =
      retarget === "names"
        ? "Each joint plays the keys of the take's joint of its name."
        : "Each joint of the body turns as the take's joint in its role does.";
    return html`<label class="setting"><span>Retarget by</span>${chooser("Retarget by", methods, String(retarget), set)}</label><p class="hint">${how}</p>`;
  }

  /** @param {string} key */
  #upAxis(key) {
    const { store, status } = this.parts;
    const up = this.parts.store.session.setting(key)?.value;
    const axes = ["y", "z", "x", "-y", "-z", "-x"].map((axis) => [axis, axis.toUpperCase()]);
    /** @param {string} axis */
    const set = (axis) => status.attempt(() => store.set(key, axis || null, "up axis"));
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
      ${roleEditor(this.parts, which, rig)}
    `;
  }
}

customElements.define("sp-take-panel", TakePanel);
