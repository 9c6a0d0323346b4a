// Where flags are kept: in the browser, or in a file under `stillpoint open`.
import { del, get, getMany, keys, set, update } from "idb-keyval";
import { editFlags, noFlags } from "#core";
import { database } from "./storage.js";

/** @import { Link } from "./link.js" */
/** @import { Edit, Setup } from "./types.js" */

/**
 * @typedef {object} Store
 * @property {(edits: Edit[]) => Promise<string>} exchange Makes the edits, and gives the flags file as it then is.
 * @property {(edits: Edit[]) => void} hold Told at once of all the edits that wait for an exchange.
 * @property {() => void} onChange Called when someone else has written.
 */

/** @param {Edit[]} edits */
const setupsIn = (edits) =>
  edits.flatMap((edit) =>
    edit.kind === "add"
      ? /** @type {Setup[]} */ (Object.values(JSON.parse(edit.flags).setups))
      : [],
  );

/** @param {string} prefix */
const keysUnder = async (prefix) =>
  (await keys(database)).map(String).filter((key) => key.startsWith(prefix));

/** The setups of every flag that only this browser has. */
export async function storedSetups() {
  const unsent = (await getMany(await keysUnder("unsent:"), database)).flat();
  return setupsIn([{ kind: "add", flags: (await get("flags", database)) ?? noFlags() }, ...unsent]);
}

/** @implements {Store} */
export class BrowserStore {
  onChange = () => {};
  #otherTabs = new BroadcastChannel("stillpoint.flags");

  constructor() {
    this.#otherTabs.onmessage = () => this.onChange();
  }

  hold() {}

  /** @param {Edit[]} edits */
  async exchange(edits) {
    if (edits.length === 0) return (await get("flags", database)) ?? noFlags();
    let saved = "";
    // One transaction reads and writes, so two tabs cannot overwrite each other.
    const apply = (/** @type {string | undefined} */ stored) => {
      saved = editFlags(stored ?? noFlags(), JSON.stringify(edits));
      return saved;
    };
    await update("flags", apply, database);
    this.#otherTabs.postMessage("changed");
    return saved;
  }
}

/**
 * Edits wait in the browser until the server has them, so that neither one's end loses any.
 * @implements {Store}
 */
export class FileStore {
  onChange = () => {};
  #link;
  #prefix;
  #ownKey;
  /** @type {Edit[]} */
  #waiting = [];
  #hasRecovered = false;

  /**
   * @param {Link} link
   * @param {string} fileKey The same for one flags file in every run.
   */
  constructor(link, fileKey) {
    this.#link = link;
    this.#prefix = `unsent:${fileKey}:`;
    this.#ownKey = `${this.#prefix}${Date.now()}-${Math.random()}`;
  }

  /** @param {Edit[]} edits */
  hold(edits) {
    this.#waiting = [...edits];
    // The file is what counts, so a browser with no storage is no reason to stop.
    (edits.length > 0
      ? set(this.#ownKey, this.#waiting, database)
      : del(this.#ownKey, database)
    ).catch(() => {});
  }

  /** @param {Edit[]} edits */
  async exchange(edits) {
    if (!this.#hasRecovered) await this.#recover();
    if (edits.length === 0) return (await this.#link.ask("flags.json")).text();
    const saved = await this.#send(edits);
    this.hold(this.#waiting.filter((edit) => !edits.includes(edit)));
    return saved;
  }

  /** Sends what earlier tabs could not. */
  async #recover() {
    for (const key of await keysUnder(this.#prefix).catch(() => [])) {
      if (key === this.#ownKey) continue;
      await this.#send((await get(key, database)) ?? []);
      await del(key, database);
    }
    this.#hasRecovered = true;
  }

  /** @param {Edit[]} edits */
  async #send(edits) {
    await this.#link.handOver(setupsIn(edits));
    const headers = { "content-type": "application/json" };
    return (
      await this.#link.ask("edits", { method: "POST", headers, body: JSON.stringify(edits) })
    ).text();
  }
}
