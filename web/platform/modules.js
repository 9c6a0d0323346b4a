import { bytesOf } from "../core/contents.js";
import { Unasked } from "../core/errors.js";
import { playModule } from "../core/runs.js";
import { bareName } from "../core/setups.js";

/** @import { NamedFile } from "#types" */
/** @import { Run } from "../core/runs.js" */
/** @import { Files } from "./files.js" */

/** @typedef {{path: string, sha256: string}} Input */
/** @typedef {{module: Input, folder: string, pinned: Record<string, Input>, request: string}} Job */

/** Of runs that are kept in case they are asked for again. */
const MOST_KEPT_BYTES = 256 << 20;
const MOST_AT_ONCE = 4;

/** The solver modules that may run, and their runs. */
export class Modules {
  /** @type {Set<string>} By hash. */
  allowed = new Set();
  /** @type {Map<string, (path: string) => Promise<NamedFile>>} By hash, those that lie on the server's disk, with a way to what lies beside them. */
  served = new Map();
  /** @type {Map<string, Run>} By module and request, the one that was used last at the end. */
  #kept = new Map();
  #files;

  /** @param {Files} files */
  constructor(files) {
    this.#files = files;
  }

  /** @param {Iterable<string>} hashes */
  allow(hashes) {
    for (const sha256 of hashes) {
      this.allowed.add(sha256);
      this.#files.library.allow(sha256);
    }
  }

  /**
   * Throws the question to ask, unless all of `modules` may run.
   * @param {NamedFile[]} modules
   */
  checkAreAllowed(modules) {
    const unasked = modules.filter(({ sha256 }) => !this.allowed.has(sha256));
    const allow = () => this.allow(unasked.map(({ sha256 }) => sha256));
    if (unasked.length > 0)
      throw new Unasked(
        unasked.map(({ name }) => bareName(name)),
        allow,
      );
  }

  /**
   * @param {string[]} jobs As the core lists them.
   * @param {AbortSignal} [signal]
   * @param {(share: number) => void} [progress]
   */
  async run(jobs, signal, progress) {
    const [shares, waiting] = [jobs.map(() => 0), jobs.entries()];
    /** @type {Run[]} */
    const runs = [];
    const work = async () => {
      for (const [index, job] of waiting)
        runs[index] = await this.#runOne(JSON.parse(job), signal, (share) => {
          shares[index] = share;
          if (!signal?.aborted) progress?.(shares.reduce((sum, own) => sum + own) / jobs.length);
        });
    };
    const length = Math.max(2, Math.min(MOST_AT_ONCE, navigator.hardwareConcurrency));
    await Promise.all(Array.from({ length }, work));
    return runs;
  }

  /**
   * @param {Job} job
   * @param {AbortSignal | undefined} signal
   * @param {(share: number) => void} progress
   */
  async #runOne(job, signal, progress) {
    const module = { name: job.module.path, sha256: job.module.sha256 };
    this.checkAreAllowed([module]);
    const key = module.sha256 + job.request;
    let run = this.#kept.get(key);
    for (const [path, { sha256 }] of run?.loaded ?? [])
      if ((await this.#find(job, path).catch(() => null))?.sha256 !== sha256) run = undefined;
    if (!run) {
      /** @type {Run["loaded"]} */
      const loaded = [];
      let lacksFile = false;
      /** @param {string} path */
      const load = async (path) => {
        const file = await this.#find(job, path);
        const twin = loaded.find(([other, { name }]) => other !== path && name === file.name);
        if (twin && !job.pinned[path])
          throw new Error(`${twin[0]} and ${path} have one name. Drop the module's whole folder`);
        const bytes = await this.#bytesOf(file);
        loaded.push([path, file]);
        return new Uint8Array(bytes).buffer;
      };
      const bundle = { name: bareName(module.name), bytes: await this.#bytesOf(module) };
      const tape = await playModule(bundle, job.request, {
        signal,
        progress,
        load: (path) =>
          load(path).catch((error) => {
            lacksFile = true;
            throw error;
          }),
      });
      run = { tape, loaded };
      // The file may be there next time.
      if (lacksFile) return run;
    }
    this.#keep(key, run);
    progress(1);
    return run;
  }

  /**
   * @param {string} key
   * @param {Run} run
   */
  #keep(key, run) {
    this.#kept.delete(key);
    let bytes = [...this.#kept.set(key, run).values()].reduce(
      (sum, own) => sum + own.tape.length,
      0,
    );
    for (const [oldest, { tape }] of this.#kept) {
      if (bytes <= MOST_KEPT_BYTES) break;
      this.#kept.delete(oldest);
      bytes -= tape.length;
    }
  }

  /**
   * The file that a module means by `path`. One that was dropped with no folder answers to its name alone.
   * @param {Job} job
   * @param {string} path
   * @returns {Promise<NamedFile>}
   */
  async #find({ module, folder, pinned }, path) {
    if (Object.hasOwn(pinned, path))
      return { name: pinned[path].path, sha256: pinned[path].sha256 };
    const beside = this.served.get(module.sha256);
    if (beside) return beside(path);
    const whole = new URL(encodeURI(folder + path), "file:///").pathname;
    const held = this.#files.inMemory;
    const file =
      held.findLast(({ name }) => `/${encodeURI(name)}` === whole) ??
      held.findLast(({ name }) => name === bareName(path));
    if (!file) throw new Error(`${path} is missing. Drop it together with the module`);
    return file;
  }

  /** @param {NamedFile} file */
  async #bytesOf(file) {
    const content = await this.#files.content(file.sha256);
    if (!content) throw new Error(`${bareName(file.name)} is missing`);
    return bytesOf(file.name, content);
  }
}
