/** @import { Review, Viewport } from "#core" */
/** @import { Anchors, Camera, Flag } from "./types.js" */

const PICK_RADIUS_PX = 24;
const PHOTOGRAPH_PX = [960, 600];

/** The picture: its camera, which figures are in it, and the selected joint. */
export class View {
  ghost = true;
  source = true;
  /** @type {string | null} */
  selected = null;
  /** @type {Camera} */
  camera = { target_m: [0, 1, 0], yaw_deg: 20, pitch_deg: 10, distance_m: 5, follow: true };
  /** @type {Anchors | null} */
  anchors = null;
  /** From the character to the target. Following adds it anew each frame, so nothing drifts. */
  #offset = [0, 0, 0];
  #drawn = "";
  /** @type {Review | null} */
  #review = null;
  #viewport;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport | null} viewport None where the browser has no GPU.
   */
  constructor(canvas, viewport) {
    this.canvas = canvas;
    this.#viewport = viewport;
    this.hasGpu = viewport !== null;
    this.backend = viewport?.backend ?? "";
  }

  /**
   * Returns warnings about the character's textures.
   * @param {Review} review
   */
  show(review) {
    this.#review = review;
    this.#drawn = "";
    return this.#viewport?.show(review) ?? [];
  }

  /** Draws the live frame, unless the canvas already shows it this way. */
  draw() {
    if (!this.#viewport || !this.#review || this.canvas.clientHeight === 0) return;
    if (this.camera.follow)
      this.camera.target_m = this.#focus().map((value, axis) => value + this.#offset[axis]);
    const state = this.#state();
    const picture = `${this.#review.frame} ${JSON.stringify(state)}`;
    if (picture === this.#drawn) return;
    this.#drawn = picture;
    this.anchors = this.#viewport.draw(this.#review, state);
  }

  /**
   * Each of `flags` from its own camera, as its id and a PNG. The canvas must then be drawn again.
   * @param {Review} review That of the flags, and not the one on screen.
   * @param {Flag[]} flags
   * @returns {[string, Uint8Array][]}
   */
  photograph(review, flags) {
    const [viewport, shown] = [this.#viewport, this.#review];
    if (!viewport || !shown) return [];
    viewport.show(review);
    try {
      return flags.map(({ id, frame, camera }) => {
        review.seek(BigInt(frame));
        const usual = {
          ...this.camera,
          target_m: [...viewport.focus(review)],
          distance_m: viewport.framingDistance(),
        };
        viewport.draw(review, {
          ...this.#state(),
          camera: camera?.distance_m ? camera : usual,
          size: PHOTOGRAPH_PX,
          pixelRatio: 1,
        });
        const base64 = this.canvas.toDataURL().split(",")[1];
        return [id, Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))];
      });
    } finally {
      this.show(shown);
    }
  }

  /** @param {Partial<Camera>} change */
  setCamera(change) {
    this.camera = { ...this.camera, ...change };
    const focus = this.#focus();
    this.#offset = this.camera.target_m.map((value, axis) => value - focus[axis]);
  }

  /** Looks at the selected joint from close by, or else at all three figures. */
  frameSelection() {
    const distance = this.#viewport?.framingDistance() ?? 5;
    this.setCamera({
      target_m: this.#focus(this.selected),
      distance_m: this.selected ? distance / 3 : distance,
    });
  }

  /**
   * @param {number} x Pixels dragged.
   * @param {number} y
   */
  orbit(x, y) {
    this.camera.yaw_deg = (this.camera.yaw_deg - 0.35 * x) % 360;
    this.camera.pitch_deg = Math.max(-89, Math.min(89, this.camera.pitch_deg + 0.35 * y));
  }

  /**
   * @param {number} x Pixels dragged.
   * @param {number} y
   */
  pan(x, y) {
    if (this.#viewport) this.setCamera({ target_m: [...this.#viewport.pan(this.#state(), x, y)] });
  }

  /** @param {number} factor */
  zoom(factor) {
    const usual = this.#viewport?.framingDistance() ?? 5;
    this.camera.distance_m = Math.max(
      usual / 50,
      Math.min(usual * 50, this.camera.distance_m * factor),
    );
  }

  /**
   * Selects the joint at a point of the canvas, or none.
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    if (!this.#review) return;
    this.selected = this.#viewport?.pick(this.#review, this.#state(), x, y, PICK_RADIUS_PX) ?? null;
  }

  /** @param {string | null} [joint] */
  #focus(joint) {
    return this.#viewport && this.#review
      ? [...this.#viewport.focus(this.#review, joint)]
      : [0, 1, 0];
  }

  #state() {
    const { camera, ghost, source, selected, canvas } = this;
    return {
      camera,
      ghost,
      source,
      selected,
      size: [canvas.clientWidth, canvas.clientHeight],
      pixelRatio: devicePixelRatio,
    };
  }
}
