// Runs `npm ci` if node_modules is missing or older than the lock file.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

/** @param {string} path */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  execSync("npm ci --no-audit --no-fund", { stdio: ["ignore", process.stderr, process.stderr] });
}
