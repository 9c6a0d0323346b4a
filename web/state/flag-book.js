import { written } from "../core/flags.js";
import { differenceOfFlags, flaggedTakes, noFlags } from "../core/index.js";

/** @import { Flag, FlaggedTake, FlagsFile } from "#types" */
/** @import { Write } from "../core/flags.js" */
/** @import { FlagStore } from "../platform/flag-stores.js" */

/** @param {Flag} flag */
const keyOf = ({ setup, actor }) => `${setup} ${actor}`;

/** The reviewer's flags. Each change shows at once, and is made again on what the store holds. */
export class FlagBook {
  /** The flags file, exactly as it is exported. */
  text = noFlags();
  /** @type {FlagsFile} */
  file = JSON.parse(this.text);
  /** @type {FlagStore | null} */
  store = null;
  /** @type {Write[]} Those that the store does not have yet. */
  #unsaved = [];
  #saving = Promise.resolve();
  /** @type {Map<string, FlaggedTake | null>} A stored setup never changes. */
  #takes = new Map();
  #tell;

  /**
   * @param {{changed: () => void, gaveWay: (words: string) => void, saved: (failure: unknown) => void}} tell
   *   `saved` is given null where all went well. The flags are still here where it did not.
   */
  constructor(tell) {
    this.#tell = tell;
  }

  get isSaved() {
    return this.#unsaved.length === 0;
  }

  /** @param {string | null | undefined} id */
  find(id) {
    return this.file.flags.find((flag) => flag.id === id);
  }

  /**
   * What a flag was made on. None where this build cannot read its setup.
   * @param {Flag} flag
   */
  takeOf(flag) {
    if (!this.#takes.has(keyOf(flag))) {
      const unknown = [...new Map(this.file.flags.map((own) => [keyOf(own), own.id]))].filter(
        ([key]) => !this.#takes.has(key),
      );
      const takes = flaggedTakes(
        this.text,
        unknown.map(([, id]) => id),
      );
      for (const [at, [key]] of unknown.entries()) this.#takes.set(key, takes[at]);
    }
    return this.#takes.get(keyOf(flag));
  }

  /**
   * Resolves to whether `store` could be read.
   * @param {FlagStore} store
   */
  use(store) {
    this.store = store;
    store.onChange = () => this.sync();
    return this.sync();
  }

  /** Hands the store what it lacks, and takes what others have written. Resolves to whether it could. */
  sync() {
    const done = this.#saving.then(async () => {
      const writes = [...this.#unsaved];
      const stored = await this.store?.exchange(writes);
      if (!stored) return;
      this.#unsaved.splice(0, writes.length);
      const isAsHeld = stored.flags === this.text && this.#unsaved.length === 0;
      const { flags } = isAsHeld ? stored : written(stored.flags, this.#unsaved);
      this.#adopt(flags, stored.conflicts);
      this.#tell.saved(null);
    });
    this.#saving = done.catch(this.#tell.saved);
    return done.then(
      () => true,
      () => false,
    );
  }

  /**
   * A flags file of the verdicts and one flag, so that an edit of those costs the same in any file.
   * @param {string} [id]
   */
  part(id) {
    const flag = this.find(id);
    const [flags, setups] = flag ? [[flag], { [flag.setup]: {} }] : [[], {}];
    return JSON.stringify({
      ...JSON.parse(noFlags()),
      setups,
      flags,
      verdicts: this.file.verdicts,
    });
  }

  /**
   * Makes the change from `before` to `after`, by a patch that leaves alone what others have written
   * meanwhile. Returns the patch both ways, unless nothing changes.
   * @param {string} before
   * @param {string} after
   */
  change(before, after) {
    const difference = differenceOfFlags(before, after);
    if (!difference) return null;
    const { forward, back } = difference;
    difference.free();
    this.write([{ kind: "patch", patch: forward }]);
    return { forward, back };
  }

  /** @param {Write[]} writes */
  write(writes) {
    if (writes.length === 0) return;
    const { flags, conflicts } = written(this.text, writes);
    this.#unsaved.push(...writes);
    this.store?.hold(this.#unsaved);
    this.#adopt(flags, conflicts);
    this.sync();
  }

  /**
   * @param {string} text
   * @param {string[]} conflicts
   */
  #adopt(text, conflicts) {
    if (text !== this.text) this.file = JSON.parse(text);
    this.text = text;
    for (const words of conflicts) this.#tell.gaveWay(words);
    this.#tell.changed();
  }
}
