import { delMany, get, keys, set } from "idb-keyval";
import { addLongCapture, asBlob, bytesOf, isLongCapture } from "../core/contents.js";
import { mayHaveSideFiles } from "../core/formats.js";
import { Library } from "../core/index.js";
import { runInWorker } from "../core/jobs.js";
import { loadRest } from "../core/rest.js";
import { withRuns } from "../core/runs.js";
import { filesIn } from "../core/setups.js";
import { loadDecoder } from "../core/textures.js";
import { Modules } from "./modules.js";
import { database } from "./storage.js";

/** @import { NamedFile, Setup } from "#types" */
/** @import { Content } from "../core/contents.js" */
/** @import { Job } from "../core/jobs.js" */

/** The input files: in the core's memory while in use, and in the browser's storage for later. */
export class Files {
  library = new Library();
  modules = new Modules(this);
  /** @type {((sha256: string) => Promise<Content | undefined>) | null} */
  fetch = null;
  /** @type {Record<string, string>} Where files were fetched from, by hash. */
  urls = {};
  /** @type {Map<string, Blob>} Those that the storage would not take. */
  #unstored = new Map();
  /** @type {Map<string, Blob>} The long captures, of which the library has only the takes. */
  #captures = new Map();
  /** @type {Map<string, NamedFile[]>} The buffers and images of each model that has been open, by its hash. */
  #sides = new Map();

  /** @returns {NamedFile[]} */
  get inMemory() {
    const { library } = this;
    return library
      .hashes()
      .flatMap((sha256) => library.paths(sha256).map((name) => ({ name, sha256 })));
  }

  /**
   * Each of `files` once, after the side files that it was last opened with, unless others have their names.
   * @param {NamedFile[]} files
   */
  async #withSides(files) {
    const sides = [];
    for (const { sha256 } of files.filter(({ name }) => mayHaveSideFiles(name)))
      sides.push(
        ...(this.#sides.get(sha256) ??
          (await get(`sides:${sha256}`, database).catch(() => [])) ??
          []),
      );
    const names = new Set(files.map(({ name }) => name));
    const all = [...sides.filter(({ name }) => !names.has(name)), ...files];
    return [...new Map(all.map((file) => [file.name + file.sha256, file])).values()];
  }

  /**
   * @param {string} sha256
   * @returns {Promise<Content | undefined>}
   */
  async content(sha256) {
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
    await loadRest();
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
   * Brings back from storage, or from the server, whichever of `files` are not in memory.
   * Returns those that cannot be had.
   * @param {NamedFile[]} files
   */
  async recall(files) {
    if (files.length > 0) await Promise.all([loadRest(), loadDecoder()]);
    const missing = [];
    for (const { name, sha256 } of await this.#withSides(files)) {
      if (!sha256 || this.library.paths(sha256).includes(name)) continue;
      const content = await this.content(sha256);
      if (content) await this.add(name, content);
      else missing.push({ name, sha256 });
    }
    return missing;
  }

  /**
   * Each of `files` that can be had, once.
   * @param {NamedFile[]} files
   */
  async copies(files) {
    const copies = [];
    for (const { name, sha256 } of await this.#withSides(files)) {
      const content = await this.content(sha256);
      if (content) copies.push({ name, sha256, content });
    }
    return copies;
  }

  /**
   * Runs `job` in a worker that has `files`.
   * @param {Job} job
   * @param {NamedFile[]} files
   * @param {AbortSignal} [signal]
   * @param {(partial: any) => void} [onPartial]
   */
  async inWorker(job, files, signal, onPartial) {
    const progress = ["fix", "audit"].includes(job.kind) ? onPartial : undefined;
    return runInWorker(job, await this.copies(files), signal, onPartial, {
      allowed: [...this.modules.allowed],
      supply: async (jobs, held) => {
        const runs = await this.modules.run(jobs, signal, progress);
        const lacking = filesIn(runs.map(({ loaded }) => loaded)).filter(
          ({ sha256 }) => !held.includes(sha256),
        );
        return { runs, files: await this.copies(lacking) };
      },
    });
  }

  /**
   * Does `work` on the library, with the runs of solver modules that it needs.
   * @template T
   * @param {() => T} work
   * @param {AbortSignal} [signal]
   * @param {(share: number) => void} [progress]
   */
  withRuns(work, signal, progress) {
    return withRuns(this.library, work, async (jobs) => {
      const runs = await this.modules.run(jobs, signal, progress);
      await this.recall(filesIn(runs.map(({ loaded }) => loaded)));
      return runs;
    });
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

  /**
   * Keeps the inputs of setups that are spelled out, and so name their side files.
   * @param {Pick<Setup, "inputs">[]} setups
   */
  async store(setups) {
    const held = new Set(await keys(database).catch(() => []));
    const stored = filesIn(setups).map(({ name, sha256 }) => {
      const isNew = !held.has(`file:${sha256}`) && !this.#unstored.has(sha256);
      const content = isNew && this.#inUse(sha256);
      return content ? this.hold(name, sha256, content) : this.#turnToStored(sha256);
    });
    for (const { inputs = [] } of setups)
      for (const [index, { sha256 }] of inputs.entries()) {
        const sides = filesIn(inputs.filter(({ side_file }) => side_file?.of === index));
        if (!sha256 || sides.length === 0) continue;
        this.#sides.set(sha256, sides);
        stored.push(set(`sides:${sha256}`, sides, database));
      }
    await Promise.all(stored);
  }

  /**
   * Frees the memory of every file but `needed`.
   * @param {NamedFile[]} needed
   */
  release(needed) {
    for (const held of this.library.hashes()) {
      if (needed.some(({ sha256 }) => sha256 === held)) continue;
      this.library.remove(held);
      this.#captures.delete(held);
    }
  }

  /**
   * Frees the storage of every file but `needed`.
   * @param {NamedFile[]} needed
   */
  async keepOnly(needed) {
    const hashes = new Set((await this.#withSides(needed)).map(({ sha256 }) => sha256));
    const stored = (await keys(database)).map((key) => String(key).split(":"));
    const unused = stored.filter(
      ([kind, hash]) => ["file", "sides"].includes(kind) && !hashes.has(hash),
    );
    await delMany(
      unused.map((key) => key.join(":")),
      database,
    );
  }
}
