import { dragged, project, Viewport } from "#core";
import { decodeTexture } from "./textures.js";

/** @import { Review, Screen } from "#core" */
/** @import { Gpu } from "./gpu.js" */
/** @import { Anchors, Camera, Flag, Overlays, Setup } from "./types.js" */

export const CAMERAS = ["front", "back", "left", "right", "top", "feet", "hands"];

/** @type {Overlays} */
const PLAIN = {
  ghost: "beside",
  source: true,
  pass: null,
  trails: false,
  onion: false,
  markers: false,
  capsules: false,
  axes: false,
  heat: false,
  stretch: false,
};

/**
 * Differs wherever the meshes could.
 * @param {Setup} setup
 */
function bodyOf({ inputs, fps, actors = [], actor }) {
  const bodies = actors.map(({ take, roles, character, against }) => [
    [take?.input, take?.clip, take?.space],
    [roles, character, against],
  ]);
  return JSON.stringify([inputs, fps, actor, bodies]);
}

/** The picture: its camera, what is in it, and the selected joint. */
export class View {
  overlays = { ...PLAIN };
  /** @type {string | null} */
  selected = null;
  /** @type {string[]} Those that can be selected. */
  joints = [];
  /** @type {Camera} */
  camera = { target_m: [0, 1, 0], yaw_deg: 20, pitch_deg: 10, distance_m: 5, follow: true };
  /** @type {string | null} The one of the seven cameras that was chosen last. */
  viewpoint = null;
  /** @type {Anchors | null} */
  anchors = null;
  /** @type {string | undefined} Why the live frame has no picture of its own. */
  fault;
  /** @type {number[] | null} The picture's size in pixels, while a video is made of it. */
  filmSize = null;
  /** From what is followed to the target. Following adds it anew each frame, so nothing drifts. */
  #offset = [0, 0, 0];
  #drawn = "";
  /** @type {{review: Review, viewport: Viewport, body: string, isGroup: boolean, warnings: string[]} | null} */
  #shown = null;
  /** @type {Screen | null} The one that has the present character's meshes. */
  #dressed = null;

  /** @param {Gpu} gpu */
  constructor(gpu) {
    this.gpu = gpu;
  }

  /** The character's height, in metres. */
  get size() {
    return this.#present.viewport.size;
  }

  get #present() {
    if (!this.#shown) throw new Error("No review is shown.");
    return this.#shown;
  }

