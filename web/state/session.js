import { Traces } from "./traces.js";
import { Transport } from "./transport.js";
import { Zoom } from "./zoom.js";

/** @import { Setup } from "#types" */
/** @import { Review } from "../core/index.js" */

/** One review, and all that is known of it. An edit makes a new one. */
export class Session {
  /** @type {Transport} */
  transport;
  /** @type {Zoom} */
  zoom;

  /**
   * @param {Review} review
   * @param {() => void} onMove
   * @param {Session} [before] One whose range and zoom are kept, since it is of the same take.
   */
  constructor(review, onMove, before) {
    this.review = review;
    this.inspection = review.inspect();
    /** @type {Setup} With every value spelled out. It is only read. */
    this.setup = JSON.parse(review.setup());
    this.setupId = review.setupId();
    /** Its contacts, which save another review of it the labelling. */
    this.labels = review.labels();
    /** The checkpoint that it continues past the end of the take. */
    this.origin = review.firstFrame ? review.checkpoint() : undefined;
    const clock = { fps: this.inspection.fps, lastFrame: Number(this.inspection.frames) - 1 };
    const transport = new Transport(review, clock, onMove);
    this.transport = transport;
    this.traces = new Traces(review, transport, this.inspection, onMove);
    this.zoom =
      before?.transport.lastFrame === clock.lastFrame ? before.zoom : new Zoom(clock.lastFrame);
    transport.range = before?.transport.range?.map((at) => this.frameAt(at, before)) ?? null;
  }

  /**
   * The frame at the same moment as one of another session.
   * @param {number} frame
   * @param {Session} other
   */
  frameAt(frame, other) {
    const { fps, lastFrame } = this.transport;
    return Math.min(lastFrame, Math.round((frame * fps) / other.transport.fps));
  }

  /** @param {string} joint A role, or `node:INDEX`. */
  nameOf(joint) {
    const index = Number(joint.match(/^node:(\d+)$/)?.[1]);
    return (this.inspection.character ?? this.inspection).node_names[index] || joint;
  }

  /** @param {string} key */
  setting(key) {
    return this.inspection.settings.find((setting) => setting.key === key);
  }

  /** Those that stand still, but for a solver module's own, which are in its code. */
  get editableProps() {
    return this.inspection.props.filter(({ index }) => index < this.setup.props.length);
  }

  /** The corrector that poses the hands, where it runs. It is known by its settings. */
  get handPoser() {
    return this.inspection.correctors.find((name) => this.setting(`correctors.${name}.left.pose`));
  }

  /** @param {"left" | "right"} side */
  handShape(side) {
    /** @param {string} key */
    const value = (key) => this.setting(`correctors.${this.handPoser}.${side}.${key}`)?.value;
    return { pose: String(value("pose")), blend: Number(value("blend") ?? 0) };
  }

  /** Stops all that it does by itself. */
  stop() {
    this.transport.dispose();
    this.traces.dispose();
  }
}
