// Measures Stillpoint beside its peers, and prints a table: ./x bench speed [PART...]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hands, library, reduce, scan } from "./commands.js";
import { reading, seek, setting, step } from "./core.js";
import { edit } from "./flags.js";
import { files, findings } from "./growth.js";
import { download, hour } from "./page.js";
import { reload } from "./reload.js";

const PARTS = {
  step,
  setting,
  reload,
  reading,
  seek,
  hour,
  scan,
  library,
  findings,
  files,
  edit,
  reduce,
  hands,
  download,
};
const WITHOUT_CORPUS = ["setting", "reload", "download"];

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "stillpoint-"));
try {
  console.log("| Work | Stillpoint | Against | Result | Target |\n| --- | --- | --- | --- | --- |");
  for (const name of names) {
    if (!process.env.STILLPOINT_CORPUS && !WITHOUT_CORPUS.includes(name))
      console.log(`| ${name} | | | skipped: it needs STILLPOINT_CORPUS | |`);
    else
      for await (const { work, ours, peer = "", result, target, isMet } of PARTS[name](folder))
        console.log(
          `| ${work} | ${ours} | ${peer} | ${result} | ${target}${isMet ? "" : ", **missed**"} |`,
        );
  }
} finally {
  rmSync(folder, { recursive: true });
}
