import { Review, withSetting } from "#core";
import { Checks } from "./checks.js";
import { messageOf } from "./errors.js";
import { Explanations } from "./explanations.js";
import { Files } from "./files.js";
import { FlagBook } from "./flag-book.js";
import { recall, remember } from "./storage.js";
import { Transport } from "./transport.js";

/** @import { Inspection, Lane, Setup } from "./types.js" */
/** @import { Link } from "./link.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Session One review, and all that is known of it.
 * @property {string} asked The setup before anything was guessed.
 * @property {Setup} setup With every value spelled out.
 * @property {string} setupId
 * @property {Review} review
 * @property {Inspection} inspection
 * @property {Lane[]} lanes Another engine's channels.
 * @property {Transport} transport
 */

/** @typedef {{kind: "error" | "info", text: string, action?: {label: string, run: () => void}}} Notice */

const LANE_SPANS = 1000;

/**
 * The file and the clip that a setup plays.
 * @param {Setup} setup
 */
export function takeOf(setup) {
  const { input = 0, clip } = setup.actors?.[0]?.take ?? {};
  const file = typeof input === "number" ? setup.inputs?.[input] : { path: input, sha256: "" };
  return { name: file?.path, sha256: file?.sha256, clip };
}

/** The page's state. It fires `frame` when only the picture has moved, and `change` otherwise. */
export class App extends EventTarget {
  files = new Files();
  flags = new FlagBook(
    () => this.changed(),
    (error) => this.#flagsNotSaved(error),
  );
  checks = new Checks(this);
  explanations = new Explanations(this);
  /** @type {Link | null} To `stillpoint open`, where that serves the page. */
  link = null;
  preferences = {
    beat: true,
    beatOnBackStep: false,
    loop: true,
    ...recall("stillpoint.preferences"),
  };
  /** @type {string[]} The paths of the takes that were last opened together. */
  takes = [];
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

  /** The flags that were made on the present take or an earlier export of it, under any settings, by frame. */
  get takeFlags() {
    const here = takeOf(this.session.setup);
    const { flags, setups } = this.flags.file;
    return flags
      .filter((flag) => {
        const { name, sha256, clip } = takeOf(setups[flag.setup]);
        return clip === here.clip && (name === here.name || (sha256 && sha256 === here.sha256));
      })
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
    const setup = JSON.parse(review.setup());
    const lanes = review.lanes(LANE_SPANS);
    const clock = { fps: inspection.fps, lastFrame: Number(inspection.frames) - 1 };
    const transport = new Transport(review, clock, () => this.moved());
    transport.loop = this.preferences.loop;

    const old = this.#session;
    const frame = old && keepPlace ? (old.transport.target * clock.fps) / old.transport.fps : 0;
    const sameBody = keepPlace && old?.inspection.character?.name === inspection.character?.name;
    old?.transport.dispose();
    old?.review.free();
    this.#session = {
      asked,
      setup,
      setupId: review.setupId(),
      review,
      inspection,
      lanes,
      transport,
    };
    this.notice = null;
    if (!sameBody) {
      this.view.selected = null;
      this.view.frameSelection();
    }
    this.checks.restart();
    this.explanations.forgetFailures();
    document.title = `${inspection.name} - Stillpoint`;
    if (frame > 0) await transport.seek(frame);
    this.changed();
    await this.storeInputs([setup]);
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

  /** @param {unknown} error */
  #flagsNotSaved(error) {
    if (!this.link) return this.#storageFailed(error);
    const text = `${this.link.flagsName} cannot be used: ${messageOf(error)} Your changes wait in this browser until it can.`;
    if (this.notice?.text !== text) this.notify({ kind: "error", text });
  }

  /** @param {unknown} error */
  #storageFailed(error) {
    const text = `This browser's storage cannot be used (${messageOf(error)}). Export your flags before you leave.`;
    this.notify({ kind: "error", text });
  }
}
