import { isCancellation, isPanic, messageOf, Unasked } from "../core/errors.js";

/** @import { NamedFile } from "#types" */
/** @typedef {{name: string, source: import("../core/index.js").EarlySource, frame: number}} Early A take that can be seen while it is opened, and the frame that is. */

/**
 * @typedef {object} Notice
 * @property {"error" | "info"} kind
 * @property {string} text
 * @property {{label: string, run: () => unknown}} [action]
 * @property {boolean} [offersExport] Whether flags are at risk.
 * @property {{files: NamedFile[], resume: () => unknown}} [awaits] Files to ask for, and what goes on once they are here.
 */

/**
 * The trouble to report after a write to the browser's storage.
 * @param {unknown} failure Null where it went well.
 */
export function storageTrouble(failure) {
  if (failure === null) return null;
  const isFull = failure instanceof DOMException && failure.name === "QuotaExceededError";
  const state = isFull ? "is full" : `cannot be used (${messageOf(failure)})`;
  const text = `This browser's storage ${state}. Export your flags, and save your setup, before you leave.`;
  return { text, offersExport: true };
}

/**
 * What the page is doing, and what it has to say.
 * It fires `frame` when only the picture has moved, `change` after that otherwise, and `panic` once.
 */
export class Status extends EventTarget {
  /** @type {Notice | null} About the last thing that was done. */
  notice = null;
  /** @type {Map<string, Notice & {isDismissed?: boolean}>} By source. Each stands until that says it is over. */
  troubles = new Map();
  /** @type {{doing: string, share?: number, stop: AbortController, early?: Early} | null} */
  busy = null;
  hasPanicked = false;
  /** @type {Notice | null} The notice, where it says why an attempt failed. */
  #refusal = null;
  /** @type {Set<NonNullable<Status["busy"]>>} */
  #jobs = new Set();

  /**
   * Runs something that the reviewer asked for, and shows why if it fails. An earlier failure's words go.
   * @param {() => unknown} work
   */
  async attempt(work) {
    if (this.notice === this.#refusal) this.notice = null;
    try {
      await work();
    } catch (error) {
      if (error instanceof Unasked) this.notice = this.question(error, work);
      else this.fail(error);
    }
    this.changed();
  }

  /**
   * Asks whether code may run, and if so goes on with `work`.
   * @param {Unasked} unasked
   * @param {() => unknown} work
   * @returns {Notice}
   */
  question({ message: text, allow }, work) {
    const run = async () => {
      await allow();
      this.notice = null;
      await work();
    };
    return { kind: "info", text, action: { label: "Run it", run } };
  }

  /**
   * Shows what is being done, with a way to cancel it.
   * @template T
   * @param {string} doing
   * @param {(signal: AbortSignal, progress: (share: number) => void) => Promise<T>} work
   * @param {Early} [early]
   */
  async busyWith(doing, work, early) {
    /** @type {NonNullable<Status["busy"]>} */
    const busy = { doing, stop: new AbortController(), early };
    this.#jobs.add(busy);
    this.busy = busy;
    this.changed();
    try {
      return await work(busy.stop.signal, (share) => {
        busy.stop.signal.throwIfAborted();
        busy.share = share;
        this.moved();
      });
    } finally {
      this.#jobs.delete(busy);
      this.busy = [...this.#jobs].at(-1) ?? null;
    }
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.hasPanicked || isCancellation(error)) return;
    if (isPanic(error)) {
      this.hasPanicked = true;
      this.dispatchEvent(new Event("panic"));
    } else this.notice = this.#refusal = { kind: "error", text: messageOf(error) };
  }

  /** @param {Notice | null} notice */
  notify(notice) {
    this.notice = notice;
    this.changed();
  }

  /**
   * Says more about what was just done.
   * @param {string} text
   * @param {Notice["kind"]} [kind]
   */
  add(text, kind = "info") {
    const { notice } = this;
    const both = notice && { ...notice, text: `${notice.text} ${text}` };
    this.notify(both ? { ...both, kind: kind === "error" ? kind : both.kind } : { kind, text });
  }

  /**
   * @param {string} source
   * @param {Partial<Notice> & {text: string} | null} trouble None once it is over.
   */
  report(source, trouble) {
    if (trouble?.text === this.troubles.get(source)?.text) return;
    if (trouble) this.troubles.set(source, { kind: "error", ...trouble });
    else this.troubles.delete(source);
    this.changed();
  }

  /** Those to show. Several sources may have one cause. */
  get notices() {
    // One way on is enough.
    const standing = [...this.troubles.values()].filter(
      ({ isDismissed, action }) => !isDismissed && !(action && this.notice?.action),
    );
    const all = this.notice ? [...standing, this.notice] : standing;
    return all.filter((one, at) =>
      all.every(({ text }, other) => (text === one.text ? other >= at : !text.includes(one.text))),
    );
  }

  /** @param {Notice} notice */
  dismiss({ text }) {
    for (const trouble of this.troubles.values())
      trouble.isDismissed ||= text.includes(trouble.text);
    this.notify(this.notice && text.includes(this.notice.text) ? null : this.notice);
  }

  moved() {
    if (!this.hasPanicked) this.dispatchEvent(new Event("frame"));
  }

  changed() {
    this.moved();
    if (!this.hasPanicked) this.dispatchEvent(new Event("change"));
  }
}
