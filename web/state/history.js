/** @import { Change } from "./corrections.js" */
/** @import { Place } from "./place.js" */

/**
 * @typedef {object} Step All that one command changed, as data.
 * @property {string} label What undo calls it.
 * @property {string} [gesture] Commands in a row with the same one are one step.
 * @property {Place} before
 * @property {Place} after
 * @property {Change[]} changes Of the corrections.
 * @property {{forward: string, back: string}[]} patches Of the flags.
 */

const MOST_STEPS = 500;

/**
 * @param {Step} step
 * @returns {Step}
 */
export const reversed = (step) => ({
  ...step,
  before: step.after,
  after: step.before,
  changes: step.changes.map((own) => ({ ...own, from: own.to, to: own.from })).reverse(),
  patches: step.patches.map(({ forward, back }) => ({ forward: back, back: forward })).reverse(),
});

/** The reviewer's edits, for undo and redo. */
export class History {
  /** @type {Step[]} */
  done = [];
  /** @type {Step[]} */
  undone = [];

  /** @param {Step} step One that has just been made. */
  push(step) {
    const first = step.gesture && this.done.at(-1)?.gesture === step.gesture && this.done.pop();
    const whole = first && {
      ...first,
      after: step.after,
      changes: [...first.changes, ...step.changes],
      patches: [...first.patches, ...step.patches],
    };
    this.done = [...this.done.slice(-MOST_STEPS), whole || step];
    this.undone = [];
  }

  /**
   * Drops the last step, where its gesture has come to nothing.
   * @param {string} gesture
   */
  forget(gesture) {
    if (this.done.at(-1)?.gesture === gesture) this.done.pop();
  }

  /**
   * Notes that `step` has been undone or redone.
   * @param {Step} step
   * @param {"undo" | "redo"} way
   */
  move(step, way) {
    const [from, to] = /** @type {("done" | "undone")[]} */ (
      way === "undo" ? ["done", "undone"] : ["undone", "done"]
    );
    this[from] = this[from].filter((other) => other !== step);
    this[to].push(step);
  }
}
