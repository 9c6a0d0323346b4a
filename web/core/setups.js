// Reads what the core has written. Every change to a setup is the core's.
import { Workspace } from "#core";

/** @import { Library } from "#core" */
/** @import { NamedFile, Setup, Surroundings } from "#types" */

/** @param {string} path */
export const bareName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * With its last slash. Empty for a bare name.
 * @param {string} path
 */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/**
 * The one that settings, checks and flags are about.
 * @param {Setup} setup
 */
export const actorOf = ({ actors, actor }) => actors.find(({ id }) => id === actor) ?? actors[0];

/**
 * Whether two names and hashes are of one file, in whatever folder.
 * @param {NamedFile} one
 * @param {NamedFile} other
 */
export const isSameFile = (one, other) =>
  one.sha256 === other.sha256 && bareName(one.name) === bareName(other.name);

/**
 * Every input that a setup, a flags file, a correction or a list of them names.
 * @param {unknown} value
 * @returns {NamedFile[]}
 */
export function filesIn(value) {
  if (typeof value !== "object" || !value) return [];
  const { path, name = path, sha256 } = /** @type {Record<string, unknown>} */ (value);
  return typeof name === "string" && typeof sha256 === "string"
    ? [{ name, sha256 }].filter(() => sha256)
    : Object.values(value).flatMap(filesIn);
}

/**
 * Gives what `work` returns, and the corrections that it filed.
 * @template T
 * @param {Surroundings} surroundings
 * @param {Library} library
 * @param {(workspace: Workspace) => T} work
 */
export function inWorkspace(surroundings, library, work) {
  const workspace = new Workspace(surroundings, library);
  try {
    return { result: work(workspace), filings: workspace.filings() };
  } finally {
    workspace.free();
  }
}

/**
 * The tree that the chosen actor is playing.
 * @param {Setup} setup
 */
export function treeOf(setup) {
  const { kind, tree } = actorOf(setup).take;
  return kind === "tree" ? tree : undefined;
}

/** @param {string} id Such as `clip:3`. */
export const clipIndex = (id) => Number(id.slice("clip:".length));
