import { html, nothing } from "lit";
import { addProp, overrideContacts, overridesOf, PROP_SHAPES, placeProp } from "../stage-edits.js";
import { textField } from "./controls.js";
import { Panel } from "./panel.js";

/** @import { Prop } from "../types.js" */

/** Props and contacts. Both can also be dragged, in the picture and on the timeline. */
class PropsPanel extends Panel {
  render() {
    const { app } = this;
    const { props, contacts } = app.session.inspection;
    const shapes = /** @type {(keyof typeof PROP_SHAPES)[]} */ (Object.keys(PROP_SHAPES));
    return html`
      <h2>Props</h2>
      <p class="hint">${app.session.inspection.correctors.includes("grip") ? "Hands grip them, and the body keeps out." : "No corrector acts on them here."} ${props.length > 0 ? "Drag their handles in the picture, or type metres." : ""}</p>
      ${props.map((prop, index) => this.#prop(prop, index))}
      <div class="row">${shapes.map((shape) => html`<button @click=${() => app.attempt(() => addProp(app, shape))}>Add ${shape}</button>`)}</div>
      ${Object.keys(contacts).length > 0 ? this.#contacts() : nothing}
    `;
  }

  /**
   * @param {Prop} prop
   * @param {number} index
   */
  #prop(prop, index) {
    const { app } = this;
    const name = `Prop ${index + 1}`;
    /**
     * @param {string} label
     * @param {number} value
     * @param {(value: number) => Partial<Prop>} changed
     */
    const field = (label, value, changed) =>
      textField({ label: `${name} ${label}`, value: String(Number(value.toFixed(3))) }, (text) =>
        app.attempt(() => {
          const typed = Number(text.replace(",", ".") || Number.NaN);
          if (!Number.isFinite(typed)) throw new Error(`${name} ${label}: "${text}" is no number.`);
          return placeProp(app, index, { ...prop, ...changed(typed) });
        }),
      );
    /** @param {"from" | "to"} end */
    const fields = (end) =>
      prop[end].map((value, axis) =>
        field(`${end} ${"XYZ"[axis]}`, value, (typed) => ({ [end]: prop[end].with(axis, typed) })),
      );
    return html`<div class="prop">
      <b>${name}</b><span>X</span><span>Y</span><span>Z</span>
      <span>From</span>${fields("from")}<span>To</span>${fields("to")}
      <span>Radius</span>${field("radius", prop.radius_m, (radius_m) => ({ radius_m }))}<span></span>
      <button class="quiet" aria-label="Remove ${name}" @click=${() => app.attempt(() => placeProp(app, index, null))}>Remove</button>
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
