// The page's state in Node: the real core, commands and storage code, with no picture and no workers.
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { clear } from "idb-keyval";
import { init, Library, Review } from "../../web/core/index.js";
import { database } from "../../web/platform/storage.js";
import { launch } from "../../web/state/launch.js";
import { openFiles } from "../../web/state/opening.js";
import { makeParts } from "../../web/state/parts.js";

await init({ module_or_path: readFileSync("target/site/stillpoint-wasm_bg.wasm") });

function makeStorage() {
  const methods = {
    getItem: (key) => storage[key] ?? null,
    setItem: (key, value) => Object.assign(storage, { [key]: value }),
    removeItem: (key) => delete storage[key],
  };
  const storage = Object.create(methods);
  return storage;
}

Object.assign(globalThis, {
  location: { search: "" },
  addEventListener() {},
  cancelAnimationFrame() {},
  BroadcastChannel: class {
    postMessage() {}
  },
});

/** Those of the last browser, whose writes must land before the next one starts. */
const tabs = [];

async function close({ flags, status }) {
  await flags.sync();
  // As after a panic, it does nothing more.
  status.fail(new WebAssembly.RuntimeError());
}

/** One tab. Its parts are its own fields. */
export class Tab {
  /** In a browser that has stored nothing, or only what `fill` puts there. */
  static async first(fill) {
    for (const tab of tabs.splice(0)) await close(tab);
    Object.assign(globalThis, { localStorage: makeStorage(), sessionStorage: makeStorage() });
    await clear(database);
    await fill?.();
    return Tab.open();
  }

  static async open() {
    const parts = makeParts({});
    Object.assign(parts.view, { show: () => [], setCamera() {} });
    parts.checks.restart = () => {};
    parts.checks.recordFindings = () => {};
    parts.preferences.beat = false;
    tabs.push(parts);
    await launch(parts);
    parts.status.changed();
    return Object.assign(new Tab(), parts);
  }

  async reload() {
    await close(this);
    this.store.session.review.free();
    this.store.files.library.free();
    return Tab.open();
  }

  run(type, fields) {
    return this.store.run({ type, ...fields });
  }

  edit(edit) {
    return this.run("edit", { label: "edit", edit });
  }

  /** `files` has the content of each, by name. */
  drop(files, purpose) {
    const dropped = Object.entries(files).map(([name, content]) => new File([content], name));
    return openFiles(this, dropped, purpose);
  }

  /** Goes to the first row of the queue whose title has `words`. */
  show(words) {
    return this.queue.show(this.queue.all.find(({ title }) => title.includes(words)));
  }

  get titles() {
    return this.queue.all.map(({ title }) => title);
  }

  get inspection() {
    return this.store.session.inspection;
  }

  get notice() {
    return this.status.notice?.text;
  }

  value(key) {
    return this.store.session.setting(key)?.value;
  }
}

const read = (name) => readFileSync(`flags/inputs/${name}`);
const [head, rows] = String(read("skating-walk.bvh")).split(/Frames: \d+\s+Frame Time: \S+\s+/);

/** Some frames of a walk. Each `first` gives other bytes. */
export function walk(first = 0, count = 24) {
  const own = rows
    .trim()
    .split("\n")
    .slice(first, first + count);
  return `${head}Frames: ${count}\nFrame Time: 0.033333\n${own.join("\n")}\n`;
}

/** As a GLB with a skin. One of a single frame is only a body. */
export function skinned(bvh) {
  const library = new Library();
  library.add("walk.bvh", new TextEncoder().encode(bvh));
  const review = new Review('{"inputs": [{"path": "walk.bvh"}]}', library);
  return review.bake("walk.glb", {}, [], library)[0];
}

/** No humanoid, and it has several clips. */
export const reed = (folder = "") => ({
  [`${folder}reed.gltf`]: read("reed.gltf"),
  [`${folder}reed.bin`]: read("reed.bin"),
});
