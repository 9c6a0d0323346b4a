import { messageOf } from "../core/errors.js";
import { filesIn } from "../core/setups.js";

/** @import { Finding, Layer, Scan } from "#types" */
/** @import { Status } from "./status.js" */
/** @import { Store } from "./store.js" */

/** The scan of the review on screen. */
export class Checks {
  /** @type {Layer | null} With none, the review's usual layer is judged. */
  chosenLayer = null;
  /** @type {Scan | null} None until the first of this take is done, or where it failed. */
  scan = null;
  /** Whether `scan` is from before the last edit, and a new one is on its way. */
  isStale = false;
  /** @type {Finding[]} Those of the scan that are not waived, the worst first. */
  findings = [];
  /** @type {Finding[]} The rest of them. */
  waived = [];
  /** @type {import("./fixing.js").Fixed | null} */
  lastFix = null;
  /** @type {{audit: import("#types").ModuleAudit, setupId: string} | null} Of a solver module. */
  lastAudit = null;
  /** @type {string | null} */
  error = null;
  /** No scan starts before this, so that none takes the connection from the page's first frame. */
  firstFrame = Promise.resolve();
  /** @type {{layer: Layer, stop: AbortController, done: Promise<void>} | null} */
  #run = null;
  /** @type {Set<string>} The setups whose findings are on their way to the flags file. */
  #recording = new Set();
  #store;
  #status;

  /**
   * @param {Store} store
   * @param {Status} status
   */
  constructor(store, status) {
    this.#store = store;
    this.#status = status;
  }

  get layer() {
    return this.chosenLayer ?? this.#store.session.review.usualLayer;
  }

  /** @param {Layer | null} layer */
  judge(layer) {
    this.chosenLayer = layer;
    if (this.layer !== this.#run?.layer) this.restart(false);
    this.#status.changed();
  }

  /** @param {boolean} keepsOld Whether the last scan stays in view meanwhile. */
  restart(keepsOld) {
    const { session, files } = this.#store;
    const [layer, stop] = [this.layer, new AbortController()];
    const { frames } = session.inspection;
    this.#run?.stop.abort();
    if (session.review.firstFrame) {
      this.#run = null;
      return this.#show(
        null,
        "The checks cannot run on frames that continue a checkpoint past the end.",
      );
    }
    if (keepsOld && this.scan?.layer === layer && this.scan.frames === frames) this.isStale = true;
    else this.#show(null, null);
    const job = { setup: session.review.setup(), known: session.labels, layer };
    const done = this.firstFrame
      .then(() => files.inWorker({ kind: "scan", ...job }, filesIn(session.setup), stop.signal))
      .then((scan) => stop.signal.aborted || this.#show(scan, null))
      .catch((error) => stop.signal.aborted || this.#show(null, messageOf(error)))
      .then(() => this.#status.changed());
    this.#run = { layer, stop, done };
  }

  /**
   * Waits for the scan of whatever is then on screen.
   * @param {Layer} [layer]
   */
  async result(layer) {
    if (layer) this.judge(layer);
    while (this.isStale || (!this.scan && !this.error)) await this.#run?.done;
    if (this.error) throw new Error(this.error);
    return structuredClone(this.scan);
  }

  /** Tests how the module on screen takes a pause, another rate and a jump. */
  async audit() {
    const { session, files } = this.#store;
    const job = { setup: session.review.setup(), known: session.labels };
    const audit = await this.#status.busyWith("Auditing", (signal, progress) =>
      files.inWorker({ kind: "audit", ...job }, filesIn(session.setup), signal, progress),
    );
    this.lastAudit = { audit, setupId: session.setupId };
  }

  /** Stores what the checks find beside the flags, so that `compare` can tell what is new later. */
  async recordFindings() {
    const { session, files, flags } = this.#store;
    const { setupId, review, setup } = session;
    if (flags.file.findings?.[setupId] || this.#recording.has(setupId)) return;
    this.#recording.add(setupId);
    // Without them, `compare` scans the flag's own inputs instead.
    const findings = await files
      .inWorker({ kind: "findings", setup: review.setup(), known: session.labels }, filesIn(setup))
      .catch(() => null);
    this.#recording.delete(setupId);
    if (findings) flags.write([{ kind: "findings", setup: setupId, findings }]);
  }

  /**
   * @param {Scan | null} scan
   * @param {string | null} error
   */
  #show(scan, error) {
    Object.assign(this, { scan, error, isStale: false });
    const all = (scan?.checks ?? [])
      .flatMap((check) => check.findings)
      .sort((a, b) => b.severity - a.severity);
    this.findings = all.filter(({ waived }) => !waived);
    this.waived = all.filter(({ waived }) => waived);
  }
}
