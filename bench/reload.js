// From saving a file of a solver module to its new last frame in the page.
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import { Dancer } from "../examples/live-solver/src/dancer.js";
import { launchOptions } from "../playwright.config.js";
import { BINARY, Reviewer, start } from "../tests/browser/reviewer.js";
import { percentile, race, timed, within } from "./measure.js";

const STEP_MS = 0.2;
const SECONDS = 30;
const SAVES = 7;

/** @param {number} turns */
function burn(turns) {
  let sum = 1;
  for (let turn = 0; turn < turns; turn++) sum = Math.sqrt(sum + turn);
  return sum;
}

/** How many turns of `burn` bring the example's clip and look-at up to a step's cost. */
async function turnsInStep() {
  const [{ clip, look }, steps, turns] = [new Dancer(), 1000, 1e6];
  const play = () => {
    for (let step = 0; step < steps; step++) for (const stage of [clip, look]) stage.update(1 / 60);
  };
  const [playMs, burnMs] = await race(9, play, () => burn(turns));
  return Math.round(((STEP_MS - playMs / steps) * turns) / burnMs);
}

/** @param {number} turns */
const moduleOf = (turns) => `
import { Dancer } from "./src/dancer.js";
import { lean } from "./lean.js";
${burn}
export default function create() {
  const { root, clip, look } = new Dancer();
  const stages = [
    { name: "clip", base: true, step: (dt) => clip.update(dt) },
    { name: "look", step: (dt) => look.update(dt) },
    { name: "work", step: () => look.head.rotateZ(lean + 1e-9 * burn(${turns})) },
  ];
  return { root, duration: ${SECONDS}, stages };
}`;

/** @param {string} folder */
export async function* reload(folder) {
  /** @param {number} lean */
  const save = (lean) => writeFileSync(join(folder, "lean.js"), `export const lean = ${lean};`);
  cpSync("examples/live-solver/src", join(folder, "src"), { recursive: true });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, "long.solver.js"), moduleOf(await turnsInStep()));
  save(0);
  const { server, address } = await start(BINARY, ["long.solver.js"], { cwd: folder });
  const browser = await chromium.launch(launchOptions("WebGL2"));
  try {
    const page = await browser.newPage({ viewport: { width: 1024, height: 640 } });
    const [reviewer, times] = [new Reviewer(page), []];
    await reviewer.visit(address);
    await reviewer.seek(60 * SECONDS);
    for (let version = 1; version <= SAVES; version++) {
      const { hash } = await reviewer.state();
      await page.evaluate(() => stillpoint.scan().then(() => {}));
      const shown = () => {
        save(version / 100);
        const isNew = ([old, frame]) => stillpoint.frame === frame && stillpoint.hash !== old;
        return page.waitForFunction(isNew, [hash, 60 * SECONDS], { polling: 10 });
      };
      times.push(await timed(shown));
    }
    const work = `A saved module of ${SECONDS} s, at ${STEP_MS} ms a step, to its last frame`;
    yield within(work, percentile(times, 0.5), 2000);
  } finally {
    await browser.close();
    server.kill();
  }
}
