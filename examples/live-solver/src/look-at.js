// Turns the head to a point for a part of the dance. With a short release, it lets go too suddenly.
import { MathUtils, Vector3 } from "three";

/** @import { AnimationMixer, Object3D } from "three" */

const [FROM_SECONDS, TO_SECONDS, ATTACK_SECONDS] = [1.99, 4.99, 0.8];

export class LookAt {
  target = new Vector3(2, 2.2, 1.2);
  /** From 0 to 1, at a steady rate. */
  progress = 0;
  weight = 0;
  phase = "idle";

  /**
   * @param {Object3D} head
   * @param {AnimationMixer} mixer Its time says when to look.
   * @param {number} releaseSeconds
   */
  constructor(head, mixer, releaseSeconds) {
    this.head = head;
    this.mixer = mixer;
    this.releaseSeconds = Math.max(releaseSeconds, 0.001);
  }

  /** @param {number} dt */
  update(dt) {
    const isLooking = this.mixer.time > FROM_SECONDS && this.mixer.time < TO_SECONDS;
    const change = isLooking ? dt / ATTACK_SECONDS : -dt / this.releaseSeconds;
    this.progress = MathUtils.clamp(this.progress + change, 0, 1);
    this.weight = MathUtils.smootherstep(this.progress, 0, 1);
    this.phase = isLooking ? "looking" : this.weight > 0 ? "releasing" : "idle";
    const animated = this.head.quaternion.clone();
    this.head.lookAt(this.target);
    this.head.quaternion.slerp(animated, 1 - this.weight);
  }
}
