import { html, nothing } from "lit";
import { chooseActor } from "../actors.js";
import { follow, Panel, turnOf } from "./panel.js";
import { progressOf } from "./progress.js";
import "./prop-handles.js";
import "./sketch.js";
import "./view-bar.js";

const GPU_TROUBLE = {
  absent:
    "This browser offers neither WebGPU nor WebGL2, so there is no picture. The timeline, checks and flags still work.",
  lost: "The graphics device was lost. Rebuilding the picture…",
};

/** The picture, with its labels and messages. */
class Stage extends Panel {
  followsFrame = true;
  #redraw = 0;
  /** @type {HTMLCanvasElement | null} */
  #watched = null;
  #resizes = new ResizeObserver(() => this.app.moved());

  firstUpdated() {
    this.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.#watchPixelRatio();
  }

  /** A window that is moved to another screen keeps its size. */
  #watchPixelRatio() {
    const changed = () => {
      this.app.moved();
      this.#watchPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
      once: true,
    });
  }

  /** A lost device is replaced together with its canvas. */
  updated() {
    const { canvas } = this.app.view.gpu;
    if (canvas === this.#watched) return;
    this.#watched = canvas;
    this.#resizes.disconnect();
    this.#resizes.observe(canvas);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    if (this.app.isDrawing) return;
    this.app.view.zoom(Math.exp(turnOf(event)[1] * 0.0012));
    this.#drawSoon();
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const { app } = this;
    let [lastX, lastY] = [0, 0];
    follow(down, {
      move: (x, y, { shiftKey }) => {
        app.view[down.button !== 0 || shiftKey ? "pan" : "orbit"](x - lastX, y - lastY);
        [lastX, lastY] = [x, y];
        this.#drawSoon();
      },
      end: () => app.changed(),
      click: () =>
        app.attempt(() => down.button === 0 && app.view.pick(down.offsetX, down.offsetY)),
    });
  }

  /** A mouse reports far more often than a display refreshes. */
  #drawSoon() {
    cancelAnimationFrame(this.#redraw);
    this.#redraw = requestAnimationFrame(() => this.app.moved());
  }

  render() {
    const { app } = this;
    const { anchors, gpu, selected, overlays, filmSize } = app.view;
    const { correctors, actor, actors } = app.session.inspection;
    const pass = correctors.find((name) => name === overlays.pass);
    const solved = actors.length > 1 ? actor : "Solved";
    /**
     * @param {string} kind
     * @param {number[] | null | undefined} at
     * @param {string | null} text
     */
    const label = (kind, at, text) =>
      at && !filmSize
        ? html`<span class="label ${kind}" style="left: ${at[0]}px; top: ${at[1]}px"><span>${text}</span></span>`
        : nothing;
    return html`
      ${gpu.canvas}
      ${label("source", anchors?.source, "Source")} ${label("solved", anchors?.solved, pass ? `After ${pass}` : solved)}
      ${label("ghost", anchors?.ghost, "Ghost")} ${label("selected", anchors?.selected, selected && app.nameOf(selected))}
      ${anchors?.notes.map(([at, text], index) => label(text.length > 1 ? `slide ${index % 2 ? "right" : "left"}` : "axis", at, text))}
      ${filmSize ? nothing : anchors?.actors.map(([[x, y], id]) => html`<span class="label actor" style="left: ${x}px; top: ${y}px"><button tabindex="-1" title="Choose this actor" @click=${() => app.attempt(() => chooseActor(app, id))}>${id}</button></span>`)}
      <sp-prop-handles .app=${app}></sp-prop-handles>
      <sp-sketch .app=${app}></sp-sketch>
      <sp-view-bar .app=${app}></sp-view-bar>
      <div class="messages">${this.#status()} ${this.#notice()}</div>
    `;
  }

  #status() {
    const { busy, transport, view } = this.app;
    if (busy) return progressOf(busy);
    if (transport.waiting)
      return progressOf({
        doing: `Solving up to frame ${transport.target}`,
        share: transport.readyUntil / transport.target,
        stop: { abort: () => transport.pause() },
      });
    if (view.fault)
      return html`<p class="notice error" role="alert">${view.fault}. The picture is the last good one.</p>`;
    const { state } = view.gpu;
    return state === "absent" || state === "lost"
      ? html`<p class="notice" role="status">${GPU_TROUBLE[state]}</p>`
      : nothing;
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
