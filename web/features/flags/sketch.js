// Drawing on the frame.

import { html, nothing, svg } from "lit";
import { ASPECT } from "../../platform/picture-copy.js";
import { draw, drawingInView, flagInView } from "../../state/flagging.js";
import { follow, panelUsing } from "../../ui/panel.js";

/** @param {number[][][]} drawing */
export const strokes = (drawing) =>
  html`<svg class="strokes" viewBox="${-ASPECT} -1 ${2 * ASPECT} 2" aria-hidden="true">${drawing.map((points) => svg`<polyline points=${points.join(" ")} />`)}</svg>`;

class Sketch extends panelUsing("store", "view", "selection", "preferences", "checks") {
  followsFrame = true;
  /** @type {number[][]} */
  #stroke = [];

  render() {
    const { store, status, view, selection } = this.parts;
    const flag = store.transport.playing ? undefined : flagInView(this.parts);
    const drawing = store.transport.playing || view.filmSize ? [] : drawingInView(this.parts);
    return html`
      ${strokes(this.#stroke.length > 0 ? [...drawing, this.#stroke] : drawing)}
      ${
        selection.isDrawing
          ? html`<div class="paper" @pointerdown=${this.#draw}></div>
        <p class="tip">Drag to draw. <kbd>M</kbd> adds a note, <kbd>D</kbd> ends.
          ${flag?.drawing ? html`<button class="quiet" @click=${() => status.attempt(() => store.run({ type: "reviseFlag", id: flag.id, fields: { drawing: [] }, label: "erasing" }))}>Erase</button>` : nothing}</p>`
          : nothing
      }
    `;
  }

  /** @param {PointerEvent} down */
  #draw(down) {
    const { left, top, width, height } = this.getBoundingClientRect();
    const unit = Math.min(height, width / ASPECT) / 2;
    /** @param {PointerEvent} event */
    const add = ({ clientX, clientY }) => {
      this.#stroke.push(
        [clientX - left - width / 2, clientY - top - height / 2].map((pixels) =>
          Number((pixels / unit).toFixed(3)),
        ),
      );
      this.requestUpdate();
    };
    const end = () => this.parts.status.attempt(() => draw(this.parts, this.#stroke.splice(0)));
    this.parts.store.transport.pause();
    add(down);
    follow(down, {
      move: (_x, _y, event) => add(event),
      end,
      click: () => this.parts.status.attempt(() => this.#stroke.splice(0)),
    });
  }
}

customElements.define("sp-sketch", Sketch);
