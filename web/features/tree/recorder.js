import { treeOf } from "../../core/setups.js";
import { editTree } from "./edits.js";

/** @import { Slider } from "#types" */
/** @import { Parts } from "../../state/parts.js" */

/**
 * A hundredth of the way, or a threshold that is as near, since no drag would hit one exactly.
 * @param {Slider} slider
 * @param {number} value
 */
export function snapped({ min, max, thresholds }, value) {
  const step = 10 ** Math.floor(Math.log10((max - min) / 100) + 1e-9) || 1;
  const isNear = (/** @type {number} */ stop) => Math.abs(stop - value) < (max - min) / 200;
  return (
    [...thresholds, min, max].find(isNear) ??
    Number((Math.round(value / step) * step).toPrecision(12))
  );
}

/** Turns a slider's moves into keys of a parameter, so that the run replays as it was steered. */
export class Recorder {
  /** @type {{index: number, value: number, frame: number, isLive: boolean, isLetGo?: boolean} | null} The slider that is held, or whose keys are being solved. */
  held = null;
  #parts;

  /** @param {Parts<"store" | "status">} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * During playback, it keys the next frame at once, and drops the later keys.
   * @param {number} index Of the parameter.
   * @param {number} value
   */
  move(index, value) {
    const { transport, review, inspection } = this.#parts.store.session;
    const [{ frame }, held] = [transport, this.held?.isLetGo ? null : this.held];
    // A loop that has come round again must not wipe what was just recorded.
    if (held?.isLive && frame < held.frame) return;
    // Grips depend on the whole run, so with props only the place where the slider is let go is keyed.
    const canRecord = transport.playing && inspection.props.length === 0 && !review.firstFrame;
    const isLive = canRecord || Boolean(held?.isLive);
    this.held = { index, value, frame, isLive };
    if (isLive) review.record(review.sliders()[index].name, value);
  }

  /** Makes one step of the history of all that the slider did. */
  async release() {
    const [{ held }, { transport, review }] = [this, this.#parts.store.session];
    const live = held && treeOf(JSON.parse(review.setup()))?.parameters[held.index];
    if (!held || held.isLetGo || !live) return;
    held.isLetGo = true;
    await editTree(
      this.#parts,
      `keys of ${live.name}`,
      held.isLive
        ? { set: [`parameters.${held.index}.keys`, live.keys] }
        : { key: [held.index, transport.frame, held.value] },
    );
    if (this.held === held) this.held = null;
  }
}
