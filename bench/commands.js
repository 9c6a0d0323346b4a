// The binary, as whole processes.
import { linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../tests/browser/reviewer.js";
import { finer } from "./finer.js";
import {
  faster,
  growth,
  inCorpus,
  longTake,
  MANNEQUIN,
  megabytes,
  race,
  run,
  within,
} from "./measure.js";

export async function* scan() {
  const ours = () => run(BINARY, "scan", MANNEQUIN, "--clip", "all", "--json");
  const times = await race(15, ours, () => run("animsmith", "lint", MANNEQUIN));
  yield faster("`scan --clip all` on that GLB, against `animsmith lint`", times, 1.5);
}

/** @param {string} folder */
export async function* library(folder) {
  const take = join(folder, "take.bvh");
  writeFileSync(take, longTake(3));
  const [few, many] = [250, 1000].map((count) => {
    const takes = join(folder, String(count));
    mkdirSync(takes);
    for (let index = 0; index < count; index++) linkSync(take, join(takes, `${index}.bvh`));
    return takes;
  });
  const peaks = [];
  const scanOf = (takes, jobs, index) => () => {
    const said = run("time", "--format=%M", BINARY, "scan", takes, "--json", "--jobs", jobs);
    peaks[index] = 1024 * Number(said.trim().split("\n").at(-1));
  };
  const [quarter, whole, alone] = await race(
    1,
    scanOf(few, "2", 0),
    scanOf(many, "2", 1),
    scanOf(many, "1", 2),
  );
  yield growth("Scanning 1,000 takes against 250: time", [whole, quarter], 4.4);
  yield growth("The same: peak memory", [peaks[1], peaks[0]], 1.1, megabytes);
  yield faster("1,000 takes on two cores, against one", [whole, alone], 1.7);
}

/** @param {string} folder */
export async function* hands(folder) {
  const body = inCorpus("gltf/characters/m2m-female.glb");
  const [ms] = await race(3, () =>
    run(BINARY, "morph", "solve", body, "-o", join(folder, "hands.glb")),
  );
  yield within("`morph solve` on m2m-female", ms, 5000);
  const solves = [];
  for (const times of [2, 0]) {
    const path = join(folder, `quartered-${times}.gltf`);
    writeFileSync(path, await finer(readFileSync(body), times));
    solves.push(() => run(BINARY, "morph", "solve", path, "-o", join(folder, "hands.glb")));
  }
  yield growth("The same with 16 times the triangles", await race(3, ...solves), 20);
}

/**
 * A BVH of one chain that sways for ten seconds.
 * @param {number} joints
 */
function chain(joints) {
  const joint = (_, at) =>
    `${at ? "JOINT" : "ROOT"} j${at}\n{\nOFFSET 0 ${200 / joints} 0\nCHANNELS 3 Zrotation Xrotation Yrotation`;
  const row = (_, frame) =>
    Array.from({ length: 3 * joints }, (_, at) =>
      ((60 / joints) * Math.sin(frame / 20 + at)).toFixed(4),
    ).join(" ");
  return [
    "HIERARCHY",
    ...Array.from({ length: joints }, joint),
    `End Site\n{\nOFFSET 0 1 0\n${"}\n".repeat(joints + 1)}MOTION\nFrames: 600\nFrame Time: 0.0166667`,
    ...Array.from({ length: 600 }, row),
  ].join("\n");
}

/** @param {string} folder */
export async function* reduce(folder) {
  /**
   * @param {string} name
   * @param {string | Buffer} take
   */
  const baking = (name, take) => {
    writeFileSync(join(folder, name), take);
    return () =>
      run(BINARY, "bake", join(folder, name), "--reduce", "1", "-o", join(folder, "few.glb"));
  };
  const [ms] = await race(1, baking("long.bvh", longTake(250)));
  yield within("`bake --reduce 1` of 30,000 frames", ms, 5200);
  const chains = [200, 20].map((joints) => baking(`chain-${joints}.bvh`, chain(joints)));
  yield growth("The same of a chain ten times as long", await race(3, ...chains), 12);
}
