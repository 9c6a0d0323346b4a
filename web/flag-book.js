import { get, update } from "idb-keyval";
import { editFlag, mergeFlags, noFlags, removeFlag } from "#core";
import { database } from "./storage.js";

/** @import { FlagsFile } from "./types.js" */

/** The reviewer's flags. Each edit shows at once, and is made again on what storage holds. */
export class FlagBook {
  /** The flags file, exactly as it is exported. */
  text = noFlags();
  /** @type {FlagsFile} */
  file = JSON.parse(this.text);
  /** @type {((text: string) => string)[]} Edits that storage does not have yet. */
  #unsaved = [];
  #saving = Promise.resolve();
  #otherTabs = new BroadcastChannel("stillpoint.flags");
  #onChange;
  #onError;

  /**
   * @param {() => void} onChange
   * @param {(error: unknown) => void} onError Called when storage fails; the flags are still here.
   */
  constructor(onChange, onError) {
    this.#onChange = onChange;
    this.#onError = onError;
    this.#otherTabs.onmessage = () => this.load();
  }

  /** Resolves to whether storage could be read. */
  load() {
    const read = async () =>
      this.#show(mergeFlags((await get("flags", database)) ?? noFlags(), noFlags()));
    return this.#enqueue(read);
  }

  /** @param {string} flagsText */
  add(flagsText) {
    this.#edit((text) => mergeFlags(text, flagsText));
  }

  /** @param {string} id */
  remove(id) {
    this.#edit((text) => removeFlag(text, id));
  }

  /**
   * @param {string} id
   * @param {{note?: string, resolved?: boolean}} change
   */
  change(id, { note, resolved }) {
    this.#edit((text) => editFlag(text, id, note, resolved));
  }

  /** @param {(text: string) => string} edit */
  #edit(edit) {
    this.#adopt(edit(this.text));
    this.#unsaved.push(edit);
    this.#enqueue(() => this.#save());
  }

  /** One transaction reads and writes, so two tabs cannot overwrite each other. */
  async #save() {
    const edits = [...this.#unsaved];
    let saved = "";
    const apply = (/** @type {string | undefined} */ stored) => {
      saved = edits.reduce((text, edit) => edit(text), stored ?? noFlags());
      return saved;
    };
    await update("flags", apply, database);
    this.#unsaved.splice(0, edits.length);
    this.#show(saved);
    this.#otherTabs.postMessage("changed");
  }

  /** @param {() => Promise<void>} work */
  async #enqueue(work) {
    const done = this.#saving.then(work);
    this.#saving = done.catch(this.#onError);
    return done.then(
      () => true,
      () => false,
    );
  }

  /** @param {string} stored */
  #show(stored) {
    this.#adopt(this.#unsaved.reduce((text, edit) => edit(text), stored));
  }

  /** @param {string} text */
  #adopt(text) {
    if (text === this.text) return;
    this.text = text;
    this.file = JSON.parse(text);
    this.#onChange();
  }
}
