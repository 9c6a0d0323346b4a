// A flag keeps what the reviewer saw and wrote.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import {
  closeNote,
  draw,
  editNote,
  flagFinding,
  flagRange,
  flagThisFrame,
  reply,
  saveNote,
} from "../../web/state/flagging.js";
import { isOfSetupOnScreen } from "../../web/state/flags-on-take.js";
import { showFlag, showNeighbour } from "../../web/state/visits.js";
import { Tab, walk } from "./page.js";

const STROKE = [
  [0, 0],
  [0.5, 0.25],
];
const flagsOf = (tab) => tab.flags.file.flags;

async function onWalk() {
  const tab = await Tab.first();
  await tab.drop({ "a.bvh": walk() });
  return tab;
}

async function flag(tab, note) {
  await flagThisFrame(tab);
  await closeNote(tab, note, false);
  return flagsOf(tab).at(-1).id;
}

/** Edits are told apart by the millisecond. */
async function revise(tab, id, fields) {
  await pause(2);
  await tab.run("reviseFlag", { id, fields, label: "edit" });
}

test("a drawing after a change of setting, or of pass, is a flag of its own", async () => {
  const tab = await onWalk();
  await draw(tab, STROKE);
  await draw(tab, STROKE);
  await tab.store.set("correctors.plant.weight", 0.5);
  await draw(tab, STROKE);
  tab.view.overlay({ pass: "root" });
  await draw(tab, STROKE);
  deepEqual(
    flagsOf(tab).map(({ drawing }) => drawing.length),
    [2, 1, 1],
  );
});

for (const order of ["draw note range", "draw range", "range draw", "note draw range"])
  test(`"${order}" makes one flag`, async () => {
    const tab = await onWalk();
    const { transport } = tab.store;
    transport.range = [4, 15];
    await transport.seek(4);
    const hash = tab.store.session.review.hash();
    for (const act of order.split(" ")) {
      await transport.seek(9);
      if (act === "draw") await draw(tab, STROKE);
      else
        await (act === "note" ? flagThisFrame : flagRange)(tab).then(() =>
          closeNote(tab, "slides", false),
        );
    }
    const seen = flagsOf(tab).map((it) => [
      it.frame,
      it.end,
      it.drawing_frame,
      it.note,
      it.drawing,
      it.hash,
    ]);
    deepEqual(seen, [[4, 15, 9, "slides", [STROKE], hash]]);
    await transport.seek(0);
    await showFlag(tab, flagsOf(tab)[0]);
    deepEqual([transport.frame, tab.notice], [9, undefined]);
  });

test("Escape keeps a typed note, and drops only an empty new flag", async () => {
  const tab = await onWalk();
  const steps = tab.store.history.done.length;
  await flagThisFrame(tab);
  await closeNote(tab, "", true);
  deepEqual([flagsOf(tab), tab.store.history.done.length], [[], steps]);
  await flagThisFrame(tab);
  await saveNote(tab, "ha");
  await closeNote(tab, "half", true);
  equal(flagsOf(tab)[0].note, "half");
  await tab.run("undo");
  deepEqual(flagsOf(tab), []);
});

test("Delete and Undo gives back the very flag, in its place and of the setup on screen", async () => {
  const tab = await onWalk();
  const ids = [await flag(tab, "one"), await flag(tab, "two")];
  const { text } = tab.flags;
  for (const id of ids) await tab.run("deleteFlag", { id });
  for (const _ of ids) await tab.run("undo");
  equal(tab.flags.text, text);
  ok(flagsOf(tab).every((own) => isOfSetupOnScreen(tab.store, own)));
});

test("a reply is changed and removed", async () => {
  const tab = await onWalk();
  await flag(tab, "one");
  const texts = () => flagsOf(tab)[0].replies.map(({ text }) => text);
  for (const text of ["a", "b"]) await reply(tab, flagsOf(tab)[0], text);
  await reply(tab, flagsOf(tab)[0], "c", flagsOf(tab)[0].replies[0]);
  deepEqual(texts(), ["c", "b"]);
  await reply(tab, flagsOf(tab)[0], "", flagsOf(tab)[0].replies[0]);
  deepEqual(texts(), ["b"]);
  await tab.run("undo");
  deepEqual(texts(), ["c", "b"]);
});

