// Several actors, and flags that are visited, leave each take's own edits as they are.
import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "node:test";
import { showFlag } from "../../web/state/visits.js";
import { reed, Tab, walk } from "./page.js";

const FLOOR = "take.space.floor_m";
const WEIGHT = "correctors.plant.weight";
const shoot = { "s/a.bvh": walk(0), "s/b.bvh": walk(1), "s/cut.bvh": "HIERARCHY" };

async function tabWith(files) {
  const tab = await Tab.first();
  await tab.drop(files);
  return tab;
}

const flag = (tab, id) => tab.run("addFlag", { flag: { id, note: id } });
const visit = (tab, id) => showFlag(tab, tab.flags.find(id));

test("a scene has its files' later corrections, and its last actor keeps those of its take", async () => {
  const tab = await tabWith(shoot);
  await tab.edit({ addActor: 2 });
  await tab.drop({ "b.bvh": walk(1) });
  await tab.show("b.bvh");
  await tab.store.set(FLOOR, 0.03);
  await tab.store.set(WEIGHT, 0.25);
  await tab.show("a.bvh");
  equal(tab.value(FLOOR), 0.03);
  await tab.run("chooseActor", { id: tab.store.session.setup.actors[0].id });
  await tab.edit("removeActor");
  deepEqual(
    [FLOOR, WEIGHT, "placement.x_m"].map((key) => tab.value(key)),
    [0.03, 0.25, 0],
  );
});

test("settings for all takes reach a scene, and leave it again", async () => {
  const tab = await tabWith(shoot);
  await tab.edit({ addActor: 2 });
  await tab.show("b.bvh");
  await tab.store.set(WEIGHT, 0.5);
  await tab.run("shareSettings");
  await tab.show("a.bvh");
  equal(tab.value(WEIGHT), 0.5);
  await tab.run("unshareSettings");
  deepEqual([tab.value(WEIGHT), tab.store.session.setup.actors.length], [1, 2]);
});

test("an edit of a flag's scene says that it replaces the reviewer's, and a removal files nothing", async () => {
  const tab = await tabWith(shoot);
  await tab.edit({ addActor: 2 });
  await flag(tab, "two");
  await tab.store.set(WEIGHT, 0.5);
  const own = tab.store.corrections.all;
  await visit(tab, "two");
  await tab.edit("removeActor");
  deepEqual(tab.store.corrections.all, own);
  await visit(tab, "two");
  await tab.store.set("checks.pop.limit", 0.2);
  match(tab.notice, /replaces an earlier edit/);
});

test("sharing a flag's settings keeps the take's own", async () => {
  const tab = await tabWith(shoot);
  await flag(tab, "a");
  await tab.store.set(WEIGHT, 0.5);
  await visit(tab, "a");
  await tab.run("shareSettings");
  await tab.run("restoreEdits");
  equal(tab.value(WEIGHT), 0.5);
});

test("a flag leads to its own take from a damaged one, and Back to mine stays on that take", async () => {
  const tab = await tabWith(shoot);
  for (const name of ["a.bvh", "b.bvh"]) {
    await tab.show(name);
    await flag(tab, name);
    await tab.store.set(WEIGHT, 0.5);
  }
  await visit(tab, "a.bvh");
  await tab.show("cut.bvh");
  await visit(tab, "a.bvh");
  equal(tab.store.take.file.name, "s/a.bvh");
  await tab.show("a.bvh");
  await visit(tab, "a.bvh");
  await tab.show("b.bvh");
  await visit(tab, "b.bvh");
  await tab.status.notice.action.run();
  deepEqual([tab.store.take.file.name, tab.value(WEIGHT)], ["s/b.bvh", 0.5]);
});

test("the rest of a drop that brings a missing file is opened too", async () => {
  const first = await tabWith({ "a.bvh": walk(0) });
  await flag(first, "a");
  const tab = await tabWith({ "a.flags.json": first.flags.text });
  await tab.drop(shoot);
  deepEqual([tab.titles.length, tab.store.take.file.name], [3, "s/a.bvh"]);
});

test("a glTF plays with the buffer that it came with, whatever others have that name", async () => {
  const { "reed.gltf": model, "reed.bin": first } = reed();
  const second = Buffer.concat([first, Buffer.alloc(4)]);
  const tab = await tabWith(shoot);
  const bytes = () => tab.store.files.library.size(tab.store.session.setup.inputs[1].sha256);
  await tab.drop({ "one.gltf": model, "reed.bin": first });
  await tab.drop({ "two.gltf": `${model} `, "reed.bin": second });
  equal(bytes(), second.length);
  await tab.show("one.gltf");
  equal(bytes(), first.length);
  await tab.drop({ "one.gltf": model, "reed.bin": second });
  equal(bytes(), second.length);
  await tab.run("undo");
  equal(bytes(), first.length);
});

test("a prop that is added on a flag's setup joins the take's own, which a sign leads back to", async () => {
  const bar = (x) => ({ prop: [9, { from: [x, 0, 0], to: [x, 2, 0] }] });
  let tab = await tabWith(shoot);
  await flag(tab, "a");
  await tab.edit(bar(1));
  await visit(tab, "a");
  tab = await tab.reload();
  await tab.edit(bar(2));
  await tab.status.notices.find(({ action }) => action).action.run();
  deepEqual([tab.store.session.setup.props.length, tab.status.notices], [2, []]);
});
