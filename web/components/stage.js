import { html, nothing } from "lit";
import { frameSelection, toggleFigure } from "../keys.js";
import { checkbox } from "./controls.js";
import { Panel } from "./panel.js";

/** A press that moves less than this is a click. */
const CLICK_SLOP_PX = 4;

/** The picture, with its labels and messages. */
class Stage extends Panel {
  followsFrame = true;
  #redraw = 0;

  firstUpdated() {
    const { view } = this.app;
    const { canvas } = view;
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", "The source skeleton, the solved character and its ghost");
    new ResizeObserver(() => this.app.moved()).observe(canvas);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => this.#drag(event));
    /** @param {WheelEvent} event */
    const zoom = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      view.zoom(Math.exp(pixels * 0.0012));
      this.#drawSoon();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const { view } = this.app;
    const { canvas } = view;
    let last = down;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === down && Math.hypot(x, y) < CLICK_SLOP_PX) return;
      last = event;
      if (down.button !== 0 || event.shiftKey) view.pan(x, y);
      else view.orbit(x, y);
      this.#drawSoon();
    };
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
      if (last === down && down.button === 0) view.pick(down.offsetX, down.offsetY);
      this.app.changed();
    };
  }

  /** A mouse reports far more often than a display refreshes. */
  #drawSoon() {
    cancelAnimationFrame(this.#redraw);
    this.#redraw = requestAnimationFrame(() => this.app.moved());
  }

  render() {
    const { app } = this;
    const { view } = app;
    /** @param {boolean} follow */
    const setFollow = (follow) => {
      view.setCamera({ follow });
      app.changed();
    };
    return html`
      ${view.canvas}
      ${this.#label("source", "Source")} ${this.#label("solved", "Solved")} ${this.#label("ghost", "Ghost")}
      ${this.#label("selected", view.selected ?? "")}
      <div class="toolbar">
        ${checkbox("Source", view.source, () => toggleFigure(app, "source"), "The take on its own skeleton (S)")}
        ${checkbox("Ghost", view.ghost, () => toggleFigure(app, "ghost"), "The character with every corrector off (G)")}
        ${checkbox("Follow", view.camera.follow, setFollow, "Keep the camera on the character")}
        <button class="quiet" title="Frame the selection (F)" @click=${() => app.attempt(() => frameSelection(app))}>Reframe</button>
      </div>
      <span class="backend">${view.backend}</span>
      <div class="messages">${this.#status()} ${this.#notice()}</div>
    `;
  }

  /**
   * @param {"solved" | "ghost" | "source" | "selected"} name
   * @param {string} text
   */
  #label(name, text) {
    const at = this.app.view.anchors?.[name];
    return at
      ? html`<span class="label ${name}" style="left: ${at[0]}px; top: ${at[1]}px"><span>${text}</span></span>`
      : nothing;
  }

  #status() {
    const { busy, transport, view } = this.app;
    const solved = Math.floor((100 * transport.readyUntil) / transport.target);
    const text =
      (busy && `Opening ${busy}…`) ||
      (transport.waiting && `Solving up to frame ${transport.target}: ${solved}%`) ||
      (!view.hasGpu && "This browser offers neither WebGPU nor WebGL2, so there is no picture.");
    return text ? html`<p class="notice" role="status">${text}</p>` : nothing;
  }

  #notice() {
    const { notice } = this.app;
    if (!notice) return nothing;
    const { kind, text, action } = notice;
    return html`<p class="notice ${kind}" role=${kind === "error" ? "alert" : "status"}>
      <span>${text}</span>
      ${action ? html`<button @click=${action.run}>${action.label}</button>` : nothing}
      <button class="quiet" aria-label="Dismiss" @click=${() => this.app.notify(null)}>×</button>
    </p>`;
  }
}

customElements.define("sp-stage", Stage);
