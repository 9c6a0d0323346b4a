import { Screen } from "../core/index.js";

/** A driver that has just been reset may need a moment. */
const RETRIES_MS = [0, 500, 2000, 5000];

/** The canvas and its device. When the device is lost, both are made anew. */
export class Gpu {
  canvas = document.createElement("canvas");
  /** @type {"starting" | "ready" | "lost" | "absent"} */
  state = "starting";
  backend = "";
  onChange = () => {};
  /** @type {Screen | null} */
  #screen = null;

  /** None while there is nothing to draw with. */
  get screen() {
    // WebGL's own event comes only later.
    if (this.backend === "WebGL2" && this.canvas.getContext("webgl2")?.isContextLost())
      this.#lose(this.canvas);
    return this.state === "ready" ? this.#screen : null;
  }

  /** Resolves to whether there is a GPU. */
  async connect() {
    const canvas = document.createElement("canvas");
    const lose = () => this.#lose(canvas);
    canvas.addEventListener("webglcontextlost", lose);
    canvas.role = "img";
    canvas.ariaLabel = "The source skeleton, the solved character and its ghost";
    const screen = await Screen.create(canvas, lose).catch(console.warn);
    if (screen) Object.assign(this, { canvas, backend: screen.backend, state: "ready" });
    else if (this.state === "starting") this.state = "absent";
    this.#screen = screen ?? null;
    return Boolean(screen);
  }

  /** @param {HTMLCanvasElement} canvas */
  async #lose(canvas) {
    if (canvas !== this.canvas || this.state !== "ready") return;
    this.state = "lost";
    for (const ms of RETRIES_MS) {
      await new Promise((resolve) => setTimeout(resolve, ms));
      this.onChange();
      this.#screen?.free();
      this.#screen = null;
      if (await this.connect()) return this.onChange();
    }
    this.state = "absent";
    this.onChange();
  }
}
