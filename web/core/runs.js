// The core cannot wait for a solver module, so work that needs runs of one is done again once it has them.
import { isPanic } from "./errors.js";

/** @import { Library } from "#core" */
/** @import { NamedFile } from "#types" */
/** @import { Surroundings } from "../../host/supervise.js" */

/** @typedef {{tape: Uint8Array, loaded: [string, NamedFile][]}} Run Each file is with the path that it was loaded by. */

/**
 * @template T
 * @param {Library} library
 * @param {() => T} work
 * @param {(jobs: string[]) => Promise<Run[]>} supply It also puts their files in the library.
 * @returns {Promise<T>}
 */
export async function withRuns(library, work, supply) {
  try {
    for (;;) {
      library.takeWantedRuns();
      /** @type {any} */
      let outcome;
      try {
        outcome = { result: work() };
      } catch (error) {
        if (isPanic(error)) throw error;
        outcome = { error };
      }
      const jobs = library.takeWantedRuns();
      if (jobs.length === 0)
        return "error" in outcome ? Promise.reject(outcome.error) : outcome.result;
      outcome.result?.free?.();
      for (const [index, { tape, loaded }] of (await supply(jobs)).entries())
        library.addRun(
          jobs[index],
          tape,
          loaded.map(([path, { name, sha256 }]) => [path, { path: name, sha256 }]),
        );
    }
  } finally {
    library.forgetRuns();
  }
}

/**
 * Plays a fresh instance of a module in a worker of its own, and gives its tape.
 * @param {{name: string, bytes: Uint8Array}} module
 * @param {string} request
 * @param {Pick<Surroundings, "load" | "progress" | "signal">} surroundings
 */
export async function playModule({ name, bytes }, request, surroundings) {
  const { supervise } = await import("../../host/supervise.js");
  const code = new Blob([/** @type {BlobPart} */ (bytes)], { type: "text/javascript" });
  const url = URL.createObjectURL(code);
  return supervise({ name, url, bytes }, request, {
    ...surroundings,
    log: (line) => console.log(`${name}: ${line}`),
    start(hear, fail) {
      const worker = new Worker("module-worker.js", { type: "module" });
      worker.onmessage = ({ data }) => hear(Object(data));
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message ?? "its worker could not start");
      };
      return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
    },
  }).finally(() => URL.revokeObjectURL(url));
}
