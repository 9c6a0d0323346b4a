import { compiledModule } from "#core";
import { loadRest } from "./rest.js";

/** @import { Workspace } from "#core" */
/** @import { BakeOptions, Layer, NamedFile, Surroundings } from "#types" */
/** @import { Content } from "./contents.js" */
/** @import { Run } from "./runs.js" */

/** @typedef {{name: string, sha256: string, content: Content}} Copy */
/**
 * @typedef {object} ModuleRunner
 * @property {string[]} allowed The hashes of the solver modules that may run.
 * @property {(jobs: string[], held: string[]) => Promise<{runs: Run[], files: Copy[]}>} supply
 *   With those of the runs' files whose hashes are not `held`.
 */

/**
 * @typedef {{kind: "scan", setup: string, known: string, layer: Layer}
 *   | {kind: "findings", setup: string, known: string}
 *   | {kind: "audit", setup: string, known: string}
 *   | {kind: "fixedFlags", flags: string, setup: string}
 *   | {kind: "fix", setup: string, known: string, layer: string, flag?: string, finding?: string}
 *   | {kind: "bake", setup: string, known?: string, more: string[], name: string, options: BakeOptions}
 *   | {kind: "setups", surroundings: Surroundings, takes: {file: NamedFile, clip: number}[]}
 *   | {kind: "labels", setup: string, known?: string}
 *   | {kind: "receive", surroundings: Surroundings, given: Parameters<Workspace["receive"]>}
 *   | {kind: "survey", surroundings: Surroundings, file: NamedFile, clips: number[] | null, layer: Layer | null}
 *   | {kind: "explain", flags: string, id: string}
 *   | {kind: "hash", name: string, blob: Blob}
 *   | {kind: "copy", name: string, blob: Blob}} Job
 */

/**
 * @typedef {object} Surveyed What the checks say of one clip. All but `clip` is left out until it is known.
 * @property {number} clip
 * @property {string | null} [name]
 * @property {number} [duration]
 * @property {number} [findings]
 * @property {string} [worst] The check with the worst finding.
 * @property {number} [severity]
 * @property {boolean} [isPartial] Whether the checks of the feet and the floor could not run.
 * @property {string} [error]
 */

/**
 * Runs `job` in a worker of its own, which ends with it, so that cancelling is instant.
 * @param {Job} job
 * @param {Copy[]} copies The worker takes them over.
 * @param {AbortSignal} [signal]
 * @param {(partial: any) => void} [onPartial]
 * @param {ModuleRunner} [modules]
 * @returns {Promise<any>}
 */
export async function runInWorker(job, copies, signal, onPartial, modules) {
  const rest = await loadRest();
  signal?.throwIfAborted();
  const worker = new Worker("worker.js", { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = () => reject(new Error("The worker could not start."));
      worker.onmessage = ({ data }) => {
        if (data.partial) onPartial?.(data.partial);
        else if (data.jobs)
          modules
            ?.supply(data.jobs, data.held)
            .then((answer) => worker.postMessage(answer), reject);
        else if (data.error) reject(new Error(data.error));
        else resolve(data.result);
      };
      const buffers = copies.flatMap(({ content }) =>
        content instanceof Blob ? [] : content.buffer,
      );
      worker.postMessage(
        { module: compiledModule(), rest, files: copies, job, allowed: modules?.allowed ?? [] },
        buffers,
      );
    });
  } finally {
    worker.terminate();
  }
}
