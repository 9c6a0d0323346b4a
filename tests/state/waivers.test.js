// A waiver belongs to its take, through every export of it.
import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { noteWaiver, takeWaiverBack, waive, waiversOf } from "../../web/state/waivers.js";
import { Tab, walk } from "./page.js";

const POP = { check: "pop", joint: "leftHand", start: 4, end: 5 };
const NOTED = [{ ...POP, fps: "30", note: "a flick" }];

async function waivedTab() {
  const tab = await Tab.first();
  await tab.drop({ "one/a.bvh": walk(0), "two/a.bvh": walk(1) });
  await tab.show("one");
  await waive(tab.store, POP);
  await noteWaiver(tab.store, 0, "a flick");
  return tab;
}

test("a dropped export has the waivers of the last one, at their own rate", async () => {
  const tab = await (await waivedTab()).reload();
  await tab.drop({ "one/a.bvh": walk(2).replace("0.033333\n", "0.016667\n") });
  deepEqual([tab.inspection.fps, waiversOf(tab.store)], [60, NOTED]);
  await takeWaiverBack(tab.store, 0);
  await tab.drop({ "one/a.bvh": walk(3) });
  deepEqual(waiversOf(tab.store), []);
});

test("no other take gets them, even where settings are shared", async () => {
  const tab = await waivedTab();
  await tab.run("shareSettings");
  deepEqual(waiversOf(tab.store), NOTED);
  await tab.show("two");
  deepEqual(waiversOf(tab.store), []);
});

test("forgetting a take's edits forgets its waivers", async () => {
  const tab = await waivedTab();
  await tab.run("forgetEdits");
  deepEqual(waiversOf(tab.store), []);
});

test("among several actors a waiver is for one, and goes with it", async () => {
  const tab = await waivedTab();
  await tab.edit({ addActor: 1.5 });
  await waive(tab.store, POP);
  deepEqual(
    waiversOf(tab.store).map(({ actor }) => actor),
    [undefined, "actor-2"],
  );
  await tab.edit("removeActor");
  deepEqual(waiversOf(tab.store), NOTED);
});
