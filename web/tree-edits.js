// Changes to the chosen actor's tree, each as a step that can be undone.
import { withSetting } from "#core";
import { actorOf } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { Parameter, State, Tree } from "./types.js" */

/**
 * The tree that is playing.
 * @param {App} app
 */
export function treeOf({ session }) {
  const { take } = actorOf(session.setup);
  return take?.kind === "tree" ? take.tree : undefined;
}

/** @param {string} id Such as `clip:3`. */
export const clipIndex = (id) => Number(id.slice("clip:".length));

/**
 * @param {App} app
 * @param {string} label What undo calls it.
 * @param {(tree: Tree) => unknown} change Made in place, on a copy.
 */
export function editTree(app, label, change) {
  return app.edit(label, (asked) => {
    const none = { initial: null, parameters: [], states: [], transitions: [], root_motion: true };
    const tree = actorOf(JSON.parse(asked)).take?.tree ?? none;
    change(tree);
    return withSetting(asked, "take.tree", tree.states.length > 0 ? tree : null);
  });
}

/**
 * @param {string} wanted
 * @param {{name: string}[]} others
 */
function unusedName(wanted, others) {
  const stem = wanted.replace(/[,"*]/g, "").trim().slice(0, 50) || "state";
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem} ${count}`;
    if (others.every((other) => other.name !== name)) return name;
  }
}

/**
 * @param {App} app
 * @param {number} index Of a clip.
 */
export function addState(app, index) {
  const name = app.session.inspection.clips[index].name ?? `clip ${index}`;
  return editTree(app, "new state", ({ states }) =>
    states.push({ name: unusedName(name, states), clip: `clip:${index}`, speed: 1, loop: true }),
  );
}

/**
 * @param {Tree} tree
 * @param {number} index
 */
export function removeState(tree, index) {
  const [{ name }] = tree.states.splice(index, 1);
  tree.transitions = tree.transitions.filter(({ from, to }) => from !== name && to !== name);
  if (tree.initial === name) tree.initial = null;
}

/**
 * @param {Tree} tree
 * @param {number} index
 * @param {string} name
 */
export function renameState(tree, index, name) {
  const old = tree.states[index].name;
  tree.states[index].name = name;
  if (tree.initial === old) tree.initial = name;
  for (const transition of tree.transitions)
    for (const end of /** @type {const} */ (["from", "to"]))
      if (transition[end] === old) transition[end] = name;
}

/**
 * Returns its name.
 * @param {Tree} tree
 */
export function addParameter({ parameters }) {
  const name = unusedName(parameters.length === 0 ? "speed" : "parameter", parameters);
  parameters.push({ name, value: 0, min: 0, max: 1, max_rate: null, keys: [] });
  return name;
}

/**
 * The name of the first parameter, which is made if there is none.
 * @param {Tree} tree
 */
export const anyParameter = (tree) => tree.parameters[0]?.name ?? addParameter(tree);

/**
 * @param {Tree} tree
 * @param {number} index
 * @param {string} name
 */
export function renameParameter(tree, index, name) {
  const old = tree.parameters[index].name;
  tree.parameters[index].name = name;
  const blends = tree.states.flatMap(({ blend }) => blend ?? []);
  for (const user of [...blends, ...tree.transitions.flatMap(({ conditions }) => conditions)])
    if (user.parameter === old) user.parameter = name;
}

/**
 * @param {Tree} tree
 * @param {number} index
 */
export function removeParameter({ parameters, states, transitions }, index) {
  const [{ name }] = parameters.splice(index, 1);
  const users = [
    ...states
      .filter(({ blend }) => blend?.parameter === name)
      .map((state) => `the state ${state.name}`),
    ...transitions
      .filter(({ conditions }) => conditions.some(({ parameter }) => parameter === name))
      .map(({ from, to }) => `the transition from ${from} to ${to}`),
  ];
  if (users.length > 0) throw new Error(`${name} is still used by ${users.join(", ")}.`);
}

/**
 * Adds a clip above the others of a state, which makes it a blend.
 * @param {Tree} tree
 * @param {State} state
 */
export function addBlendClip(tree, state) {
  state.blend ??= {
    parameter: anyParameter(tree),
    clips: [{ clip: state.clip ?? "", threshold: 0 }],
  };
  delete state.clip;
  const last = state.blend.clips[state.blend.clips.length - 1];
  state.blend.clips.push({ clip: last.clip, threshold: last.threshold + 1 });
}

/**
 * A blend of one clip becomes that clip.
 * @param {State} state
 * @param {number} index
 */
export function removeBlendClip(state, index) {
  const clips = state.blend?.clips ?? [];
  clips.splice(index, 1);
  if (clips.length > 1) return;
  state.clip = clips[0].clip;
  delete state.blend;
}

/**
 * Between the first two states that have none yet.
 * @param {Tree} tree
 */
export function addTransition(tree) {
  const names = tree.states.map(({ name }) => name);
  const pairs = names.flatMap((from) =>
    names.filter((to) => to !== from).map((to) => ({ from, to })),
  );
  const isNew = (/** @type {{from: string, to: string}} */ pair) =>
    tree.transitions.every(({ from, to }) => from !== pair.from || to !== pair.to);
  const { from, to } = pairs.find(isNew) ?? { from: "*", to: names[0] };
  const op = names.indexOf(to) > names.indexOf(from) ? "gt" : "lte";
  const conditions = [{ parameter: anyParameter(tree), op, value: 0.5 }];
  tree.transitions.push({ from, to, conditions, min_time_s: 0, crossfade_s: 0.25 });
}

/**
 * Gives a parameter a value from one frame until its next key.
 * @param {Parameter} parameter
 * @param {number} value
 * @param {{frame: number, fps: number}} clock
 */
export function keyParameter(parameter, value, { frame, fps }) {
  const others = parameter.keys.filter(
    ([time]) => Math.max(0, Math.ceil(time * fps - 1e-6)) !== frame,
  );
  if (frame === 0) parameter.value = value;
  else others.push([frame / fps, value]);
  parameter.keys = others.sort((a, b) => a[0] - b[0]);
}
