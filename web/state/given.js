import { usualSetup } from "../core/index.js";

/** @import { NamedFile } from "#types" */
/** @import { Place } from "./place.js" */

/** What the command line asked for. On a static site, nothing. */
export class Given {
  /** The setup that lies under every correction. */
  base = usualSetup();
  /** @type {NamedFile[]} Its files. */
  inputs = [];
  /** @type {NamedFile[]} Those that it puts in the queue. */
  queue = [];
  /** What the reviewer's own choices are filed under. It tells one folder and its options from another. */
  reviewer = "reviewer";
  /** @type {Map<string, Set<string>>} The hash of every export that has been seen of each file, by its key. */
  #exports = new Map();

  /** Those that are known by their place on disk. */
  get served() {
    return [...this.queue, ...this.inputs].filter(({ key }) => key);
  }

  /** @param {Pick<Given, "base" | "inputs" | "queue">} now */
  update(now) {
    for (const { key, sha256 } of this.served)
      this.#exports.set(`${key}`, (this.#exports.get(`${key}`) ?? new Set()).add(sha256));
    Object.assign(this, now);
  }

  /**
   * With the present export of each served file, unless it is of an earlier one on purpose, as a flag's setup is.
   * @param {Place} place
   * @returns {Place}
   */
  latest(place) {
    const { file } = place.take;
    const now = this.served.find(({ key }) => key === file.key);
    if (!now) return place;
    const setup = JSON.parse(place.setup);
    let isChanged = false;
    for (const input of setup.inputs) {
      /** @param {NamedFile} own */
      const wasIt = (own) =>
        own.name.endsWith(input.path) && this.#exports.get(own.key ?? "")?.has(input.sha256);
      const latest = input.sha256 === file.sha256 ? now : this.served.find(wasIt);
      isChanged ||= Boolean(latest && latest.sha256 !== input.sha256);
      input.sha256 = latest?.sha256 ?? input.sha256;
    }
    const take = { ...place.take, file: { ...file, sha256: now.sha256 } };
    return { ...place, take, setup: isChanged ? JSON.stringify(setup) : place.setup };
  }
}
