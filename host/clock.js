// Puts a module's time and chance under the solver's control.

/** The start of the year 2000, at which `Date` stands on frame 0. */
const EPOCH_MS = 946_684_800_000;

/** @typedef {{clock: number, random: number}} Reads How often the time has been asked for, and a random number. */
/** @typedef {{dueMs: number, everyMs?: number, run: () => unknown}} Timer */

export class Clock {
  /** Since frame 0. */
  nowMs = 0;
  /** @type {Record<string, Reads>} By reader. */
  allReads = Object.create(null);
  reads = { clock: 0, random: 0 };
  /** @type {Map<number, Timer>} In the order that they were set. */
  #timers = new Map();
  /** @type {Map<number, (timeMs: number) => unknown>} */
  #frameCallbacks = new Map();
  #lastId = 0;
  #seed;
  #reader = "";

  /** @param {number} seed */
  constructor(seed) {
    this.#seed = seed;
  }

  /**
   * Each reader has random numbers of its own, so that switching one off changes no other's.
   * @param {string} reader
   */
  handTo(reader) {
    this.#reader = reader;
    this.allReads[reader] ??= { clock: 0, random: 0 };
    this.reads = this.allReads[reader];
  }

  /** Replaces the globals of this realm, which must serve no other purpose. */
  takeOver() {
    const now = () => {
      this.reads.clock++;
      return this.nowMs;
    };
    Math.random = () => this.#random();
    performance.now = now;
    Date.now = () => EPOCH_MS + Math.floor(now());
    /** @param {boolean} repeats */
    const timer =
      (repeats) =>
      (/** @type {Function} */ callback, ms = 0, /** @type {unknown[]} */ ...rest) => {
        const waitMs = Math.max(0, Number(ms) || 0);
        const everyMs = repeats ? Math.max(1, waitMs) : undefined;
        const run = () => callback(...rest);
        this.#timers.set(++this.#lastId, { dueMs: now() + waitMs, everyMs, run });
        return this.#lastId;
      };
    /** @param {number} id */
    const cancel = (id) => void (this.#timers.delete(id) || this.#frameCallbacks.delete(id));
    Object.assign(globalThis, {
      Date: new Proxy(Date, {
        apply: (real) => String(new real(real.now())),
        construct: (real, given, made) =>
          Reflect.construct(real, given.length > 0 ? given : [real.now()], made),
      }),
      setTimeout: timer(false),
      setInterval: timer(true),
      requestAnimationFrame: (/** @type {(timeMs: number) => unknown} */ callback) => {
        this.reads.clock++;
        this.#frameCallbacks.set(++this.#lastId, callback);
        return this.#lastId;
      },
      clearTimeout: cancel,
      clearInterval: cancel,
      cancelAnimationFrame: cancel,
    });
  }

  /** Runs the timers that are due, and then the animation frames, as a browser does before it draws. */
  beginFrame() {
    this.reads.clock += this.#timers.size + this.#frameCallbacks.size;
    if (this.#timers.size > 0) this.runTimers(this.nowMs);
    if (this.#frameCallbacks.size > 0) this.#runFrameCallbacks();
  }

  /** @param {number} untilMs */
  runTimers(untilMs) {
    // The time of a frame is rounded.
    const due = [...this.#timers].filter(([, { dueMs }]) => dueMs <= untilMs + 1e-6);
    for (const [id, timer] of due.sort(([, a], [, b]) => a.dueMs - b.dueMs)) {
      if (!this.#timers.has(id)) continue;
      if (timer.everyMs) timer.dueMs = Math.max(timer.dueMs + timer.everyMs, this.nowMs);
      else this.#timers.delete(id);
      timer.run();
    }
  }

  /** Runs what the code may be waiting for, though time stands still. */
  skipWait() {
    const waits = [...this.#timers.values()].filter(({ everyMs }) => !everyMs);
    if (waits.length > 0) this.runTimers(Math.min(...waits.map(({ dueMs }) => dueMs)));
    else this.#runFrameCallbacks();
  }

  #runFrameCallbacks() {
    for (const [id, callback] of [...this.#frameCallbacks])
      if (this.#frameCallbacks.delete(id)) callback(this.nowMs);
  }

  /** A counter, scrambled. */
  #random() {
    let state = Math.imul(this.#seed + 1, 0x9e3779b1);
    for (let at = 0; at < this.#reader.length; at++)
      state = Math.imul(state ^ this.#reader.charCodeAt(at), 0x01000193);
    state = (state + Math.imul(++this.reads.random, 0x9e3779b9)) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 0x1_0000_0000;
  }
}
