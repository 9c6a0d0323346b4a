// node bundle.js MODULE: prints `{bundle, sources}` or `{error, sources}`, using the esbuild that MODULE's project has.
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, dirname, relative, resolve } from "node:path";
import { FOLDER_URL } from "../loading.js";

const path = realpathSync(process.argv[2]);
const folder = dirname(path);

/** @returns {typeof import("esbuild")} */
function findEsbuild() {
  try {
    return createRequire(path)("esbuild");
  } catch (error) {
    if (Object(error).code !== "MODULE_NOT_FOUND") throw error;
    throw new Error(
      "it is bundled with esbuild, which its project lacks. Run `npm install --save-dev esbuild` there",
    );
  }
}

/** @param {string} file */
const fromFolder = (file) => relative(folder, file).replaceAll("\\", "/");

/** @type {import("esbuild").Plugin} The two ways in which an app asks its bundler for a file's address. */
const addresses = {
  name: "addresses",
  setup(build) {
    build.onResolve({ filter: /^\..*(\?url|\.(glb|gltf|vrma?|fbx|bvh))$/ }, (asked) => ({
      path: fromFolder(resolve(asked.resolveDir, asked.path.replace("?url", ""))),
      namespace: "address",
    }));
    build.onLoad({ filter: /./, namespace: "address" }, (own) => ({
      contents: own.path,
      loader: "text",
    }));
    build.onLoad({ filter: /\.m?[jt]s$/, namespace: "file" }, (own) => {
      const text = own.path.includes("node_modules") ? "" : readFileSync(own.path, "utf8");
      if (!text.includes("import.meta.url")) return null;
      const url = JSON.stringify(new URL(encodeURI(fromFolder(own.path)), FOLDER_URL));
      return { contents: text.replaceAll("import.meta.url", () => url), loader: "default" };
    });
  },
};

async function bundle() {
  const { outputFiles, metafile } = await findEsbuild().build({
    entryPoints: [`./${basename(path)}`],
    // Paths are written into the bundle, whose hash must not depend on where a command is run.
    absWorkingDir: folder,
    outfile: "bundle.js",
    nodePaths: process.env.NODE_PATH?.split(delimiter),
    bundle: true,
    format: "esm",
    external: ["node:*", "fs", "path"],
    loader: { ".css": "empty" },
    // `**` is the engine's own, where Math.pow is the same everywhere.
    supported: { "exponent-operator": false },
    banner: { js: "// Bundled by Stillpoint." },
    plugins: [addresses],
    sourcemap: "inline",
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  return { bundle: outputFiles[0].text, sources: Object.keys(metafile.inputs) };
}

/** @param {{message: string, errors?: import("esbuild").Message[]}} failure */
function inWords({ message, errors = [] }) {
  const [{ text = message, location = null } = {}] = errors;
  const place = location ? `${location.file}:${location.line}: ` : "";
  const advice = /^Could not resolve "[^.]/.test(text) ? ". Run `npm install` in its project" : "";
  return { error: place + text + advice, sources: location ? [location.file] : [] };
}

const { sources, ...result } = await bundle().catch(inWords);
const own = sources.filter((source) => !/node_modules\/|^\(disabled\)|^address:/.test(source));
console.log(JSON.stringify({ ...result, sources: own.map((source) => resolve(folder, source)) }));
