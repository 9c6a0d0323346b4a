// Nothing that is dropped vanishes.
import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "node:test";
import { reed, skinned, Tab, walk } from "./page.js";

const log = "frame,weight\n0,0\n23,1\n";

test("a take that lends its skin to the others is queued too, however many they are", async () => {
  for (const count of [2, 9]) {
    const tab = await Tab.first();
    const bare = Array.from({ length: count }, (_, at) => [`pack/${at}.bvh`, walk(at)]);
    await tab.drop({ ...Object.fromEntries(bare), "pack/skin.glb": skinned(walk(20)) });
    deepEqual(tab.titles, [...bare.map(([name]) => name), "pack/skin.glb"]);
    equal(tab.inspection.character.name, "skin.glb");
  }
});

test("a body with no motion is the character, and no take", async () => {
  const tab = await Tab.first();
  await tab.drop({ "a.bvh": walk(), "hero.glb": skinned(walk(0, 1)) });
  deepEqual([tab.titles, tab.inspection.character.name], [["a.bvh"], "hero.glb"]);
});

test("two files with meshes are both takes, and so are a human and what is none", async () => {
  const tab = await Tab.first();
  await tab.drop({ "one.glb": skinned(walk(0)), "two.glb": skinned(walk(1)) });
  deepEqual([tab.titles, tab.inspection.character], [["one.glb", "two.glb"], null]);
  await tab.drop({ ...reed(), "a.bvh": walk() });
  deepEqual(tab.titles, ["a.bvh", "reed.gltf"]);
  await tab.show("reed");
  equal(tab.inspection.name, "reed.gltf");
});

test("strays and damaged files are named, and stop nothing", async () => {
  const tab = await Tab.first();
  const strays = { "notes.txt": "hello", "meta.json": '{"fps": 12}', "bad.flags.json": "{" };
  await tab.drop({ ...strays, "cut.bvh": "HIERARCHY", "a.bvh": walk() });
  deepEqual(
    [tab.inspection.name, tab.inspection.fps, tab.titles],
    ["a.bvh", 30, ["a.bvh", "cut.bvh"]],
  );
  match(tab.notice, /cut.bvh:1.*bad.flags.json.*Not used: notes.txt, meta.json\./);
});

test("a damaged take gets a verdict of its own, and no flag or edit", async () => {
  const tab = await Tab.first();
  await tab.drop({ "a.bvh": walk(), "cut.bvh": "HIERARCHY" });
  await tab.show("cut");
  match(tab.store.place.problem, /^cut.bvh:1/);
  await tab.status.attempt(() => tab.run("addFlag", { flag: { id: "f" } }));
  await tab.status.attempt(() => tab.store.set("fps", 60));
  await tab.queue.decide("retake", "");
  deepEqual(
    [tab.flags.file.verdicts.map(({ take }) => take), tab.flags.file.flags],
    [["cut.bvh"], []],
  );
  deepEqual(
    [tab.inspection.name, tab.inspection.fps, tab.store.place.problem],
    ["a.bvh", 30, null],
  );
});

test("a lone take joins a folder's queue, and Undo takes a drop back", async () => {
  const tab = await Tab.first();
  await tab.drop({ "a.bvh": walk(0), "b.bvh": walk(1) });
  await tab.drop({ "c.bvh": walk(2) });
  await tab.show("a.bvh");
  await tab.drop({ "d.bvh": walk(3), "e.bvh": walk(4) });
  await tab.run("undo");
  deepEqual([tab.titles, tab.inspection.name], [["a.bvh", "b.bvh", "c.bvh"], "a.bvh"]);
});

test("a recorder's three files each find their place, or are refused", async () => {
  const tab = await Tab.first();
  await tab.drop({ "a.bvh": walk() });
  await tab.drop({ "1.bvh": walk(1), "2.bvh": walk(2) }, "against");
  match(tab.notice, /1.bvh and 2.bvh do not tell which is which/);
  await tab.drop({ "channels.csv": log, "ghost.bvh": walk(1), "solved.bvh": walk(2) }, "against");
  const { against, ghost, channels } = tab.inspection;
  deepEqual([against.name, ghost.name, channels], ["solved.bvh", "ghost.bvh", "channels.csv"]);
});

test("settings that come with several takes are for all of them", async () => {
  const tab = await Tab.first();
  const settings = '{"actors": [{"correctors": {"plant": {"weight": 0.25}}}]}';
  await tab.drop({ "a.bvh": walk(0), "b.bvh": walk(1), "soft.setup.json": settings });
  await tab.show("b.bvh");
  equal(tab.value("correctors.plant.weight"), 0.25);
});

test("a verdict on a glTF is not on a new export of its buffer", async () => {
  const tab = await Tab.first();
  const longer = Buffer.concat([reed()["reed.bin"], Buffer.alloc(4)]);
  await tab.drop({ ...reed("v1/"), ...reed("v2/"), "v2/reed.bin": longer });
  await tab.queue.decide("approved", "");
  await tab.show("v2/");
  equal(tab.queue.present.decision, undefined);
  await tab.queue.decide("retake", "");
  deepEqual(
    tab.queue.all.flatMap(({ decision }) => decision ?? []),
    ["approved", "retake"],
  );
});

test("a good take plays, however many damaged ones come before it", async () => {
  const tab = await Tab.first();
  const damaged = [1, 2, 3, 4, 5, 6].map((at) => [`s/bad${at}.bvh`, `junk ${at}`]);
  await tab.drop({ ...Object.fromEntries(damaged), "s/z.bvh": walk(0) });
  equal(tab.store.take.file.name, "s/z.bvh");
  match(tab.notice, /^6 files cannot be read/);
});
