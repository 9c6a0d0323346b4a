// What the page keeps in the browser. These names and shapes are a stored format.
import { createStore } from "idb-keyval";

/** @typedef {"stillpoint.preferences" | "stillpoint.place" | "stillpoint.queue"} Key */

/**
 * `flags` is the text of a flags file, and each input is `{name, bytes}` under `file:SHA256`,
 * where `bytes` is a `Uint8Array` or a `Blob`.
 * `sides:SHA256` lists the side files of a model.
 * `unsent:FILE:TAB` is a list of edits that the server of `stillpoint open` does not have yet.
 * `thumbnail:ID` is a flag's picture, as a data URL.
 */
export const database = createStore("stillpoint", "review");

/**
 * Small values that must be written at once, even while the page unloads.
 * @param {Key} key
 * @param {object} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Losing one's place is harmless. A failure to save flags is announced where it happens.
  }
}

/**
 * The last that any tab wrote.
 * @param {Key} key
 */
export const recallLatest = (key) => read(() => localStorage.getItem(key));

/**
 * This tab's own value, else the last that any tab wrote.
 * @param {Key} key
 */
export const recall = (key) => read(() => sessionStorage.getItem(key) ?? localStorage.getItem(key));

/**
 * @param {() => string | null} text
 * @returns {Record<string, any>}
 */
function read(text) {
  try {
    return JSON.parse(text() ?? "{}");
  } catch {
    return {};
  }
}

const CORRECTIONS = "stillpoint.corrections:";

/** The reviewer's corrections, with a key for each owner. Every tab reads and writes the same ones. */
export const storedCorrections = {
  /** @returns {import("#types").Surroundings["corrections"]} */
  readAll() {
    const keys = Object.values(read(() => JSON.stringify(Object.keys(localStorage))));
    const owners = keys.flatMap((key) =>
      key.startsWith(CORRECTIONS) ? key.slice(CORRECTIONS.length) : [],
    );
    return Object.fromEntries(
      owners.map((owner) => [owner, read(() => localStorage.getItem(CORRECTIONS + owner))]),
    );
  },

  /**
   * Writes one value, and leaves the owner's others as the last tab left them. It throws if it cannot.
   * @param {string} owner
   * @param {string} key
   * @param {unknown} value Undefined removes it.
   */
  write(owner, key, value) {
    const held = read(() => localStorage.getItem(CORRECTIONS + owner));
    const text = JSON.stringify({ ...held, [key]: value });
    if (text === "{}") localStorage.removeItem(CORRECTIONS + owner);
    else localStorage.setItem(CORRECTIONS + owner, text);
  },

  /** @param {() => void} listener Called when another tab has written. */
  watch(listener) {
    addEventListener("storage", ({ key }) => key?.startsWith(CORRECTIONS) && listener());
  },
};

/** Asks the browser not to clear the storage when it runs short. Resolves to whether it agreed. */
export const keepStorage = async () =>
  (await navigator.storage?.persist?.().catch(() => false)) ?? false;
