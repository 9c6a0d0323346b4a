import { html, nothing } from "lit";
import {
  addCarriedProp,
  addProp,
  overrideContacts,
  overridesOf,
  PROP_SHAPES,
  placeProp,
  storeProp,
} from "../stage-edits.js";
import { chooser, numberField } from "./controls.js";
import { Panel } from "./panel.js";

/** @import { StoredProp } from "../types.js" */

/** Props and contacts. Both can also be dragged, in the picture and on the timeline. */
class PropsPanel extends Panel {
  render() {
    const { app } = this;
    const { props, contacts, actor } = app.session.inspection;
    const shapes = /** @type {(keyof typeof PROP_SHAPES)[]} */ (Object.keys(PROP_SHAPES));
    return html`
      <h2>Props</h2>
      <p class="hint">${app.session.inspection.correctors.includes("grip") ? "Hands grip those that stand, and the body keeps out." : "No corrector acts on them here."} ${props.length > 0 ? "Drag their handles in the picture, or type metres." : ""}</p>
      ${props.map((prop) => this.#prop(prop, prop.index, (change) => placeProp(app, { ...prop, ...change })))}
      ${app.session.setup.props?.map((prop, index) => (prop.joint && (prop.actor ?? actor) === actor ? this.#prop(prop, index, (change) => storeProp(app, index, change)) : nothing))}
      <div class="row">${shapes.map((shape) => html`<button @click=${() => app.attempt(() => addProp(app, shape))}>Add ${shape}</button>`)}
        <button title="It moves with the selected joint. It is drawn and checked, and no corrector acts on it" @click=${() => app.attempt(() => addCarriedProp(app))}>Attach to joint</button></div>
      ${Object.keys(contacts).length > 0 ? this.#contacts() : nothing}
    `;
  }

  /**
   * @param {StoredProp} prop In the world, or as seen from the joint that carries it.
   * @param {number} index
   * @param {(change: Partial<StoredProp>) => unknown} store
   */
  #prop(prop, index, store) {
    const { app } = this;
    const name = `Prop ${index + 1}`;
    /**
     * @param {string} label
     * @param {number} value
     * @param {(value: number) => Partial<StoredProp>} changed
     */
    const field = (label, value, changed) =>
      numberField(app, `${name} ${label}`, Number(value.toFixed(3)), (typed) =>
        store(changed(typed)),
      );
    /** @param {"from" | "to"} end */
    const fields = (end) =>
      prop[end].map((value, axis) =>
        field(`${end} ${"XYZ"[axis]}`, value, (typed) => ({ [end]: prop[end].with(axis, typed) })),
      );
    const joints = app.view.joints.map((joint) => [joint, app.nameOf(joint)]);
    return html`<div class="prop">
      <b>${name}</b><span>X</span><span>Y</span><span>Z</span>
      <span>From</span>${fields("from")}<span>To</span>${fields("to")}
      <span>Radius</span>${field("radius", prop.radius_m, (radius_m) => ({ radius_m }))}<span></span>
      <button class="quiet" aria-label="Remove ${name}" @click=${() => app.attempt(() => storeProp(app, index, null))}>Remove</button>
      ${prop.joint ? html`<span>On</span>${chooser(`${name} joint`, joints, prop.joint, (joint) => app.attempt(() => store({ joint })))}` : nothing}
    </div>`;
  }

  #contacts() {
    const { app } = this;
    const { range } = app.transport;
    /**
     * @param {string} joint
     * @param {boolean} contact
     */
    const button = (joint, contact) => {
      const word = contact ? "Hold" : "Free";
      const set = () =>
        range && overrideContacts(app, [{ joint, start: range[0], end: range[1], contact }]);
      return html`<button aria-label="${word} ${joint}" ?disabled=${!range} @click=${() => app.attempt(set)}>${word}</button>`;
    };
    const edits = overridesOf(app).length;
    return html`
      <h2>Contacts</h2>
      <p class="hint">Drag a contact or its ends on the timeline. ${range ? `Or set frames ${range[0]} to ${range[1]}:` : html`Or mark a range with <kbd>I</kbd> and <kbd>O</kbd>, and set it here.`}</p>
      ${Object.keys(app.session.inspection.contacts).map((joint) => html`<div class="row"><span class="grow">${joint}</span>${button(joint, true)}${button(joint, false)}</div>`)}
      ${edits > 0 ? html`<div class="row"><button @click=${() => app.attempt(() => app.set("contacts.overrides", []))}>Drop my contact edits</button></div>` : nothing}
    `;
  }
}

customElements.define("sp-props-panel", PropsPanel);
