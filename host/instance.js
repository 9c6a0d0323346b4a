// One fresh instance of a module, played forward once, in a worker that serves nothing else.
import { Channels } from "./channels.js";
import { Clock } from "./clock.js";
import { Figure } from "./figure.js";
import { Loading, tidyPath } from "./loading.js";
import { SAME_MATH } from "./math.js";
import { Mended } from "./mended.js";
import { paramsOf, partsOf, ShapeError } from "./shape.js";
import { placeOf } from "./source-lines.js";

/** @import { Job, Loaded, News, Stop, Stretch, Where } from "./messages.js" */

const NEWS_EVERY_MS = 60;
/** A `create` that has read nothing for this long is taken to wait for a timer. */
const STALLED_MS = 250;
/** How many links of a chain of promises settle between two frames. */
const PROMISE_TURNS = 12;
/** What runs between frames. No stage can have this name. */
const TIMERS = "(timers)";
const MOST_LOG_LINES = 200;
const UNBUNDLED =
  "it imports other files. Open it with `stillpoint open`, or bundle it first with esbuild, as the manual shows";

// The module gets other versions of these.
const realNow = performance.now.bind(performance);
const realWait = setTimeout.bind(globalThis);

class Halt extends Error {
  /**
   * @param {Stop["kind"]} kind
   * @param {string} cause
   */
  constructor(kind, cause) {
    super(cause);
    this.kind = kind;
  }
}

class Instance {
  /** @type {Where} */
  where = { culprit: "its top level", frame: null, is_paused: false };
  channels = new Channels();
  /** @type {Map<string, Mended>} By stage. */
  mended = new Map();
  /** @type {number[]} The changes that have not been posted yet. */
  tape = [];
  /** Of that, how much is of whole steps. */
  wholeLength = 0;
  progress = { steps: 0, total: 0, rows: 0, bytes: 0 };

  /**
   * @param {Job} job
   * @param {(news: News) => void} post
   * @param {Loading} loading
   */
  constructor(job, post, loading) {
    this.job = job;
    this.post = post;
    this.loading = loading;
    this.clock = new Clock(job.request.seed);
  }

  /**
   * Waits for `work` and for the files that it has asked for, while time stands still.
   * @template T
   * @param {Promise<T> | T} work
   */
  async settled(work) {
    const done = Promise.resolve(work).then(() => true);
    for (let idleSince = realNow(), isDone = false; !isDone || this.loading.pending > 0; ) {
      const tick = new Promise((resolve) => realWait(resolve, 2));
      isDone = Boolean(await (isDone ? tick.then(() => true) : Promise.race([done, tick])));
      this.clock.runTimers(0);
      if (this.loading.pending > 0) idleSince = realNow();
      if (isDone || realNow() < idleSince + STALLED_MS) continue;
      this.clock.skipWait();
      idleSince = realNow();
    }
    return work;
  }

  async create() {
    const { bundle, request } = this.job;
    const exported = await this.settled(import(bundle.url)).catch((error) => {
      const isUnbundled = /module specifier|dynamically imported/i.test(error?.message);
      throw isUnbundled ? new ShapeError(UNBUNDLED) : error;
    });
    const declared = paramsOf(exported);
    this.post({ header: { params: declared } });
    const usual = Object.fromEntries(declared.map(({ name, value }) => [name, value]));
    const given = { load: this.loading.load, params: { ...usual, ...request.params } };
    this.where.culprit = "create";
    const made = await this.settled(exported.default(given));
    const parts = partsOf(made);
    if (parts.character) await this.loading.load(parts.character);
    this.loading.isOver = true;
    const figure = new Figure(made.root);
    const character = parts.character && tidyPath(parts.character);
    this.post({ header: { made: { ...parts, character, nodes: figure.describe() } } });
    return { made, figure, duration_s: parts.duration_s };
  }

  async play() {
    const { made, figure, duration_s } = await this.create();
    const { plan, fps, stages: switches, mended, most_frames, most_bytes } = this.job.request;
    const lastFrame = Math.floor(duration_s * fps + 1e-6);
    const counts = plan.map(({ count }) => count ?? lastFrame);
    if (plan.some(({ count }) => count === null) && lastFrame >= most_frames)
      throw new ShapeError(`its duration of ${duration_s} s is over ${most_frames} frames`);
    this.progress.total = counts.reduce((sum, count) => sum + count, 0);
    const stages = /** @type {any[]} */ (made.stages).filter(({ name, base }) =>
      Object.hasOwn(switches, name) ? switches[name] : base || (switches.all ?? true),
    );
    for (const stage of [{ name: TIMERS, step: () => this.clock.beginFrame() }, ...stages]) {
      this.clock.handTo(stage.name);
      if (!mended.includes(stage.name)) continue;
      const own = new Mended((dt) => stage.step(dt), { figure, clock: this.clock, fps });
      this.mended.set(stage.name, own);
    }

    let [frame, wall, toldAt] = [0, 0, realNow()];
    for (const [index, stretch] of plan.entries())
      for (let count = counts[index]; count > 0; count--) {
        [frame, wall] = [frame + stretch.base, wall + stretch.wall];
        this.clock.nowMs = (1000 * wall) / fps;
        this.where = { culprit: "", frame, is_paused: stretch.others === 0 };
        await this.step(made, figure, stages, stretch);
        if (this.progress.bytes + 8 * this.tape.length > most_bytes) throw new Halt("full", "");
        this.wholeLength = this.tape.length;
        this.progress.steps++;
        this.progress.rows += Number(stretch.is_kept);
        if (!this.isCareful && realNow() < toldAt + NEWS_EVERY_MS) continue;
        this.flush();
        toldAt = realNow();
      }
  }

