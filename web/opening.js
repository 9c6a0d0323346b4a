// Turns dropped and picked files into a review.
import {
  checkSize,
  holdsCheckpoint,
  holdsFlags,
  readFlags,
  readSetup,
  withCharacter,
  withEngineFiles,
  withFiles,
} from "#core";
import { openCheckpoint, restoreCheckpoint } from "./checkpoints.js";
import { bytesOf, isLongCapture, sha256Of } from "./contents.js";
import { asInputs } from "./files.js";
import { isTake, mayHaveMesh } from "./formats.js";
import { inWorker } from "./jobs.js";
import { LARGE_BYTES } from "./loading.js";
import { bareName, inputOf } from "./takes.js";
import { showFlag } from "./visits.js";

/** @import { App } from "./app.js" */
/** @import { Content } from "./contents.js" */
/** @import { EngineFile, FlagsFile, NamedFile } from "./types.js" */
/** @typedef {"any" | "character" | EngineFile} Purpose What files are given as. */

const CHANNELS = /\.(csv|tsv|jsonl|ndjson)$/i;
/** Of more takes than this, only a few are read at once. */
const FEW = 4;

/**
 * Takes any mix of takes, a character, their side files, telemetry, a setup, flags and a checkpoint.
 * @param {App} app
 * @param {File[]} files
 * @param {Purpose} [purpose]
 */
export async function openFiles(app, files, purpose = "any") {
  if (files.length === 0) return;
  const what =
    files.length > FEW ? `${files.length} files` : files.map((file) => file.name).join(", ");
  await app.attempt(() =>
    app.busyWith(`Opening ${what}`, (signal, progress) =>
      sortAndOpen(app, files, purpose, { signal, progress }),
    ),
  );
  if (!app.busy && !app.hasPanicked) app.files.release(app.session.setup);
}

/**
 * The takes that can wait in storage: all but the first few, and the largest, which may be the character.
 * @param {File[]} files
 */
function deferrable(files) {
  const takes = files.filter(({ name }) => isTake(name));
  const bodies = takes.filter(({ name }) => mayHaveMesh(name)).sort((a, b) => b.size - a.size);
  return new Set(takes.slice(FEW).filter((file) => !bodies.slice(0, FEW).includes(file)));
}

/**
 * @param {App} app
 * @param {File[]} files
 * @param {Purpose} purpose
 * @param {{signal: AbortSignal, progress: (share: number) => void}} work
 */
async function sortAndOpen(app, files, purpose, { signal, progress }) {
  const { library } = app.files;
  const waiting = deferrable(files.some(({ name }) => /\.json$/i.test(name)) ? [] : files);
  /** @type {NamedFile[]} */
  const models = [];
  const flagFiles = [];
  let setupFile = null;
  let checkpoint = null;
  let channels = null;
  /** @type {unknown} */
  let refusal = null;
  for (const [index, file] of files.entries()) {
    const { name } = file;
    checkSize(name, file.size);
    /** @param {number} share */
    const within = (share) => progress((index + share) / files.length);
    /** @param {Content} content */
    const addModel = async (content) => {
      const sha256 = await (waiting.has(file)
        ? sha256Of(name, content)
        : app.files.add(name, content, within));
      models.push({ name, sha256 });
      if (files.length > 1)
        await app.files.hold(name, sha256, content).catch((error) => {
          refusal = error;
        });
    };
    if (purpose !== "channels" && isLongCapture(name, file)) {
      await addModel(file);
      continue;
    }
    const bytes = await bytesOf(name, file);
    within(0);
    if (purpose === "channels" || CHANNELS.test(name)) channels = library.add(name, bytes) && name;
    else if (holdsFlags(name, bytes)) flagFiles.push(readFlags(name, bytes, library));
    else if (holdsCheckpoint(name, bytes)) checkpoint = { name, bytes };
    else if (/\.json$/i.test(name)) setupFile = { name, bytes };
    else await addModel(bytes);
  }

  if (flagFiles.length > 0) return importFlags(app, flagFiles);
  if (checkpoint) return (models.length > 0 ? openCheckpoint : restoreCheckpoint)(app, checkpoint);
  if (setupFile) {
    const { name, bytes } = setupFile;
    await app.edit("setup file", (asked) => readSetup(name, bytes, asked));
    return app.checks.judge("solved");
  }
  const read = models.filter(({ name, sha256 }) => library.paths(sha256).includes(name));
  const { asked } = app.session;
  let setup = read.length > 0 ? await withModels(app, read, purpose, signal) : asked;
  if (channels) setup = withEngineFiles(setup, "channels", [channels], library);
  signal.throwIfAborted();
  const [before, after] = [asked, setup].map((text) =>
    JSON.stringify(inputOf(JSON.parse(text), "take")),
  );
  if (before === after || app.session.inspection.actors.length > 1)
    await app.edit("files", () => setup);
  else await app.open(setup).then(() => app.queue.offerEdits());
  const { character } = app.session.inspection;
  if (
    purpose === "any" &&
    models.filter(({ name }) => isTake(name) && bareName(name) !== character?.name).length > 1
  ) {
    app.queue.fill(models);
    app.tab = "Takes";
  }
  app.checks.judge(null);
  if (refusal) app.storageFailed(refusal);
}

/**
 * @param {App} app
 * @param {NamedFile[]} models
 * @param {Purpose} purpose
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function withModels({ session, files }, models, purpose, signal) {
  const [{ asked, inspection }, { library }] = [session, files];
  const names = models.map(({ name }) => name);
  await files.recall([session.setup]);
  if (purpose === "character") return withCharacter(asked, names, library);
  if (purpose !== "any") return withEngineFiles(asked, purpose, names, library);
  const isHumanoid = inspection.is_humanoid;
  // A lone BVH is read at a steady pace, and the page has to read it anyway.
  const isLoneCapture = names.length === 1 && /\.bvh$/i.test(names[0]);
  if (
    isLoneCapture ||
    models.reduce((sum, { sha256 }) => sum + library.size(sha256), 0) < LARGE_BYTES
  )
    return withFiles(asked, names, isHumanoid, library);
  return inWorker(
    { kind: "sort", setup: asked, names, isHumanoid },
    files,
    [session.setup, asInputs(models)],
    signal,
  );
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
