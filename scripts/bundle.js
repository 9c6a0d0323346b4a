// Trunk's hook: bundles web/ beside the WebAssembly module that Trunk has built.
import "./install-packages.js";

const { build } = await import("esbuild");

await build({
  entryPoints: { main: "web/main.js", worker: "web/worker.js", style: "web/styles/index.css" },
  outdir: process.env.TRUNK_STAGING_DIR ?? "dist",
  bundle: true,
  // The video encoder is fetched only when it is used.
  splitting: true,
  format: "esm",
  minify: process.env.TRUNK_PROFILE === "release",
  plugins: [
    {
      name: "core",
      setup: (bundler) =>
        bundler.onResolve({ filter: /^#core$/ }, () => ({
          path: "./stillpoint-wasm.js",
          external: true,
        })),
    },
  ],
});
