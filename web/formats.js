// The core's table of formats.
import { formats } from "#core";

/**
 * @typedef {object} Formats Each list is of endings, in lower case and without their dot.
 * @property {string} names In words.
 * @property {string[]} takes
 * @property {string[]} withMeshes
 * @property {string[]} withSideFiles
 * @property {string[]} useful Of all that a review can use.
 * @property {{ending: string, holds: string}[]} writers
 */

/** @type {Formats | undefined} */
let table;

/** The core must have started. */
export function knownFormats() {
  table ??= /** @type {Formats} */ (formats());
  return table;
}

/** @param {string} name */
const endingOf = (name) => name.match(/\.([^.]*)$/)?.[1].toLowerCase() ?? "";

/** @param {string} name */
export const isTake = (name) => knownFormats().takes.includes(endingOf(name));

/**
 * A folder holds much else, such as licences and the artist's own files.
 * @param {string} name
 */
export const isUseful = (name) => knownFormats().useful.includes(endingOf(name));

/** @param {string} name */
export const mayHaveMesh = (name) => knownFormats().withMeshes.includes(endingOf(name));

/** @param {string} name */
export const mayHaveSideFiles = (name) => knownFormats().withSideFiles.includes(endingOf(name));
