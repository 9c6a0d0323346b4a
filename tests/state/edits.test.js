// Edits belong to what they were made on.
import { deepEqual, equal, match, notEqual, ok, rejects } from "node:assert/strict";
import { test } from "node:test";
import { reed, skinned, Tab, walk } from "./page.js";

const FLOOR = "take.space.floor_m";
const WEIGHT = "correctors.plant.weight";
const shoot = { "shoot/a.bvh": walk(0), "shoot/b.bvh": walk(1) };
const hero = { "hero.glb": skinned(walk(0, 1)) };
const pole = { prop: [0, { from: [0.3, 0, 0], to: [0.3, 2.5, 0], radius_m: 0.02 }] };
const heightOf = ({ from, to }) => Number((to[1] - from[1]).toFixed(6));

async function tabWith(files) {
  const tab = await Tab.first();
  await tab.drop(files);
  return tab;
}

test("corrections outlive another folder, the same folder with one more file, and a reload", async () => {
  let tab = await tabWith(shoot);
  await tab.store.set(FLOOR, 0.07);
  await tab.edit({ role: { of_character: false, role: "leftToes", node: null } });
  await tab.drop({ "other/c.bvh": walk(2), "other/d.bvh": walk(3) });
  notEqual(tab.value(FLOOR), 0.07);
  tab = await tab.reload();
  await tab.drop({ ...shoot, "shoot/0.bvh": walk(4) });
  await tab.show("a.bvh");
  deepEqual([tab.value(FLOOR), tab.inspection.roles.leftToes], [0.07, undefined]);
});

test("another file of the same name is offered the edits, and never given them unasked", async () => {
  const tab = await tabWith({ "a.bvh": walk(0) });
  await tab.store.set(FLOOR, 0.07);
  await tab.drop({ "a.bvh": walk(5) });
  notEqual(tab.value(FLOOR), 0.07);
  await tab.status.notice.action.run();
  equal(tab.value(FLOOR), 0.07);
});

test("an unedited take has the usual settings, until they are shared", async () => {
  const tab = await tabWith(shoot);
  await tab.store.set(WEIGHT, 0.5);
  await tab.edit(pole);
  await tab.show("b.bvh");
  deepEqual([tab.value(WEIGHT), tab.inspection.props], [1, []]);
  await tab.show("a.bvh");
  await tab.run("shareSettings");
  await tab.show("b.bvh");
  deepEqual([tab.value(WEIGHT), tab.inspection.props], [0.5, []]);
  await tab.run("unshareSettings");
  equal(tab.value(WEIGHT), 1);
});

test("an edit that waits behind a change of take is not made on the next", async () => {
  const tab = await tabWith(shoot);
  await Promise.all([tab.show("b.bvh"), tab.store.set(WEIGHT, 0.5)]);
  deepEqual([tab.inspection.name, tab.value(WEIGHT)], ["b.bvh", 1]);
});

test("the chosen character outlasts a take with its own mesh", async () => {
  const tab = await tabWith({ ...shoot, "shoot/m.glb": skinned(walk(9)) });
  await tab.drop(hero, "character");
  await tab.show("m.glb");
  equal(tab.inspection.character, null);
  await tab.show("b.bvh");
  equal(tab.inspection.character.name, "hero.glb");
});

test("a character's roles and its removal hold on takes that were edited earlier", async () => {
  const tab = await tabWith({ ...shoot, ...hero });
  await tab.store.set(WEIGHT, 0.5);
  await tab.show("b.bvh");
  await tab.edit({ role: { of_character: true, role: "leftToes", node: null } });
  await tab.show("a.bvh");
  deepEqual([tab.inspection.character.roles.leftToes, tab.value(WEIGHT)], [undefined, 0.5]);
  await tab.edit({ character: [] });
  await tab.show("b.bvh");
  equal(tab.inspection.character, null);
});

test("Undo after a change of clip goes back to the clip, and not to another take", async () => {
  const tab = await tabWith({ ...shoot, ...reed("shoot/") });
  await tab.store.set(WEIGHT, 0.5);
  await tab.show("reed");
  await tab.queue.showClip(1);
  await tab.run("undo");
  deepEqual([tab.inspection.name, tab.inspection.clip], ["reed.gltf", 0]);
  await tab.run("undo");
  deepEqual([tab.inspection.name, tab.value(WEIGHT)], ["a.bvh", 1]);
  match(tab.notice, /^Undid the plant weight, on shoot\/a.bvh/);
});

