// Has the core look for a fix in a worker, and makes all its changes as one edit.
import { filesIn } from "../core/setups.js";
import { flagsOnTake, rateOver } from "./flags-on-take.js";
import { showFinding, showFlag } from "./visits.js";

/** @import { Finding, Fix, Flag } from "#types" */
/** @import { Store } from "./store.js" */
/** @typedef {import("./parts.js").Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks">} Parts */
/** @typedef {{fix: Fix, before: string, after: string}} Fixed With the ids of the setups on either side of it. */

const LABEL = "fix";

/**
 * @param {Parts} parts
 * @param {{flag?: Flag, finding?: Finding}} [target] With neither, every finding is meant.
 */
export async function fix(parts, { flag, finding } = {}) {
  const { store, status, checks } = parts;
  // On its own take, a flag is fixed under the settings on screen, so that earlier fixes stay.
  const isHere = () => !flag || (flagsOnTake(store).includes(flag) && rateOver(store, flag) === 1);
  if (flag && !isHere()) await showFlag(parts, flag);
  if (!isHere()) return;

  const { session } = store;
  const job = {
    setup: session.review.setup(),
    known: session.labels,
    layer: flag ? "solved" : checks.layer,
    flag: flag && JSON.stringify(flag),
    finding: finding && JSON.stringify(finding),
  };
  /** @type {Fix} */
  const found = await status.busyWith("Looking for a fix", (signal, progress) =>
    store.files.inWorker({ kind: "fix", ...job }, filesIn(session.setup), signal, progress),
  );
  if (store.session.setupId !== session.setupId)
    throw new Error("The setup changed while the fix was looked for, so it was not made.");

  if (found.fixed.length > 0) {
    await makeFix(store, found);
    if (checks.layer !== "solved") checks.judge("solved");
  }
  checks.lastFix = { fix: found, before: session.setupId, after: store.session.setupId };
  if (found.fixed.length > 0) await showFinding(parts, found.fixed[0]);
}

/**
 * @param {Store} store
 * @param {Fix} found
 */
function makeFix(store, { changes }) {
  const set = Object.fromEntries(changes.map(({ key, value }) => [key, value]));
  return store.run({ type: "edit", label: LABEL, edit: { set } });
}

/**
 * Which side of a fix is on screen, while one step of the history leads to the other.
 * @param {Store} store
 * @param {Fixed} fixed
 */
export function sideOf({ session, history }, { before, after }) {
  if (before === after) return session.setupId === before ? "unchanged" : null;
  if (session.setupId === after && history.done.at(-1)?.label === LABEL) return "after";
  return session.setupId === before && history.undone.at(-1)?.label === LABEL ? "before" : null;
}
