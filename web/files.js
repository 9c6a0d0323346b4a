import { delMany, get, keys, set } from "idb-keyval";
import { Library } from "#core";
import { addLongCapture, asBlob, bytesOf, isLongCapture } from "./contents.js";
import { runInWorker } from "./jobs.js";
import { database } from "./storage.js";
import { loadDecoder } from "./textures.js";

/** @import { Content } from "./contents.js" */
/** @import { NamedFile, Setup } from "./types.js" */

/** @param {Setup[]} setups */
const inputsOf = (setups) => setups.flatMap((setup) => setup.inputs ?? []);

/**
 * A setup that only names `files`, for the methods that fetch or keep a setup's inputs.
 * @param {NamedFile[]} files
 * @returns {Setup}
 */
export const asInputs = (files) => ({
  inputs: files.map(({ name, sha256 }) => ({ path: name, sha256 })),
});

/** The input files: in the core's memory while in use, and in the browser's storage for later. */
export class Files {
  library = new Library();
  /** @type {((sha256: string) => Promise<Content | undefined>) | null} */
  fetch = null;
  /** @type {Record<string, string>} Where files were fetched from, by hash. */
  urls = {};
  /** @type {Map<string, Blob>} Those that the storage would not take. */
  #unstored = new Map();
  /** @type {Map<string, Blob>} The long captures, of which the library has only the takes. */
  #captures = new Map();

  /**
   * @param {string} sha256
   * @returns {Promise<Content | undefined>}
   */
  async #content(sha256) {
    return (
      this.#inUse(sha256) ??
      this.#unstored.get(sha256) ??
      (await this.#stored(sha256)) ??
      (await this.fetch?.(sha256))
    );
  }

  /** @param {string} sha256 */
  #inUse(sha256) {
    return this.#captures.get(sha256) ?? this.library.bytes(sha256);
  }

  /**
   * @param {string} sha256
   * @returns {Promise<Content | undefined>}
   */
  async #stored(sha256) {
    return (await get(`file:${sha256}`, database).catch(() => undefined))?.bytes;
  }

  /**
   * In bytes, or 0 for any file but a long capture in use.
   * @param {string} sha256
   */
  captureSize(sha256) {
    return this.#captures.get(sha256)?.size ?? 0;
  }

  /**
   * Puts a file in the library, and gives its SHA-256.
   * @param {string} name
   * @param {Content} content
   * @param {(share: number) => void} [progress] It may throw, to cancel.
   * @returns {Promise<string>}
   */
  async add(name, content, progress) {
    if (!isLongCapture(name, content)) return this.library.add(name, await bytesOf(name, content));
    const [blob, stop] = [asBlob(content), new AbortController()];
    // Hashing takes as long as reading, so the two run side by side.
    const hashed = runInWorker({ kind: "hash", name, blob }, [], stop.signal);
    hashed.catch(() => {});
    try {
      await addLongCapture(this.library, name, blob, hashed, progress);
    } finally {
      stop.abort();
    }
    this.#captures.set(await hashed, blob);
    return hashed;
  }

  /**
   * Brings back from storage, or from the server, whichever inputs of `setups` are not in memory.
   * @param {Setup[]} setups
   */
  async recall(setups) {
    if (inputsOf(setups).length > 0) await loadDecoder();
    for (const { path, sha256 } of inputsOf(setups)) {
      if (!sha256 || this.library.paths(sha256).includes(path)) continue;
      const content = await this.#content(sha256);
      if (content) await this.add(path, content);
    }
  }

  /**
   * Each input of `setups` that can be had, once.
   * @param {Setup[]} setups
   */
  async copies(setups) {
    const copies = [];
    for (const { path, sha256 = "" } of new Map(
      inputsOf(setups).map((input) => [input.path + input.sha256, input]),
    ).values()) {
      const content = await this.#content(sha256);
      if (content) copies.push({ name: path, sha256, content });
    }
    return copies;
  }

  /**
   * Keeps a file for later. If the storage refuses it, it throws, and the file lasts as long as the tab.
   * @param {string} name
   * @param {string} sha256
   * @param {Content} content
   */
  async hold(name, sha256, content) {
    this.#unstored.set(sha256, asBlob(content));
    /** @type {Content} */
    const bytes =
      content instanceof File
        ? await runInWorker({ kind: "copy", name, blob: content }, [])
        : content;
    if (bytes instanceof Blob) this.#unstored.set(sha256, bytes);
    if (this.#captures.has(sha256)) this.#captures.set(sha256, asBlob(bytes));
    await set(`file:${sha256}`, { name, bytes }, database);
    this.#unstored.delete(sha256);
    await this.#turnToStored(sha256);
  }

  /**
   * The storage's copy of a long capture takes no memory, and outlasts the file on disk.
   * @param {string} sha256
   */
  async #turnToStored(sha256) {
    const stored = this.#captures.has(sha256) && (await this.#stored(sha256));
    if (stored && this.#captures.has(sha256)) this.#captures.set(sha256, asBlob(stored));
  }

  /** @param {Setup[]} setups */
  async store(setups) {
    const held = new Set(await keys(database).catch(() => []));
    const stored = inputsOf(setups).map(({ path, sha256 = "" }) => {
      const isNew = !held.has(`file:${sha256}`) && !this.#unstored.has(sha256);
      const content = isNew && this.#inUse(sha256);
      return content ? this.hold(path, sha256, content) : this.#turnToStored(sha256);
    });
    await Promise.all(stored);
  }

  /**
   * Frees the memory of every file that `setup` does not need.
   * @param {Setup} setup
   */
  release(setup) {
    for (const held of this.library.hashes()) {
      if (setup.inputs?.some(({ sha256 }) => sha256 === held)) continue;
      this.library.remove(held);
      this.#captures.delete(held);
    }
  }

  /**
   * Frees the storage of every file that none of `setups` needs.
   * @param {Setup[]} setups
   */
  async keepOnly(setups) {
    const needed = new Set(inputsOf(setups).map(({ sha256 }) => `file:${sha256}`));
    const stored = (await keys(database)).map(String);
    await delMany(
      stored.filter((key) => key.startsWith("file:") && !needed.has(key)),
      database,
    );
  }
}
