// Turns dropped and picked files into commands, and says what became of any that were not used.
import { isFinal, messageOf, Unasked } from "../core/errors.js";
import { knownFormats } from "../core/formats.js";
import { readSetup } from "../core/index.js";
import { bareName, filesIn } from "../core/setups.js";
import { openCheckpoint, restoreCheckpoint } from "./checkpoints.js";
import { Drop } from "./reading.js";
import { tellingChanges } from "./reloads.js";
import { keptApart } from "./side-files.js";
import { storageTrouble } from "./status.js";
import { showFlag } from "./visits.js";

/** @import { EngineFile, FlagsFile, NamedFile } from "#types" */
/** @typedef {import("./parts.js").Parts<"store" | "status" | "flags" | "view" | "selection" | "preferences" | "checks" | "queue">} Parts */
/** @typedef {"any" | "linked" | "character" | "body model" | EngineFile} Purpose What files are given as. Those of a link are as any, but none of them runs unasked. */

export const MOST_FILES = 5000;
const MOST_NAMED = 4;

/** @param {string[]} names */
const listed = (names) =>
  names.slice(0, MOST_NAMED).map(bareName).join(", ") +
  (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

/**
 * Takes any mix of takes, a character, their side files, telemetry, a setup, flags and a checkpoint.
 * One that came in a folder is named by its path.
 * @param {Parts} parts
 * @param {File[]} files
 * @param {Purpose} [purpose]
 */
export async function openFiles(parts, files, purpose = "any") {
  const { store, status } = parts;
  if (files.length === 0) return;
  const what =
    files.length > MOST_NAMED ? `${files.length} files` : files.map(({ name }) => name).join(", ");
  const asking = status.notice;
  const awaited = asking?.awaits;
  await status.attempt(() => {
    if (files.length > MOST_FILES)
      throw new Error(`That is over ${MOST_FILES} files. Choose a smaller folder.`);
    return status.busyWith(`Opening ${what}`, async (signal, progress) => {
      const named = await keptApart(store, files, purpose === "character");
      const drop = await Drop.read(named, store.files, purpose === "channels", progress);
      const came = filesIn([drop.models, drop.unread, drop.sides, drop.channels, drop.modules]);
      if (drop.refusal) status.report("queue", storageTrouble(drop.refusal));
      /** @param {NamedFile} file */
      const isAwaited = (file) => awaited?.files.some(({ sha256 }) => file.sha256 === sha256);
      if (awaited && came.some(isAwaited)) {
        await store.files
          .store([{ inputs: came.map(({ name, sha256 }) => ({ path: name, sha256 })) }])
          .catch(() => {});
        if (came.filter(isAwaited).length < files.length) await use(parts, drop, purpose, signal);
        const said = status.notice === asking ? null : status.notice;
        await awaited.resume();
        if (said && status.notice !== said) status.add(said.text, said.kind);
        return;
      }
      await use(parts, drop, purpose, signal);
      const other = awaited?.files.find(({ name }) =>
        came.some((file) => bareName(file.name) === bareName(name)),
      );
      if (other)
        status.notify({
          kind: "info",
          text: `This is another export of ${bareName(other.name)} than the one that was asked for.`,
          awaits: awaited,
        });
    });
  });
  await store.releaseFiles();
}

/**
 * Each kind of file is tried by itself, and all are one step of the history.
 * @param {Parts} parts
 * @param {Drop} drop
 * @param {Purpose} purpose
 * @param {AbortSignal} signal
 */
async function use(parts, drop, purpose, signal) {
  const { store, status, checks, selection, queue } = parts;
  const { models, unread, sides, modules, channels, setups, checkpoints, strays, failures } = drop;
  const gesture = `drop ${Math.random()}`;
  /** @type {import("./status.js").Notice[]} */
  const said = [];
  let hasWorked = false;
  /** @param {() => unknown} work */
  const attempt = async (work) => {
    signal.throwIfAborted();
    const before = status.notice;
    try {
      await work();
      hasWorked = true;
      if (status.notice && status.notice !== before) said.push(status.notice);
    } catch (error) {
      if (error instanceof Unasked) {
        said.push(status.question(error, work));
        hasWorked = true;
      } else if (isFinal(error)) throw error;
      else failures.push(messageOf(error));
    }
  };
  /** @param {{name: string}[]} files */
  const leaveOut = (files) => strays.push(...files.map(({ name }) => name));
  /**
   * @param {string} label
   * @param {import("#types").SetupEdit} edit
   */
  const edit = (label, edit) => attempt(() => store.run({ type: "edit", label, edit, gesture }));

  const all = [...models, ...unread];
  // These may name any of the models, and are read while all are still in memory.
  const setup = { text: "" };
  if (setups[0]) {
    await store.files.recall(unread);
    await attempt(() =>
      Object.assign(setup, {
        text: readSetup(setups[0].name, setups[0].bytes, store.files.library),
      }),
    );
    hasWorked = false;
  }
  const named = setup.text ? filesIn(JSON.parse(setup.text)) : [];
  const isNamed = (/** @type {{sha256: string}} */ { sha256 }) =>
    named.some((own) => own.sha256 === sha256);
  if (modules.length > 0) {
    const isAlone = setups.length + checkpoints.length + drop.flags.length === 0;
    // Code that comes in a folder, by a link, or with a file that names it, may not have been noticed.
    const isMeant =
      isAlone && purpose === "any" && modules.length === 1 && !modules[0].name.includes("/");
    if (isMeant) store.files.modules.allow([modules[0].sha256]);
    const open = () => store.run({ type: "openModule", modules, loaded: sides, gesture });
    if (drop.flags.length === 0 && !modules.every(isNamed))
      await attempt(() => tellingChanges(parts, open));
  } else if (purpose === "character" && all.length + sides.length > 0) {
    await edit("character", { character: [...models.slice(0, 1), ...sides] });
    leaveOut([...all.slice(1), ...channels]);
  } else if (purpose === "body model") {
    if (models[0]) await edit("body model", { bodyModel: models[0] });
    leaveOut([...all.slice(1), ...sides, ...channels]);
  } else if (
    purpose !== "any" &&
    purpose !== "linked" &&
    purpose !== "character" &&
    all.length + channels.length > 0
  ) {
    await edit("recording", { recordings: [purpose, [...all, ...channels, ...sides]] });
  } else {
    if (!all.every(isNamed)) {
      await attempt(() => store.run({ type: "open", models, unread, sides, gesture, signal }));
      queue.hasMoved &&= all.length === 1;
      if (hasWorked && all.length > 1 && queue.all.length > 1) selection.tab = "Takes";
    } else if (all.length === 0 && sides.length > 0 && !setup.text && drop.flags.length === 0)
      failures.push(
        `${listed(sides.map(({ name }) => name))}: this is no motion file. If a take needs it, open them together.`,
      );
    // Among many takes, there is no telling which one a log is of.
    const [log, ...others] = all.length > 2 ? [] : channels.filter((file) => !isNamed(file));
    const isLogOfOne = log && (all.length === 0 || queue.all.length === 1);
    if (isLogOfOne) await edit("telemetry", { recordings: ["channels", [log]] });
    leaveOut(isLogOfOne ? others : channels.filter((file) => !isNamed(file)));
  }
  if (hasWorked) checks.judge(null);

  if (setup.text)
    await attempt(async () => {
      await store.run({ type: "loadSetup", setup: setup.text, gesture });
      if (named.length === 0 && all.length > 1) await store.run({ type: "shareSettings", gesture });
      checks.judge("solved");
    });
  if (checkpoints[0])
    await attempt(() =>
      (all.length > 0 ? openCheckpoint : restoreCheckpoint)(parts, checkpoints[0]),
    );
  leaveOut([...setups.slice(1), ...checkpoints.slice(1)]);
  if (drop.flags.length > 0) {
    await attempt(() => store.run({ type: "importFlags", texts: drop.flags, gesture }));
    await attempt(() => showImported(parts, drop.flags[0], gesture));
  }

  if (!hasWorked && failures.length === 0)
    throw new Error(`There is no ${knownFormats().names} file among ${listed(strays)}.`);
  if (!hasWorked) throw new Error(failures.join(" "));
  /** @type {typeof said} */
  const news = [
    ...said,
    ...failures
      .slice(0, MOST_NAMED)
      .map((text) => ({ kind: /** @type {const} */ ("error"), text: text.replace(/\.?$/, ".") })),
    ...(strays.length > 0
      ? [{ kind: /** @type {const} */ ("info"), text: `Not used: ${listed(strays)}.` }]
      : []),
  ];
  const kind = news.some(({ kind }) => kind === "error") ? "error" : "info";
  if (news.length > 0)
    status.notify({
      ...Object.assign({}, ...news),
      kind,
      text: news.map(({ text }) => text).join(" "),
    });
}

/**
 * Keeps the inputs that came with flags, and shows the first flag.
 * @param {Parts} parts
 * @param {string} text A flags file.
 * @param {string} gesture
 */
async function showImported(parts, text, gesture) {
  const { store, status, flags } = parts;
  await store.files
    .store(Object.values(flags.file.setups))
    .catch((error) => status.report("files", storageTrouble(error)));
  /** @type {FlagsFile} */
  const imported = JSON.parse(text);
  const first = flags.find(imported.flags[0]?.id);
  if (first) await showFlag(parts, first, gesture);
}
