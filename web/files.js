import { delMany, get, keys, set } from "idb-keyval";
import { Library } from "#core";
import { database } from "./storage.js";
import { loadDecoder } from "./textures.js";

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
  /** @type {((sha256: string) => Promise<Uint8Array | undefined>) | null} */
  fetch = null;
  /** @type {Record<string, string>} Where files were fetched from, by hash. */
  urls = {};
  /** @type {Map<string, Blob>} Those that the storage would not take. */
  #unstored = new Map();

  /**
   * @param {string} sha256
   * @returns {Promise<Uint8Array | undefined>}
   */
  async #bytes(sha256) {
    const blob = this.#unstored.get(sha256);
    return (
      this.library.bytes(sha256) ??
      (blob && new Uint8Array(await blob.arrayBuffer())) ??
      (await get(`file:${sha256}`, database).catch(() => undefined))?.bytes ??
      (await this.fetch?.(sha256))
    );
  }

  /**
   * Brings back from storage, or from the server, whichever inputs of `setups` are not in memory.
   * @param {Setup[]} setups
   */
  async recall(setups) {
    if (inputsOf(setups).length > 0) await loadDecoder();
    for (const { path, sha256 } of inputsOf(setups)) {
      if (!sha256 || this.library.paths(sha256).includes(path)) continue;
      const bytes = await this.#bytes(sha256);
      if (bytes) this.library.add(path, bytes);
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
      const bytes = await this.#bytes(sha256);
      if (bytes) copies.push({ name: path, sha256, bytes });
    }
    return copies;
  }

  /**
   * Keeps a file for later. If the storage refuses it, it throws, and the file lasts as long as the tab.
   * @param {string} name
   * @param {string} sha256
   * @param {Uint8Array} bytes
   */
  async hold(name, sha256, bytes) {
    this.#unstored.set(sha256, new Blob([/** @type {BlobPart} */ (bytes)]));
    await set(`file:${sha256}`, { name, bytes }, database);
    this.#unstored.delete(sha256);
  }

  /** @param {Setup[]} setups */
  async store(setups) {
    const held = new Set(await keys(database).catch(() => []));
    const stored = inputsOf(setups).map(({ path, sha256 = "" }) => {
      const isNew = !held.has(`file:${sha256}`) && !this.#unstored.has(sha256);
      const bytes = isNew && this.library.bytes(sha256);
      return bytes && this.hold(path, sha256, bytes);
    });
    await Promise.all(stored);
  }

  /**
   * Frees the memory of every file that `setup` does not need.
   * @param {Setup} setup
   */
  release(setup) {
    for (const held of this.library.hashes())
      if (!setup.inputs?.some(({ sha256 }) => sha256 === held)) this.library.remove(held);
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
