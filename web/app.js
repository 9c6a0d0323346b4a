import { Review, withSetting } from "#core";
import { Files } from "./files.js";
import { FlagBook } from "./flag-book.js";
import { recall, remember } from "./storage.js";
import { Transport } from "./transport.js";

/** @import { Inspection, Setup } from "./types.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Session One review, and all that is known of it.
 * @property {string} asked The setup before anything was guessed.
 * @property {string} setupId
 * @property {Review} review
 * @property {Inspection} inspection
 * @property {Transport} transport
 */

/** @typedef {{kind: "error" | "info", text: string, action?: {label: string, run: () => void}}} Notice */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The page's state. It fires `frame` when only the picture has moved, and `change` otherwise. */
export class App extends EventTarget {
  files = new Files();
  flags = new FlagBook(
    () => this.changed(),
    (error) => this.#storageFailed(error),
  );
  preferences = {
    beat: true,
    beatOnBackStep: false,
    loop: true,
    ...recall("stillpoint.preferences"),
  };
  /** @type {Notice | null} */
  notice = null;
  /** @type {string | null} What is being opened. */
  busy = null;
  /** @type {{id: string, isNew: boolean} | null} The flag whose note is being typed. */
  editing = null;
  /** @type {Session | null} */
  #session = null;

  /** @param {View} view */
  constructor(view) {
    super();
    this.view = view;
  }

  get session() {
    if (!this.#session) throw new Error("No review is open yet. Wait for `stillpoint.ready`.");
    return this.#session;
  }

  get transport() {
    return this.session.transport;
  }

  /** The flags that were made on the present take, under any settings, by frame. */
  get takeFlags() {
    const here = this.#takeOf(JSON.parse(this.session.review.setup()));
    const { flags, setups } = this.flags.file;
    return flags
      .filter((flag) => this.#takeOf(setups[flag.setup]) === here)
      .sort((a, b) => Number(a.frame) - Number(b.frame));
  }

  /**
   * Builds a review aside and swaps it in whole, so that a failure leaves the present one.
   * @param {string} asked A setup.
   * @param {{keepPlace?: boolean}} [options] Whether to stay at this moment, with this camera.
   */
  async open(asked, { keepPlace = false } = {}) {
    await this.files.recall([JSON.parse(asked)]);
    const review = new Review(asked, this.files.library);
    /** @type {Inspection} */
    const inspection = review.inspect();
    inspection.warnings.push(...this.view.show(review));
    const clock = { fps: inspection.fps, lastFrame: Number(inspection.frames) - 1 };
    const transport = new Transport(review, clock, () => this.moved());
    transport.loop = this.preferences.loop;

    const old = this.#session;
    const frame = old && keepPlace ? (old.transport.target * clock.fps) / old.transport.fps : 0;
    const sameBody = keepPlace && old?.inspection.character?.name === inspection.character?.name;
    old?.transport.dispose();
    old?.review.free();
    this.#session = { asked, setupId: review.setupId(), review, inspection, transport };
    this.notice = null;
    if (!sameBody) {
      this.view.selected = null;
      this.view.frameSelection();
    }
    document.title = `${inspection.name} - Stillpoint`;
    if (frame > 0) await transport.seek(frame);
    this.changed();
    await this.storeInputs([JSON.parse(review.setup())]);
  }

  /**
   * Solves again with one setting changed, and shows the true pose at the same moment.
   * @param {string} key
   * @param {unknown} value
   */
  async set(key, value) {
    await this.open(withSetting(this.session.asked, key, value), {
      keepPlace: key !== "take.clip",
    });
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
      this.notify({ kind: "error", text: messageOf(error) });
    }
  }

  /** @param {Notice | null} notice */
  notify(notice) {
    this.notice = notice;
    this.changed();
  }

  /** @param {Setup[]} setups */
  storeInputs(setups) {
    return this.files.store(setups).catch((error) => this.#storageFailed(error));
  }

  moved() {
    try {
      this.view.draw();
    } catch (error) {
      this.notice = { kind: "error", text: messageOf(error) };
    }
    this.dispatchEvent(new Event("frame"));
  }

  changed() {
    if (this.#session) this.moved();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Setup} setup */
  #takeOf(setup) {
    const { input = 0, clip } = setup.actors?.[0]?.take ?? {};
    return `${typeof input === "number" ? setup.inputs?.[input]?.sha256 : input} ${clip}`;
  }

  /** @param {unknown} error */
  #storageFailed(error) {
    const text = `This browser's storage cannot be used (${messageOf(error)}). Export your flags before you leave.`;
    this.notify({ kind: "error", text });
  }
}
