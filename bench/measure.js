// Timing, and the rows that the benchmark prints.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{work: string, ours: string, peer?: string, result: string, target: string, isMet: boolean}} Row */

/** @param {string} path In the corpus. */
export const inCorpus = (path) => join(process.env.STILLPOINT_CORPUS ?? "", path);

export const MANNEQUIN = inCorpus("gltf/characters/m2m-mannequin-clips.glb");

/**
 * @param {number[]} values
 * @param {number} share
 */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

/**
 * In milliseconds.
 * @param {() => unknown} work
 */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median time of each of `works`. They take turns, so that a busy moment costs all alike, and
 * the first third of the rounds only warms them up.
 * @param {number} rounds
 * @param {(() => unknown)[]} works
 */
export async function race(rounds, ...works) {
  const times = works.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++)
    for (const [index, work] of works.entries()) times[index].push(await timed(work));
  return times.map((own) => percentile(own.slice(Math.floor(rounds / 3)), 0.5));
}

/**
 * Gives what a program says on stderr. It may exit with 1, which means that it found a fault.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, ...args) {
  const { status, stderr, error } = spawnSync(program, args, {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw error ?? new Error(`${program}: ${stderr}`);
  return String(stderr);
}

/** @param {number} ms */
export function duration(ms) {
  const [value, unit] = ms < 1 ? [1000 * ms, "µs"] : ms < 1000 ? [ms, "ms"] : [ms / 1000, "s"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/**
 * @param {string} work
 * @param {number[]} times Ours and the peer's, in milliseconds.
 * @param {number} least How many times faster ours should be.
 * @returns {Row}
 */
export const faster = (work, [ours, peer], least) => ({
  work,
  ours: duration(ours),
  peer: duration(peer),
  result:
    ours > peer ? `${(ours / peer).toFixed(1)}x slower` : `${(peer / ours).toFixed(1)}x faster`,
  target: `${least}x`,
  isMet: peer / ours >= least,
});

/**
 * @param {string} work
 * @param {number} value
 * @param {number} most
 * @param {(value: number) => string} [show]
 * @returns {Row}
 */
export const within = (work, value, most, show = duration) => ({
  work,
  ours: show(value),
  result: `${(value / most).toFixed(2)} of the limit`,
  target: show(most),
  isMet: value <= most,
});

/**
 * @param {string} work
 * @param {number[]} values For the large job, and for the small one.
 * @param {number} most How many times as much the large one may take.
 * @param {(value: number) => string} [show]
 * @returns {Row}
 */
export const growth = (work, [large, small], most, show = duration) => ({
  work,
  ours: show(large),
  peer: show(small),
  result: `${(large / small).toFixed(2)}x as much`,
  target: `${most}x`,
  isMet: large / small <= most,
});

/**
 * A figure that has no target.
 * @param {string} work
 * @param {string} ours
 * @returns {Row}
 */
export const stated = (work, ours, result = "") => ({
  work,
  ours,
  result,
  target: "",
  isMet: true,
});

/** @param {number} bytes */
export const megabytes = (bytes) => `${Number((bytes / 1e6).toPrecision(3))} MB`;

/**
 * A capture at 120 fps, played forth and back for `seconds`, as the bytes of a BVH.
 * @param {number} seconds
 */
export function longTake(seconds) {
  const lines = readFileSync(inCorpus("bvh/cmu_05_20_dance.bvh"), "latin1")
    .trim()
    .split(/[\r\n]+/);
  const at = lines.findIndex((line) => line.startsWith("Frames:"));
  // Its first row is a T-pose.
  const forth = lines.slice(at + 3).map((line) => Buffer.from(`${line}\n`));
  const [lap, count] = [[...forth, ...forth.toReversed()], 120 * seconds + 1];
  const head = [...lines.slice(0, at), `Frames: ${count}`, lines[at + 1], ""].join("\n");
  const rows = Array.from({ length: count }, (_, frame) => lap[frame % lap.length]);
  return Buffer.concat([Buffer.from(head), ...rows]);
}