  /**
   * Returns warnings about the character's textures.
   * @param {Review} review
   * @param {Setup} setup
   */
  show(review, setup) {
    const [old, body] = [this.#shown, bodyOf(setup)];
    const same = old?.body === body ? old : null;
    const viewport = same?.viewport.sameBodyIn(review) ?? new Viewport(review);
    old?.viewport.free();
    const isGroup = Boolean(setup.actors?.[1]);
    // Among other actors, a ghost and a source at the side would pass for two more.
    if (isGroup !== (old?.isGroup ?? false))
      Object.assign(this.overlays, { ghost: isGroup ? "over" : "beside", source: !isGroup });
    this.#shown = { review, viewport, body, isGroup, warnings: same?.warnings ?? [] };
    this.joints = viewport.joints(review);
    this.#drawn = "";
    if (!same) this.#dressed = null;
    this.#screen();
    return this.#shown.warnings;
  }

  #screen() {
    const { screen } = this.gpu;
    if (screen && screen !== this.#dressed) {
      this.#present.warnings = screen.dress(this.#present.viewport, decodeTexture);
      [this.#dressed, this.#drawn] = [screen, ""];
    }
    return screen;
  }

  /**
   * Draws the live frame, unless the canvas already shows it this way.
   * @param {{always?: boolean}} [options] A canvas can be copied only just after it is drawn.
   */
  draw({ always = false } = {}) {
    if (!this.#shown) return;
    const { review, viewport } = this.#shown;
    this.fault = review.fault();
    if (this.fault) return;
    if (this.camera.follow)
      this.camera.target_m = this.#focus().map((value, axis) => value + this.#offset[axis]);
    const [screen, state] = [this.#screen(), this.#state()];
    const picture = `${review.frame} ${JSON.stringify(state)}`;
    if (!screen || state.size[1] === 0 || (picture === this.#drawn && !always)) return;
    this.anchors = viewport.draw(screen, review, review.frame, state);
    this.#drawn = this.anchors ? picture : "";
  }

  /**
   * Each of `flags` from its own camera, as a data URL. The live frame is left alone.
   * @param {Flag[]} flags
   * @param {{size: number[], type: string, review?: Review}} how `review` is theirs, if it is not the one on screen.
   */
  photograph(flags, { size, type, review: other }) {
    const screen = this.#screen();
    if (!screen) return [];
    const review = other ?? this.#present.review;
    const viewport = other ? new Viewport(other) : this.#present.viewport;
    try {
      if (other) screen.dress(viewport, decodeTexture);
      return flags.map(({ frame, camera, overlays }) => {
        other?.seek(BigInt(frame));
        const target_m = [...viewport.focus(review, BigInt(frame))];
        const usual = { ...this.camera, target_m, distance_m: viewport.framingDistance };
        viewport.draw(screen, review, BigInt(frame), {
          camera: camera?.distance_m ? camera : usual,
          overlays: overlays ?? PLAIN,
          size,
          pixelRatio: 1,
        });
        return this.gpu.canvas.toDataURL(type);
      });
    } finally {
      if (other) {
        viewport.free();
        this.#dressed = null;
      }
      this.draw({ always: true });
    }
  }

  /**
   * @param {Partial<Camera>} change
   * @param {string | null} [viewpoint] Feet and hands are followed from then on, and else the body.
   */
  setCamera(change, viewpoint = null) {
    if (this.#present.review.fault()) return;
    this.viewpoint = viewpoint;
    this.camera = { ...this.camera, ...change };
    const focus = this.#focus();
    this.#offset = this.camera.target_m.map((value, axis) => value - focus[axis]);
  }

  /** @param {string} viewpoint One of the seven cameras. */
  lookFrom(viewpoint) {
    const { review, viewport } = this.#present;
    this.setCamera(viewport.camera(review, viewpoint, this.#isAlone), viewpoint);
  }

  get #isAlone() {
    return this.overlays.ghost !== "beside" && !this.overlays.source;
  }

  /** Looks at the selected joint from close by, or else at all the figures. */
  frameSelection() {
    const { review, viewport } = this.#present;
    const { target_m, distance_m } = this.selected
      ? { target_m: this.placeOf(this.selected), distance_m: viewport.framingDistance / 3 }
      : viewport.camera(review, "front", this.#isAlone);
    this.setCamera({ target_m, distance_m });
  }

  /**
   * @param {number} x Pixels dragged.
   * @param {number} y
   */
  orbit(x, y) {
    this.camera.yaw_deg = (this.camera.yaw_deg - 0.35 * x) % 360;
    this.camera.pitch_deg = Math.max(-89, Math.min(89, this.camera.pitch_deg + 0.35 * y));
    if (!this.#followsLimbs) this.viewpoint = null;
  }

  /**
   * @param {number} x Pixels dragged.
   * @param {number} y
   */
  pan(x, y) {
    this.setCamera({ target_m: this.dragged(this.camera.target_m, -x, -y) }, this.viewpoint);
  }

  /** @param {number} factor */
  zoom(factor) {
    const usual = this.#present.viewport.framingDistance;
    this.camera.distance_m = Math.max(
      usual / 50,
      Math.min(usual * 50, this.camera.distance_m * factor),
    );
  }

  /**
   * Selects the joint or limb at a point of the canvas, or none.
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const { review, viewport } = this.#present;
    this.selected = viewport.pick(review, this.#state(), x, y) ?? null;
  }

  /**
   * Where a joint is, or with none the middle of the character.
   * @param {string | null} [joint]
   */
  placeOf(joint) {
    const { review, viewport } = this.#present;
    return [...viewport.focus(review, review.frame, joint)];
  }

  /** @param {number[]} point In the world. */
  project(point) {
    return project(this.#state(), Float64Array.from(point));
  }

  /**
   * @param {number[]} point In the world.
   * @param {number} x Pixels dragged.
   * @param {number} y
   */
  dragged(point, x, y) {
    return [...dragged(this.#state(), Float64Array.from(point), x, y)];
  }

  get #followsLimbs() {
    return this.viewpoint === "feet" || this.viewpoint === "hands";
  }

  /** @returns {number[]} */
  #focus() {
    const { review, viewport } = this.#present;
    return this.viewpoint && this.#followsLimbs
      ? viewport.camera(review, this.viewpoint, true).target_m
      : this.placeOf();
  }

  #state() {
    const { camera, overlays, selected, filmSize } = this;
    const { clientWidth, clientHeight } = this.gpu.canvas;
    return {
      camera,
      overlays: { ...overlays, selected },
      size: filmSize ?? [clientWidth, clientHeight],
      pixelRatio: filmSize ? 1 : devicePixelRatio,
    };
  }
}
