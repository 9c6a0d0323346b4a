import { HeldFlags, noFlags } from "../core/index.js";

/** @import { Flag, FlaggedTake, FlagsFile } from "#types" */
/** @import { Write } from "../core/flags.js" */
/** @import { FlagStore } from "../platform/flag-stores.js" */

/** @param {Flag} flag */
const keyOf = ({ setup, actor }) => `${setup} ${actor}`;

/** The reviewer's flags. Each change shows at once, and is made again on what the store holds. */
export class FlagBook {
  #held = new HeldFlags(noFlags());
  /** @type {string | null} That as text, until it changes. */
  #text = null;
  /** @type {FlagsFile} For showing. It is a new object after each change, but for the flags that stay as they are. */
  file = JSON.parse(noFlags());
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

  /** The flags file, exactly as it is exported. */
  get text() {
    this.#text ??= this.#held.text();
    return this.#text;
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
      const takes = this.#held.takes(unknown.map(([, id]) => id));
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
      if (stored.flags && stored.flags !== this.text) this.#adopt(stored.flags);
      this.#report(stored.conflicts);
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
    return this.#held.part(id ?? "");
  }

  /**
   * What turns `before`, which is all of the file or a part of it, into `after`. Null where nothing changes.
   * @param {string} before
   * @param {string} after
   */
  difference(before, after) {
    const difference = this.#held.difference(before, after);
    if (!difference) return null;
    const { forward, back, words } = difference;
    difference.free();
    return { forward, back, words };
  }

  /**
   * Makes the change from `before` to `after`, by a patch that leaves alone what others have written
   * meanwhile. Returns the patch both ways, unless nothing changes.
   * @param {string} before
   * @param {string} after
   */
  change(before, after) {
    const difference = this.difference(before, after);
    if (!difference) return null;
    const { forward, back } = difference;
    this.write([{ kind: "patch", patch: forward }]);
    return { forward, back };
  }

  /** @param {Write[]} writes */
  write(writes) {
    if (writes.length === 0) return;
    const conflicts = this.#make(writes);
    this.#unsaved.push(...writes);
    this.store?.hold(this.#unsaved);
    this.#report(conflicts);
    this.sync();
  }

  /**
   * Returns the conflicts.
   * @param {Write[]} writes
   */
  #make(writes) {
    const old = this.file;
    const update = this.#held.write(JSON.stringify(writes), Object.keys(old.findings ?? {}));
    const [file, { conflicts }] = [JSON.parse(update.abridged), update];
    update.free();
    const byId = new Map(old.flags.map((flag) => [flag.id, flag]));
    file.flags = file.flags.map((/** @type {Flag | string} */ own) =>
      typeof own === "string" ? byId.get(own) : own,
    );
    for (const key of Object.keys(file.setups)) file.setups[key] ??= old.setups[key];
    for (const key of Object.keys(file.findings ?? {})) file.findings[key] ??= old.findings?.[key];
    [this.file, this.#text] = [file, null];
    return conflicts;
  }

  /** @param {string} text The store's, which lacks the writes that are still unsaved. */
  #adopt(text) {
    const held = new HeldFlags(text);
    this.#held.free();
    [this.#held, this.#text, this.file] = [held, text, JSON.parse(text)];
    if (this.#unsaved.length > 0) this.#make(this.#unsaved);
  }

  /** @param {string[]} conflicts */
  #report(conflicts) {
    for (const words of conflicts) this.#tell.gaveWay(words);
    this.#tell.changed();
  }
}
