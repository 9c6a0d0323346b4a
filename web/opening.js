// Turns dropped and picked files into a review.
import {
  checkSize,
  holdsFlags,
  readFlags,
  readSetup,
  withCharacter,
  withEngineFiles,
  withFiles,
} from "#core";
import { showFlag } from "./flagging.js";

/** @import { App } from "./app.js" */
/** @import { EngineFile, FlagsFile } from "./types.js" */
/** @typedef {"any" | "character" | EngineFile} Purpose What files are given as. */

const TAKE = /\.(bvh|fbx|glb|gltf|vrma|npy)$/i;
const CHANNELS = /\.(csv|tsv|jsonl|ndjson)$/i;

/**
 * Takes any mix of takes, a character, their side files, telemetry, a setup and flags.
 * @param {App} app
 * @param {File[]} files
 * @param {Purpose} [purpose]
 */
export async function openFiles(app, files, purpose = "any") {
  if (files.length === 0) return;
  app.busy = files.length > 4 ? `${files.length} files` : files.map((file) => file.name).join(", ");
  app.changed();
  // Loading blocks the page, so let the message be painted first.
  await new Promise((resolve) => setTimeout(resolve, 30));
  await app.attempt(() => sortAndOpen(app, files, purpose));
  app.busy = null;
  app.changed();
}

/**
 * @param {App} app
 * @param {File[]} files
 * @param {Purpose} purpose
 */
async function sortAndOpen(app, files, purpose) {
  const { library } = app.files;
  const names = [];
  const flagFiles = [];
  let setupFile = null;
  let channels = null;
  for (const file of files) {
    const bytes = await bytesOf(file);
    if (purpose === "channels" || CHANNELS.test(file.name))
      channels = library.add(file.name, bytes) && file.name;
    else if (holdsFlags(file.name, bytes)) flagFiles.push(readFlags(file.name, bytes, library));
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
  let setup = asked;
  if (names.length > 0) {
    if (purpose === "any") setup = withFiles(asked, names, inspection.is_humanoid, library);
    else if (purpose === "character") setup = withCharacter(asked, names, library);
    else setup = withEngineFiles(asked, purpose, names, library);
  }
  if (channels) setup = withEngineFiles(setup, "channels", [channels], library);
  const [before, after] = [asked, setup].map((text) =>
    JSON.stringify(JSON.parse(text).actors[0].take),
  );
  await app.open(setup, { keepPlace: before === after });
  if (purpose === "any" && before !== after) {
    const { character } = app.session.inspection;
    app.takes = names.filter(
      (name) => TAKE.test(name) && name.split("/").at(-1) !== character?.name,
    );
  }
  app.checks.judge(null);
}

/**
 * Plays another of the takes that were opened together.
 * @param {App} app
 * @param {string} name
 */
export async function switchTake(app, name) {
  await app.open(
    withFiles(app.session.asked, [name], app.session.inspection.is_humanoid, app.files.library),
  );
  app.checks.judge(null);
}

/** @param {File} file */
async function bytesOf(file) {
  checkSize(file.name, file.size);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name}: it cannot be read.`);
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
