// The peer: what a web game does for one character.
import { AnimationMixer, Bone, Skeleton } from "three";
import { CCDIKSolver } from "three/addons/animation/CCDIKSolver.js";
import { loadInThree } from "../tests/browser/in-three.js";

const LIMBS = ["l", "r"].flatMap((side) =>
  [
    ["hand", "lowerarm", "upperarm"],
    ["foot", "calf", "thigh"],
  ].map((limb) => limb.map((bone) => `${bone}_${side}`)),
);

/**
 * A mixer, world matrices, and CCD on four two-link limbs at four iterations. Returns its step.
 * @param {Uint8Array} glb
 * @param {string} clipName
 * @returns {Promise<(seconds: number) => void>}
 */
export async function threeRig(glb, clipName) {
  const { scene, animations } = await loadInThree(glb);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations.find(({ name }) => name === clipName)).play();
  mixer.update(0);
  scene.updateMatrixWorld(true);
  const bones = [];
  const iks = LIMBS.map((names) => {
    const [end, lower, upper] = names.map((name) => scene.getObjectByName(name));
    const target = new Bone();
    scene.add(target);
    end.getWorldPosition(target.position);
    const at = bones.push(target, end, lower, upper) - 4;
    return {
      target: at,
      effector: at + 1,
      links: [{ index: at + 2 }, { index: at + 3 }],
      iteration: 4,
    };
  });
  const solver = new CCDIKSolver({ skeleton: new Skeleton(bones) }, iks);
  return (seconds) => {
    mixer.update(seconds);
    scene.updateMatrixWorld(true);
    solver.update();
  };
}
