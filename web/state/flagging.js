// Making flags, and writing and drawing in them.
import { now } from "./commands/flags.js";
import { flagsOnTake, isOfSetupOnScreen, picturedFrame, rateOver } from "./flags-on-take.js";

/** @import { Camera, Finding, Flag } from "#types" */
/** @import { Parts } from "./parts.js" */
/** @typedef {Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks">} Flagger */
/** @typedef {{id?: string, author?: string | null, text?: string}} Reply One that was written by hand may lack any. */

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/**
 * Flags the frame on screen. Its id is also the gesture of its step.
 * @param {Flagger} parts
 * @param {Partial<Flag>} [more]
 */
function addFlag({ store, view, preferences, selection, checks }, more) {
  store.transport.pause();
  const flag = { id: randomId(), author: preferences.author || null, ...view.look, ...more };
  const done = store.run({ type: "addFlag", flag, gesture: flag.id });
  if (store.flags.find(flag.id)) {
    selection.justMade = flag.id;
    checks.recordFindings();
  }
  return { id: flag.id, done };
}

/**
 * The flag that was made last, while its pose is on screen.
 * @param {Parts<"store" | "selection">} parts
 */
function justMade({ store, selection }) {
  const flag = store.flags.find(selection.justMade);
  return flag && isOfSetupOnScreen(store, flag) ? flag : undefined;
}

/** @param {Camera | null | undefined} camera */
const numbersOf = (camera) =>
  camera ? [...camera.target_m, camera.yaw_deg, camera.pitch_deg, camera.distance_m] : [Number.NaN];

/**
 * The flags of this take whose drawings would line up with the picture on screen.
 * @param {Parts<"store" | "view">} parts
 */
function linedUp({ store, view }) {
  const here = numbersOf(view.camera);
  return flagsOnTake(store).filter(
    (flag) =>
      picturedFrame(flag) === store.transport.frame &&
      numbersOf(flag.camera).every((value, at) => Math.abs(value - here[at]) < 1e-6),
  );
}

/**
 * The flag that is of this very picture: the same pose, from the same camera. Of several, the chosen one, or one with a drawing.
 * @param {Parts<"store" | "view" | "selection">} parts
 */
export function flagInView(parts) {
  const { store, view, selection } = parts;
  const flags = linedUp(parts).filter(
    (flag) =>
      isOfSetupOnScreen(store, flag) && (flag.overlays?.pass ?? null) === view.overlays.pass,
  );
  const chosen = selection.justMade ?? selection.flag;
  return flags.find(({ id }) => id === chosen) ?? flags.findLast(({ drawing }) => drawing);
}

/**
 * The strokes to show. Those of the chosen flag also lie over another pose, to compare with.
 * @param {Parts<"store" | "view" | "selection">} parts
 */
export function drawingInView(parts) {
  const { selection } = parts;
  const chosen = () =>
    linedUp(parts).find(({ id }) => id === selection.flag && !selection.isDrawing);
  return (flagInView(parts) ?? chosen())?.drawing ?? [];
}

/**
 * Opens a flag's note for typing.
 * @param {Parts<"selection">} parts
 * @param {Pick<Flag, "id" | "note">} flag
 * @param {{isNew?: boolean, gesture?: string}} [how]
 */
export function editNote(
  { selection },
  { id, note },
  { isNew = false, gesture = randomId() } = {},
) {
  Object.assign(selection, { tab: "Flags", isDrawing: false });
  selection.editing = { id, isNew, saved: note, gesture };
}

/**
 * Flags the frame on screen at once, and opens its note. A drawing that has no note yet gets this one.
 * @param {Flagger} parts
 * @param {number} [end] The last frame that is meant.
 */
export async function flagThisFrame(parts, end) {
  const { store, status } = parts;
  const drawn =
    end === undefined &&
    [flagInView(parts), justMade(parts)].find(
      (flag) => flag?.drawing && !flag.note && picturedFrame(flag) === store.transport.frame,
    );
  if (drawn) return editNote(parts, drawn);
  const { id, done } = addFlag(parts, { end });
  if (store.flags.find(id)) editNote(parts, { id, note: "" }, { isNew: true, gesture: id });
  status.changed();
  await done;
}

/**
 * Flags the frames from the in point to the out point. A flag that was just made in there gets the range.
 * @param {Flagger} parts
 */
export async function flagRange(parts) {
  const { store, status } = parts;
  const { transport } = store;
  if (!transport.range) throw new Error("Mark a range first, with I and O.");
  const [[first, last], made] = [transport.range, justMade(parts)];
  const frame = Number(made?.frame);
  const joins =
    made &&
    made.end === made.frame &&
    (made.drawing ? first <= frame && frame <= last : frame === first);
  await transport.seek(first);
  if (store.transport !== transport || transport.frame !== first) return;
  if (!joins) return flagThisFrame(parts, last);
  const gesture = randomId();
  await store.run({ type: "widenFlag", id: made.id, end: last, gesture });
  editNote(parts, made, { gesture });
  if (made.note)
    status.notify({ kind: "info", text: "The flag that you just made now has this range." });
  await transport.seek(frame);
}

