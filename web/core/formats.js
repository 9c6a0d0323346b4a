// The core's table of formats.
import { formats, isModule } from "#core";

/** @type {import("#types").Formats | undefined} */
let table;

/** The core must have started. */
export function knownFormats() {
  table ??= formats();
  return table;
}

/** @param {string} name */
const endingOf = (name) => name.match(/\.([^.]*)$/)?.[1].toLowerCase() ?? "";

/** @param {string} name */
export const isSideFile = (name) =>
  knownFormats().side_files.includes(endingOf(name)) ||
  knownFormats().side_names.includes(name.replace(/.*\//, "").toLowerCase());

/** @param {string} name */
export const isModel = (name) =>
  knownFormats().models.includes(endingOf(name)) && !isSideFile(name);

/** @param {string} name */
export const mayHaveMesh = (name) => knownFormats().with_meshes.includes(endingOf(name));

/** @param {string} name */
export const mayHaveSideFiles = (name) =>
  knownFormats().with_side_files.includes(endingOf(name)) || isModule(name);
