// What a new version of a solver module has changed.
import { isCancellation, messageOf } from "../core/errors.js";
import { filesIn } from "../core/setups.js";
import { flagsOnTake } from "./flags-on-take.js";

/** @import { Finding, Flag } from "#types" */
/** @import { Review } from "../core/index.js" */
/** @import { Session } from "./session.js" */
/** @typedef {import("./parts.js").Parts<"store" | "status" | "checks">} Parts */

/** A fault that has moved by less than this is the same fault. */
const SAME_FAULT_S = 0.25;
const MOST_NAMED = 3;

/** A new version stops before its end, and the one on screen does not. */
export class StoppedEarly extends Error {}

/** @param {Session} shown */
export const keepsLastGood = (shown) => (/** @type {Review} */ review) => {
  if (!shown.inspection.module || shown.inspection.module.stop) return;
  const { name, module } = review.inspect();
  if (module?.stop) throw new StoppedEarly(`${name}: ${module.stop}`);
};

/**
 * @param {string} lead
 * @param {string[]} items
 */
function sentence(lead, items) {
  const more = items.length > MOST_NAMED ? `; and ${items.length - MOST_NAMED} more` : "";
  return items.length > 0 ? [`${lead}: ${items.slice(0, MOST_NAMED).join("; ")}${more}.`] : [];
}

/** @param {Flag} flag */
const quoted = ({ note, frame }) =>
  note ? `“${note.slice(0, 60)}”` : `the flag on frame ${frame}`;

/**
 * Does `load`. If that puts a new version of a module on screen, says which flags it fixes and what is new.
 * @param {Parts} parts
 * @param {() => Promise<unknown>} load
 */
export async function tellingChanges(parts, load) {
  const { store, status, checks } = parts;
  const old = store.session;
  const before = checks.scan && !checks.isStale ? [...checks.findings, ...checks.waived] : null;
  await load();
  const { session } = store;
  const isNewVersion =
    [old, session].every(({ inspection }) => inspection.module) &&
    old.inspection.name === session.inspection.name;
  if (session === old || !isNewVersion) return;
  const stop = new AbortController();
  const watcher = () => stop.abort();
  store.watchers.push(watcher);
  // The picture does not wait for the checks.
  Promise.all([ofFlags(parts, stop.signal), ofFindings(parts, before)])
    .then(
      (sentences) => sentences.flat().join(" "),
      (error) => (isCancellation(error) ? "" : `It could not be judged: ${messageOf(error)}`),
    )
    .then((text) => {
      store.watchers.splice(store.watchers.indexOf(watcher), 1);
      if (text && !stop.signal.aborted) status.add(text);
    });
}

/**
 * @param {Parts} parts
 * @param {AbortSignal} signal
 */
async function ofFlags({ store }, signal) {
  const { session, files } = store;
  const flags = flagsOnTake(store).filter(({ status }) => status !== "resolved");
  if (flags.length === 0) return [];
  const job = {
    flags: JSON.stringify({ ...store.flags.file, flags }),
    setup: session.review.setup(),
  };
  const needs = filesIn([flags.map(({ setup }) => store.flags.file.setups[setup]), session.setup]);
  /** @type {string[]} */
  const fixed = await files.inWorker({ kind: "fixedFlags", ...job }, needs, signal);
  return [
    ...sentence("Now fixed", flags.filter(({ id }) => fixed.includes(id)).map(quoted)),
    ...sentence("Not fixed", flags.filter(({ id }) => !fixed.includes(id)).map(quoted)),
  ];
}

/**
 * @param {Parts} parts
 * @param {Finding[] | null} before None where the version before had not been checked yet.
 */
async function ofFindings({ store, checks }, before) {
  const slack = SAME_FAULT_S * store.transport.fps;
  await checks.result();
  /** @param {Finding} now */
  const isNew = (now) =>
    !before?.some(
      (old) =>
        old.check === now.check &&
        old.joint === now.joint &&
        Math.max(Number(old.start) - Number(now.end), Number(now.start) - Number(old.end)) <= slack,
    );
  const found = checks.findings
    .filter(isNew)
    .map(({ summary, origin }) => `${summary} (${origin})`);
  return found.length > 0 ? sentence(before ? "New" : "Found", found) : ["No new finding."];
}