  get isCareful() {
    return this.progress.steps >= (this.job.carefulFrom ?? Number.POSITIVE_INFINITY);
  }

  /** @param {string} culprit */
  enter(culprit) {
    this.where.culprit = culprit;
    if (this.isCareful) this.post({ at: this.where });
  }

  /**
   * @param {any} made
   * @param {Figure} figure
   * @param {any[]} stages
   * @param {Stretch} stretch
   */
  async step(made, figure, stages, { base, others, is_kept }) {
    const { fps, is_main } = this.job.request;
    this.enter("a timer or a promise");
    this.clock.handTo(TIMERS);
    if (this.mended.has(TIMERS)) await this.stepMended(TIMERS, base);
    else this.clock.beginFrame();
    for (let turn = 0; turn < PROMISE_TURNS; turn++) await null;
    if (stages.length === 0) figure.read();
    for (const stage of stages) {
      // A base stage that follows a pass may be what shows that pass, so it counts as a part of it.
      if (is_main && !stage.base) figure.takeChanges(this.tape);
      this.enter(`stage \`${stage.name}\``);
      this.clock.handTo(stage.name);
      const frames = stage.base ? base : others;
      const result = this.mended.has(stage.name)
        ? this.stepMended(stage.name, frames)
        : stage.step(frames / fps);
      if (result instanceof Promise) await result;
      const unsound = figure.read();
      if (unsound) throw new Halt("nan", unsound);
    }
    this.clock.handTo("(channels)");
    figure.updateMatrices();
    if (!is_kept) return;
    figure.takeChanges(this.tape);
    this.enter("channels");
    this.channels.take(is_main ? made.channels?.() : null, this.tape);
  }

  /**
   * @param {string} name
   * @param {number} frames
   */
  stepMended(name, frames) {
    const own = this.mended.get(name);
    return this.where.is_paused ? own?.hold() : own?.play(frames, Number(this.where.frame));
  }

  flush() {
    const tape = Float64Array.from(this.tape.slice(0, this.wholeLength));
    const { steps, total, rows } = this.progress;
    [this.tape, this.wholeLength] = [[], 0];
    this.progress.bytes += tape.byteLength;
    const header = { rows, channels: this.channels.describe(), reads: this.clock.allReads };
    this.post({ header, chunk: { tape, steps, total } });
  }

  /**
   * @param {unknown} error
   * @returns {Stop}
   */
  stopFor(error) {
    if (error instanceof Halt) return { ...this.where, kind: error.kind, cause: error.message };
    if (error instanceof ShapeError) return { ...this.where, kind: "shape", cause: error.message };
    const place = placeOf(error, this.job.bundle);
    return { ...this.where, kind: "exception", cause: inWords(error).slice(0, 500), place };
  }
}

/** @param {unknown} value */
function inWords(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/**
 * The other runs would only say the same again.
 * @param {boolean} isHeard
 * @param {(news: News) => void} post
 */
function takeOverConsole(isHeard, post) {
  let room = isHeard ? MOST_LOG_LINES : -1;
  /** @param {unknown[]} values */
  const log = (...values) => {
    if (room > 0) post({ log: values.map(inWords).join(" ").slice(0, 2000) });
    if (room-- === 0) post({ log: `Only its first ${MOST_LOG_LINES} lines are shown.` });
  };
  const written = ["log", "info", "warn", "error", "debug", "trace", "dir", "table"];
  for (const [name, own] of Object.entries(console))
    if (typeof own === "function")
      Object.assign(console, { [name]: written.includes(name) ? log : () => {} });
}

/**
 * Gives the function that takes the supervisor's messages: a job, and then the answer to each `load`.
 * @param {(news: News) => void} post
 */
export function serve(post) {
  /** @type {((loaded: Loaded) => void) | undefined} */
  let receive;
  /** @type {(path: string) => Promise<ArrayBuffer>} */
  const read = (path) =>
    new Promise((resolve, reject) => {
      receive = (loaded) =>
        "bytes" in loaded ? resolve(loaded.bytes) : reject(new Error(loaded.error));
      post({ load: path });
    });
  return async (/** @type {Job | Loaded} */ message) => {
    if (!("request" in message)) return receive?.(message);
    const instance = new Instance(message, post, new Loading(read));
    Object.assign(Math, SAME_MATH);
    instance.loading.takeOver();
    instance.clock.takeOver();
    takeOverConsole(message.request.is_main && message.carefulFrom === null, post);
    const stop = await instance.play().then(
      () => null,
      (error) => instance.stopFor(error),
    );
    instance.flush();
    post({ header: { stop }, isDone: true });
  };
}
