import { messageOf } from "../../core/errors.js";
import { CurveEditor } from "../../core/index.js";
import { actorOf, clipIndex, treeOf } from "../../core/setups.js";

/** @import { CurveChoice, KeyEdit, Plot, ShownKey } from "#types" */
/** @import { Parts } from "../../state/parts.js" */
/** @import { Session } from "../../state/session.js" */

/** The share of a view that is left empty at each end. */
const MARGIN = 0.03;
const SHORTEST_S = 0.01;

/** The curve that is shown, the part of it in view, and the key that is selected. */
export class Curves {
  /** A property of the selected joint, or the name of a corrector. */
  subject = "rotation";
  /** @type {number | null} Under a tree, the clip that was asked for. */
  askedClip = null;
  /** @type {Set<number>} */
  hiddenLanes = new Set();
  /** @type {{key: number, lane: number} | null} */
  selected = null;
  /** The times in view. */
  span = [0, 1];
  /** Why there is no curve to show. */
  problem = "";
  /** @type {{session: Session | null, target: string, timeline: string, editor: CurveEditor | null} | null} */
  #open = null;
  /** @type {Plot | null} */
  #plot = null;
  #lastJoint = "";
  #parts;

  /** @param {Parts<"store" | "view">} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  get isWeight() {
    return this.#parts.store.session.inspection.correctors.includes(this.subject);
  }

  get joint() {
    const { selected, joints } = this.#parts.view;
    return selected ?? joints.find((joint) => joint === "hips") ?? joints[0];
  }

  /** The indices of those that the actor plays. */
  get clips() {
    const { clip } = this.#parts.store.session.inspection;
    const states = treeOf(this.#parts.store.session.setup)?.states;
    if (!states) return clip === null ? [] : [clip];
    const ids = states.flatMap(
      ({ clip, blend }) => clip ?? blend?.clips.map(({ clip }) => clip) ?? [],
    );
    return [...new Set(ids.map(clipIndex))];
  }

  /** @returns {number | undefined} */
  get clip() {
    return this.clips.find((clip) => clip === this.askedClip) ?? this.clips[0];
  }

  /** Where the live frame is on the curve's timeline, if its clip is playing. */
  get now() {
    const { review, transport } = this.#parts.store.session;
    return this.isWeight ? transport.frame / transport.fps : review.timeIn(this.clip ?? 0);
  }

  /** It follows the review and the selection. */
  get editor() {
    const { session } = this.#parts.store;
    if (!this.isWeight && !["rotation", "translation", "scale", "weights"].includes(this.subject))
      this.subject = "rotation";
    // Another joint is looked at for what it does now.
    if (this.#lastJoint !== this.joint)
      this.askedClip = clipIndex(session.review.playback().clip ?? "");
    this.#lastJoint = this.joint;
    const { subject, joint, clip, isWeight } = this;
    const asked = isWeight
      ? { corrector: subject }
      : { clip: `clip:${clip}`, joint, property: subject };
    const [old, target] = [this.#open, JSON.stringify([session.inspection.actor, asked])];
    if (old?.session === session && old.target === target) return old.editor;
    old?.editor?.free();
    const timeline = `${session.inspection.name} ${isWeight ? session.transport.lastFrame : `clip ${clip}`}`;
    this.#open = { session, target, timeline, editor: null };
    this.#plot = null;
    if (old?.target !== target) [this.selected, this.hiddenLanes] = [null, new Set()];
    try {
      if (!isWeight && clip === undefined) throw new Error("the actor plays no clip");
      this.#open.editor = new CurveEditor(session.review, /** @type {CurveChoice} */ (asked));
      if (old?.timeline !== timeline || !old.editor) this.fit();
    } catch (error) {
      this.problem = `No curve: ${messageOf(error)}.`;
    }
    return this.#open.editor;
  }

  /** @returns {Plot | null} */
  get plot() {
    const { editor } = this;
    this.#plot ??= editor?.plot(this.span[0], this.span[1]) ?? null;
    return this.#plot;
  }

  /** @returns {ShownKey | null} */
  get key() {
    const { editor, selected } = this;
    return (selected && editor?.key(selected.key)) ?? null;
  }

  /** Those that are drawn. */
  get lanes() {
    return [...(this.plot?.lanes.keys() ?? [])].filter((lane) => !this.hiddenLanes.has(lane));
  }

  /** Shows the whole curve. */
  fit() {
    const { transport, inspection } = this.#parts.store.session;
    const [first, last] = this.editor?.plot(0, 1).span_s ?? [0, 1];
    const duration = this.isWeight
      ? transport.lastFrame / transport.fps
      : inspection.clips[this.clip ?? 0].duration;
    const end = Math.max(last, duration, first + SHORTEST_S);
    const start = Math.min(first, end - duration);
    this.show(start - MARGIN * (end - start), end + MARGIN * (end - start));
  }

  /**
   * @param {number} from In seconds.
   * @param {number} to
   */
  show(from, to) {
    if (to - from >= SHORTEST_S && to - from < 1e7) [this.span, this.#plot] = [[from, to], null];
  }

  /**
   * Selects a key, and brings it into view.
   * @param {number} key
   */
  select(key, lane = this.selected?.lane ?? this.lanes[0] ?? 0) {
    const time = key >= 0 ? this.editor?.key(key)?.time : undefined;
    if (time === undefined) return;
    this.selected = { key, lane };
    const [from, to] = this.span;
    if (time < from || time > to) this.show(time - (to - from) / 2, time + (to - from) / 2);
  }

  /**
   * Shows what an edit would do, and solves nothing yet.
   * @param {KeyEdit} edit
   */
  draft(edit, lane = this.selected?.lane ?? this.lanes[0] ?? 0) {
    const key = this.editor?.tryEdit(edit);
    if (key !== undefined) [this.selected, this.#plot] = [{ key, lane }, null];
  }

  /**
   * Makes the draft part of the setup. One that changes nothing is no step of the history.
   * @param {string} label What undo calls it.
   */
  async commit(label) {
    const [{ editor }, { store }] = [this, this.#parts];
    if (!editor) return;
    const { take, weights = {} } = actorOf(JSON.parse(editor.storedIn(store.place.setup)));
    const set = this.isWeight ? { weights } : { "take.curves": take.curves ?? [] };
    try {
      await store.run({ type: "edit", label, edit: { set } });
    } catch (error) {
      // The draft was refused, so the curve is read again.
      if (this.#open) this.#open.session = null;
      throw error;
    }
  }

  /**
   * @param {string} label
   * @param {KeyEdit} edit
   * @param {number} [lane]
   */
  apply(label, edit, lane) {
    this.draft(edit, lane);
    return this.commit(label);
  }

  revert() {
    this.editor?.revert();
    this.selected = null;
    return this.commit("return to the file's keys");
  }
}