test("Down and Up stop at each of several flags on one frame", async () => {
  const tab = await onWalk();
  await tab.store.transport.seek(5);
  const ids = [await flag(tab, "one"), await flag(tab, "two")];
  await tab.store.transport.seek(0);
  const seen = [];
  for (const direction of [1, 1, 1, -1])
    seen.push(await showNeighbour(tab, direction).then(() => tab.selection.flag));
  deepEqual(seen, [ids[0], ids[1], ids[1], ids[0]]);
});

test("a finding is flagged once", async () => {
  const tab = await onWalk();
  const finding = { start: 3, end: 8, joint: "leftFoot", check: "foot-skate", summary: "slides" };
  for (const _ of [1, 2]) await flagFinding(tab, finding);
  equal(flagsOf(tab).length, 1);
});

test("a colleague's copy is merged field by field, told of, and undone", async () => {
  const tab = await onWalk();
  const id = await flag(tab, "first");
  const shared = tab.flags.text;
  await revise(tab, id, { note: "theirs" });
  await reply(tab, flagsOf(tab)[0], "seen");
  await flag(tab, "new");
  const theirs = tab.flags.text;
  while (tab.flags.text !== shared) await tab.run("undo");
  await revise(tab, id, { status: "resolved", end: 12 });
  const mine = tab.flags.text;

  await tab.drop({ "their.flags.json": theirs });
  const { note, status, end, replies } = flagsOf(tab)[0];
  deepEqual(
    [note, status, end, replies.map(({ text }) => text)],
    ["theirs", "resolved", 12, ["seen", "Earlier note: first"]],
  );
  match(tab.notice, /brought 1 new flag, 1 note and 2 replies/);
  await tab.drop({ "old.flags.json": shared });
  match(tab.notice, /nothing new|1 reply/);
  equal(flagsOf(tab)[0].note, "theirs");
  while (flagsOf(tab).length > 1) await tab.run("undo");
  equal(tab.flags.text, mine);
});

test("copies that do not say when they were edited keep what is resolved, and the range", async () => {
  const tab = await onWalk();
  await flag(tab, "first");
  const copy = (fields) =>
    JSON.stringify({
      ...tab.flags.file,
      flags: [{ ...flagsOf(tab)[0], id: "old", edited: undefined, ...fields }],
    });
  await tab.drop({ "a.flags.json": copy({ status: "resolved", end: 12 }) });
  await tab.drop({ "b.flags.json": copy({}) });
  const { status, end } = tab.flags.find("old");
  deepEqual([status, end], ["resolved", 12]);
});

test("an old tab's late edits give way to newer ones, and lose no words", async () => {
  const tab = await onWalk();
  const id = await flag(tab, "first");
  await tab.flags.sync();
  const old = await Tab.open();
  const { store } = old.flags;
  old.flags.store = null;
  await revise(old, id, { note: "stale", end: 5 });
  await revise(old, id, { status: "resolved" });
  await revise(tab, id, { note: "newer", end: 20 });
  await tab.flags.sync();
  await old.flags.use(store);
  await tab.flags.sync();
  const { note, end, status, replies } = flagsOf(tab)[0];
  deepEqual(
    [note, end, status, replies.map(({ text }) => text)],
    ["newer", 20, "resolved", ["Other note: stale"]],
  );
  match(old.notice, /range of the flag on frame 0 was changed elsewhere.*note of the flag/);
});

test("a note that is left open writes nothing over another tab's", async () => {
  const tab = await onWalk();
  const id = await flag(tab, "first");
  editNote(tab, flagsOf(tab)[0]);
  await revise(tab, id, { note: "elsewhere" });
  await closeNote(tab, "first", false);
  equal(flagsOf(tab)[0].note, "elsewhere");
});

test("a flag whose take is missing asks for it, and then goes to its frame", async () => {
  const maker = await onWalk();
  await maker.store.transport.seek(7);
  await flag(maker, "here");
  await maker.flags.sync();
  const tab = await Tab.first();
  await tab.drop({ "a.flags.json": maker.flags.text });
  match(tab.notice, /a.bvh is missing/);
  await tab.drop({ "a.bvh": walk() });
  deepEqual([tab.inspection.name, tab.store.transport.frame], ["a.bvh", 7]);
});
