/** @import { Filing, Surroundings } from "#types" */
/** @typedef {Pick<Filing, "owner" | "key" | "value">} Filed */
/** @typedef {{owner: string, key: string, from: unknown, to: unknown}} Change Undefined is no correction. */

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * @param {Surroundings["corrections"]} all
 * @param {Change} change
 */
function changed(all, { owner, key, to }) {
  const { [owner]: { [key]: _, ...own } = {}, ...others } = all;
  if (to !== undefined) own[key] = to;
  return Object.keys(own).length > 0 ? { ...others, [owner]: own } : others;
}

/** What the reviewer has changed, by owner and key. The core decides who owns what. */
export class Corrections {
  /** @type {Surroundings["corrections"]} Replaced whole by each change. */
  all;
  /** @type {Map<string, Change>} Those that the storage would not take. */
  #unstored = new Map();
  /** Called once another tab has changed some. */
  onOtherTab = () => {};
  #storage;
  #onStored;

  /**
   * @param {typeof import("../platform/storage.js").storedCorrections} storage
   * @param {(failure: unknown) => void} onStored Called after each change, with null where all is stored.
   */
  constructor(storage, onStored) {
    this.#storage = storage;
    this.#onStored = onStored;
    this.all = storage.readAll();
    storage.watch(() => {
      this.all = storage.readAll();
      this.make([]);
      this.onOtherTab();
    });
  }

  /**
   * Those of a file and of its takes.
   * @param {string} owner The file's.
   */
  ofFile(owner) {
    return Object.entries(this.all).filter(([own]) => `${own}/`.startsWith(`${owner}/`));
  }

  /**
   * What `filings` would change.
   * @param {Filed[]} filings
   * @returns {Change[]}
   */
  changesBy(filings) {
    const last = new Map(filings.map((filing) => [`${filing.owner} ${filing.key}`, filing]));
    return [...last.values()]
      .map(({ owner, key, value }) => ({ owner, key, from: this.all[owner]?.[key], to: value }))
      .filter(({ from, to }) => !isSame(from, to));
  }

  /**
   * The filings that make `changes`, but for any value that another tab has changed since.
   * @param {Change[]} changes
   * @returns {Filed[]}
   */
  stillOpen(changes) {
    let { all } = this;
    return changes.flatMap((change) => {
      const { owner, key, from, to } = change;
      if (!isSame(all[owner]?.[key], from)) return [];
      all = changed(all, change);
      return { owner, key, value: to };
    });
  }

  /** @param {Change[]} changes */
  make(changes) {
    for (const change of changes) this.#unstored.set(`${change.owner} ${change.key}`, change);
    let failure = null;
    for (const [name, change] of this.#unstored) {
      this.all = changed(this.all, change);
      try {
        this.#storage.write(change.owner, change.key, change.to);
        this.#unstored.delete(name);
      } catch (error) {
        failure = error;
      }
    }
    this.#onStored(failure);
  }

  /**
   * As they would be after `filings`.
   * @param {Filed[]} filings
   */
  after(filings) {
    return this.changesBy(filings).reduce(changed, this.all);
  }

  /**
   * What would give the corrections of one file to another.
   * @param {string} from The owner of each.
   * @param {string} to
   * @returns {Filed[]}
   */
  copied(from, to) {
    return this.ofFile(from).flatMap(([owner, own]) =>
      Object.entries(own).map(([key, value]) => ({
        owner: to + owner.slice(from.length),
        key,
        value,
      })),
    );
  }
}
