import { withSetting } from "#core";
import { Checks } from "./checks.js";
import { Curves } from "./curves.js";
import { isCancellation, isPanic, messageOf } from "./errors.js";
import { Explanations } from "./explanations.js";
import { exportJson } from "./exports.js";
import { Files } from "./files.js";
import { FlagBook } from "./flag-book.js";
import { History } from "./history.js";
import { loadReview } from "./loading.js";
import { Queue } from "./queue.js";
import { Recorder } from "./recorder.js";
import { setupStep, takeStep } from "./steps.js";
import { recall, remember } from "./storage.js";
import { isSameActor, takeOf } from "./takes.js";
import { Thumbnails } from "./thumbnails.js";
import { Traces } from "./traces.js";
import { Transport } from "./transport.js";
import { Zoom } from "./zoom.js";

/** @import { Review } from "#core" */
/** @import { Edit, Flag, Inspection, Setup } from "./types.js" */
/** @import { Link } from "./link.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Session One review, and all that is known of it.
 * @property {string} asked The setup before anything was guessed.
 * @property {Setup} setup With every value spelled out.
 * @property {string} setupId
 * @property {Review} review
 * @property {string} labels Its contacts, which save another review of it the labelling.
 * @property {string} [origin] The checkpoint that it continues past the end of the take.
 * @property {Inspection} inspection
 * @property {Transport} transport
 * @property {Traces} traces
 * @property {Zoom} zoom
 */

/** @typedef {{kind: "error" | "info", text: string, action?: {label: string, run: () => void}}} Notice */
/** @typedef {"Flags" | "Checks" | "Solver" | "Tree" | "Setup" | "Takes"} Tab */

/** The page's state. It fires `frame` when only the picture has moved, `change` otherwise, and `panic` once. */
export class App extends EventTarget {
  files = new Files();
  flags = new FlagBook(
    () => this.changed(),
    (error) => this.#flagsNotSaved(error),
  );
  checks = new Checks(this);
  explanations = new Explanations(this);
  queue = new Queue(this);
  thumbnails = new Thumbnails(this);
  curves = new Curves(this);
  recorder = new Recorder(this);
  history = new History();
  /** @type {Link | null} To `stillpoint open`, where that serves the page. */
  link = null;
  preferences = {
    beat: true,
    beatOnBackStep: false,
    loop: true,
    curves: false,
    author: "",
    ruler: "frames",
    plots: /** @type {string[]} */ ([]),
    ...recall("stillpoint.preferences"),
  };
  /** @type {Tab} */
  tab = "Flags";
  /** @type {Notice | null} */
  notice = null;
  /** @type {{doing: string, share?: number, stop: AbortController} | null} */
  busy = null;
  /** @type {{id: string, isNew: boolean} | null} The flag whose note is being typed. */
  editing = null;
  isDrawing = false;
  hasPanicked = false;
  /** @type {Session | null} */
  #session = null;
  /** @type {{asked: string, stop: AbortController} | null} */
  #opening = null;

  /** @param {View} view */
  constructor(view) {
    super();
    this.view = view;
    view.gpu.onChange = () => this.changed();
  }

