// Decides what the page opens with: what `stillpoint open` serves, the last review, or the demo.
import { isCancellation, messageOf, Unasked } from "../core/errors.js";
import { isModel } from "../core/formats.js";
import { demoSetup, ownerOf } from "../core/index.js";
import { loadRest } from "../core/rest.js";
import { filesIn } from "../core/setups.js";
import { BrowserStore, inputsOfStoredFlags } from "../platform/flag-stores.js";
import { recall, recallLatest, remember } from "../platform/storage.js";
import { checkpointIn, restoreCheckpoint } from "./checkpoints.js";
import { isOneFile } from "./place.js";
import { readFirst } from "./reading.js";
import { adoptEditsOfServed, adoptReleasedEdits, resume, savedBy } from "./saved.js";
import { showFlag } from "./visits.js";

/** @import { NamedFile, ServerState } from "#types" */
/** @import { Stored } from "./saved.js" */
/** @import { Store } from "./store.js" */
/** @typedef {import("./parts.js").Parts<"store" | "status" | "flags" | "view" | "selection" | "preferences" | "checks" | "queue" | "served">} Parts */

/** Surveys can be made again, and those of a large folder are slow to store after each file. */
const SURVEYS_WAIT_MS = 5000;

/** @param {Parts} parts */
export async function launch(parts) {
  const { store, status, flags, served, queue } = parts;
  const token = new URLSearchParams(location.search).get("token");
  const saved = { place: recall("stillpoint.place"), queue: recall("stillpoint.queue") };
  // Each run of `stillpoint open` has a new token, so the same one means a reload.
  const isReload = saved.place.setup && (!token || token === saved.place.token);
  // Without its readers the page would fall back on the demo, and store that as the reviewer's place.
  if (token || isReload) await loadRest();
  const known =
    isReload && saved.queue.version
      ? { launch: saved.place.launch, reviewer: saved.queue.source }
      : {};
  const setups = { ...recallLatest("stillpoint.queue").setups, ...saved.queue.setups };
  const unread = adoptReleasedEdits(store, { setups }, isReload ? saved.place : {});
  queue.surveys.known = saved.queue.version ? saved.queue.surveys : {};
  if (isReload) store.files.modules.allow(saved.place.allowed ?? []);
  const open = async () => {
    served.checkMayRun();
    const isBack = isReload && (await goBack(parts, saved));
    if (!isBack && served.state) await openServed(parts, served.state, saved.queue);
    else if (!isBack) await showDemo(parts);
  };
  let flagsLoaded = false;
  try {
    flagsLoaded = await flags.use(token ? await served.connect(token, known) : new BrowserStore());
    adoptEditsOfServed(store);
    const conflicts = status.notice;
    await open();
    if (conflicts) status.add(conflicts.text);
  } catch (error) {
    const dropped = isReload && !token ? (saved.queue.files ?? []) : [];
    await store.run({ type: "resume", place: { dropped } });
    const text = `The review could not be opened, so this is the demo. ${messageOf(error)}`;
    // What a reload would go back to is then only this demo.
    const run = () => (served.state ? openServed(parts, served.state, saved.queue) : open());
    const action = { label: "Open it after all", run };
    if (error instanceof Unasked) status.notice = status.question(error, run);
    else if (isCancellation(error))
      status.notice = {
        kind: "info",
        text: "The review was not opened, so this is the demo.",
        action,
      };
    else status.notice = { kind: "error", text };
  }
  keepSaving(parts, token, unread);
  if (flagsLoaded) await tidyStorage(store, unread);
  served.follow();
}

/**
 * @param {Pick<Parts, "store" | "status" | "checks">} parts
 * @param {string} [label] What undo calls it.
 */
export async function showDemo({ store, status, checks }, label) {
  await store.run({ type: "visit", setup: demoSetup(), label, staysPut: false });
  checks.judge(null);
  offerEdits(store, status);
}

/**
 * Where the take on screen was edited before, offers to bring that back.
 * @param {Store} store
 * @param {Parts["status"]} status
 */
function offerEdits(store, status) {
  const { corrections, place, given } = store;
  if (
    corrections.ofFile(ownerOf(place.take.file)).length === 0 &&
    !(place.take.file.key && corrections.all[given.reviewer])
  )
    return;
  const action = { label: "Restore my edits", run: () => store.run({ type: "restoreEdits" }) };
  status.notice ??= { kind: "info", text: "You edited this take's setup last time.", action };
}

/**
 * The take that the same command was last left on.
 * @param {Store} store
 * @param {ServerState} state
 * @param {Stored} queue
 * @returns {{file: NamedFile, clip: number} | undefined}
 */
function leftOff({ given }, { flags }, { version, source = "", at }) {
  if (!at || !(version ? source === given.reviewer : source.startsWith(flags.key))) return;
  const [, name, sha256, clip] = version ? [] : at.match(/^(.*) (\w+) (\d+)$/);
  const take = version ? at : { file: { name, sha256 }, clip: Number(clip) };
  const file = given.queue.find((own) => isOneFile(own, take.file));
  return file && { file, clip: take.clip };
}

