// Lets the ponytail trail the head. It eases by a share of each call, and not by time, so it drifts while paused.
import { Quaternion, Vector3 } from "three";

/** @import { Object3D } from "three" */

const EASING = 0.08;

export class Ponytail {
  /** @param {Object3D} bone */
  constructor(bone) {
    this.bone = bone;
    this.tip = bone.children.find((child) => child.isBone);
    this.trail = this.tip.getWorldPosition(new Vector3());
  }

  update() {
    this.trail.lerp(this.tip.getWorldPosition(new Vector3()), EASING);
    const toward = this.bone.worldToLocal(this.trail.clone()).normalize();
    const hanging = this.tip.position.clone().normalize();
    this.bone.quaternion.multiply(new Quaternion().setFromUnitVectors(hanging, toward));
  }
}
