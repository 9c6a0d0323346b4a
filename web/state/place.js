import { isSameFile } from "../core/setups.js";

/** @import { NamedFile, TakeId } from "#types" */

/**
 * @typedef {object} Place What is open.
 * @property {TakeId} take The one that edits are filed under.
 * @property {string} setup As it was asked for, before anything was guessed.
 * @property {string | null} problem Why `take` cannot be opened. `setup` is then still the last good one.
 * @property {(NamedFile & {isBody?: boolean, isLoaded?: boolean})[]} dropped The queue's models and their side files, or its solver modules and what they load.
 * @property {boolean} showsServed Whether the queue has what `stillpoint open` serves, too.
 */

/**
 * A new export of a file that `stillpoint open` serves is the same file.
 * @param {NamedFile} one
 * @param {NamedFile} other
 */
export const isOneFile = (one, other) =>
  one.key && other.key ? one.key === other.key : isSameFile(one, other);

/**
 * @param {TakeId} one
 * @param {TakeId} other
 */
export const isOneTake = (one, other) => one.clip === other.clip && isOneFile(one.file, other.file);
