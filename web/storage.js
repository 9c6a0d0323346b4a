// What the page keeps in the browser. These names and shapes are a stored format.
import { createStore } from "idb-keyval";

/** @typedef {"stillpoint.preferences" | "stillpoint.place" | "stillpoint.queue"} Key */

/**
 * `flags` is the text of a flags file, and each input is `{name, bytes}` under `file:SHA256`,
 * where `bytes` is a `Uint8Array` or a `Blob`.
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
