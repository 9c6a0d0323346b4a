import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Library } from "../../web/core/index.js";
import { Tab } from "./page.js";

const cases = (...names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(`tests/cases/research/${name}`)]));

test("statistics and prompts go with their takes, and are not queued", async () => {
  const tab = await Tab.first();
  const statistics = ["normalised/Mean.npy", "normalised/Std.npy"];
  await tab.drop(cases("normalised/sample.npy"));
  assert.match(tab.notice, /drop all three together/);
  await tab.drop(
    cases("kimodo/meta.json", "kimodo/motion.npz", ...statistics, "normalised/sample.npy"),
  );
  assert.deepEqual(tab.titles, ["kimodo/motion.npz", "normalised/sample.npy"]);
  assert.equal(tab.inspection.clips[0].name, "A tall person walks.");
  await tab.show("sample");
  assert.match((await tab.reload()).inspection.arrays.read_as, /^normalised features/);
});

test("a body model stays with its take's file", async () => {
  let tab = await Tab.first();
  await tab.drop(cases("amass.npz", "results.npy"));
  await tab.show("amass");
  await tab.drop(cases("body_model.pkl"), "body model");
  await tab.show("results");
  tab = await tab.reload();
  await tab.show("amass");
  assert.equal(tab.inspection.arrays.body_model, "body_model.pkl");
  await tab.edit({ bodyModel: null });
  assert.match(tab.inspection.warnings.join(), /approximate/);
});

test("ticked takes stand in a row, each with its prompt, its pace and its edits", async () => {
  const tab = await Tab.first();
  await tab.drop(cases("amass.npz", "samples.npy"));
  await tab.show("amass");
  await tab.edit({ set: { "correctors.plant.weight": 0.25 } });
  await tab.show("samples");
  for (const { key } of tab.queue.all) tab.queue.ticked.add(key);
  await tab.queue.compare();

  const { actors } = tab.store.session.setup;
  assert.deepEqual(
    actors.map(({ id, take, correctors }) => [id, take.fps, correctors.plant.weight]),
    [
      ["amass.npz", undefined, 0.25],
      ["a walk (samples.npy)", "20", 1],
      ["a <b>stroll</b> (samples.npy)", "20", 1],
    ],
  );
  // The second sample begins 24 cm along the walk.
  assert.equal(actors[2].placement.z_m, -0.24);

  await tab.run("chooseActor", { id: actors[2].id });
  await tab.edit({ set: { "correctors.plant.weight": 0.5 } });
  const inTheRow = tab.store.session.review.bake(
    "a.bvh",
    { frames: [0, 1e6] },
    [],
    new Library(),
  )[0];
  const stroll = tab.queue.all[2];
  await tab.queue.decide("approved", "");
  assert.equal(tab.inspection.actors.length, 3);
  assert.deepEqual(
    tab.queue.all.map(({ decision }) => decision),
    [undefined, undefined, "approved"],
  );
  await tab.show("amass");
  assert.equal(tab.inspection.actors.length, 1);
  await tab.queue.show(stroll);
  assert.deepEqual([tab.value("correctors.plant.weight"), tab.inspection.fps], [0.5, 20]);
  assert.equal(tab.store.session.setup.actors[0].placement.x_m, 0);
  assert.deepEqual(inTheRow, tab.store.session.review.bake("a.bvh", {}, [], new Library())[0]);
});
