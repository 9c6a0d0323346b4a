// How flags relate to what is on screen.
import { bareName } from "../core/setups.js";

/** @import { Flag } from "#types" */
/** @import { Store } from "./store.js" */

/**
 * The frame that its camera and its drawing are of.
 * @param {Flag} flag
 */
export const picturedFrame = ({ drawing_frame, frame }) => Number(drawing_frame ?? frame);

/**
 * @param {Store} store
 * @param {Flag} flag
 */
export const isOfSetupOnScreen = ({ flags, session, place }, flag) =>
  !place.problem && flags.takeOf(flag)?.setup_id === session.setupId;

/**
 * How many of the present frames pass in one of a flag's.
 * @param {Store} store
 * @param {Flag} flag
 */
export const rateOver = ({ flags, transport }, flag) =>
  transport.fps / (flags.takeOf(flag)?.fps || transport.fps);

/** @type {{from: unknown[], flags: Flag[]}} */
let last = { from: [], flags: [] };

/**
 * Those that were made on the present take or an earlier export of it, under any settings, by frame.
 * @param {Store} store
 */
export function flagsOnTake(store) {
  const from = [store.flags.file, store.session, store.place, store.given.queue];
  if (from.some((part, at) => part !== last.from[at])) last = { from, flags: find(store) };
  return last.flags;
}

/** @param {Store} store */
function find(store) {
  const { flags, session, place, queued, take } = store;
  const { actors, actor, clip } = session.inspection;
  if (session.review.firstFrame || place.problem) return [];
  const ids = actors.map(({ id }) => id);
  const plays = session.review.treeStatus() ? null : (clip ?? 0);
  // Two folders may each hold a take of this name.
  const others = new Set(queued.map(({ sha256 }) => sha256));
  /** @param {Flag} flag */
  const isHere = (flag) => {
    const then = flags.takeOf(flag);
    if (!then || then.clip !== plays) return false;
    const isRenamed =
      !then.actors.includes(actor) &&
      !ids.includes(then.actor) &&
      then.actors.indexOf(then.actor) === ids.indexOf(actor);
    const isExport = then.name === bareName(take.file.name) && !others.has(then.sha256);
    const isIt = then.sha256 === take.file.sha256 && (then.sha256 !== "" || isExport);
    return (then.actor === actor || isRenamed) && (isExport || isIt);
  };
  return flags.file.flags.filter(isHere).sort((a, b) => Number(a.frame) - Number(b.frame));
}
