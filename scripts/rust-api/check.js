// Fails if any line of the released Rust API is gone. With `--record`, lists this checkout's API as released.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listingOf } from "./listing.js";

const LISTING = new URL("../../tests/released/rust-api.txt", import.meta.url);

/**
 * @param {string[]} args
 * @param {object} [env]
 */
const cargo = (args, env) =>
  execFileSync("cargo", [...args, "--locked"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });

const { packages, target_directory } = JSON.parse(
  cargo(["metadata", "--no-deps", "--format-version=1"]),
);
const libraries = packages
  .filter(({ manifest_path }) => /[\\/]crates[\\/][^\\/]+[\\/]Cargo.toml$/.test(manifest_path))
  .flatMap(({ targets }) => targets)
  .filter(({ kind }) => kind.includes("lib"));

// Some crates are built otherwise for a nightly compiler, so these are kept apart from the usual ones.
const folder = join(target_directory, "rust-api");
// Only a nightly rustdoc is meant to write JSON. The pinned toolchain keeps its format from changing.
cargo(["doc", "--workspace", "--lib", "--no-deps", "--target-dir", folder], {
  RUSTC_BOOTSTRAP: "1",
  RUSTDOCFLAGS: "-Z unstable-options --output-format json",
});

const released = readFileSync(LISTING, "utf8").split("\n").filter(Boolean);
const paths = new Set(released.map((line) => line.split(" ")[0]));
const lines = libraries.flatMap(({ name }) =>
  listingOf(JSON.parse(readFileSync(join(folder, "doc", `${name}.json`), "utf8")), paths),
);

if (process.argv.includes("--record")) {
  writeFileSync(LISTING, `${lines.join("\n")}\n`);
} else {
  const present = new Set(lines);
  const gone = released.filter((line) => !present.has(line));
  for (const line of gone) console.error(`gone or changed: ${line}`);
  console.log(
    `${released.length - gone.length} of ${released.length} lines of the released Rust API hold.`,
  );
  process.exitCode = gone.length > 0 ? 1 : 0;
}