/**
 * @param {Parts} parts
 * @param {ServerState} state
 * @param {Stored} savedQueue
 */
async function openServed(parts, state, savedQueue) {
  const { store, status, flags, served, queue, checks, selection } = parts;
  const { launch, folder } = state;
  const left = leftOff(store, state, savedQueue);
  queue.hasMoved = Boolean(left);
  if (folder) {
    // A character among the takes is found just as in a dropped folder.
    const [read, unread] = readFirst(folder.filter(({ name }) => isModel(name)));
    await store.files.recall(read.flatMap((file) => store.filesFor(file)));
    const { result, filings } = store.consult((own) => own.receive(read, unread, undefined, false));
    const [first = folder[0]] = [...result.takes, ...unread];
    await store.run({ type: "show", file: first, ...left, filings });
    selection.tab = "Takes";
  } else await served.openLatest();
  // The command line judges the solved layer of any setup that it is given.
  if (launch.layer === "solved" && checks.layer !== "solved") checks.judge("solved");
  const { checkpoint } = launch;
  if (checkpoint) return status.attempt(() => restoreCheckpoint(parts, checkpointIn(checkpoint)));
  const flag = flags.find(launch.flag);
  if (flag) {
    // Options on the command line may have changed the flag's setup on purpose.
    const isItsSetup = flags.takeOf(flag)?.setup_id === store.session.setupId;
    await (isItsSetup
      ? status.attempt(() => showFlag(parts, flag))
      : store.transport.seek(Number(flag.frame)));
  } else if (!folder) {
    // One take opens just as the command line says.
    if (left && queue.all.length > 1)
      await status.attempt(() => store.run({ type: "show", ...left }));
    else offerEdits(store, status);
  }
}

/**
 * Returns false where what was served is gone.
 * @param {Parts} parts
 * @param {{place: Stored, queue: Stored}} saved
 */
async function goBack({ store, served, checks, selection, view, queue }, saved) {
  const { frame, range, tab, urls, camera, viewpoint, overlays, selected, layer, drafts } =
    saved.place;
  Object.assign(store.files.urls, urls);
  try {
    await resume(store, saved);
  } catch (error) {
    if (served.state) return false;
    throw error;
  }
  checks.judge(layer ?? null);
  queue.hasMoved = Boolean(saved.queue.at);
  Object.assign(selection, { tab: tab ?? selection.tab, drafts: drafts ?? {} });
  store.transport.range = range ?? null;
  await store.transport.seek(frame);
  view.restore({ camera: { viewpoint, ...camera }, overlays, joint: selected });
  return true;
}

/**
 * @param {Parts} parts
 * @param {string | null} token
 * @param {Record<string, string>} setups The released page's that could not be read.
 */
function keepSaving({ store, status, served, checks, selection, view, queue }, token, setups) {
  /** @type {unknown[]} */
  let last = [];
  let savedAt = 0;
  /** @param {boolean} isLast */
  const save = (isLast) => {
    if (status.hasPanicked) return;
    const [saved, { transport }] = [savedBy(store), store];
    remember("stillpoint.place", {
      ...saved.place,
      token,
      launch: served.state?.launch,
      layer: checks.chosenLayer,
      frame: transport.target,
      range: transport.range,
      tab: selection.tab,
      drafts: selection.drafts,
      urls: store.files.urls,
      allowed: [...store.files.modules.allowed],
      camera: view.camera,
      overlays: view.overlays,
      selected: view.selected,
    });
    const [at, surveys] = [queue.hasMoved ? store.place.take : null, queue.surveys.known];
    const now = [saved.queue.files, saved.queue.showsServed, at, surveys];
    const changed = now.filter((part, index) => part !== last[index]);
    const mayWait = changed[0] === surveys && performance.now() < savedAt + SURVEYS_WAIT_MS;
    if (changed.length === 0 || (mayWait && !isLast)) return;
    remember("stillpoint.queue", { ...saved.queue, at, surveys, setups });
    [last, savedAt] = [now, performance.now()];
  };
  status.addEventListener("change", () => save(false));
  addEventListener("pagehide", () => save(true));
}

/**
 * Frees the stored files that nothing needs, unless another tab is open and may be using them.
 * @param {Store} store
 * @param {Record<string, string>} setups The released page's that could not be read.
 */
async function tidyStorage(store, setups) {
  const { locks } = navigator;
  if (!locks) return;
  const { flags, session, place, corrections } = store;
  const needed = [
    ...filesIn([flags.file.setups, session.setup, place, corrections.all]),
    ...filesIn(Object.values(setups).map((text) => JSON.parse(text))),
    ...(await inputsOfStoredFlags()),
  ];
  await locks.request(
    "stillpoint.tab",
    { ifAvailable: true },
    (alone) => alone && store.files.keepOnly(needed),
  );
  locks.request("stillpoint.tab", { mode: "shared" }, () => new Promise(() => {}));
}
