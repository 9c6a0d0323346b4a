// The rules of docs/architecture.md on who in web/ may import what.
import { deepEqual, ok } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { test } from "node:test";

/** Each folder, and those that it may import. Types may come from anywhere but a feature. */
const LAYERS = {
  // Its one way out of web/ is to the host of solver modules.
  core: [".."],
  platform: ["core"],
  state: ["core", "platform"],
  ui: [],
  features: ["core", "platform", "state", "ui"],
};

const sources = readdirSync("web", { recursive: true })
  .filter((path) => /\.[jt]s$/.test(path))
  .map((path) => ({
    path: path.replaceAll("\\", "/"),
    text: readFileSync(join("web", path), "utf8"),
  }));

/** Each breach in the file at `path`. */
function breachesIn({ path, text }) {
  const [layer, feature] = path.split("/");
  const breaches = [];
  for (const line of text.split("\n")) {
    const isType = /^\s*(\/?\*|import type)|\/\*\* @/.test(line);
    for (const [, name] of line.matchAll(/(?:from |import |import\()"([^"]+)"/g)) {
      const [to, other] = name.startsWith(".") ? join(dirname(path), name).split("/") : [];
      const isAllowed = to
        ? to === "features"
          ? !(layer in LAYERS) || (layer === to && other === feature)
          : !(layer in LAYERS) ||
            to === layer ||
            LAYERS[layer].includes(to) ||
            (isType && to in LAYERS)
        : name.startsWith("lit")
          ? !["core", "platform", "state"].includes(layer)
          : !["#core", "#decoder"].includes(name) || layer === "core" || isType;
      if (!isAllowed) breaches.push(`${path} imports ${name}`);
    }
  }
  return breaches;
}

test("imports run one way, and no feature imports another", () => {
  ok(sources.length > 60);
  deepEqual(sources.flatMap(breachesIn), []);
  for (const [path, name] of [
    ["features/flags/a.js", "../tree/edits.js"],
    ["state/a.js", "../ui/panel.js"],
    ["core/a.js", "../state/store.js"],
    ["state/a.js", "#core"],
    ["ui/a.js", "../main.js"],
  ])
    deepEqual(breachesIn({ path, text: `import "${name}";` }), [`${path} imports ${name}`]);
});

test("only the entry points stand outside the folders, and only main.js makes the state", () => {
  const loose = sources.map(({ path }) => path).filter((path) => !(path.split("/")[0] in LAYERS));
  deepEqual(loose.sort(), ["main.js", "page.js"]);
  const makers = sources.filter(({ text }) => /import \{[^}]*\b(makeParts|provide)\b/.test(text));
  deepEqual(
    makers.map(({ path }) => path),
    ["main.js"],
  );
});

test("no feature changes the reviewer's work but by a command", () => {
  const CHANGE =
    /\.place(\.\w+)* = |corrections\.make\(|flags\.(write|become)\(|history\.(push|move)\(/;
  const changers = sources.filter(
    ({ path, text }) => /^(features|ui)\//.test(path) && CHANGE.test(text),
  );
  deepEqual(
    changers.map(({ path }) => path),
    [],
  );
});
