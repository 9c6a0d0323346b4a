/** @import { Review } from "../core/index.js" */

/** How much history the beat shows, and how long it may take. The promise is 250 ms. */
const BEAT_HISTORY_S = 1.5;
const BEAT_MS = 200;
/** After a stall, playback skips wall time rather than racing to catch up. */
const LONGEST_CATCH_UP_S = 0.25;
/** How long checkpoints are built before input gets a turn. */
const SLICE_MS = 8;
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** Decides when the solver steps and seeks. The wall clock only ever counts whole steps. */
export class Transport {
  playing = false;
  loop = true;
  /** Negative plays backward. */
  speed = 1;
  /** @type {number[] | null} The in and out points, both included. */
  range = null;
  /** @type {{from: number, to: number} | null} What the last seek played again. */
  replayed = null;
  /** @type {{target: number, finish: () => void, abandon: () => void} | null} A seek under way. */
  #pending = null;
  #animation = 0;
  #building = 0;
  #review;
  #onFrame;

  /**
   * @param {Review} review
   * @param {{fps: number, lastFrame: number}} clock
   * @param {() => void} onFrame Called after each change. It must draw at once.
   */
  constructor(review, { fps, lastFrame }, onFrame) {
    this.#review = review;
    this.#onFrame = onFrame;
    this.fps = fps;
    this.lastFrame = lastFrame;
    this.#building = setTimeout(() => this.#buildCheckpoints());
  }

