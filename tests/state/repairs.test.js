// A repair belongs to its take, and stays on its moments.
import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import {
  addRepair,
  changeKind,
  changeRepair,
  removeRepair,
  repairsOf,
} from "../../web/state/repairs.js";
import { Tab, walk } from "./page.js";

const ranges = ({ store }) => repairsOf(store).map(({ kind, start, end }) => [kind, start, end]);

test("repairs outlast a reload, a change of rate and an undo, and no other take gets them", async () => {
  let tab = await Tab.first();
  await tab.drop({ "one/a.bvh": walk(0), "two/a.bvh": walk(1) });
  await tab.show("one");
  await addRepair(tab.store, "leftHand");
  await changeRepair(tab.store, 0, { start: 4, end: 5, hertz: 4 });
  await changeKind(tab.store, 0, "spike");
  tab = await tab.reload();
  deepEqual(ranges(tab), [["spike", 4, 5]]);

  await tab.store.set("fps", 60);
  deepEqual(ranges(tab), [["spike", 7, 11]]);
  await removeRepair(tab.store, 0);
  deepEqual(ranges(tab), []);
  await tab.run("undo");
  deepEqual(ranges(tab), [["spike", 7, 11]]);
  await tab.show("two");
  deepEqual(ranges(tab), []);
});
