// Changes to flags, each as a step that can be undone.
import { flagLiveFrame } from "#core";
import { takeStep } from "./steps.js";

/** @import { App } from "./app.js" */
/** @import { Finding, Flag } from "./types.js" */

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

export const now = () => new Date().toISOString().replace(/\.\d+/, "");

/**
 * Flags the frame on screen. Returns the new flag's id.
 * @param {App} app
 * @param {{end?: number, note?: string}} [more]
 */
function addFlag(app, more) {
  app.transport.pause();
  const { selected: joint, camera, overlays } = app.view;
  const [id, author] = [randomId(), app.preferences.author || null];
  app.flags.add(
    flagLiveFrame(app.session.review, {
      id,
      created: now(),
      author,
      joint,
      camera,
      overlays,
      ...more,
    }),
  );
  app.checks.recordFindings();
  return id;
}

/**
 * A way to remove a flag, and to bring it back as it was when it went.
 * @param {App} app
 * @param {string} id
 */
function presence({ flags }, id) {
  let alone = "";
  const remove = () => {
    const { verdicts: _, ...file } = flags.file;
    const flag = file.flags.find((flag) => flag.id === id);
    if (flag)
      alone = JSON.stringify({
        ...file,
        setups: { [flag.setup]: file.setups[flag.setup] },
        flags: [flag],
      });
    flags.remove(id);
  };
  return { remove, restore: () => alone && flags.add(alone) };
}

/**
 * @param {App} app
 * @param {string} id
 */
function recordNew(app, id) {
  const { remove, restore } = presence(app, id);
  app.history.push(takeStep(app, { label: "new flag", undo: remove, redo: restore }));
}

/**
 * The flag whose drawing lines up with the picture on screen.
 * @param {App} app
 */
export function flagInView({ takeFlags, transport, view }) {
  /** @param {Flag["camera"]} camera */
  const numbers = (camera) =>
    camera
      ? [...camera.target_m, camera.yaw_deg, camera.pitch_deg, camera.distance_m]
      : [Number.NaN];
  const here = numbers(view.camera);
  const flags = takeFlags.filter(
    ({ frame, camera }) =>
      Number(frame) === transport.frame &&
      numbers(camera).every((value, at) => Math.abs(value - here[at]) < 1e-6),
  );
  return flags.findLast(({ drawing }) => drawing) ?? flags.at(-1);
}

/**
 * Flags the frame on screen at once, and opens its note for typing.
 * @param {App} app
 * @param {number} [end] The last frame that is meant.
 */
export function flagThisFrame(app, end) {
  const drawn = flagInView(app);
  const needsNote = drawn?.drawing && !drawn.note && end === undefined;
  app.tab = "Flags";
  app.isDrawing = false;
  app.editing = needsNote
    ? { id: drawn.id, isNew: false }
    : { id: addFlag(app, { end }), isNew: true };
  app.changed();
}

/**
 * Flags the frames from the in point to the out point.
 * @param {App} app
 */
export async function flagRange(app) {
  const { transport } = app;
  if (!transport.range) throw new Error("Mark a range first, with I and O.");
  const [first, last] = transport.range;
  await transport.seek(first);
  if (app.transport === transport && transport.frame === first) flagThisFrame(app, last);
}

/**
 * @param {App} app
 * @param {Finding} finding
 */
export async function flagFinding(app, { start, end, joint, check, summary }) {
  const { transport, view } = app;
  view.selected = view.joints.includes(joint) ? joint : null;
  await transport.seek(Number(start));
  if (app.transport !== transport || transport.frame !== Number(start)) return;
  const id = addFlag(app, { end: Number(end), note: `${check}: ${summary}` });
  recordNew(app, id);
  app.notice = { kind: "info", text: `Flagged: ${summary}` };
}

/**
 * Ends the typing of a note.
 * @param {App} app
 * @param {Flag} flag As it was when the typing began.
 * @param {string | null} note None to cancel.
 */
export function closeNote(app, { id, note: before }, note) {
  if (app.editing?.id !== id) return;
  const { isNew } = app.editing;
  app.editing = null;
  if (isNew && note === null) return app.flags.remove(id);
  /** @param {string} note */
  const write = (note) => app.flags.change(id, { note });
  if (isNew) recordNew(app, id);
  else if (note !== null && note !== before)
    app.history.push(
      takeStep(app, { label: "note", undo: () => write(before), redo: () => write(note) }),
    );
  write(note ?? before);
  app.explanations.select(id);
}

/**
 * Adds to the drawing on this frame, which makes a flag if there is none.
 * @param {App} app
 * @param {number[][]} stroke
 */
export function draw(app, stroke) {
  const flag = flagInView(app);
  if (flag) return redraw(app, flag, [...(flag.drawing ?? []), stroke]);
  const id = addFlag(app);
  app.flags.edit({ kind: "draw", id, drawing: [stroke] });
  recordNew(app, id);
}

/**
 * @param {App} app
 * @param {Flag} flag
 * @param {number[][][]} drawing
 */
export function redraw(app, { id, drawing: before = [] }, drawing) {
  app.editFlags("drawing", { kind: "draw", id, drawing }, { kind: "draw", id, drawing: before });
}

/**
 * @param {App} app
 * @param {Flag} flag
 */
export function toggleStatus(app, { id, status }) {
  app.editFlags(
    "status",
    { kind: "change", id, status: status === "open" ? "resolved" : "open" },
    { kind: "change", id, status },
  );
}

/**
 * Ends a flag's range on the frame on screen.
 * @param {App} app
 * @param {Flag} flag
 */
export function endHere(app, flag) {
  const { id, frame, end } = flag;
  const here = Math.floor(app.transport.frame / app.rateOver(flag));
  if (here < Number(frame))
    throw new Error("Go to a frame after the flag's own, and end it there.");
  app.editFlags(
    "range",
    { kind: "extend", id, end: here },
    { kind: "extend", id, end: end ?? frame },
  );
}

/**
 * @param {App} app
 * @param {Flag} flag
 * @param {string} text
 */
export function reply(app, { id }, text) {
  const reply = { id: randomId(), author: app.preferences.author || null, created: now(), text };
  if (text)
    app.editFlags("reply", { kind: "reply", id, reply }, { kind: "retract", id, reply: reply.id });
}

/**
 * @param {App} app
 * @param {Flag} flag
 */
export function deleteFlag(app, { id }) {
  const { remove, restore } = presence(app, id);
  app.history.push(takeStep(app, { label: "deletion", undo: restore, redo: remove }));
  remove();
}
