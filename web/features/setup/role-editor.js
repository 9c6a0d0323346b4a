import { html } from "lit";
import { roleNames } from "../../core/index.js";
import { actorOf } from "../../core/setups.js";
import { textField } from "../../ui/controls.js";

/** @import { RigSummary, Role } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status">} Parts */

/**
 * A field for each role, which names the node that has it.
 * @param {Pick<Parts, "store" | "status">} parts
 * @param {"take" | "character"} which
 * @param {RigSummary} rig
 */
export function roleEditor({ store, status }, which, rig) {
  const key = which === "take" ? "roles" : "character.roles";
  const actor = actorOf(store.session.setup);
  const present = (which === "take" ? actor : actor.character)?.roles ?? {};
  const byName = Map.groupBy(rig.node_names, (name) => name);
  const labels = rig.node_names.map((name, node) =>
    byName.get(name)?.length === 1 ? name : `${name} (node ${node})`,
  );

  /**
   * @param {Role} role
   * @param {string} label
   */
  const assign = (role, label) => {
    const node = label === "" ? null : labels.findIndex((own) => own.trim() === label);
    if (node === -1)
      throw new Error(`${rig.name}: there is no node "${label}". Choose one from the list.`);
    const edit = { role: { of_character: which === "character", role, node } };
    return store.run({ type: "edit", label: `${role} role`, edit });
  };
  /** @param {Role} role */
  const field = (role) => {
    const node = present[role];
    const input = {
      label: role,
      name: `${key}.${role}`,
      list: `${which}-nodes`,
      placeholder: "none",
      value: typeof node === "number" ? labels[node] : "",
    };
    return html`<label class="role">
      <span>${role}</span>
      ${textField(input, (label) => status.attempt(() => assign(role, label)))}
    </label>`;
  };
  return html`<details>
    <summary>${rig.is_humanoid ? "Humanoid" : "No humanoid"}: ${Object.keys(rig.roles).length} roles</summary>
    <p class="hint">A humanoid needs hips, and the upper and lower bone of each limb.</p>
    <datalist id="${which}-nodes">${labels.map((label) => html`<option value=${label}></option>`)}</datalist>
    ${roleNames().map(field)}
    <button @click=${() => status.attempt(() => store.set(key, {}, "new guess of the roles"))}>Guess the ${which}'s roles again</button>
  </details>`;
}