  get session() {
    if (!this.#session) throw new Error("No review is open yet. Wait for `stillpoint.ready`.");
    return this.#session;
  }

  get transport() {
    return this.session.transport;
  }

  /** The flags that were made on the present take or an earlier export of it, under any settings, by frame. */
  get takeFlags() {
    const { setup, review } = this.session;
    if (review.firstFrame) return [];
    const here = takeOf(setup);
    const { flags, setups } = this.flags.file;
    // Two folders may each hold a take of this name.
    const others = new Set(this.queue.files.map(({ sha256 }) => sha256));
    return flags
      .filter((flag) => {
        const { name, sha256 = "", clip } = takeOf(setups[flag.setup]);
        const isExport = name === here.name && !others.has(sha256);
        const isOwn = isSameActor(setups[flag.setup], setup);
        return isOwn && clip === here.clip && (isExport || (sha256 && sha256 === here.sha256));
      })
      .sort((a, b) => Number(a.frame) - Number(b.frame));
  }

  /**
   * How many of the present frames pass in one of a flag's.
   * @param {Flag} flag
   */
  rateOver(flag) {
    const [frames, seconds = 1] = String(this.flags.file.setups[flag.setup].fps)
      .split("/")
      .map(Number);
    return this.transport.fps / (frames / seconds) || 1;
  }

  /** @param {string} joint A role, or `node:INDEX`. */
  nameOf(joint) {
    const { inspection } = this.session;
    const index = Number(joint.match(/^node:(\d+)$/)?.[1]);
    return (inspection.character ?? inspection).node_names[index] || joint;
  }

  /**
   * Builds a review aside and swaps it in whole, so that a failure leaves the present one.
   * @param {string} asked A setup.
   * @param {{keepPlace?: boolean, checkpoint?: import("./checkpoints.js").CheckpointFile}} [options]
   *   Whether to stay at this moment with this camera, and a checkpoint whose frame to take instead.
   */
  async open(asked, { keepPlace = false, checkpoint } = {}) {
    const review = await this.#load(asked);
    try {
      if (checkpoint) review.restore(checkpoint.name, checkpoint.bytes);
    } catch (error) {
      review.free();
      throw error;
    }
    /** @type {Inspection} */
    const inspection = review.inspect();
    const setup = JSON.parse(review.setup());
    inspection.warnings.push(...this.view.show(review, setup));
    const clock = { fps: inspection.fps, lastFrame: Number(inspection.frames) - 1 };
    const transport = new Transport(review, clock, () => this.moved());
    transport.loop = this.preferences.loop;
    const traces = new Traces(review, transport, inspection, () => this.moved());

    const old = this.#session;
    const stretch = old && keepPlace ? clock.fps / old.transport.fps : 0;
    /** @param {number} frame */
    const carried = (frame) => Math.min(clock.lastFrame, Math.round(frame * stretch));
    const frame = checkpoint ? 0 : carried(old?.transport.target ?? 0);
    const playsOn = keepPlace && !checkpoint && old?.transport.playing;
    transport.speed = old?.transport.speed ?? 1;
    if (keepPlace) transport.range = old?.transport.range?.map(carried) ?? null;
    else this.isDrawing = false;
    const sameClock = keepPlace && old?.transport.lastFrame === clock.lastFrame;
    const zoom = sameClock ? old.zoom : new Zoom(clock.lastFrame);
    old?.transport.dispose();
    old?.traces.dispose();
    old?.review.free();
    this.#session = {
      asked,
      setup,
      setupId: review.setupId(),
      review,
      labels: review.labels(),
      origin: review.firstFrame ? review.checkpoint() : undefined,
      inspection,
      transport,
      traces,
      zoom,
    };
    const text = "This is the run from frame 0 again, and no longer the checkpoint's continuation.";
    this.notice = old?.origin && keepPlace && !checkpoint ? { kind: "info", text } : null;
    const stored = this.storeInputs([setup]);
    this.checks.restart();
    this.explanations.forgetFailures();
    document.title = `${inspection.name} - Stillpoint`;
    const target_m = this.view.camera.target_m;
    const pinned = frame > 0 && transport.seek(frame);
    this.#aimCamera(keepPlace ? old?.inspection : undefined, target_m);
    this.changed();
    await stored;
    if (this.#session.setup === setup && !this.#opening && !this.busy) this.files.release(setup);
    await pinned;
    if (playsOn && this.transport === transport && transport.frame === frame) transport.play();
  }

  /**
   * @param {Inspection | undefined} before Of the review whose place is kept.
   * @param {number[]} target_m What the camera was looking at.
   */
  #aimCamera(before, target_m) {
    const [{ view }, { actor, actors, character }] = [this, this.session.inspection];
    const isSameCast = before?.actors.length === actors.length;
    if (isSameCast && before.actor !== actor) {
      // The camera goes on to follow another actor, from where it is.
      view.setCamera({ target_m });
      if (!view.joints.includes(view.selected ?? "")) view.selected = null;
    } else if (!isSameCast || before.character?.name !== character?.name) {
      view.selected = null;
      view.frameSelection();
    }
  }

