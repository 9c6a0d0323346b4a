import { dragged, project, Viewport } from "../core/index.js";
import { decodeTexture } from "../core/textures.js";
import { copyPicture } from "../platform/picture-copy.js";
import { picturedFrame } from "./flags-on-take.js";

/** @import { Camera, Captions, Flag, Overlays, Setup } from "#types" */
/** @import { EarlySource, Review, Screen } from "../core/index.js" */
/** @import { Gpu } from "../platform/gpu.js" */
/** @import { Session } from "./session.js" */

export const CAMERAS = ["front", "back", "left", "right", "top", "feet", "hands"];

/** @type {Overlays} */
export const PLAIN = {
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
function bodyOf({ inputs, fps, actors, actor }) {
  const bodies = actors.map(({ take, roles, character, against }) => [
    [take.input, take.clip, take.space],
    [roles, character, against],
  ]);
  return JSON.stringify([inputs, fps, actor, bodies]);
}

/** The picture: its camera, what is in it, and the selected joint. They hold still while a video is made. */
export class View {
  overlays = { ...PLAIN };
  /** @type {string | null} */
  selected = null;
  /** @type {string[]} Those that can be selected. */
  joints = [];
  /** @type {Camera} */
  camera = { target_m: [0, 1, 0], yaw_deg: 20, pitch_deg: 10, distance_m: 5, follow: true };
  /** @type {Captions | null} The words that lie over the picture. */
  captions = null;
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
   * @param {Session} session
   * @param {Session | null} before One whose camera is kept, since it is of the same take.
   */
  show({ review, setup, inspection }, before) {
    const [old, body, { target_m }] = [this.#shown, bodyOf(setup), this.camera];
    const same = old?.body === body ? old : null;
    const viewport = same?.viewport.sameBodyIn(review) ?? new Viewport(review);
    old?.viewport.free();
    const isGroup = Boolean(setup.actors[1]);
    // Among other actors, a ghost and a source at the side would pass for two more.
    if (isGroup !== (old?.isGroup ?? false))
      Object.assign(this.overlays, { ghost: isGroup ? "over" : "beside", source: !isGroup });
    this.#shown = { review, viewport, body, isGroup, warnings: same?.warnings ?? [] };
    this.joints = viewport.joints(review);
    this.#drawn = "";
    if (!same) this.#dressed = null;
    this.#screen();
    if (!inspection.correctors.includes(this.overlays.pass ?? "")) this.overlays.pass = null;
    if (!this.joints.includes(this.selected ?? "")) this.selected = null;
    const was = before?.inspection;
    const isSameCast = was?.actors.length === inspection.actors.length;
    // The camera goes on to follow another actor, from where it is.
    if (isSameCast && was.actor !== inspection.actor) this.setCamera({ target_m });
    else if (!isSameCast || was.character?.name !== inspection.character?.name) {
      this.selected = null;
      this.frameSelection();
    }
    return this.#shown.warnings;
  }

  /** The one of the seven cameras that was chosen last. */
  get viewpoint() {
    return this.camera.viewpoint ?? null;
  }

  /** All that the reviewer has chosen to see, as a flag keeps it. */
  get look() {
    return structuredClone({ camera: this.camera, overlays: this.overlays, joint: this.selected });
  }

  /**
   * What a flag or a link lacks stays as it is.
   * @param {{camera?: Camera | null, overlays?: Partial<Overlays> | null, joint?: string | null}} look
   */
  restore({ camera, overlays, joint = null }) {
    if (overlays) this.overlay({ ...PLAIN, ...overlays });
    this.select(joint);
    if (camera?.distance_m)
      this.setCamera(
        camera,
        CAMERAS.find((name) => name === camera.viewpoint),
      );
  }

  /** @param {Partial<Overlays>} change */
  overlay(change) {
    if (!this.filmSize) Object.assign(this.overlays, change);
  }

  /** @param {string | null | undefined} joint One that the character lacks selects none. */
  select(joint) {
    if (!this.filmSize) this.selected = this.joints.find((own) => own === joint) ?? null;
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
    this.captions = viewport.draw(screen, review, review.frame, state);
    this.#drawn = this.captions ? picture : "";
  }

  /**
   * Draws a frame of a take that is still being opened, into `copy`.
   * @param {EarlySource} source
   * @param {number} frame
   * @param {HTMLCanvasElement} copy
   */
  drawEarly(source, frame, copy) {
    const { screen, canvas } = this.gpu;
    this.#dressed = null;
    if (screen && source.draw(screen, frame, copy.width, copy.height))
      copyPicture(canvas, copy, {});
  }

  /**
   * Each of `flags` from its own camera, as a data URL. The live frame is left alone.
   * @param {Flag[]} flags
   * @param {{size: number[], type: string, review?: Review, hasCaptions?: boolean}} how `review` is theirs, if it is not the one on screen.
   */
  photograph(flags, { size, type, review: other, hasCaptions }) {
    const screen = this.#screen();
    if (!screen) return [];
    const review = other ?? this.#present.review;
    const viewport = other ? new Viewport(other) : this.#present.viewport;
    try {
      if (other) screen.dress(viewport, decodeTexture);
      return flags.map((flag) => {
        const [{ camera, overlays, joint }, frame] = [flag, BigInt(picturedFrame(flag))];
        other?.seek(frame);
        const target_m = [...viewport.focus(review, frame)];
        const usual = { ...this.camera, target_m, distance_m: viewport.framingDistance };
        const captions = viewport.draw(screen, review, frame, {
          camera: camera?.distance_m ? camera : usual,
          overlays: { ...(overlays ?? PLAIN), selected: hasCaptions ? joint : null },
          size,
          pixelRatio: 1,
        });
        if (!hasCaptions) return this.gpu.canvas.toDataURL(type);
        const copy = Object.assign(document.createElement("canvas"), {
          width: size[0],
          height: size[1],
        });
        return copyPicture(this.gpu.canvas, copy, { captions }).toDataURL(type);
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
    if (this.filmSize || this.#present.review.fault()) return;
    this.camera = { ...this.camera, ...change, viewpoint: viewpoint ?? undefined };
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
    if (this.filmSize) return;
    this.camera.yaw_deg = (this.camera.yaw_deg - 0.35 * x) % 360;
    this.camera.pitch_deg = Math.max(-89, Math.min(89, this.camera.pitch_deg + 0.35 * y));
    if (!this.#followsLimbs) this.camera.viewpoint = undefined;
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
    if (this.filmSize) return;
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
    this.select(viewport.pick(review, this.#state(), x, y));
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
