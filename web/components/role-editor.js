import { html } from "lit";
import { roleNames } from "#core";
import { actorOf } from "../takes.js";
import { textField } from "./controls.js";

/** @import { App } from "../app.js" */
/** @import { RigSummary, Setup } from "../types.js" */

/**
 * A field for each role, which names the node that has it.
 * @param {App} app
 * @param {"take" | "character"} which
 * @param {RigSummary} rig
 */
export function roleEditor(app, which, rig) {
  const key = which === "take" ? "roles" : "character.roles";
  /** @param {Setup} setup */
  const rolesIn = (setup) =>
    (which === "take" ? actorOf(setup) : actorOf(setup).character)?.roles ?? {};
  const present = rolesIn(app.session.setup);
  const byName = Map.groupBy(rig.node_names, (name) => name);
  const labels = rig.node_names.map((name, node) =>
    byName.get(name)?.length === 1 ? name : `${name} (node ${node})`,
  );

  /**
   * @param {string} role
   * @param {string} label
   */
  const assign = (role, label) => {
    const node = label === "" ? null : labels.findIndex((own) => own.trim() === label);
    if (node === -1)
      throw new Error(`${rig.name}: there is no node "${label}". Choose one from the list.`);
    const given = { ...rolesIn(JSON.parse(app.session.asked)), [role]: node };
    // The role that had this node gets the other's in exchange, so that sides can be swapped.
    const holder = Object.keys(present).find(
      (other) => other !== role && node !== null && present[other] === node,
    );
    if (holder) given[holder] = present[role];
    return app.set(key, given);
  };
  /** @param {string} role */
  const field = (role) => {
    const node = present[role];
    const input = {
      label: role,
      name: `${key}.${role}`,
      list: `${which}-nodes`,
      placeholder: "none",
      value: node === null ? "" : labels[node],
    };
    return html`<label class="role">
      <span>${role}</span>
      ${textField(input, (label) => app.attempt(() => assign(role, label)))}
    </label>`;
  };
  return html`<details>
    <summary>${rig.is_humanoid ? "Humanoid" : "No humanoid"}: ${Object.keys(rig.roles).length} roles</summary>
    <p class="hint">A humanoid needs hips, and the upper and lower bone of each limb.</p>
    <datalist id="${which}-nodes">${labels.map((label) => html`<option value=${label}></option>`)}</datalist>
    ${roleNames().map(field)}
    <button @click=${() => app.attempt(() => app.set(key, {}))}>Guess the ${which}'s roles again</button>
  </details>`;
}
