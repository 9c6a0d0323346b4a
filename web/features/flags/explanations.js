import { messageOf } from "../../core/errors.js";
import { filesIn } from "../../core/setups.js";

/** @import { Explanation, Flag } from "#types" */
/** @import { Parts } from "../../state/parts.js" */
/** @typedef {Pick<Explanation, "origin" | "summary" | "changes"> & Partial<Explanation>} Answer The rest is left out where the flag could not be replayed. */

/**
 * All that an explanation depends on, since a flag's setup never changes.
 * @param {Flag} flag
 */
const keyOf = ({ id, setup, frame, end, joint, note }) =>
  JSON.stringify([id, setup, frame, end, joint, note]);

/** What explains each flag that has been looked at. */
export class Explanations {
  /** @type {Map<string, Answer>} */
  #known = new Map();
  /** @type {{key: string, stop: AbortController, done: Promise<void>} | null} */
  #asked = null;
  #parts;

  /** @param {Parts<"store" | "status">} parts */
  constructor(parts) {
    this.#parts = parts;
    // New files may let a flag be replayed that could not be.
    parts.store.watchers.push(() => {
      for (const [key, { source }] of this.#known) if (!source) this.#known.delete(key);
    });
  }

  /**
   * Where it is not known yet, it is asked for, and the page is drawn again once it has come.
   * @param {Flag} flag
   */
  of(flag) {
    const key = keyOf(flag);
    if (!this.#known.has(key) && this.#asked?.key !== key) {
      const stop = new AbortController();
      this.#asked?.stop.abort();
      this.#asked = { key, stop, done: this.#ask(flag, key, stop) };
    }
    return this.#known.get(key);
  }

  /**
   * Waits for it. There is none if another flag's is asked for meanwhile.
   * @param {Flag} flag
   */
  async awaited(flag) {
    if (!this.of(flag)) await this.#asked?.done;
    return this.#known.get(keyOf(flag));
  }

  /**
   * @param {Flag} flag
   * @param {string} key
   * @param {AbortController} stop
   */
  async #ask(flag, key, stop) {
    const { flags, files, session } = this.#parts.store;
    // The present files stand in where an export has replaced the flag's own.
    const inputs = filesIn([flags.file.setups[flag.setup], session.setup]);
    const explanation = await files
      .inWorker({ kind: "explain", flags: flags.part(flag.id), id: flag.id }, inputs, stop.signal)
      .then(
        (answers) => answers.flags[0],
        (error) => ({ origin: "unclear", summary: messageOf(error), changes: [] }),
      );
    if (stop.signal.aborted) return;
    this.#asked = null;
    this.#known.set(key, explanation);
    this.#parts.status.changed();
  }
}
