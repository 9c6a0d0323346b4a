import { messageOf } from "./errors.js";
import { inWorker } from "./jobs.js";

/** @import { App } from "./app.js" */
/** @import { Explanation, Flag } from "./types.js" */

/**
 * All that an explanation depends on, since a flag's setup never changes.
 * @param {Flag} flag
 */
const keyOf = ({ id, setup, frame, end, joint, note }) =>
  JSON.stringify([id, setup, frame, end, joint, note]);

/** Which flag is selected, and what explains it. */
export class Explanations {
  /** @type {string | null} A flag's id. */
  selected = null;
  /** @type {Map<string, Explanation>} */
  #known = new Map();
  /** @type {{key: string, stop: AbortController} | null} */
  #asked = null;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @param {string} id */
  select(id) {
    this.selected = id;
    this.#app.changed();
  }

  /**
   * Where it is not known yet, it is asked for, and the app changes once it has come.
   * @param {Flag} flag
   */
  of(flag) {
    const key = keyOf(flag);
    if (!this.#known.has(key) && this.#asked?.key !== key) this.#ask(flag, key);
    return this.#known.get(key);
  }

  /** New files may let a flag be replayed that could not be. */
  forgetFailures() {
    for (const [key, { source }] of this.#known) if (!source) this.#known.delete(key);
  }

  /**
   * @param {Flag} flag
   * @param {string} key
   */
  async #ask(flag, key) {
    const { flags, files, session } = this.#app;
    const stop = new AbortController();
    this.#asked?.stop.abort();
    this.#asked = { key, stop };
    // The present files stand in where an export has replaced the flag's own.
    const setups = [flags.file.setups[flag.setup], session.setup];
    const explanation = await inWorker(
      { kind: "explain", flags: flags.text, id: flag.id },
      files,
      setups,
      stop.signal,
    ).then(
      (answers) => answers.flags[0],
      (error) => ({ origin: "unclear", summary: messageOf(error), changes: [] }),
    );
    if (stop.signal.aborted) return;
    this.#asked = null;
    this.#known.set(key, explanation);
    this.#app.changed();
  }
}