/**
 * @param {Flagger} parts
 * @param {Finding} finding
 */
export async function flagFinding(parts, { start, end, joint, check, summary }) {
  const { store, status, view } = parts;
  const [{ transport }, note] = [store, `${check}: ${summary}`];
  view.select(joint);
  await transport.seek(Number(start));
  if (store.transport !== transport || transport.frame !== Number(start)) return;
  /** @param {Flag} flag */
  const isOfIt = (flag) => flag.note === note && isOfSetupOnScreen(store, flag);
  const isFlagged = flagsOnTake(store).some(isOfIt);
  if (!isFlagged) await addFlag(parts, { end, note }).done;
  status.notify({ kind: "info", text: `${isFlagged ? "Already flagged" : "Flagged"}: ${summary}` });
}

/**
 * Saves what is typed so far. A note that someone else wrote meanwhile is kept as a reply.
 * @param {Parts<"store" | "status" | "selection">} parts
 * @param {string} note
 */
export function saveNote({ store, status, selection: { editing } }, note) {
  const flag = store.flags.find(editing?.id);
  if (!editing || note === editing.saved) return;
  if (!flag)
    return status.notify({
      kind: "error",
      text: `That flag was deleted elsewhere. You wrote: ${note}`,
    });
  const isUnseen = flag.note !== editing.saved && flag.note !== "";
  const replies = isUnseen
    ? [...flag.replies, { author: null, text: `Earlier note: ${flag.note}` }]
    : flag.replies;
  editing.saved = note;
  if (isUnseen)
    status.add("The note was changed elsewhere as you typed. That one is kept under yours.");
  return store.run({
    type: "reviseFlag",
    id: flag.id,
    fields: { note, replies },
    label: "note",
    gesture: editing.gesture,
  });
}

/**
 * Ends the typing of a note, and keeps it.
 * @param {Parts<"store" | "status" | "selection">} parts
 * @param {string} note
 * @param {boolean} isCancelled A new flag goes again, if nothing was typed.
 */
export async function closeNote(parts, note, isCancelled) {
  const { store, selection } = parts;
  const { editing } = selection;
  if (!editing) return;
  const { id, gesture } = editing;
  const goes = isCancelled && editing.isNew && !note;
  const done = goes ? store.run({ type: "deleteFlag", id, gesture }) : saveNote(parts, note);
  selection.editing = null;
  if (goes) store.history.forget(gesture);
  else selection.select(id);
  await done;
}

/**
 * Whether the same pass is shown from the same side. A following camera moves with the frame.
 * @param {Flagger["view"]} view
 * @param {Flag} flag
 */
const isSeenAlike = (view, { camera, overlays }) =>
  (overlays?.pass ?? null) === view.overlays.pass &&
  numbersOf(camera).every(
    (value, at) => at < 3 || Math.abs(value - numbersOf(view.camera)[at]) < 1e-6,
  );

/**
 * Adds to the drawing of this picture, or gives one to the flag that was just made here, or makes a flag.
 * @param {Flagger} parts
 * @param {number[][]} stroke
 */
export function draw(parts, stroke) {
  const { store, view } = parts;
  const [{ frame }, made] = [store.transport, justMade(parts)];
  const isWithin =
    made &&
    !made.drawing &&
    Number(made.frame) <= frame &&
    frame <= Number(made.end) &&
    isSeenAlike(view, made);
  const flag = isWithin ? made : flagInView(parts);
  if (!flag) return addFlag(parts, { drawing: [stroke] }).done;
  const { camera, overlays } = view.look;
  const drawing_frame = frame === Number(flag.frame) ? null : frame;
  const fields = { drawing: [...(flag.drawing ?? []), stroke], drawing_frame, camera, overlays };
  return store.run({ type: "reviseFlag", id: flag.id, fields, label: "drawing" });
}

/**
 * Ends a flag's range on the frame on screen.
 * @param {Parts<"store">} parts
 * @param {Flag} flag
 */
export function endHere({ store }, flag) {
  const end = Math.floor(store.transport.frame / rateOver(store, flag));
  if (end < picturedFrame(flag))
    throw new Error("Go to a frame after the flag's own, and end it there.");
  return store.run({ type: "reviseFlag", id: flag.id, fields: { end }, label: "range" });
}

/**
 * Adds a reply, or changes `old`, or with no text removes it.
 * @param {Parts<"store" | "preferences">} parts
 * @param {Flag} flag
 * @param {string} text
 * @param {Reply} [old]
 */
export function reply({ store, preferences }, { id, replies: all }, text, old) {
  const own = old
    ? { ...old, text, edited: new Date().toISOString() }
    : { id: randomId(), author: preferences.author || null, created: now(), text };
  const replies = all.toSpliced(old ? all.indexOf(old) : all.length, 1, ...(text ? [own] : []));
  return store.run({
    type: "reviseFlag",
    id,
    fields: { replies },
    label: text ? "reply" : "removal of a reply",
  });
}

/** @param {Parts<"store" | "selection">} parts */
export function toggleDrawing({ store, selection }) {
  selection.isDrawing = !selection.isDrawing;
  store.transport.pause();
}
