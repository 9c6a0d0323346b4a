// The binary, as whole processes.
import { spawnSync } from "node:child_process";
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../tests/browser/reviewer.js";
import {
  duration,
  faster,
  inCorpus,
  longTake,
  MANNEQUIN,
  megabytes,
  race,
  within,
} from "./measure.js";

/**
 * Both tools exit with 1 when they find a fault.
 * @param {string} program
 * @param {string[]} args
 */
function run(program, ...args) {
  const { status, stderr, error } = spawnSync(program, args, {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw error ?? new Error(`${program}: ${stderr}`);
  return String(stderr);
}

export async function* scan() {
  const ours = () => run(BINARY, "scan", MANNEQUIN, "--clip", "all", "--json");
  const times = await race(15, ours, () => run("animsmith", "lint", MANNEQUIN));
  yield faster("`scan --clip all` on that GLB, against `animsmith lint`", times, 2);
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
  const growth = (work, [ours, peer], show, most) => ({
    work,
    ours: show(ours),
    peer: show(peer),
    result: `${(ours / peer).toFixed(2)}x as much`,
    target: `${most}x`,
    isMet: ours / peer <= most,
  });
  yield growth("Scanning 1,000 takes against 250: time", [whole, quarter], duration, 4.4);
  yield growth("The same: peak memory", [peaks[1], peaks[0]], megabytes, 1.1);
  yield faster("1,000 takes on two cores, against one", [whole, alone], 1.7);
}

/** @param {string} folder */
export async function* hands(folder) {
  const body = inCorpus("gltf/characters/m2m-female.glb");
  const [ms] = await race(3, () =>
    run(BINARY, "morph", "solve", body, "-o", join(folder, "hands.glb")),
  );
  yield within("`morph solve` on m2m-female", ms, 5000);
}
