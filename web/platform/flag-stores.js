// Where flags are kept: in the browser, or in a file under `stillpoint open`.
import { del, get, getMany, keys, set, update } from "idb-keyval";
import { written } from "../core/flags.js";
import { noFlags } from "../core/index.js";
import { filesIn } from "../core/setups.js";
import { database, keepStorage } from "./storage.js";

/** @import { Write } from "../core/flags.js" */
/** @import { Server } from "./server.js" */

/**
 * @typedef {object} FlagStore
 * @property {string | null} fileName None where the flags are in the browser alone.
 * @property {boolean} isLasting Whether it is sure not to be cleared.
 * @property {(writes: Write[]) => Promise<{flags?: string | null, conflicts: string[]}>} exchange
 *   Makes the writes. It gives the flags file as it then is, unless those are all that has changed since it last did.
 * @property {(writes: Write[]) => void} hold Told at once of all the writes that wait for an exchange.
 * @property {() => void} onChange Called when someone else has written.
 */

/** @param {Write[]} writes */
const inputsOf = (writes) =>
  writes.flatMap((write) =>
    filesIn(
      JSON.parse(write.kind === "add" ? write.flags : write.kind === "patch" ? write.patch : "0"),
    ),
  );

/** @param {string} prefix */
const keysUnder = async (prefix) =>
  (await keys(database)).map(String).filter((key) => key.startsWith(prefix));

/** The inputs of every flag that only this browser has. */
export async function inputsOfStoredFlags() {
  const unsent = (await getMany(await keysUnder("unsent:"), database)).flat();
  return inputsOf([{ kind: "add", flags: (await get("flags", database)) ?? noFlags() }, ...unsent]);
}

/** @implements {FlagStore} */
export class BrowserStore {
  fileName = null;
  isLasting = false;
  onChange = () => {};
  #hasAsked = false;
  #otherTabs = new BroadcastChannel("stillpoint.flags");

  constructor() {
    this.#otherTabs.onmessage = () => this.onChange();
    navigator.storage?.persisted?.().then((isLasting) => Object.assign(this, { isLasting }));
  }

  /** Some browsers ask the user, so that waits until there is something to keep. */
  hold() {
    if (this.#hasAsked) return;
    this.#hasAsked = true;
    keepStorage().then((isLasting) => Object.assign(this, { isLasting }).onChange());
  }

  /** @param {Write[]} writes */
  async exchange(writes) {
    let result = { flags: noFlags(), conflicts: /** @type {string[]} */ ([]) };
    if (writes.length === 0)
      return { ...result, flags: (await get("flags", database)) ?? result.flags };
    // One transaction reads and writes, so two tabs cannot overwrite each other.
    const apply = (stored = noFlags()) => {
      result = written(stored, writes);
      return result.flags;
    };
    await update("flags", apply, database);
    this.#otherTabs.postMessage("changed");
    return result;
  }
}

/**
 * Writes wait in the browser until the server has them, so that neither one's end loses any.
 * @implements {FlagStore}
 */
export class FileStore {
  isLasting = true;
  onChange = () => {};
  #server;
  #prefix;
  #ownKey;
  /** @type {Write[]} */
  #waiting = [];
  #hasRecovered = false;
  /** Of the file as this tab has it. No file has this one. */
  #stamp = "none";

  /**
   * @param {Server} server
   * @param {import("#types").ServedFlags} file
   */
  constructor(server, { name, key }) {
    this.fileName = name;
    this.#server = server;
    this.#prefix = `unsent:${key}:`;
    this.#ownKey = `${this.#prefix}${Date.now()}-${Math.random()}`;
  }

  /** @param {Write[]} writes */
  hold(writes) {
    this.#waiting = [...writes];
    // The file is what counts, so a browser with no storage is no reason to stop.
    (writes.length > 0
      ? set(this.#ownKey, this.#waiting, database)
      : del(this.#ownKey, database)
    ).catch(() => {});
  }

  /** @param {Write[]} writes */
  async exchange(writes) {
    const earlier = this.#hasRecovered ? [] : await this.#recover();
    const { flags, conflicts, stamp } = await this.#send(writes);
    this.#stamp = stamp;
    if (writes.length > 0) this.hold(this.#waiting.filter((write) => !writes.includes(write)));
    return { flags, conflicts: [...earlier, ...conflicts] };
  }

  /** Sends what earlier tabs could not, and gives the conflicts. */
  async #recover() {
    const conflicts = [];
    for (const key of await keysUnder(this.#prefix).catch(() => [])) {
      if (key === this.#ownKey) continue;
      conflicts.push(...(await this.#send((await get(key, database)) ?? [])).conflicts);
      await del(key, database);
    }
    this.#hasRecovered = true;
    return conflicts;
  }

  /**
   * @param {Write[]} writes
   * @returns {Promise<import("#types").Saved>}
   */
  async #send(writes) {
    await this.#server.handOver(inputsOf(writes));
    const headers = { "content-type": "application/json", "x-flags-stamp": this.#stamp };
    const body = JSON.stringify(writes);
    return (await this.#server.ask("edits", { method: "POST", headers, body })).json();
  }
}
