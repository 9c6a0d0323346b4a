// A looping dance, keyed from sine waves. Its feet swing with the hips, so it needs foot IK.
import {
  AnimationClip,
  AnimationMixer,
  Euler,
  Quaternion,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";

/** @import { Bone, Object3D } from "three" */

const LOOP_SECONDS = 2;
const KEYS = 120;

/**
 * Each bone's Euler angles.
 * @param {number} sway From -1 on the right to 1 on the left.
 * @param {number} dip From 0 to 1, twice in a loop.
 * @returns {Record<string, number[]>}
 */
function anglesAt(sway, dip) {
  const bend = 0.35 + 0.15 * dip;
  return {
    Spine: [0.04, 0.2 * sway, 0.08 * sway],
    Chest: [0, 0.15 * sway, 0.05 * sway],
    Head: [0.08 * dip, -0.15 * sway, -0.1 * sway],
    LeftArm: [0, -0.4 + 0.3 * sway, -0.9 + 0.25 * sway],
    RightArm: [0, 0.4 + 0.3 * sway, 0.9 + 0.25 * sway],
    LeftForeArm: [0, -1.2 - 0.3 * dip, 0],
    RightForeArm: [0, 1.2 + 0.3 * dip, 0],
    LeftUpLeg: [-bend, 0, 0.06],
    RightUpLeg: [-bend, 0, -0.06],
    LeftLeg: [2 * bend, 0, 0],
    RightLeg: [2 * bend, 0, 0],
    LeftFoot: [-bend, 0, -0.06],
    RightFoot: [-bend, 0, 0.06],
  };
}

function makeDance() {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (key * LOOP_SECONDS) / KEYS);
  const beats = times.map((time) => Math.sin((2 * Math.PI * time) / LOOP_SECONDS));
  const poses = beats.map((sway) => anglesAt(sway, sway * sway));
  const turns = Object.keys(poses[0]).map((name) => {
    const keys = poses.map((pose) => new Quaternion().setFromEuler(new Euler(...pose[name])));
    const values = keys.flatMap((key) => key.toArray());
    return new QuaternionKeyframeTrack(`${name}.quaternion`, times, values);
  });
  const hips = beats.flatMap((sway) => [0.08 * sway, 0.918 - 0.052 * sway * sway, 0]);
  const shift = new VectorKeyframeTrack("Hips.position", times, hips);
  return new AnimationClip("dance", LOOP_SECONDS, [shift, ...turns]);
}

export class ClipPlayer {
  /**
   * @param {Object3D} root
   * @param {Bone[]} bones
   */
  constructor(root, bones) {
    this.mixer = new AnimationMixer(root);
    this.mixer.clipAction(makeDance()).play();
    this.pose = new Map(bones.map((bone) => [bone, bone.quaternion.clone()]));
    this.root = root;
    this.update(0);
  }

  /** @param {number} dt */
  update(dt) {
    // The mixer writes a bone only when its value has changed, so later passes would pile up.
    for (const [bone, turn] of this.pose) bone.quaternion.copy(turn);
    this.mixer.update(dt);
    for (const [bone, turn] of this.pose) turn.copy(bone.quaternion);
    this.root.updateMatrixWorld();
  }
}
