// A three.js app with one corrector of its own, run without a window: node app.js TAKE.bvh FOLDER
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AnimationMixer, MathUtils } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { Recorder } from "./recorder.js";

const FPS = 30;
const [take, folder] = process.argv.slice(2);
const { skeleton, clip } = new BVHLoader().parse(readFileSync(take, "utf8"));
const [root] = skeleton.bones;
const head = skeleton.getBoneByName("Head");
if (!head) throw new Error(`${take}: it has no joint named Head`);

const [ghost, solved] = [new Recorder(root), new Recorder(root)];
const mixer = new AnimationMixer(root);
mixer.clipAction(clip).play();
const log = [];
let weight = 0;
for (let frame = 0; frame / FPS < clip.duration; frame++) {
  mixer.setTime(frame / FPS);
  ghost.capture();

  // The head turns to a sight. The fault to find: it eases in, but does not ease out.
  const unturned = head.quaternion.clone();
  weight = frame >= FPS && frame < 2 * FPS ? MathUtils.damp(weight, 1, 4, 1 / FPS) : 0;
  head.rotateY(weight);
  solved.capture();
  log.push(JSON.stringify({ frame, look: { weight }, travel: root.position.z }));
  head.quaternion.copy(unturned);
}

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "ghost.bvh"), ghost.toBvh(FPS));
writeFileSync(join(folder, "solved.bvh"), solved.toBvh(FPS));
writeFileSync(join(folder, "channels.jsonl"), log.join("\n"));
