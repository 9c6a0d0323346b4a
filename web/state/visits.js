// Going to frames, flags and findings.
import { isFinal } from "../core/errors.js";
import { setupOfFlag } from "../core/index.js";
import { bareName, filesIn } from "../core/setups.js";
import { flagsOnTake, isOfSetupOnScreen, picturedFrame, rateOver } from "./flags-on-take.js";
import { isOneTake } from "./place.js";

/** @import { Finding, Flag, WorstEdge } from "#types" */
/** @import { Parts } from "./parts.js" */
/** @typedef {Parts<"store" | "status" | "view" | "selection" | "preferences">} Visitor */

const VISIT = "return to a flag's setup";

/**
 * @param {Parts<"store" | "preferences">} parts
 * @param {number} frame
 */
export const jump = ({ store, preferences }, frame) =>
  store.transport.seek(frame, { beat: preferences.beat });

/**
 * @param {Parts<"store" | "preferences">} parts
 * @param {number} count
 */
export const step = ({ store, preferences }, count) =>
  store.transport.step(count, { beat: preferences.beat && preferences.beatOnBackStep });

/**
 * Whether the files of `setup` are at hand. If they are not, it asks for them, and resumes once they are.
 * @param {Parts<"store" | "status">} parts
 * @param {string} setup
 * @param {string} goal Where the reviewer will then be.
 * @param {() => unknown} resume
 */
export async function hasFilesOf({ store, status }, setup, goal, resume) {
  const files = await store.files.recall(filesIn(JSON.parse(setup)));
  const names = files.map(({ name }) => `${bareName(name)} is missing`).join(", and ");
  const text = `${names}. Drop ${files.length > 1 ? "them" : "it"} here to go to ${goal}.`;
  if (files.length > 0) status.notify({ kind: "error", text, awaits: { files, resume } });
  return files.length === 0;
}

/**
 * Restores a flag's setup, frame, camera and overlays.
 * @param {Visitor} parts
 * @param {Flag} flag
 * @param {string} [gesture] Of a step of the history that this is a part of.
 */
export async function showFlag(parts, flag, gesture) {
  const { store, status, selection, view } = parts;
  status.notice = null;
  selection.tab = "Flags";
  selection.select(flag.id);
  status.changed();
  if (!isOfSetupOnScreen(store, flag) && !(await openSetupOf(parts, flag, gesture))) return;
  const { transport, review } = store.session;
  const [frame, pictured] = [Number(flag.frame), picturedFrame(flag)];
  if (frame > transport.lastFrame)
    throw new Error(
      `The flag is on frame ${flag.frame}, but its take ends at frame ${transport.lastFrame}.`,
    );

  /** @param {number} frame */
  const reaches = async (frame) => {
    await transport.seek(frame);
    return (
      store.session.review === review && transport.frame === Math.min(frame, transport.lastFrame)
    );
  };
  if (!(await reaches(frame))) return;
  if (flag.hash && flag.hash !== review.hash())
    status.add(
      "This frame is not the one that was flagged: the take, the setup or the solver has changed since.",
      "error",
    );
  // A following camera is stored as it stood on its own frame, so that frame must come first.
  if (pictured !== frame && !(await reaches(pictured))) return;
  view.restore(flag);
  status.changed();
  await jump(parts, pictured);
}

/**
 * Returns whether there is something to show. Where an export has replaced the flag's own take, the present one stands in.
 * @param {Visitor} parts
 * @param {Flag} flag
 * @param {string} [gesture]
 */
async function openSetupOf(parts, flag, gesture) {
  const { store, status } = parts;
  const setup = setupOfFlag(store.flags.part(flag.id), flag.id);
  if (!flagsOnTake(store).some(({ id }) => id === flag.id)) {
    const isHere = await hasFilesOf(parts, setup, "the flag", () => showFlag(parts, flag));
    if (isHere) await store.run({ type: "visit", setup, gesture, label: gesture && VISIT });
    return isHere;
  }
  const { file, clip } = store.place.take;
  // After several flags in a row, one step leads back to the reviewer's own setup.
  const visits = `${VISIT} ${file.name} ${file.sha256} ${clip}`;
  const run = () => {
    const last = store.history.done.at(-1);
    const leadsBack = last?.label === VISIT && isOneTake(last.before.take, { file, clip });
    return store.run(leadsBack ? { type: "undo" } : { type: "show", file, clip });
  };
  const notice = {
    kind: /** @type {const} */ ("info"),
    text: "This is the setup that was flagged.",
    action: { label: "Back to mine", run },
  };
  await store
    .run({ type: "visit", setup, label: VISIT, gesture: gesture ?? visits, notice })
    .catch((error) => {
      if (isFinal(error)) throw error;
      status.add(`The flag's own setup cannot be opened: ${error.message}.`, "error");
    });
  return true;
}

/** @param {Finding} finding */
const stopOf = ({ check, joint, peak }) => `${check} ${joint} ${peak}`;

/**
 * @param {Visitor} parts
 * @param {Finding} finding
 */
export function showFinding(parts, finding) {
  parts.view.select(finding.joint);
  parts.selection.stop = stopOf(finding);
  parts.status.changed();
  return jump(parts, Number(finding.peak));
}

/**
 * Looks at an edge of the skin from close by, under the heat map.
 * @param {Parts<"store" | "view">} parts
 * @param {WorstEdge} edge
 */
export async function showEdge({ store, view }, { frame, ends: [from, to] }) {
  await store.transport.seek(frame);
  const target_m = from.map((value, axis) => (value + to[axis]) / 2);
  const [x, , z] = view.placeOf().map((middle, axis) => target_m[axis] - middle);
  view.overlay({ stretch: true, pass: null, ghost: "hidden", source: false });
  // From outside the body, so that the rest of it is not in the way.
  view.setCamera({
    target_m,
    yaw_deg: (Math.atan2(x, z) * 180) / Math.PI,
    distance_m: 0.4 * view.size,
  });
}

/**
 * Goes to the previous or the next flag or finding. Several on one frame come one after another.
 * @param {Visitor & Parts<"checks">} parts
 * @param {1 | -1} direction
 */
export async function showNeighbour(parts, direction) {
  const { store, checks, selection } = parts;
  const stops = [
    ...flagsOnTake(store).map((flag) => ({
      key: flag.id,
      frame: Math.round(picturedFrame(flag) * rateOver(store, flag)),
      show: () => showFlag(parts, flag),
    })),
    ...checks.findings.map((found) => ({
      key: stopOf(found),
      frame: Number(found.peak),
      show: () => showFinding(parts, found),
    })),
  ].sort((a, b) => a.frame - b.frame);
  const { target } = store.transport;
  const here = stops.findIndex(({ key, frame }) => key === selection.stop && frame === target);
  const nearest =
    direction > 0
      ? stops.find(({ frame }) => frame >= target)
      : stops.findLast(({ frame }) => frame < target);
  await (here < 0 ? nearest : stops[here + direction])?.show();
}
