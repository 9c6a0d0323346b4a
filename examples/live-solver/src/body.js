// A humanoid in a T pose, in metres, facing +Z, with a capsule for each bone.
import { Bone, CapsuleGeometry, Group, Mesh, MeshStandardMaterial, Vector3 } from "three";

/** @typedef {[name: string, parent: string, x: number, y: number, z: number]} Joint */

/** @type {Joint[]} */
const MIDDLE = [
  ["Hips", "", 0, 0.97, 0],
  ["Spine", "Hips", 0, 0.1, 0],
  ["Chest", "Spine", 0, 0.18, 0],
  ["Neck", "Chest", 0, 0.24, 0],
  ["Head", "Neck", 0, 0.09, 0],
  ["HeadTop_End", "Head", 0, 0.2, 0],
  ["Ponytail", "Head", 0, 0.15, -0.11],
  ["Ponytail_End", "Ponytail", 0, -0.28, -0.1],
];

/**
 * @param {string} side
 * @param {number} x Which way it is.
 * @returns {Joint[]}
 */
const limbs = (side, x) => [
  [`${side}Shoulder`, "Chest", 0.04 * x, 0.18, 0],
  [`${side}Arm`, `${side}Shoulder`, 0.14 * x, 0, 0],
  [`${side}ForeArm`, `${side}Arm`, 0.28 * x, 0, 0],
  [`${side}Hand`, `${side}ForeArm`, 0.26 * x, 0, 0],
  [`${side}Hand_End`, `${side}Hand`, 0.16 * x, 0, 0],
  [`${side}UpLeg`, "Hips", 0.1 * x, -0.05, 0],
  [`${side}Leg`, `${side}UpLeg`, 0, -0.42, 0],
  [`${side}Foot`, `${side}Leg`, 0, -0.42, 0],
  [`${side}ToeBase`, `${side}Foot`, 0, -0.06, 0.13],
  [`${side}Toe_End`, `${side}ToeBase`, 0, 0, 0.07],
];

export function makeBody() {
  const root = new Group();
  const material = new MeshStandardMaterial({ color: 0xe8a060 });
  /** @type {Record<string, Bone>} */
  const bones = {};
  for (const [name, parent, ...offset] of [...MIDDLE, ...limbs("Left", 1), ...limbs("Right", -1)]) {
    const bone = Object.assign(new Bone(), { name });
    bone.position.set(...offset);
    bones[name] = bone;
    (bones[parent] ?? root).add(bone);
    if (!parent) continue;
    const radius = name === "HeadTop_End" ? 0.09 : 0.03;
    const length = Math.max(bone.position.length() - radius, 0);
    const capsule = new Mesh(new CapsuleGeometry(radius, length), material);
    capsule.position.copy(bone.position).multiplyScalar(0.5);
    capsule.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), bone.position.clone().normalize());
    bones[parent].add(capsule);
  }
  root.updateMatrixWorld();
  return { root, bones };
}
