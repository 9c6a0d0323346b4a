// The page's own WebAssembly module against three.js, in Node.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { loadInThree } from "../tests/browser/in-three.js";
import { PAGE } from "../tests/browser/reviewer.js";
import {
  duration,
  faster,
  inCorpus,
  longTake,
  MANNEQUIN,
  percentile,
  race,
  stated,
  timed,
  within,
} from "./measure.js";
import { threeRig } from "./three-rig.js";

const core = await import(pathToFileURL(join(PAGE, "stillpoint-wasm.js")).href);
core.initSync({ module: readFileSync(join(PAGE, "stillpoint-wasm_bg.wasm")) });
for (const rest of readdirSync(PAGE).filter((name) => name.startsWith("rest-")))
  await WebAssembly.instantiate(readFileSync(join(PAGE, rest)), { primary: await core.default() });

const CLIP = "Dance Charleston";
const HANDS = ["leftHand", "rightHand"];
/** The dancer holds a bar with both hands, and brushes a pole, so that no corrector rests. */
const PROPS = [
  { from: [-1, 1.05, 0.42], to: [1, 1.05, 0.42], radius_m: 0.02 },
  { from: [0.22, 0, -0.02], to: [0.22, 1, -0.02], radius_m: 0.03 },
];

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {object} [actor]
 * @param {object[]} [props]
 */
function open(path, bytes, actor = {}, props = []) {
  const library = new core.Library();
  library.add(path, bytes);
  const setup = {
    format: "stillpoint.setup",
    version: 1,
    inputs: [{ path }],
    props,
    actors: [actor],
  };
  const review = new core.Review(JSON.stringify(setup), library);
  library.free();
  return review;
}

/**
 * Throws unless each corrector moves the pose on most frames.
 * @param {core.Review} review
 */
function checkAllEngaged(review) {
  const { telemetry, correctors } = review.inspect();
  const frames = [];
  while (review.step()) frames.push(review.telemetry());
  for (const corrector of correctors) {
    const isCorrection = ({ name }) => name.startsWith(corrector) && name.endsWith("correction");
    const moves = (values) =>
      telemetry.some((channel, at) => isCorrection(channel) && values[at] > 0);
    const share = frames.filter(moves).length / frames.length;
    if (share < 0.5) throw new Error(`${corrector} works on only ${share} of the frames`);
  }
  return frames.length;
}

export async function* step() {
  const glb = readFileSync(MANNEQUIN);
  const overrides = HANDS.map((joint) => ({ joint, start: 0, end: 999, contact: true }));
  const take = { input: 0, clip: CLIP };
  const review = open("dancer.glb", glb, { take, contacts: { overrides } }, PROPS);
  const [frames, peer, laps] = [checkAllEngaged(review), await threeRig(glb, CLIP), 10];
  const ours = () => {
    for (let lap = 0; lap < laps; lap++) for (review.seek(0n); review.step(); );
  };
  const theirs = () => {
    for (let frame = 0; frame < laps * frames; frame++) peer(1 / 60);
  };
  const times = (await race(24, ours, theirs)).map((ms) => ms / (laps * frames));
  yield faster("One step of 66 joints, all six correctors at work", times, 4);
}

/**
 * The 99th percentile of seeks to random frames, for each of `reviews` in turn.
 * @param {core.Review[]} reviews
 */
function seekTimes(reviews) {
  const lengths = reviews.map((review) => Number(review.readyUntil));
  const times = reviews.map(() => /** @type {number[]} */ ([]));
  for (let seek = 0, random = 1; seek < 4000; seek++)
    for (const [index, review] of reviews.entries()) {
      random = (random * 48271) % 2147483647;
      const [frame, start] = [BigInt(random % lengths[index]), performance.now()];
      review.seek(frame);
      times[index].push(performance.now() - start);
    }
  return times.map((own) => percentile(own, 0.99));
}

export async function* seek() {
  const reviews = [3600, 30].map((seconds) =>
    open("long.bvh", longTake(seconds), { take: { input: 0 } }),
  );
  const building = await timed(() => reviews[0].buildCheckpoints(1e6));
  reviews[1].buildCheckpoints(1e6);
  const [hour, short] = seekTimes(reviews);
  for (const review of reviews) review.free();
  yield within("Exact seek in an hour at 120 fps, p99", hour, 1);
  yield {
    work: "The same, against a take of 30 s",
    ours: duration(hour),
    peer: duration(short),
    result: `${(hour / short).toFixed(2)}x the time`,
    target: "1x",
    isMet: hour / short < 1.005,
  };
  yield stated(
    "Building that hour's checkpoints first, once for each setup",
    duration(building),
    `${(3600e3 / building).toFixed(0)}x real time`,
  );
}

export async function* setting() {
  const [library, asked] = [new core.Library(), core.demoSetup()];
  let [review, weight] = [new core.Review(asked, library), 1];
  const [setup, last] = [JSON.parse(asked), BigInt(review.inspect().frames - 1)];
  const [ms] = await race(15, () => {
    weight -= 0.01;
    setup.actors[0].correctors.plant.weight = weight;
    const changed = new core.Review(JSON.stringify(setup), library, review.labels());
    changed.seek(last);
    review.free();
    review = changed;
  });
  yield within("A changed setting, to the demo's last frame", ms, 50);
}

/**
 * From bytes outside the module to clips and meshes inside it. The SHA-256 is timed apart.
 * @param {string} path
 * @param {(bytes: Buffer) => unknown} peer
 * @param {number} least
 */
async function* read(path, peer, least) {
  const [bytes, name] = [readFileSync(path), path.split("/").at(-1)];
  const setup = JSON.stringify({
    format: "stillpoint.setup",
    version: 1,
    inputs: [{ path: name }],
    actors: [{ take: { input: 0 } }],
  });
  let library;
  const add = () => {
    library?.free();
    library = new core.Library();
    library.add(name, bytes);
  };
  const [hashing, ours, theirs] = await race(
    12,
    add,
    () => core.countClips(setup, library),
    () => peer(bytes),
  );
  yield faster(`Reading ${name}`, [ours, theirs], least);
  yield { ...faster("The same, with its SHA-256", [ours + hashing, theirs], 0), target: "" };
}

export async function* reading() {
  yield* read(
    inCorpus("bvh/cmu_01_03_climb_hang.bvh"),
    (bytes) => new BVHLoader().parse(String(bytes)),
    10,
  );
  yield* read(MANNEQUIN, loadInThree, 3);
}
