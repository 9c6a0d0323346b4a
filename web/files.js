import { delMany, get, keys, set } from "idb-keyval";
import { Library } from "#core";
import { database } from "./storage.js";

/** @import { Setup } from "./types.js" */

/** @param {Setup[]} setups */
const inputsOf = (setups) => setups.flatMap((setup) => setup.inputs ?? []);

/** The input files: in the core's memory while in use, and in the browser's storage for a reload. */
export class Files {
  library = new Library();
  /** @type {((sha256: string) => Promise<{name: string, bytes: Uint8Array} | undefined>) | null} */
  fetch = null;

  /**
   * Brings back from storage, or from the server, whichever inputs of `setups` are not in memory.
   * @param {Setup[]} setups
   */
  async recall(setups) {
    for (const { sha256 } of inputsOf(setups)) {
      if (!sha256 || this.library.has(sha256)) continue;
      const stored =
        (await get(`file:${sha256}`, database).catch(() => undefined)) ??
        (await this.fetch?.(sha256));
      if (stored) this.library.add(stored.name, stored.bytes);
    }
  }

  /**
   * Each input of `setups` that can be had, once.
   * @param {Setup[]} setups
   */
  async copies(setups) {
    await this.recall(setups);
    const names = new Map(inputsOf(setups).map(({ sha256, path }) => [sha256 ?? "", path]));
    return [...names].flatMap(([sha256, name]) => {
      const bytes = this.library.bytes(sha256);
      return bytes ? [{ name, sha256, bytes }] : [];
    });
  }

  /** @param {Setup[]} setups */
  async store(setups) {
    const held = new Set(await keys(database));
    for (const { path, sha256 } of inputsOf(setups)) {
      const key = `file:${sha256}`;
      const bytes = sha256 && !held.has(key) && this.library.bytes(sha256);
      if (bytes) await set(key, { name: path, bytes }, database);
      held.add(key);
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
