import { html, nothing } from "lit";
import { actorOf } from "../../core/setups.js";
import { overrideContacts } from "../../state/contacts.js";
import { chooser, numberField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { addCarriedProp, addProp, PROP_SHAPES, placeProp, storeProp } from "./props.js";

/** @import { Prop } from "#types" */

/** Props and contacts. Both can also be dragged, in the picture and on the timeline. */
class PropsPanel extends panelUsing("store", "view") {
  render() {
    const { store, status } = this.parts;
    const { contacts, actor, against, module } = store.session.inspection;
    const props = store.session.editableProps;
    const shapes = /** @type {(keyof typeof PROP_SHAPES)[]} */ (Object.keys(PROP_SHAPES));
    return html`
      <h2>Props</h2>
      <p class="hint">${Object.keys(contacts).length > 0 && !against && !module ? "Hands grip those that stand, and the body keeps out." : "No corrector acts on them here."} ${props.length > 0 ? "Drag their handles in the picture, or type metres." : ""}</p>
      ${props.map((prop) => this.#prop(prop, prop.index, (change) => placeProp(this.parts, { ...prop, ...change })))}
      ${store.session.setup.props.map((prop, index) => (prop.joint && (prop.actor ?? actor) === actor ? this.#prop(prop, index, (change) => storeProp(this.parts, index, change)) : nothing))}
      <div class="row">${shapes.map((shape) => html`<button @click=${() => status.attempt(() => addProp(this.parts, shape))}>Add ${shape}</button>`)}
        <button title="It moves with the selected joint. It is drawn and checked, and no corrector acts on it" @click=${() => status.attempt(() => addCarriedProp(this.parts))}>Attach to joint</button></div>
      ${Object.keys(contacts).length > 0 ? this.#contacts() : nothing}
    `;
  }

  /**
   * @param {Pick<Prop, "from" | "to" | "radius_m" | "joint">} prop In the world, or as seen from the joint that carries it.
   * @param {number} index
   * @param {(change: Partial<Prop>) => unknown} save
   */
  #prop(prop, index, save) {
    const { store, status, view } = this.parts;
    const name = `Prop ${index + 1}`;
    /**
     * @param {string} label
     * @param {number} value
     * @param {(value: number) => Partial<Prop>} changed
     */
    const field = (label, value, changed) =>
      numberField(this.parts, `${name} ${label}`, Number(value.toFixed(3)), (typed) =>
        save(changed(typed)),
      );
    /** @param {"from" | "to"} end */
    const fields = (end) =>
      prop[end].map((value, axis) =>
        field(`${end} ${"XYZ"[axis]}`, value, (typed) => ({ [end]: prop[end].with(axis, typed) })),
      );
    const joints = view.joints.map((joint) => [joint, store.session.nameOf(joint)]);
    return html`<div class="prop">
      <b>${name}</b><span>X</span><span>Y</span><span>Z</span>
      <span>From</span>${fields("from")}<span>To</span>${fields("to")}
      <span>Radius</span>${field("radius", prop.radius_m, (radius_m) => ({ radius_m }))}<span></span>
      <button class="quiet" aria-label="Remove ${name}" @click=${() => status.attempt(() => storeProp(this.parts, index, null))}>Remove</button>
      ${prop.joint ? html`<span>On</span>${chooser(`${name} joint`, joints, prop.joint, (joint) => status.attempt(() => save({ joint })))}` : nothing}
    </div>`;
  }

  #contacts() {
    const { store, status } = this.parts;
    const { range } = store.transport;
    /**
     * @param {string} joint
     * @param {boolean} contact
     */
    const button = (joint, contact) => {
      const word = contact ? "Hold" : "Free";
      const set = () =>
        range && overrideContacts(store, [{ joint, start: range[0], end: range[1], contact }]);
      return html`<button aria-label="${word} ${joint}" ?disabled=${!range} @click=${() => status.attempt(set)}>${word}</button>`;
    };
    const edits = actorOf(store.session.setup).contacts.overrides.length;
    return html`
      <h2>Contacts</h2>
      <p class="hint">Drag a contact or its ends on the timeline. ${range ? `Or set frames ${range[0]} to ${range[1]}:` : html`Or mark a range with <kbd>I</kbd> and <kbd>O</kbd>, and set it here.`}</p>
      ${Object.keys(store.session.inspection.contacts).map((joint) => html`<div class="row"><span class="grow">${joint}</span>${button(joint, true)}${button(joint, false)}</div>`)}
      ${edits > 0 ? html`<div class="row"><button @click=${() => status.attempt(() => store.set("contacts.overrides", [], "removal of your contact edits"))}>Drop my contact edits</button></div>` : nothing}
    `;
  }
}

customElements.define("sp-props-panel", PropsPanel);
