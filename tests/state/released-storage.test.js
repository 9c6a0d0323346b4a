// What the released page left in the browser opens whole.
import { deepEqual, equal, ok, partialDeepStrictEqual } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { set } from "idb-keyval";
import { database } from "../../web/platform/storage.js";
import { isOfSetupOnScreen } from "../../web/state/flags-on-take.js";
import { Tab } from "./page.js";

// It was copied out of that page, all but the bytes of its files and its thumbnails.
const stored = JSON.parse(readFileSync("tests/stored/browser-v1/storage.json", "utf8"));

const { setups } = JSON.parse(stored.localStorage["stillpoint.queue"]);
const place = JSON.parse(stored.localStorage["stillpoint.place"]);

/** The state of correctors and trees differs by solver version. Where there is any, settings are compared, and not the hash. */
function isAsStored({ session }, title) {
  if (title === "reed.gltf: Hop") {
    equal(session.review.hash(), stored.hashesOnFrame20[title], title);
    return;
  }
  const old = title === "second.bvh" ? place.setup : setups[`${title.split(":")[0]} 0`];
  // A null stood for a guess, which the open session spells out.
  const { props, checks, actors } = JSON.parse(old, (_, value) => value ?? undefined);
  partialDeepStrictEqual(session.setup, { props, checks, actors });
}

async function fill() {
  Object.assign(localStorage, stored.localStorage);
  for (const [key, value] of Object.entries(stored.database)) {
    const path = `flags/inputs/${value.name?.replace("second", "skating-walk")}`;
    await set(
      key,
      value.name ? { ...value, bytes: new Uint8Array(readFileSync(path)) } : value,
      database,
    );
  }
}

test("its place, queue, edits, flags, verdicts and preferences are all there, also after a reload", async () => {
  let tab = await Tab.first(fill);
  for (const _ of ["first", "again"]) {
    const { store, queue, flags, preferences } = tab;
    deepEqual(
      [store.transport.frame, store.transport.range[0], preferences.author],
      [20, 20, "lead"],
    );
    isAsStored(store, "second.bvh");
    deepEqual(flags.file, JSON.parse(stored.database.flags));
    deepEqual(
      queue.all.filter(({ decision }) => decision).map(({ title }) => title),
      ["skating-walk.bvh"],
    );
    for (const title of Object.keys(stored.hashesOnFrame20)) {
      const { file } = queue.all.find(({ file }) => title.startsWith(file.name));
      await tab.run("show", { file, clip: 0 });
      const { index = 0 } =
        tab.inspection.clips.find(({ name }) => title.endsWith(`: ${name}`)) ?? {};
      await tab.run("show", { file, clip: index });
      await store.transport.seek(20);
      isAsStored(store, title);
      // That page deleted this flag and brought it back, which gave its setup another key.
      if (title === "skating-walk.bvh") ok(isOfSetupOnScreen(store, flags.file.flags[0]));
    }
    store.transport.range = [20, 119];
    tab.status.changed();
    tab = await tab.reload();
  }
});
