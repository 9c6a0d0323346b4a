import { compiledModule } from "#core";

/** @import { Content } from "./contents.js" */
/** @import { Files } from "./files.js" */
/** @import { Layer, Setup } from "./types.js" */

/**
 * @typedef {{kind: "scan", setup: string, known: string, layer: Layer}
 *   | {kind: "findings", setup: string, known: string}
 *   | {kind: "labels", setup: string, known?: string}
 *   | {kind: "sort", setup: string, names: string[], isHumanoid: boolean}
 *   | {kind: "survey", from: import("./takes.js").Succession, name: string, isOpen: boolean, layer: Layer | null}
 *   | {kind: "explain", flags: string, id: string}
 *   | {kind: "hash", name: string, blob: Blob}
 *   | {kind: "copy", name: string, blob: Blob}} Job
 */

/**
 * As {@link runInWorker}, with the inputs of `setups`.
 * @param {Job} job
 * @param {Files} files
 * @param {Setup[]} setups
 * @param {AbortSignal} [signal]
 * @param {(partial: any) => void} [onPartial]
 */
export async function inWorker(job, files, setups, signal, onPartial) {
  return runInWorker(job, await files.copies(setups), signal, onPartial);
}

/**
 * Runs `job` in a worker of its own, which ends with it, so that cancelling is instant.
 * @param {Job} job
 * @param {{name: string, sha256: string, content: Content}[]} copies The worker takes them over.
 * @param {AbortSignal} [signal]
 * @param {(partial: any) => void} [onPartial]
 * @returns {Promise<any>}
 */
export async function runInWorker(job, copies, signal, onPartial) {
  signal?.throwIfAborted();
  const worker = new Worker("worker.js", { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = () => reject(new Error("The worker could not start."));
      worker.onmessage = ({ data }) => {
        if (data.partial) onPartial?.(data.partial);
        else if (data.error) reject(new Error(data.error));
        else resolve(data.result);
      };
      const buffers = copies.flatMap(({ content }) =>
        content instanceof Blob ? [] : content.buffer,
      );
      worker.postMessage({ module: compiledModule(), files: copies, job }, buffers);
    });
  } finally {
    worker.terminate();
  }
}