  get frame() {
    return Number(this.#review.frame);
  }

  /** The live frame on the clock. It differs from `frame` only where a checkpoint is continued past the end. */
  get clockFrame() {
    return this.onClock(this.frame);
  }

  /**
   * A decimal string above 2^53 - 1.
   * @param {number} frame
   */
  onClock(frame) {
    const exact = this.#review.firstFrame + BigInt(frame);
    return exact > Number.MAX_SAFE_INTEGER ? String(exact) : Number(exact);
  }

  /** @param {bigint} frame On the clock. */
  fromClock(frame) {
    return Number(frame - this.#review.firstFrame);
  }

  /** The last frame that a seek reaches at once. */
  get readyUntil() {
    return Number(this.#review.readyUntil);
  }

  /** The frame that is pinned, or will be once a seek under way is done. */
  get target() {
    return this.#pending?.target ?? this.frame;
  }

  /** Whether a seek is waiting for checkpoints. */
  get waiting() {
    return this.target > this.readyUntil;
  }

  /** The first and last frame that playback covers. */
  get bounds() {
    return this.range ?? [0, this.lastFrame];
  }

  /**
   * Sets the in point or the out point. The other gives way if it must.
   * @param {0 | 1} end
   * @param {number} frame
   */
  mark(end, frame) {
    const [first, last] = this.bounds;
    this.range =
      end === 0
        ? [frame, last < frame ? this.lastFrame : last]
        : [first > frame ? 0 : first, frame];
  }

  /**
   * Plays in a direction, or at the next speed if it already does.
   * @param {1 | -1} direction
   */
  shuttle(direction) {
    const goesOn = this.playing && Math.sign(this.speed) === direction;
    const pace = Math.abs(this.speed);
    this.speed = direction * (goesOn ? (SPEEDS.find((next) => next > pace) ?? pace) : 1);
    if (!this.playing) this.play();
  }

  play() {
    this.pause();
    const [first, last] = this.bounds;
    const [start, end] = this.speed > 0 ? [first, last] : [last, first];
    let rewinds = this.frame === end || this.frame < first || this.frame > last;
    if (rewinds) rewinds = !this.#reach(start);
    this.playing = true;
    this.replayed = null;
    let owed = 0;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      owed += Math.min((now - before) / 1000, LONGEST_CATCH_UP_S) * this.fps * Math.abs(this.speed);
      before = now;
      const frame = this.frame;
      if (rewinds) rewinds = !this.#reach(start);
      else if (owed >= 1) this.#travel(Math.sign(this.speed) * Math.floor(owed));
      owed %= 1;
      if (this.playing) this.#animation = requestAnimationFrame(tick);
      if (this.frame !== frame || !this.playing) this.#onFrame();
    };
    this.#animation = requestAnimationFrame(tick);
    this.#onFrame();
  }

  /**
   * Forward is solver steps. Backward, and round a loop, is a seek.
   * @param {number} count
   */
  #travel(count) {
    const [first, last] = this.bounds;
    const [wanted, length] = [this.frame + count, last - first + 1];
    const within = Math.max(first, Math.min(last, wanted));
    const target = this.loop ? first + ((((wanted - first) % length) + length) % length) : within;
    if (!this.loop && within !== wanted) this.playing = false;
    if (count > 0 && target === wanted) this.#stepTo(target);
    else {
      // The way round a loop leads past the end, which must be heard of.
      if (count > 0) this.#stepTo(last);
      this.#reach(target);
    }
  }

  /**
   * Tells the page's scripts of each end of a clip on the way.
   * @param {number} frame
   */
  #stepTo(frame) {
    while (this.frame < frame && this.#review.step())
      if (this.#review.hasJustEnded)
        dispatchEvent(new CustomEvent("stillpoint:ended", { detail: { frame: this.clockFrame } }));
  }

  /**
   * Seeks to `frame`, if its checkpoint is built. Returns whether it was.
   * @param {number} frame
   */
  #reach(frame) {
    if (frame <= this.readyUntil) this.#review.seek(BigInt(frame));
    return this.frame === frame;
  }

  /** Pins the live state as it is. Nothing is solved again. */
  pause() {
    this.interrupt();
    this.#stop();
    this.#onFrame();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** Ends a beat on its target at once. */
  interrupt() {
    if (!this.waiting) this.#pending?.finish();
  }

  /**
   * Forward is that many solver steps; back is a seek.
   * @param {number} count
   * @param {{beat?: boolean}} [options] Whether a step back shows the beat.
   */
  async step(count, options) {
    this.interrupt();
    if (count < 0 || count > this.fps || this.waiting) {
      return this.seek(this.target + count, count < 0 ? options : {});
    }
    this.#stop();
    this.replayed = null;
    this.#stepTo(this.frame + count);
    this.#onFrame();
  }

  /**
   * Restores a checkpoint and replays. Settles once `frame` is pinned, or another move replaces it.
   * @param {number} frame
   * @param {{beat?: boolean}} [options] Whether to show the last moments of the replay.
   * @returns {Promise<void>}
   */
  seek(frame, { beat = false } = {}) {
    this.#stop();
    const target = Math.max(0, Math.min(this.lastFrame, Math.round(frame)));
    return new Promise((resolve) => {
      const abandon = () => {
        this.#pending = null;
        resolve();
      };
      const finish = () => {
        abandon();
        this.#replayTo(target, target);
        this.#onFrame();
      };
      this.#pending = { target, finish, abandon };
      if (this.waiting) this.#onFrame();
      else if (beat && target > 0) this.#beat(target, abandon);
      else finish();
    });
  }

  dispose() {
    this.#stop();
    clearTimeout(this.#building);
  }

  #stop() {
    this.playing = false;
    cancelAnimationFrame(this.#animation);
    this.#pending?.abandon();
  }

  /**
   * @param {number} frame
   * @param {number} target Where the replay will end.
   */
  #replayTo(frame, target) {
    this.replayed = { from: Number(this.#review.seek(BigInt(frame))), to: target };
  }

  /**
   * The same restore and replay as any seek, begun earlier and drawn on the way.
   * @param {number} target
   * @param {() => void} settle
   */
  #beat(target, settle) {
    const first = Math.max(0, target - Math.round(BEAT_HISTORY_S * this.fps));
    const startedAt = performance.now();
    /** @param {number} frame */
    const show = (frame) => {
      while (this.frame < frame) this.#review.step();
      if (frame === target) abandon();
      this.#onFrame();
    };
    const tick = () => {
      this.#animation = requestAnimationFrame(tick);
      show(
        Math.min(
          target,
          Math.floor(first + ((target - first) * (performance.now() - startedAt)) / BEAT_MS),
        ),
      );
    };
    const abandon = () => {
      cancelAnimationFrame(this.#animation);
      clearTimeout(deadline);
      settle();
    };
    const finish = () => show(target);
    // A slow display or a hidden tab gets few animation frames, or none.
    const deadline = setTimeout(finish, BEAT_MS);
    this.#pending = { target, finish, abandon };
    this.#replayTo(first, target);
    this.#animation = requestAnimationFrame(tick);
    this.#onFrame();
  }

  #buildCheckpoints() {
    const wasWaiting = this.waiting;
    const until = performance.now() + SLICE_MS * (wasWaiting ? 5 : 1);
    while (this.readyUntil < this.lastFrame && performance.now() < until)
      this.#review.buildCheckpoints(64);
    if (this.readyUntil < this.lastFrame)
      this.#building = setTimeout(() => this.#buildCheckpoints());
    if (wasWaiting && !this.waiting) this.#pending?.finish();
    else this.#onFrame();
  }
}
