import { messageOf } from "./errors.js";
import { inWorker } from "./jobs.js";
import { usualLayer } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { Finding, Layer, Scan } from "./types.js" */

/** The scan of the review on screen. */
export class Checks {
  /** @type {Layer | null} With none, the source of a bare motion file is judged, and else the solved layer. */
  chosenLayer = null;
  /** @type {Scan | null} None while it runs, or where it failed. */
  scan = null;
  /** @type {Finding[]} Those of the scan, the worst first. */
  findings = [];
  /** @type {string | null} */
  error = null;
  /** @type {{layer: Layer, stop: AbortController, done: Promise<void>} | null} */
  #run = null;
  /** @type {Set<string>} The setups whose findings are on their way to the flags file. */
  #recording = new Set();
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @returns {Layer} */
  get layer() {
    return this.chosenLayer ?? usualLayer(this.#app.session.inspection);
  }

  /** @param {Layer | null} layer */
  judge(layer) {
    this.chosenLayer = layer;
    if (this.layer !== this.#run?.layer) this.restart();
    this.#app.changed();
  }

  restart() {
    const { session, files } = this.#app;
    const [layer, stop] = [this.layer, new AbortController()];
    this.#run?.stop.abort();
    this.#show(null, null);
    if (session.review.firstFrame) {
      this.#run = null;
      return this.#show(
        null,
        "The checks cannot run on frames that continue a checkpoint past the end.",
      );
    }
    const done = inWorker(
      { kind: "scan", setup: session.review.setup(), known: session.labels, layer },
      files,
      [session.setup],
      stop.signal,
    )
      .then((scan) => stop.signal.aborted || this.#show(scan, null))
      .catch((error) => stop.signal.aborted || this.#show(null, messageOf(error)))
      .then(() => this.#app.changed());
    this.#run = { layer, stop, done };
  }

  /**
   * Waits for the scan of whatever is then on screen.
   * @param {Layer} [layer]
   */
  async result(layer) {
    if (layer) this.judge(layer);
    while (!this.scan && !this.error) await this.#run?.done;
    if (this.error) throw new Error(this.error);
    return structuredClone(this.scan);
  }

  /** Stores what the checks find beside the flags, so that `compare` can tell what is new later. */
  async recordFindings() {
    const { session, files, flags } = this.#app;
    const { setupId, review, setup } = session;
    if (flags.file.findings?.[setupId] || this.#recording.has(setupId)) return;
    this.#recording.add(setupId);
    // Without them, `compare` scans the flag's own inputs instead.
    const findings = await inWorker(
      { kind: "findings", setup: review.setup(), known: session.labels },
      files,
      [setup],
    ).catch(() => null);
    this.#recording.delete(setupId);
    if (findings) flags.edit({ kind: "findings", setup: setupId, findings });
  }

  /**
   * @param {Scan | null} scan
   * @param {string | null} error
   */
  #show(scan, error) {
    this.scan = scan;
    this.error = error;
    this.findings = (scan?.checks ?? [])
      .flatMap((check) => check.findings)
      .sort((a, b) => b.severity - a.severity);
  }
}
