import "./view-bar.js";
import { html, nothing } from "lit";
import { follow, panelUsing, turnOf } from "../../ui/panel.js";

/** The picture, with its labels. */
class Stage extends panelUsing("store", "view", "selection") {
  followsFrame = true;
  #redraw = 0;
  /** @type {Set<{x: number, y: number}>} Where each one that is down was last. */
  #pointers = new Set();
  /** @type {HTMLCanvasElement | null} */
  #watched = null;
  #resizes = new ResizeObserver(() => this.parts.status.moved());

  firstUpdated() {
    this.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.#watchPixelRatio();
  }

  /** A window that is moved to another screen keeps its size. */
  #watchPixelRatio() {
    const changed = () => {
      this.parts.status.moved();
      this.#watchPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
      once: true,
    });
  }

  /** A lost device is replaced together with its canvas. */
  updated() {
    const { canvas } = this.parts.view.gpu;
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
    if (this.parts.selection.isDrawing) return;
    this.parts.view.zoom(Math.exp(turnOf(event)[1] * 0.0012));
    this.#drawSoon();
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const { status, view } = this.parts;
    const pointer = { x: down.clientX, y: down.clientY };
    this.#pointers.add(pointer);
    follow(down, {
      move: (_x, _y, { clientX: x, clientY: y, shiftKey }) => {
        const other = [...this.#pointers].find((own) => own !== pointer);
        /** @param {typeof pointer} from */
        const gap = (from) => Math.hypot(from.x - (other?.x ?? 0), from.y - (other?.y ?? 0)) || 1;
        // Two fingers pinch.
        if (other) view.zoom(gap(pointer) / gap({ x, y }));
        else view[down.button !== 0 || shiftKey ? "pan" : "orbit"](x - pointer.x, y - pointer.y);
        Object.assign(pointer, { x, y });
        this.#drawSoon();
      },
      end: () => {
        this.#pointers.delete(pointer);
        status.changed();
      },
      click: () => {
        this.#pointers.delete(pointer);
        status.attempt(() => down.button === 0 && view.pick(down.offsetX, down.offsetY));
      },
    });
  }

  /** A mouse reports far more often than a display refreshes. */
  #drawSoon() {
    cancelAnimationFrame(this.#redraw);
    this.#redraw = requestAnimationFrame(() => this.parts.status.moved());
  }

  render() {
    const { store, view } = this.parts;
    const { problem, take } = store.place;
    return html`
      ${view.gpu.canvas}
      ${view.filmSize ? nothing : view.captions?.labels.map((label) => this.#label(label))}
      <sp-prop-handles></sp-prop-handles>
      <sp-sketch></sp-sketch>
      <sp-view-bar ?inert=${Boolean(problem || view.filmSize)}></sp-view-bar>
      ${problem ? html`<div class="unopened" role="status"><p><b>${take.file.name} cannot be opened.</b></p><p>${problem}</p><p class="hint">You can still give it a verdict, in the Takes tab.</p></div>` : nothing}
      <sp-messages class="messages"></sp-messages>
    `;
  }

  /** @param {import("#types").Label} label */
  #label({ kind, at: [x, y], text }) {
    const { store, status } = this.parts;
    const choose = () => status.attempt(() => store.run({ type: "chooseActor", id: text }));
    return html`<span class="label ${kind} ${text.length > 16 ? "long" : ""}" style="left: ${x}px; top: ${y}px">${kind === "actor" ? html`<button tabindex="-1" title="Choose this actor" @click=${choose}>${text}</button>` : html`<span>${text}</span>`}</span>`;
  }
}

customElements.define("sp-stage", Stage);
