// How the commands that handle findings and flags grow with ten times as many.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../tests/browser/reviewer.js";
import { growth, longTake, race, run } from "./measure.js";

const MOST_GROWTH = 12;

/**
 * A capture in which some joint is knocked 40 degrees off for one frame, twice a second.
 * @param {number} seconds
 * @param {number} seed
 */
export function noisyTake(seconds, seed = 1) {
  const random = (/** @type {number} */ count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const lines = String(longTake(seconds)).trimEnd().split("\n");
  const first = lines.findIndex((line) => line.startsWith("Frame Time")) + 1;
  for (let start = first + 20; start < lines.length - 40; start += 60) {
    const row = start + random(20);
    const values = lines[row].trim().split(/\s+/).map(Number);
    values[6 + random(values.length - 6)] += 40;
    lines[row] = values.join(" ");
  }
  return `${lines.join("\n")}\n`;
}

/**
 * Scans `input` into a new flags file.
 * @param {string} input
 */
export function flagAll(input) {
  const flags = `${input}.flags.json`;
  rmSync(flags, { force: true });
  run(BINARY, "scan", input, "-o", flags, "--character", "mannequin");
  return flags;
}

/** @param {string} flags */
const countIn = (flags) => JSON.parse(readFileSync(flags, "utf8")).flags.length;

/** @param {string} folder */
export async function* findings(folder) {
  const takes = [240, 24].map((seconds) => {
    writeFileSync(join(folder, `${seconds}.bvh`), noisyTake(seconds));
    return join(folder, `${seconds}.bvh`);
  });
  const flagsOf = (/** @type {string} */ take) => `${take}.flags.json`;
  /** @param {(take: string) => unknown} work */
  const times = (work) => race(3, ...takes.map((take) => () => work(take)));
  const scans = await times(flagAll);
  const counts = takes.map((take) => countIn(flagsOf(take))).join(" findings against ");
  yield growth(`A noisy take ten times as long, ${counts}: \`scan\` to flags`, scans, MOST_GROWTH);
  const explained = await times((take) => run(BINARY, "explain", flagsOf(take)));
  yield growth("The same: `explain`", explained, MOST_GROWTH);
  const compared = await times((take) => run(BINARY, "compare", flagsOf(take), take));
  yield growth("The same: `compare`", compared, MOST_GROWTH);
}

/** @param {string} folder */
export async function* files(folder) {
  const folders = [1000, 100].map((count) => {
    const takes = join(folder, `noisy-${count}`);
    mkdirSync(takes);
    for (let index = 1; index <= count; index++)
      writeFileSync(join(takes, `${index}.bvh`), noisyTake(2, 7919 * index));
    return takes;
  });
  const times = await race(1, ...folders.map((takes) => () => flagAll(takes)));
  yield growth("1,000 noisy takes against 100: `scan` to flags", times, MOST_GROWTH);
}
