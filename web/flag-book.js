import { editFlags, noFlags } from "#core";

/** @import { Store } from "./flag-stores.js" */
/** @import { Edit, Flag, FlagsFile } from "./types.js" */

/** The reviewer's flags. Each edit shows at once, and is made again on what the store holds. */
export class FlagBook {
  /** The flags file, exactly as it is exported. */
  text = noFlags();
  /** @type {FlagsFile} */
  file = JSON.parse(this.text);
  /** @type {Edit[]} Those that the store does not have yet. */
  #unsaved = [];
  #saving = Promise.resolve();
  /** @type {Store | null} */
  #store = null;
  #onChange;
  #onError;

  /**
   * @param {() => void} onChange
   * @param {(error: unknown) => void} onError Called when the store fails; the flags are still here.
   */
  constructor(onChange, onError) {
    this.#onChange = onChange;
    this.#onError = onError;
  }

  get isSaved() {
    return this.#unsaved.length === 0;
  }

  /**
   * Resolves to whether `store` could be read.
   * @param {Store} store
   */
  use(store) {
    this.#store = store;
    store.onChange = () => this.sync();
    return this.sync();
  }

  /** Hands the store what it lacks, and takes what others have written. Resolves to whether it could. */
  sync() {
    const done = this.#saving.then(async () => {
      const edits = [...this.#unsaved];
      const stored = await this.#store?.exchange(edits);
      if (stored === undefined) return;
      this.#unsaved.splice(0, edits.length);
      this.#adopt(editFlags(stored, JSON.stringify(this.#unsaved)));
    });
    this.#saving = done.catch(this.#onError);
    return done.then(
      () => true,
      () => false,
    );
  }

  /** @param {string} flags The text of a flags file. */
  add(flags) {
    this.edit({ kind: "add", flags });
  }

  /** @param {string} id */
  remove(id) {
    this.edit({ kind: "remove", id });
  }

  /**
   * @param {string} id
   * @param {Partial<Pick<Flag, "note" | "status">>} change
   */
  change(id, change) {
    this.edit({ kind: "change", id, ...change });
  }

  /** @param {Edit} edit */
  edit(edit) {
    const text = editFlags(this.text, JSON.stringify([edit]));
    this.#unsaved.push(edit);
    this.#store?.hold(this.#unsaved);
    this.#adopt(text);
    this.sync();
  }

  /** @param {string} text */
  #adopt(text) {
    if (text !== this.text) this.file = JSON.parse(text);
    this.text = text;
    this.#onChange();
  }
}
