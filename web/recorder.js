import { actorOf } from "./takes.js";
import { editTree, keyParameter } from "./tree-edits.js";

/** @import { App } from "./app.js" */

/** Turns a slider's moves into keys of a parameter, so that the run replays as it was steered. */
export class Recorder {
  /** @type {{name: string, value: number, frame: number, isLive: boolean} | null} The slider that is held. */
  held = null;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /**
   * During playback, it keys the next frame at once, and drops the later keys.
   * @param {string} name
   * @param {number} value
   */
  move(name, value) {
    const { transport, review, inspection } = this.#app.session;
    const { frame } = transport;
    // A loop that has come round again must not wipe what was just recorded.
    if (this.held?.isLive && frame < this.held.frame) return;
    // Grips depend on the whole run, so with props only the place where the slider is let go is keyed.
    const canRecord = transport.playing && inspection.props.length === 0 && !review.firstFrame;
    const isLive = canRecord || Boolean(this.held?.isLive);
    this.held = { name, value, frame, isLive };
    if (isLive) review.record(name, value);
  }

  /** Makes one step of the history of all that the slider did. */
  async release() {
    const [app, { held }] = [this.#app, this];
    if (!held) return;
    const { transport, review } = app.session;
    const live = actorOf(JSON.parse(review.setup())).take?.tree?.parameters ?? [];
    this.held = null;
    await editTree(app, `keys of ${held.name}`, ({ parameters }) => {
      const index = parameters.findIndex(({ name }) => name === held.name);
      if (held.isLive) parameters[index].keys = live[index].keys;
      else keyParameter(parameters[index], held.value, transport);
    });
  }
}
