// Trunk's hook: bundles web/ beside the WebAssembly module that Trunk has built.
import { readdirSync, rmSync } from "node:fs";
import { OLDEST_BROWSERS } from "./browsers.js";
import "./install-packages.js";
import { splitCore } from "./split-core.js";

const { build } = await import("esbuild");

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";
const minify = process.env.TRUNK_PROFILE === "release";
const MODULES = { "#core": "./stillpoint-wasm.js", "#decoder": "./stillpoint-decoder.js" };
// With a target, esbuild adds the CSS prefixes that those browsers need. iOS needs some of its own.
const target = Object.entries({ ...OLDEST_BROWSERS, iOS: OLDEST_BROWSERS.Safari }).map(
  ([name, version]) => name.toLowerCase() + version,
);

if (minify && !readdirSync(outdir).some((name) => name.startsWith("rest-"))) splitCore(outdir);

// Shared chunks are named by their content, so an earlier bundle's would pile up.
for (const name of readdirSync(outdir).filter((name) => name.startsWith("chunk-")))
  rmSync(`${outdir}/${name}`);

await build({
  entryPoints: {
    main: "web/main.js",
    worker: "web/core/worker.js",
    "module-worker": "web/core/module-worker.js",
    style: "web/ui/styles/index.css",
  },
  outdir,
  bundle: true,
  // The video encoder is fetched only when it is used.
  splitting: true,
  chunkNames: "chunk-[hash]",
  format: "esm",
  target,
  minify,
  plugins: [
    {
      name: "modules",
      setup: (bundler) =>
        bundler.onResolve({ filter: /^#/ }, ({ path }) => ({
          path: MODULES[path],
          external: true,
        })),
    },
  ],
});
await build({
  entryPoints: [`${outdir}/stillpoint-wasm.js`],
  outdir,
  target,
  minify,
  allowOverwrite: true,
});
