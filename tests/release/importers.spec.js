// Other people's importers must play a baked file as `pose` reports the take.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";
import { PropertyBinding, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { loadInThree, playOnce } from "../browser/in-three.js";
import { cli, corpus, inFolder, test, WALK } from "../browser/reviewer.js";

const WITHIN_M = 0.001;

/** @param {string} character */
const danceOn = (character) => () => [
  corpus("bvh/cmu_05_20_dance.bvh"),
  ...["--fps", 30, "--character", corpus(character)],
];
/** Blender 3.4 cannot read its textures, so it is baked without its mesh. */
const WITH_WEBP = "a character whose hips carry its unit";
const CASES = {
  "the demo": () => ["demo", "--fps", 30],
  "a BVH on its own skeleton": () => [WALK, "--set", "placement.yaw_deg=90"],
  "a glTF character": danceOn("gltf/characters/m2m-female.glb"),
  "a character with IK controls": danceOn("gltf/characters/kaykit-knight.glb"),
  "a character under turned nodes": danceOn("gltf/khronos/CesiumMan.glb"),
  [WITH_WEBP]: danceOn("gltf/characters/valid-avatar.glb"),
  "an FBX character": danceOn("fbx/kenney_character.fbx"),
  "a VRM 0.x": danceOn("vrm/cool_loops.vrm"),
  "an FBX take": () => [corpus("fbx/cmu_09_11_run.fbx")],
};

/** Some frames of a take, with the solved place of each joint that has a role. */
function solvedOf(args) {
  const { frames: count, fps, roles, character } = cli("inspect", ...args);
  // A mixer that reaches the very end stops for good.
  const frames = [1, count >> 2, count >> 1, count - 2];
  const poses = frames.map((frame) => cli("pose", ...args, "--frame", frame).solved);
  return { fps, frames, poses, names: character?.roles ?? roles };
}

/** `placeOf` is given a role, and which of the poses it is wanted on. */
function expectPlaces({ poses }, placeOf, label) {
  const gaps = poses.flatMap((pose, at) =>
    Object.entries(pose).map(([role, place]) => ({
      role,
      gap: placeOf(role, at).distanceTo(new Vector3(...place)),
    })),
  );
  expect(gaps.length).toBeGreaterThan(40);
  expect.soft(gaps.filter(({ gap }) => !(gap < WITHIN_M)).slice(0, 3), label).toEqual([]);
}

async function expectValid(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes));
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
}

async function inThree(path) {
  const bytes = readFileSync(path);
  if (path.endsWith(".glb")) return expectValid(bytes).then(() => loadInThree(bytes));
  if (path.endsWith(".fbx")) {
    const scene = new FBXLoader().parse(new Uint8Array(bytes).buffer, "");
    return { scene, mixer: playOnce(scene, scene.animations[0]) };
  }
  const { skeleton, clip } = new BVHLoader().parse(String(bytes));
  // Its tracks cannot find a name with a colon, and this loader alone leaves those in.
  for (const named of [...skeleton.bones, ...clip.tracks])
    named.name = named.name.replaceAll(":", "");
  return { scene: skeleton.bones[0], mixer: playOnce(skeleton.bones[0], clip) };
}

const travelOf = (poses, name) =>
  Math.hypot(...[0, 2].map((axis) => poses.at(-1)[name][axis] - poses[0][name][axis]));

function inBlender(jobs) {
  const [script, output] = ["tests/release/in-blender.py", inFolder("blender.json")];
  const options = ["--background", "--factory-startup", "--python-exit-code", "1"];
  const blender = process.env.STILLPOINT_BLENDER ?? "blender";
  // It finds its Python by the path, and the toolchain's has none of its modules.
  const env = { ...process.env, PATH: `/usr/bin:${process.env.PATH}` };
  execFileSync(blender, [...options, "--python", script, "--", JSON.stringify(jobs), output], {
    env,
  });
  return JSON.parse(readFileSync(output, "utf8"));
}

