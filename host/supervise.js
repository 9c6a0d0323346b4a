// Runs a module in a worker, and ends it if it hangs. The page and the commands both come through here.

/** @import { Job, Loaded, News, Where } from "./messages.js" */

/**
 * @typedef {object} Surroundings
 * @property {(hear: (news: News) => void, fail: (cause: string) => void) => {post: (message: Job | Loaded) => void, end: () => void}} start
 *   Starts a worker that runs instance.js.
 * @property {(path: string) => Promise<ArrayBuffer>} load
 * @property {(line: string) => void} log
 * @property {(share: number) => void} [progress]
 * @property {AbortSignal} [signal]
 */

/** How long a module may be silent: while it is made, and in one frame. */
const PATIENCE_S = { making: 15, stepping: 4 };
/** Silence is counted in ticks, so that a supervisor that was held up itself accuses nobody. */
const TICK_S = 0.25;

/**
 * @param {Job} job
 * @param {Surroundings} surroundings
 */
async function attempt(job, { start, load, log, progress, signal }) {
  /** @type {Record<string, unknown>} */
  const header = {};
  /** @type {Float64Array[]} */
  const tapes = [];
  /** @type {Where} */
  let where = { culprit: "it", frame: null, is_paused: false };
  let [steps, silentS, isLoading, isOver, isCutOff] = [0, 0, false, false, false];
  let cleanUp = () => {};
  signal?.throwIfAborted();
  await new Promise((resolve, reject) => {
    /** @param {string} path */
    const answer = async (path) => {
      isLoading = true;
      const loaded = await load(path).then(
        (bytes) => ({ bytes }),
        ({ message }) => ({ error: String(message) }),
      );
      isLoading = false;
      worker.post(loaded);
    };
    /** @type {(kind: string, cause: string) => void} */
    const stop = (kind, cause) => {
      if (isOver) return;
      isCutOff = true;
      resolve(Object.assign(header, { stop: { ...where, kind, cause } }));
    };
    const worker = start(
      (news) => {
        if (news.log !== undefined) return log(news.log);
        silentS = 0;
        Object.assign(header, news.header);
        where = news.at ?? where;
        if (news.load !== undefined) answer(news.load);
        if (news.chunk) {
          tapes.push(news.chunk.tape);
          steps = news.chunk.steps;
          progress?.(steps / Math.max(1, news.chunk.total));
        }
        if (news.isDone) resolve(null);
      },
      (cause) => stop("exception", cause),
    );
    const watch = setInterval(() => {
      const patienceS = header.made ? PATIENCE_S.stepping : PATIENCE_S.making;
      silentS = isLoading ? 0 : silentS + TICK_S;
      if (silentS >= patienceS) stop("endless", `${patienceS} s`);
    }, 1000 * TICK_S);
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    cleanUp = () => {
      isOver = true;
      clearInterval(watch);
      signal?.removeEventListener("abort", abort);
      worker.end();
    };
    worker.post(job);
  }).finally(() => cleanUp());
  return { header, tapes, steps, isCutOff };
}

/**
 * Gives what the core reads: the length of a JSON header in four bytes, the header, and the changes as doubles.
 * @param {Job["bundle"]} bundle
 * @param {string} request As the core wrote it.
 * @param {Surroundings} surroundings
 */
export async function supervise(bundle, request, surroundings) {
  const job = { bundle, request: JSON.parse(request), carefulFrom: null };
  let run = await attempt(job, surroundings);
  // Naming each stage before it is called is slow, so that is done only in a second run.
  if (run.isCutOff && run.header.made)
    run = await attempt({ ...job, carefulFrom: run.steps }, surroundings);
  const header = new TextEncoder().encode(JSON.stringify(run.header));
  const parts = [header, ...run.tapes.map(({ buffer }) => new Uint8Array(buffer))];
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 4));
  new DataView(bytes.buffer).setUint32(0, header.length, true);
  let end = 4;
  for (const part of parts) {
    bytes.set(part, end);
    end += part.length;
  }
  return bytes;
}
