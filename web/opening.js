// Turns dropped and picked files into a review.
import { checkSize, holdsFlags, readFlags, readSetup, withCharacter, withFiles } from "#core";
import { showFlag } from "./flagging.js";

/** @import { App } from "./app.js" */
/** @import { FlagsFile } from "./types.js" */

/**
 * Takes any mix of a take, a character, their side files, a setup and flags.
 * @param {App} app
 * @param {File[]} files
 * @param {{asCharacter?: boolean}} [options]
 */
export async function openFiles(app, files, { asCharacter = false } = {}) {
  if (files.length === 0) return;
  app.busy = files.map((file) => file.name).join(", ");
  app.changed();
  // Loading blocks the page, so let the message be painted first.
  await new Promise((resolve) => setTimeout(resolve, 30));
  await app.attempt(() => sortAndOpen(app, files, asCharacter));
  app.busy = null;
  app.changed();
}

/**
 * @param {App} app
 * @param {File[]} files
 * @param {boolean} asCharacter
 */
async function sortAndOpen(app, files, asCharacter) {
  const { library } = app.files;
  const names = [];
  const flagFiles = [];
  let setupFile = null;
  for (const file of files) {
    const bytes = await bytesOf(file);
    if (holdsFlags(file.name, bytes)) flagFiles.push(readFlags(file.name, bytes, library));
    else if (/\.json$/i.test(file.name)) setupFile = { name: file.name, bytes };
    else names.push(file.name) && library.add(file.name, bytes);
  }

  const { asked, inspection } = app.session;
  if (flagFiles.length > 0) return importFlags(app, flagFiles);
  if (setupFile) {
    await app.open(readSetup(setupFile.name, setupFile.bytes, asked));
    return app.checks.judge("solved");
  }
  await app.files.recall([JSON.parse(asked)]);
  const setup = asCharacter
    ? withCharacter(asked, names, library)
    : withFiles(asked, names, inspection.is_humanoid, library);
  const takeOf = (/** @type {string} */ text) => JSON.stringify(JSON.parse(text).actors[0].take);
  await app.open(setup, { keepPlace: takeOf(setup) === takeOf(asked) });
  app.checks.judge(null);
}

/** @param {File} file */
async function bytesOf(file) {
  checkSize(file.name, file.size);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name}: it cannot be read. If it is a folder, open the files in it.`);
  }
}

/**
 * Adds the flags to those here, and shows the first.
 * @param {App} app
 * @param {string[]} flagFiles
 */
async function importFlags(app, flagFiles) {
  const notes = new Map(app.flags.file.flags.map(({ id, note }) => [id, note]));
  for (const text of flagFiles) app.flags.add(text);
  const replaced = app.flags.file.flags.filter(
    ({ id, note }) => notes.get(id) && notes.get(id) !== note,
  ).length;
  await app.storeInputs(Object.values(app.flags.file.setups));
  /** @type {FlagsFile} */
  const { flags } = JSON.parse(flagFiles[0]);
  const first = app.flags.file.flags.find(({ id }) => id === flags[0]?.id);
  if (first) await showFlag(app, first);
  else app.notify({ kind: "info", text: "That file holds no flags." });
  if (replaced > 0 && !app.notice) {
    app.notify({
      kind: "info",
      text: `The import changed ${replaced} of your notes. Each earlier note is kept under its flag.`,
    });
  }
}

/** @param {App} app */
export function acceptDrops(app) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles(app, [...event.dataTransfer.files]);
  });
}
