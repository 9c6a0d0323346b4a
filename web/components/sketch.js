// Drawing on the frame.
import { html, nothing, svg } from "lit";
import { draw, flagInView, redraw } from "../flag-edits.js";
import { follow, Panel } from "./panel.js";

/** The camera keeps a centred frame of this shape in view, so strokes in it fit at any size. */
const ASPECT = 1.55;

/** @param {number[][][]} drawing */
export const strokes = (drawing) =>
  html`<svg class="strokes" viewBox="${-ASPECT} -1 ${2 * ASPECT} 2" aria-hidden="true">${drawing.map((points) => svg`<polyline points=${points.join(" ")} />`)}</svg>`;

class Sketch extends Panel {
  followsFrame = true;
  /** @type {number[][]} */
  #stroke = [];

  render() {
    const { app } = this;
    const flag = app.transport.playing ? undefined : flagInView(app);
    const drawing = flag?.drawing ?? [];
    return html`
      ${strokes(this.#stroke.length > 0 ? [...drawing, this.#stroke] : drawing)}
      ${
        app.isDrawing
          ? html`<div class="paper" @pointerdown=${this.#draw}></div>
        <p class="tip">Drag to draw. <kbd>M</kbd> adds a note, <kbd>D</kbd> ends.
          ${flag?.drawing ? html`<button class="quiet" @click=${() => app.attempt(() => redraw(app, flag, []))}>Erase</button>` : nothing}</p>`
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
    const end = () => this.app.attempt(() => draw(this.app, this.#stroke.splice(0)));
    this.app.transport.pause();
    add(down);
    follow(down, {
      move: (_x, _y, event) => add(event),
      end,
      click: () => this.app.attempt(() => this.#stroke.splice(0)),
    });
  }
}

customElements.define("sp-sketch", Sketch);
