// Commands that change flags and verdicts.
import { written } from "../../core/flags.js";
import { flagLiveFrame, reviseFlag } from "../../core/index.js";
import { bareName } from "../../core/setups.js";
import { buffersOnScreen, verdictFinder } from "../verdicts.js";

/** @import { Decision, Flag } from "#types" */
/** @import { Store } from "../store.js" */
/** @import { Plan } from "./plan.js" */

/** As in RFC 3339, to the second. */
export const now = () => new Date().toISOString().replace(/\.\d+/, "");

/**
 * @param {string} text
 * @param {string} id
 * @param {Partial<Flag>} fields
 */
const revised = (text, id, fields) =>
  reviseFlag(text, id, JSON.stringify(fields), new Date().toISOString());

/**
 * @param {string} before
 * @param {(text: string) => string} change
 * @returns {[string, string]}
 */
const changing = (before, change) => [before, change(before)];

/**
 * @param {Store} store
 * @param {Partial<Flag>} flag
 */
function liveFlag({ place, session }, flag) {
  if (place.problem) throw new Error("This take cannot be opened, so it has no frame to flag.");
  return flagLiveFrame(session.review, { created: now(), ...flag });
}

export const FLAG_COMMANDS = {
  /**
   * Flags the frame on screen.
   * @param {Store} store
   * @param {{flag: Partial<Flag> & {id: string}, gesture?: string}} command
   * @returns {Plan}
   */
  addFlag(store, { flag: { drawing, ...flag }, gesture }) {
    const before = store.flags.part(flag.id);
    const { flags } = written(before, [{ kind: "add", flags: liveFlag(store, flag) }]);
    return {
      label: "new flag",
      gesture,
      flags: [before, drawing ? revised(flags, flag.id, { drawing }) : flags],
    };
  },

  /**
   * @param {Store} store
   * @param {{id: string, fields: Partial<Flag>, label: string, gesture?: string}} command
   * @returns {Plan}
   */
  reviseFlag: ({ flags }, { id, fields, label, gesture }) => ({
    label,
    gesture,
    flags: changing(flags.part(id), (text) => revised(text, id, fields)),
  }),

  /**
   * Has a flag of the setup on screen run from the frame on screen to `end`. Its drawing stays on its own frame.
   * @param {Store} store
   * @param {{id: string, end: number, gesture?: string}} command
   * @returns {Plan | null}
   */
  widenFlag(store, { id, end, gesture }) {
    const old = store.flags.find(id);
    if (!old) return null;
    /** @type {Flag} */
    const live = JSON.parse(liveFlag(store, { id, end })).flags[0];
    const { frame, seconds, source_frame, timecode, hash, evidence } = live;
    const drawing_frame = old.drawing_frame ?? old.frame;
    const clock = {
      seconds,
      source_frame,
      negative_source_frame: live.negative_source_frame ?? null,
    };
    const start = { frame, ...clock, timecode, hash, evidence, drawing_frame };
    const fields = frame === old.frame ? { end } : { end, ...start };
    return {
      label: "range",
      gesture,
      flags: changing(store.flags.part(id), (text) => revised(text, id, fields)),
    };
  },

  /**
   * @param {Store} store
   * @param {{id: string, gesture?: string}} command
   * @returns {Plan}
   */
  deleteFlag: ({ flags }, { id, gesture }) => ({
    label: "deletion",
    gesture,
    flags: changing(flags.part(id), (text) => written(text, [{ kind: "remove", id }]).flags),
  }),

  /**
   * On the take that is being judged, even one that cannot be opened. Null takes a verdict back.
   * @param {Store} store
   * @param {{decision: Decision | null, author: string | null}} command
   * @returns {Plan}
   */
  verdict(store, { decision, author }) {
    const {
      flags,
      take: { file, clip },
    } = store;
    const [take, { sha256 }] = [bareName(file.name), file];
    const { buffers } = verdictFinder(store)(file, clip) ?? { buffers: buffersOnScreen(store) };
    const verdict = { take, sha256, clip, decision, author, created: now(), buffers };
    return {
      label: "verdict",
      flags: changing(flags.part(), (text) => written(text, [{ kind: "verdict", verdict }]).flags),
    };
  },

  /**
   * Merges flags files into the reviewer's, field by field.
   * @param {Store} store
   * @param {{texts: string[], gesture?: string}} command
   * @returns {Plan}
   */
  importFlags(store, { texts, gesture }) {
    const before = store.flags.text;
    const { flags } = written(
      before,
      texts.map((flags) => ({ kind: "add", flags })),
    );
    const words = store.flags.difference(before, flags)?.words;
    const ids = texts.flatMap((text) =>
      JSON.parse(text).flags.map((/** @type {Flag} */ { id }) => id),
    );
    const merged = ids.some((id) => store.flags.find(id))
      ? " Where you had a flag already, the later edit of each part counts, and no note is lost."
      : "";
    const text = `The import brought ${words || "nothing new"}.${merged}`;
    return { label: "import", gesture, flags: [before, flags], notice: { kind: "info", text } };
  },
};
