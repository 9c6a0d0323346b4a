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
