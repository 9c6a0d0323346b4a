// A stage that the audit has found faulty, made to keep true time, so that the others are judged on their own.

/** @import { Clock } from "./clock.js" */
/** @import { Figure } from "./figure.js" */

/**
 * @param {any} object
 * @returns {number[][]} Its place, rotation, scale and morph weights.
 */
const valuesOf = ({ position, quaternion, scale, morphTargetInfluences }) => [
  ...[position, quaternion, scale].map((own) => own.toArray()),
  [...(morphTargetInfluences ?? [])],
];

export class Mended {
  /** @type {(() => unknown)[]} Each does again what it changed on its last step. */
  #writes = [];

  /**
   * @param {(dt: number) => unknown} step
   * @param {{figure: Figure, clock: Clock, fps: number}} given
   */
  constructor(step, given) {
    this.step = step;
    this.given = given;
  }

  /** In a pause it is not called. */
  hold() {
    for (const write of this.#writes) write();
    this.given.figure.updateMatrices();
  }

  /**
   * Goes ahead to `frame` a frame at a time, on a clock that has known no pause.
   * @param {number} frames
   * @param {number} frame
   */
  async play(frames, frame) {
    const { figure, clock, fps } = this.given;
    const [before, wallMs] = [figure.objects.map(valuesOf), clock.nowMs];
    for (let left = Math.max(frames, 1) - 1; left >= 0; left--) {
      clock.nowMs = (1000 * (frame - left)) / fps;
      await this.step(Math.min(frames, 1) / fps);
    }
    clock.nowMs = wallMs;
    this.#writes = figure.objects.flatMap((object, index) =>
      valuesOf(object).flatMap((values, part) => {
        if (values.every((value, at) => value === before[index][part][at])) return [];
        const own = [object.position, object.quaternion, object.scale][part];
        return () => own?.fromArray(values) ?? Object.assign(object.morphTargetInfluences, values);
      }),
    );
  }
}
