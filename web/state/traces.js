// Telemetry and a joint's motion over the take. Nothing is kept for each frame of a long one.

/** @import { Review } from "../core/index.js" */
/** @import { Transport } from "./transport.js" */
/** @import { Overview } from "#types" */
/** @import { Zoom } from "./zoom.js" */

const MOST_SPANS = 2000;
const FRAMES_A_CALL = 96;
const SLICE_MS = 8;
const NEWS_EVERY_MS = 400;

/** In the order of the core's series, each of which is there for the three layers. */
export const JOINT_MEASURES = [
  { name: "height", unit: "cm" },
  { name: "speed", unit: "cm/s" },
  { name: "angle", unit: "deg" },
];

/** The lowest and highest value of each series, in each of even spans of some frames. */
export class Trace {
  /** How many spans are known. */
  filled = 0;

  /** @param {{first: number, last: number, width: number, joint: string | null}} extent */
  constructor({ first, last, width, joint }) {
    this.first = first;
    this.last = last;
    this.width = width;
    this.joint = joint;
    this.stride = Math.ceil((last - first + 1) / MOST_SPANS);
    this.count = Math.ceil((last - first + 1) / this.stride);
    this.values = new Float32Array(2 * width * this.count);
  }

  /**
   * Each known span that touches the frames from `first` to `last`.
   * @param {number} series
   * @param {{first: number, last: number}} frames
   */
  spans(series, { first, last }) {
    const [from, to] = [first, last + this.stride].map((frame) =>
      Math.floor((frame - this.first) / this.stride),
    );
    const spans = [];
    for (let span = Math.max(0, from); span <= Math.min(this.filled - 1, to); span++) {
      const at = 2 * (span * this.width + series);
      spans.push({
        frame: this.first + span * this.stride,
        low: this.values[at],
        high: this.values[at + 1],
      });
    }
    return spans;
  }
}

/** A trace of the whole take, and a finer one of the part in view. Both are filled between other work. */
export class Traces {
  /** Rises whenever there is more to show. */
  version = 0;
  /** @type {Trace | null} */
  #whole = null;
  /** @type {Trace | null} */
  #detail = null;
  #timer = 0;
  #toldAt = 0;
  #review;
  #transport;
  #width;
  #onNews;

  /**
   * @param {Review} review
   * @param {Transport} transport
   * @param {Overview} inspection
   * @param {() => void} onNews
   */
  constructor(review, transport, { telemetry }, onNews) {
    this.#review = review;
    this.#transport = transport;
    this.#width = telemetry.length + 3 * JOINT_MEASURES.length;
    this.#onNews = onNews;
  }

  /**
   * The best that is known of the frames in view. What is lacking is worked out, and announced.
   * @param {Zoom} zoom
   * @param {string | null} joint
   */
  of(zoom, joint) {
    const [width, { lastFrame }] = [this.#width, this.#transport];
    if (this.#whole?.joint !== joint) {
      this.#whole = new Trace({ first: 0, last: lastFrame, width, joint });
      this.#detail = null;
    }
    /** @param {Trace} trace */
    const serves = ({ first, last, stride }) =>
      first <= zoom.first &&
      last >= Math.min(lastFrame, zoom.last) &&
      (stride === 1 || zoom.length / stride > MOST_SPANS / 4);
    if (serves(this.#whole)) this.#detail = null;
    else if (!this.#detail || !serves(this.#detail)) {
      const first = Math.max(0, Math.floor(zoom.first - zoom.length / 4));
      const last = Math.min(lastFrame, Math.ceil(zoom.last + zoom.length / 4));
      this.#detail = new Trace({ first, last, width, joint });
    }
    if (this.#unfinished()) this.#timer ||= setTimeout(() => this.#fill());
    const detail = this.#detail;
    return detail && (detail.filled === detail.count || this.#whole.filled < this.#whole.count)
      ? detail
      : this.#whole;
  }

  dispose() {
    clearTimeout(this.#timer);
  }

  #unfinished() {
    return [this.#detail, this.#whole].find((trace) => trace && trace.filled < trace.count);
  }

  #fill() {
    const [trace, until] = [this.#unfinished(), performance.now() + SLICE_MS];
    while (trace && trace.filled < trace.count && performance.now() < until) {
      const { stride, filled } = trace;
      const spans = Math.min(trace.count - filled, Math.ceil(FRAMES_A_CALL / stride));
      const first = trace.first + filled * stride;
      if (first > this.#transport.readyUntil) break;
      const last = Math.min(trace.last, first + spans * stride - 1);
      trace.values.set(
        this.#review.trace(first, last, stride, trace.joint),
        2 * trace.width * filled,
      );
      trace.filled += spans;
    }
    this.#timer = this.#unfinished() ? setTimeout(() => this.#fill()) : 0;
    if (trace !== this.#unfinished() || until - this.#toldAt > NEWS_EVERY_MS) {
      this.#toldAt = until;
      this.version++;
      this.#onNews();
    }
  }
}