for (const [name, args] of Object.entries(CASES)) {
  test(`Blender and three.js play ${name} as \`pose\` reports it @release`, async () => {
    const solved = solvedOf(args());
    const { fps, frames, names } = solved;
    const extract = ["--root-motion", "extract"];
    const bakes = [
      ...["glb", "fbx", "bvh"].flatMap((ending) => [
        [`kept.${ending}`],
        [`root.${ending}`, ...extract],
      ]),
      ["bare.glb", "--no-mesh", ...extract],
    ]
      .filter(([file]) => name !== WITH_WEBP || !/^(kept|root).glb$/.test(file))
      .map(([file, ...options]) => {
        const path = inFolder(file);
        const { root_bone } = cli("bake", ...args(), ...options, "-o", path);
        const { metres_per_unit, floor_m } = cli("inspect", path);
        return { file, path, root_bone, metres_per_unit, floor_m, fps, frames };
      });
    const blender = inBlender(bakes);
    for (const [index, { file, path, root_bone, metres_per_unit, floor_m }] of bakes.entries()) {
      const floor = new Vector3(0, floor_m, 0);
      const { poses, bones } = blender[index];
      expectPlaces(
        solved,
        (role, at) => new Vector3(...poses[at][names[role]]).sub(floor),
        `${file} in Blender`,
      );
      expect.soft(bones, file).toContain(names.hips);
      if (root_bone)
        expect
          .soft(travelOf(poses, root_bone), file)
          .toBeGreaterThan(0.5 * travelOf(poses, names.hips));

      const { scene, mixer } = await inThree(path);
      const placeOf = (role, at) => {
        mixer.setTime(frames[at] / fps);
        const name = file.endsWith(".bvh")
          ? names[role].replaceAll(":", "")
          : PropertyBinding.sanitizeNodeName(names[role]);
        const place = scene.getObjectByName(name).getWorldPosition(new Vector3());
        return place.multiplyScalar(metres_per_unit).sub(floor);
      };
      expectPlaces(solved, placeOf, `${file} in three.js`);
    }
  });
}

/** A VRM, playing a VRMA. */
async function inThreeVrm(avatar, animation) {
  await expectValid(readFileSync(animation));
  const load = async (path, Plugin) =>
    (await loadInThree(readFileSync(path), (parser) => new Plugin(parser))).userData;
  const { vrm } = await load(avatar, VRMLoaderPlugin);
  const { vrmAnimations } = await load(animation, VRMAnimationLoaderPlugin);
  VRMUtils.rotateVRM0(vrm);
  const mixer = playOnce(vrm.scene, createVRMAnimationClip(vrmAnimations[0], vrm));
  const placeOf = (role) => vrm.humanoid.getRawBoneNode(role).getWorldPosition(new Vector3());
  const atRest = Object.fromEntries(
    Object.keys(vrm.humanoid.humanBones).map((role) => [role, placeOf(role)]),
  );
  /** With no time, at rest. */
  return (role, seconds) => {
    if (seconds === undefined) return atRest[role].clone();
    mixer.setTime(seconds);
    vrm.humanoid.update();
    return placeOf(role);
  };
}

for (const avatar of ["cool_loops", "debug_robot", "godette"]) {
  test(`three-vrm plays a VRMA on ${avatar}, which it was baked for, as \`pose\` reports it @release`, async () => {
    const args = danceOn(`vrm/${avatar}.vrm`)();
    const solved = solvedOf(args);
    cli("bake", ...args, "-o", inFolder("dance.vrma"));
    const placeOf = await inThreeVrm(args.at(-1), inFolder("dance.vrma"));
    expectPlaces(solved, (role, at) => placeOf(role, solved.frames[at] / solved.fps), avatar);
  });
}

const RIGS = {
  "an A-posed character": danceOn("gltf/characters/valid-avatar.glb"),
  "a BVH with Z up": () => [corpus("bvh/fair_zombie_zup.bvh")],
  "a BVH that rests in no pose": () => [corpus("bvh/bandai_walk.bvh")],
};

for (const [name, args] of Object.entries(RIGS)) {
  test(`the VRMA of ${name} points another avatar's limbs the same way @release`, async () => {
    const { fps, frames, poses } = solvedOf(args());
    cli("bake", ...args(), "-o", inFolder("other.vrma"));
    const placeOf = await inThreeVrm(corpus("vrm/cool_loops.vrm"), inFolder("other.vrma"));
    const bones = ["UpperArm LowerArm", "LowerArm Hand", "UpperLeg LowerLeg", "LowerLeg Foot"];
    for (const [side, outward] of [
      ["left", 1],
      ["right", -1],
    ])
      for (const bone of bones) {
        const [from, to] = bone.split(" ").map((end) => side + end);
        const played = (seconds) => placeOf(to, seconds).sub(placeOf(from, seconds));
        // The avatar's own T-pose is not quite straight.
        const slant = played().angleTo(
          bone.includes("Arm") ? new Vector3(outward, 0, 0) : new Vector3(0, -1, 0),
        );
        for (const [at, pose] of poses.entries()) {
          const solved = new Vector3(...pose[to]).sub(new Vector3(...pose[from]));
          expect(played(frames[at] / fps).angleTo(solved), from).toBeLessThan(slant + 0.01);
        }
      }
  });
}
