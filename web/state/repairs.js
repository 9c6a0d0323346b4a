// The take's repairs. Each change is an edit of the setup, and so can be undone.
import { actorOf } from "../core/setups.js";

/** @import { Repair, RepairKind } from "#types" */
/** @import { Store } from "./store.js" */

/** With no range marked, a new repair reaches this far on each side of the frame on screen. */
const REACH_S = 0.25;

/**
 * On the frames of the review on screen.
 * @param {Store} store
 * @returns {Repair[]}
 */
export const repairsOf = ({ session }) => session.inspection.repairs;

/** @param {Store} store */
export const areRepairsOff = ({ session }) => Boolean(actorOf(session.setup).take.repairs_off);

/**
 * Its first and last frame. One that lies between two frames of this rate stands on the later.
 * @param {Store} store
 * @param {Repair} repair
 */
export function framesOf({ transport }, { start = 0, end }) {
  return [start, Math.max(start, Math.min(end ?? transport.lastFrame, transport.lastFrame))];
}

/** @param {Repair} repair */
export const nameOf = ({ kind, joint }) => `${kind} of ${joint ?? "the whole body"}`;

/**
 * Smooths a joint, or with none the whole body, over the marked range or round the frame on screen.
 * @param {Store} store
 * @param {string | null} joint
 */
export function addRepair(store, joint) {
  const { frame, fps, lastFrame, range } = store.transport;
  const reach = Math.round(REACH_S * fps);
  const [start, end] = range ?? [Math.max(0, frame - reach), Math.min(lastFrame, frame + reach)];
  const repair = { kind: "smooth", joint, start, end };
  return store.set(`take.repairs.${repairsOf(store).length}`, repair, "new repair");
}

/**
 * @param {Store} store
 * @param {number} index
 * @param {Partial<Repair>} fields
 */
export function changeRepair(store, index, fields) {
  const repair = repairsOf(store)[index];
  const end = repair.end === undefined ? undefined : framesOf(store, repair)[1];
  return store.set(`take.repairs.${index}`, { ...repair, end, ...fields }, "repair");
}

/**
 * Drops what only the old kind takes.
 * @param {Store} store
 * @param {number} index
 * @param {RepairKind} kind
 */
export function changeKind(store, index, kind) {
  const repair = repairsOf(store)[index];
  const [[start, end], { fps, enabled = true }] = [framesOf(store, repair), repair];
  const keepsJoint = kind === "level" ? /Foot$/.test(repair.joint ?? "") : kind !== "retime";
  const joint = keepsJoint ? repair.joint : null;
  return store.set(`take.repairs.${index}`, { kind, joint, start, end, fps, enabled }, "repair");
}

/**
 * @param {Store} store
 * @param {number} index
 */
export function removeRepair(store, index) {
  const rest = actorOf(store.session.setup).take.repairs?.filter((_, at) => at !== index);
  return store.set("take.repairs", rest, "removal of a repair");
}