  /**
   * A newer call cancels an older one.
   * @param {string} asked
   */
  async #load(asked) {
    const opening = { asked, stop: new AbortController() };
    const { stop } = opening;
    this.#opening?.stop.abort();
    this.#opening = opening;
    try {
      await this.files.recall([JSON.parse(asked)]);
      stop.signal.throwIfAborted();
      return await loadReview(asked, this.files, this.#session?.labels, (doing) => {
        this.busy = { doing, stop };
        this.changed();
        return stop.signal;
      });
    } finally {
      if (this.#opening === opening) this.#opening = null;
      if (this.busy?.stop === stop) this.busy = null;
    }
  }

  /**
   * Solves again with an edited setup, and shows the true pose at the same moment.
   * @param {string} label What undo calls it.
   * @param {(asked: string) => string} change
   */
  async edit(label, change) {
    const before = this.session;
    await this.open(change(this.#opening?.asked ?? before.asked), { keepPlace: true });
    if (this.session.setupId === before.setupId) return;
    this.history.push(setupStep(this, label, before));
    this.queue.keepSetup();
    this.changed();
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    return this.edit(key.replace(/^correctors\.|_(m|s|deg)$/g, "").replace(/[._]/g, " "), (asked) =>
      withSetting(asked, key, value),
    );
  }

  /**
   * @param {string} label What undo calls it.
   * @param {Edit} edit
   * @param {Edit} inverse
   */
  editFlags(label, edit, inverse) {
    const before = this.flags.text;
    this.flags.edit(edit);
    if (this.flags.text !== before)
      this.history.push(
        takeStep(this, {
          label,
          undo: () => this.flags.edit(inverse),
          redo: () => this.flags.edit(edit),
        }),
      );
  }

  /** @param {number} frame */
  jump(frame) {
    return this.transport.seek(frame, { beat: this.preferences.beat });
  }

  /** @param {number} count */
  step(count) {
    return this.transport.step(count, {
      beat: this.preferences.beat && this.preferences.beatOnBackStep,
    });
  }

  /** @param {Partial<App["preferences"]>} change */
  prefer(change) {
    Object.assign(this.preferences, change);
    this.transport.loop = this.preferences.loop;
    remember("stillpoint.preferences", this.preferences);
    this.changed();
  }

  /**
   * Runs something that the reviewer asked for, and shows why if it fails.
   * @param {() => unknown} work
   */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      this.fail(error);
    }
    this.changed();
  }

  /**
   * Shows what is being done, with a way to cancel it.
   * @template T
   * @param {string} doing
   * @param {(signal: AbortSignal, progress: (share: number) => void) => Promise<T>} work
   */
  async busyWith(doing, work) {
    /** @type {NonNullable<App["busy"]>} */
    const busy = { doing, stop: new AbortController() };
    this.busy?.stop.abort();
    this.busy = busy;
    this.changed();
    try {
      return await work(busy.stop.signal, (share) => {
        busy.stop.signal.throwIfAborted();
        busy.share = share;
        this.moved();
      });
    } finally {
      if (this.busy === busy) this.busy = null;
    }
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.hasPanicked || isCancellation(error)) return;
    if (isPanic(error) && this.#session) {
      this.hasPanicked = true;
      this.transport.dispose();
      this.session.traces.dispose();
      this.dispatchEvent(new Event("panic"));
    } else this.notice = { kind: "error", text: messageOf(error) };
  }

  /** @param {Notice | null} notice */
  notify(notice) {
    this.notice = notice;
    this.changed();
  }

  /** @param {Setup[]} setups */
  storeInputs(setups) {
    return this.files.store(setups).catch((error) => this.storageFailed(error));
  }

  moved() {
    if (this.hasPanicked) return;
    try {
      this.view.draw();
    } catch (error) {
      this.fail(error);
    }
    this.dispatchEvent(new Event("frame"));
  }

  changed() {
    if (this.#session) this.moved();
    if (!this.hasPanicked) this.dispatchEvent(new Event("change"));
  }

  /** @param {unknown} error */
  #flagsNotSaved(error) {
    if (!this.link) return this.storageFailed(error);
    const text = `${this.link.flagsName} cannot be used: ${messageOf(error)} Your changes wait in this browser until it can.`;
    if (this.notice?.text !== text) this.notify({ kind: "error", text });
  }

  /** @param {unknown} error */
  storageFailed(error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const state = isFull ? "is full" : `cannot be used (${messageOf(error)})`;
    this.notify({
      kind: "error",
      text: `This browser's storage ${state}. Export your flags before you leave.`,
      action: { label: "Export flags", run: () => exportJson(this) },
    });
  }
}
