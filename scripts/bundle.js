// Trunk's hook: bundles web/ beside the WebAssembly module that Trunk has built.
import { readdirSync, rmSync } from "node:fs";
import "./install-packages.js";

const { build } = await import("esbuild");

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";
const minify = process.env.TRUNK_PROFILE === "release";
const MODULES = { "#core": "./stillpoint-wasm.js", "#decoder": "./stillpoint-decoder.js" };

// Shared chunks are named by their content, so an earlier bundle's would pile up.
for (const name of readdirSync(outdir).filter((name) => name.startsWith("chunk-")))
  rmSync(`${outdir}/${name}`);

await build({
  entryPoints: {
    main: "web/main.js",
    worker: "web/core/worker.js",
    style: "web/ui/styles/index.css",
  },
  outdir,
  bundle: true,
  // The video encoder is fetched only when it is used.
  splitting: true,
  chunkNames: "chunk-[hash]",
  format: "esm",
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
  minify,
  allowOverwrite: true,
});
