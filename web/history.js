/** @typedef {{label: string, undo: () => unknown, redo: () => unknown}} Step */

const MOST_STEPS = 500;

/** The reviewer's edits, for undo and redo. */
export class History {
  /** @type {Step[]} */
  done = [];
  /** @type {Step[]} */
  undone = [];
  /** A step may take a while, and the key be pressed again meanwhile. */
  #turn = Promise.resolve();

  /** @param {Step} step One that has just been made. */
  push(step) {
    this.done = [...this.done.slice(-MOST_STEPS), step];
    this.undone = [];
  }

  /**
   * A step that fails stays where it is.
   * @param {"undo" | "redo"} way
   */
  go(way) {
    const gone = this.#turn.then(async () => {
      const [from, to] = way === "undo" ? [this.done, this.undone] : [this.undone, this.done];
      const step = from.at(-1);
      if (!step) return;
      await step[way]();
      from.pop();
      to.push(step);
    });
    this.#turn = gone.catch(() => {});
    return gone;
  }
}
