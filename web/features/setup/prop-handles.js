import { html, nothing, svg } from "lit";
import { follow, panelUsing } from "../../ui/panel.js";
import { placeProp } from "./props.js";

/** @import { PropSummary } from "#types" */

/** Each handle: how far along the prop it is, and the ends that it moves. */
const HANDLES = /** @type {const} */ ([
  [0, ["from"]],
  [0.4, ["from", "to"]],
  [1, ["to"]],
]);

/** Handles on the props, while the setup is in view. The take is solved again when one is let go. */
class PropHandles extends panelUsing("store", "view", "selection") {
  followsFrame = true;
  /** @type {{index: number, prop: PropSummary} | null} */
  #dragged = null;

  render() {
    const { store, selection } = this.parts;
    if (selection.tab !== "Setup") return nothing;
    const props = store.session.editableProps.map((prop, index) =>
      this.#dragged?.index === index ? this.#dragged.prop : prop,
    );
    return html`<svg aria-hidden="true">${props.map((prop, index) => this.#handles(prop, index))}</svg>`;
  }

  /**
   * @param {PropSummary} prop
   * @param {number} index
   */
  #handles(prop, index) {
    const points = HANDLES.map(([along]) =>
      prop.from.map((value, axis) => value + along * (prop.to[axis] - value)),
    );
    const pixels = points.map((point) => this.parts.view.project(point));
    return svg`<polyline points=${pixels.filter(Boolean).join(" ")} />
      ${HANDLES.map(([, ends], at) => {
        const grab = (/** @type {PointerEvent} */ down) =>
          this.#drag(down, index, points[at], ends);
        return (
          pixels[at] &&
          svg`<circle class=${ends.length > 1 ? "whole" : "end"} cx=${pixels[at][0]} cy=${pixels[at][1]} r=${4 + 3 * ends.length} @pointerdown=${grab} />`
        );
      })}`;
  }

  /**
   * @param {PointerEvent} down
   * @param {number} index
   * @param {number[]} point
   * @param {readonly ("from" | "to")[]} ends
   */
  #drag(down, index, point, ends) {
    const { store, status, view } = this.parts;
    const start = store.session.inspection.props[index];
    const prop = { ...start };
    follow(down, {
      move: (x, y) => {
        const moved = view.dragged(point, x, y);
        for (const end of ends)
          prop[end] = start[end].map((value, axis) => value + moved[axis] - point[axis]);
        this.#dragged = { index, prop };
        this.requestUpdate();
      },
      end: () => {
        this.#dragged = null;
        status.attempt(() => placeProp(this.parts, prop));
      },
    });
  }
}

customElements.define("sp-prop-handles", PropHandles);