test("a tree's length is the tree's alone", async () => {
  const tab = await tabWith(reed());
  const { frames, fps } = tab.inspection;
  await tab.edit({ tree: { addState: 0 } });
  await tab.store.set("take.duration_s", 7);
  await tab.store.set("take.kind", "clip");
  equal(tab.inspection.frames, frames);
  await tab.store.set("take.kind", "tree");
  equal(tab.inspection.frames, 7 * fps + 1);
  await tab.edit({ tree: { removeState: 0 } });
  equal(tab.inspection.frames, frames);
  await tab.queue.showClip(1);
  equal(tab.value("take.duration_s"), undefined);
});

test("a renamed state or parameter is followed, and one in use cannot be removed", async () => {
  const tab = await tabWith(reed());
  for (const tree of [{ addState: 0 }, { addState: 1 }, "addTransition", { addBlendClip: 1 }])
    await tab.edit({ tree });
  await tab.edit({ tree: { set: ["states.1.name", "bend"] } });
  await tab.edit({ tree: { set: ["parameters.0.name", "wind"] } });
  const { states, transitions } = tab.store.session.setup.actors[0].take.tree;
  deepEqual(
    [transitions[0].to, transitions[0].conditions[0].parameter, states[1].blend.parameter],
    ["bend", "wind", "wind"],
  );
  await rejects(tab.edit({ tree: { removeParameter: 0 } }), /wind is still used by the state bend/);
});

test("a slider stays where it is put, and reaches past every threshold", async () => {
  const tab = await tabWith(reed());
  const edits = [
    { addState: 0 },
    { addState: 1 },
    "addTransition",
    { set: ["transitions.0.conditions.0.value", 3] },
    { set: ["parameters.0.max_rate", 0.1] },
    { key: [0, 5, 0.8] },
  ];
  for (const tree of edits) await tab.edit({ tree });
  await tab.store.transport.seek(5);
  const [{ value, max }] = tab.store.session.review.sliders();
  ok(value === 0.8 && max > 3 && tab.store.session.review.treeStatus().parameters.speed < 0.1);
});

test("hand-set contacts stay at their moments, at any rate and back", async () => {
  const tab = await tabWith({ "a.bvh": walk() });
  const overrides = () =>
    tab.store.session.setup.actors[0].contacts.overrides.map(({ start, end }) => [start, end]);
  await tab.edit({ contacts: [{ joint: "leftFoot", start: 5, end: 11, contact: true }] });
  await tab.store.set("fps", 120);
  deepEqual(overrides(), [[20, 44]]);
  await tab.store.set("fps", 7);
  await tab.store.set("fps", null);
  deepEqual(overrides(), [[5, 11]]);
});

test("a new actor has copies of the props that it grips, which keep their size under another take", async () => {
  const tab = await tabWith({ "a.bvh": walk() });
  await tab.edit({ addActor: 2 });
  await tab.edit(pole);
  await tab.edit({ contacts: [{ joint: "leftHand", start: 2, end: 9, contact: true }] });
  const [before] = tab.inspection.props;
  await tab.edit({ addActor: 2 });
  deepEqual(
    tab.inspection.props.map(({ from }) => (from[0] - before.from[0]).toFixed(6)),
    ["2.000000"],
  );
  await tab.drop(reed());
  equal(tab.inspection.name, "reed.gltf");
  deepEqual(tab.inspection.props.map(heightOf), [2.5]);
});

test("refusals are in the words of the screen", async () => {
  const tab = await tabWith(reed());
  const refusal = (work) =>
    work.then(
      () => "accepted",
      ({ message }) => message,
    );
  equal(
    await refusal(tab.store.set("playback.laps", 1.5, "laps")),
    "Laps: `1.5` is no whole number from 0",
  );
  match(await refusal(tab.store.set("playback.time", 99, "start")), /^Start: 99 s is out of range/);
  await tab.edit({ tree: { addState: 0 } });
  await tab.edit({ tree: { addState: 0 } });
  const { name } = tab.store.session.setup.actors[0].take.tree.states[0];
  match(
    await refusal(tab.edit({ tree: { set: ["states.1.name", name] } })),
    /^Edit: state 2 name: an earlier state/,
  );
});
