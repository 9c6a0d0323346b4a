// A seeded random walk over the commands.
import { deepEqual, equal, ok } from "node:assert/strict";
import { test } from "node:test";
import { isPanic } from "../../web/core/errors.js";
import { reply } from "../../web/state/flagging.js";
import { showFlag } from "../../web/state/visits.js";
import { reed, skinned, Tab, walk } from "./page.js";

const SEEDS = (process.env.STILLPOINT_SEEDS ?? "1,2,3").split(",").map(Number);
const COMMANDS = 1000;

const short = (first) => walk(first, 8);
const shoot = {
  "shoot/a.bvh": short(0),
  "shoot/b.bvh": short(1),
  "shoot/cut.bvh": "HIERARCHY",
  ...reed("shoot/"),
};
const hero = { "hero.glb": skinned(walk(0, 1)) };
const DROPS = [
  shoot,
  { ...shoot, "shoot/c.bvh": short(2), "shoot/notes.txt": "hello" },
  { "other/a.bvh": short(3), "other/skin.glb": skinned(short(4)) },
  { "lone.bvh": short(5) },
  reed(),
];

function chance(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

/**
 * Each is its weight, what it may remove, and what it does. It may change no correction of another file,
 * but for a character's, and the reviewer's own.
 */
function actions({ below, pick }, copies) {
  const onFlag = (work) => (tab) => {
    const flag = pick(tab.flags.file.flags);
    return flag && work(tab, flag);
  };
  const revise = (fields) =>
    onFlag((tab, flag) =>
      tab.run("reviseFlag", { id: flag.id, fields: fields(flag), label: "edit" }),
    );
  const values = [
    ["correctors.plant.weight", [0.25, 0.5, 1, "heavy"]],
    ["correctors.root.enabled", [true, false]],
    ["checks.pop.limit", [0.01, 0.2]],
    ["take.space.floor_m", [0.03, -0.02, null]],
    ["take.space.up", ["y", null]],
    ["fps", [24, 60, null]],
    ["playback.speed", [0.5, 1]],
    ["placement.x_m", [0, 3]],
  ];
  const toes = (of_character) => ({
    role: { of_character, role: pick(["leftToes", "rightToes"]), node: null },
  });
  return {
    set: [
      16,
      "",
      (tab) => [pick(values)].map(([key, choices]) => tab.store.set(key, pick(choices)))[0],
    ],
    role: [3, "", (tab) => tab.edit(toes(below(2) === 0))],
    prop: [
      3,
      "",
      (tab) =>
        tab.edit({ prop: [below(2), below(3) ? { from: [below(3), 0, 0], to: [1, 2, 0] } : null] }),
    ],
    contact: [
      3,
      "",
      (tab) =>
        tab.edit({
          contacts: [{ joint: "leftFoot", start: below(3), end: 4, contact: below(2) === 0 }],
        }),
    ],
    tree: [
      3,
      "corrections",
      async (tab) => {
        await tab.edit({
          tree: pick([{ addState: 0 }, { removeState: 0 }, { removeState: 0 }, "addTransition"]),
        });
      },
    ],
    kind: [2, "", (tab) => tab.store.set("take.kind", pick(["clip", "clip", "tree"]))],
    actor: [
      2,
      "corrections",
      (tab) => tab.edit(pick([{ addActor: 2 }, "removeActor", "removeActor"])),
    ],
    character: [
      2,
      "",
      (tab) => (below(3) ? tab.edit({ character: [] }) : tab.drop(hero, "character")),
    ],
    recording: [
      1,
      "",
      (tab) =>
        below(2)
          ? tab.edit({ recordings: ["against", []] })
          : tab.drop({ "out.bvh": short(6) }, "against"),
    ],
    share: [1, "corrections", (tab) => tab.run(pick(["shareSettings", "unshareSettings"]))],
    forget: [1, "corrections", (tab) => tab.run("forgetEdits")],
    drop: [4, "", (tab) => tab.drop(pick(DROPS))],
    show: [12, "", (tab) => tab.queue.all[0] && tab.queue.show(pick(tab.queue.all))],
    verdict: [5, "verdicts", (tab) => tab.queue.decide(pick(["approved", "retake"]), "")],
    flag: [4, "", (tab) => tab.run("addFlag", { flag: { id: `flag-${below(1e9)}`, note: "new" } })],
    note: [3, "words", revise(() => ({ note: `note ${below(100)}` }))],
    status: [2, "", revise(({ status }) => ({ status: status === "open" ? "resolved" : "open" }))],
    drawing: [
      2,
      "",
      revise(({ drawing = [] }) => ({
        drawing: [
          ...drawing,
          [
            [0, 1],
            [below(9), 0.5],
          ],
        ],
      })),
    ],
    reply: [2, "", onFlag((tab, flag) => reply(tab, flag, `reply ${below(100)}`))],
    delete: [4, "flags words", onFlag((tab, { id }) => tab.run("deleteFlag", { id }))],
    visit: [2, "", onFlag(showFlag)],
    export: [1, "", (tab) => copies.push(tab.flags.text)],
    import: [1, "", (tab) => copies[0] && tab.drop({ "copy.flags.json": pick(copies.slice(-3)) })],
    undo: [5, "flags words verdicts corrections", (tab) => tab.run("undo")],
    redo: [3, "flags words verdicts corrections", (tab) => tab.run("redo")],
  };
}

/** All that the reviewer would miss. */
const stateOf = ({ store, flags }) =>
  JSON.parse(
    JSON.stringify({
      place: store.place,
      setupId: store.session.setupId,
      corrections: store.corrections.all,
      flags: flags.file,
    }),
  );

function holdings({ flags: { flags, verdicts = [] }, corrections }) {
  const words = ({ id, note, replies }) =>
    [note, ...replies.map(({ text }) => text)].map(
      (text) => `${id} ${text.replace(/^\w+ note: /, "")}`,
    );
  return {
    flags: flags.map(({ id }) => id),
    words: flags.flatMap(words),
    verdicts: verdicts.map(({ take, sha256, clip }) => `${take} ${sha256} ${clip}`),
    corrections: Object.entries(corrections).flatMap(([owner, own]) =>
      Object.keys(own).map((key) => `${owner} ${key}`),
    ),
  };
}

function checkNothingIsLost(before, after, mayRemove, where) {
  const [old, now] = [before, after].map(holdings);
  for (const kind of Object.keys(old).filter((kind) => !mayRemove.includes(kind)))
    for (const held of old[kind])
      ok(
        now[kind].some((own) => own.startsWith(held)),
        `${where} lost ${kind}: ${held}`,
      );
}

function checkOtherFilesAreUntouched(before, after, where) {
  // A scene stays filed under the take that it was built on.
  const onScreen = [before, after]
    .flatMap(({ place }) => [place.take.file, ...JSON.parse(place.setup).inputs])
    .filter(({ sha256 }) => sha256);
  const isOther = (owner) =>
    owner !== "reviewer" &&
    !owner.startsWith("demo/") &&
    onScreen.every(({ sha256 }) => !owner.includes(sha256));
  for (const owner of Object.keys({ ...before.corrections, ...after.corrections }).filter(isOther))
    deepEqual(after.corrections[owner], before.corrections[owner], `${where} changed ${owner}`);
}

/** What a file's skeleton was corrected to changes only when that is edited. */
function checkSkeletonsAreUntouched(before, after, where) {
  for (const [owner, own] of Object.entries(before.corrections))
    for (const key of Object.keys(own).filter((key) => /^(take\.space|roles)/.test(key)))
      deepEqual(after.corrections[owner]?.[key], own[key], `${where} changed ${key} of ${owner}`);
}

function checkTakeIsOnScreen({ place: { take, setup, problem } }, where) {
  const { inputs, actors } = JSON.parse(setup);
  if (problem || actors.length > 1) return;
  equal(
    inputs[actors[0].take.input]?.sha256 ?? "",
    take.file.sha256,
    `${where} shows another take`,
  );
}

for (const seed of SEEDS)
  test(`over ${COMMANDS} commands from seed ${seed}, undo and a reload restore exactly, and nothing is lost`, async () => {
    const random = chance(seed);
    const all = Object.entries(actions(random, []));
    const weighted = all.flatMap(([name, action]) =>
      Array(action[0]).fill([name, ...action.slice(1)]),
    );
    const counts = { undone: 0, reloaded: 0, revisited: 0 };
    let tab = await Tab.first();
    await tab.drop(shoot);
    // A flag's setup is shown without the take's corrections.
    let isVisit = false;
    for (let count = 0; count < COMMANDS; count++) {
      const [name, mayRemove, act] = random.pick(weighted);
      const [before, { history }, where] = [stateOf(tab), tab.store, `${count} (${name})`];
      const [top, steps] = [history.done.at(-1), history.done.length];
      try {
        await act(tab);
      } catch (error) {
        if (isPanic(error) || error.name !== "Error") throw error;
        deepEqual(stateOf(tab), before, `${where} failed, and still changed something`);
      }
      ok(!tab.status.hasPanicked, where);
      const after = stateOf(tab);
      checkNothingIsLost(before, after, mayRemove, where);
      if (!["undo", "redo", "share"].includes(name))
        checkOtherFilesAreUntouched(before, after, where);
      if (!["set", "role", "forget", "undo", "redo"].includes(name))
        checkSkeletonsAreUntouched(before, after, where);
      checkTakeIsOnScreen(after, where);
      if (
        after.place.setup !== before.place.setup &&
        ["visit", "import", "undo", "redo", "show"].includes(name)
      )
        isVisit = name !== "show";

      const isStep = history.done.length > steps && history.done.at(-2) === top && name !== "redo";
      if (isStep && random.below(2) === 0) {
        await tab.run("undo");
        deepEqual(stateOf(tab), before, `${where} was not undone exactly`);
        await tab.run("redo");
        // A verdict goes on to the next take, and its redoing stays to show it.
        deepEqual(
          stateOf(tab),
          name === "verdict" ? { ...after, place: before.place, setupId: before.setupId } : after,
          `${where} was not redone exactly`,
        );
        counts.undone++;
      } else if (isStep && !isVisit && !after.place.problem && after.setupId !== before.setupId) {
        await tab.run("show", after.place.take);
        equal(tab.store.session.setupId, after.setupId, `${where} is not what the take opens with`);
        counts.revisited++;
      }
      if (random.below(40) === 0) {
        const left = stateOf(tab);
        tab = await tab.reload();
        deepEqual(stateOf(tab), left, `${where} was not reloaded exactly`);
        counts.reloaded++;
      }
    }
    ok(
      counts.undone > 150 && counts.reloaded > 10 && counts.revisited > 40,
      JSON.stringify(counts),
    );
  });
