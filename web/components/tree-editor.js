// The forms that edit a tree's states, transitions and parameters.
import { html, nothing } from "lit";
import {
  addBlendClip,
  addParameter,
  addTransition,
  anyParameter,
  editTree,
  removeBlendClip,
  removeParameter,
  removeState,
  renameParameter,
  renameState,
} from "../tree-edits.js";
import { checkbox, chooser, clipOptions, numberField, textField } from "./controls.js";

/** @import { App } from "../app.js" */
/** @import { Tree } from "../types.js" */

const COMPARISONS = [
  ["gt", ">"],
  ["gte", "≥"],
  ["lt", "<"],
  ["lte", "≤"],
  ["eq", "="],
  ["neq", "≠"],
];

/** @param {{name: string}[]} items */
const namesOf = (items) => items.map(({ name }) => [name]);

/**
 * Controls that each edit one item of the tree.
 * @template Item
 * @param {App} app
 * @param {string} owner Names the item for a screen reader, and for undo.
 * @param {(tree: Tree) => Item} find
 */
function controlsFor(app, owner, find) {
  /** @param {(item: Item, tree: Tree) => unknown} change */
  const edit = (change, label = `name of ${owner}`) =>
    app.attempt(() => editTree(app, label, (tree) => change(find(tree), tree)));
  /**
   * @template Value
   * @param {string} key
   */
  const setter = (key) => (/** @type {Value} */ value) =>
    edit(
      (item) => Object.assign(/** @type {object} */ (item), { [key]: value }),
      `${key.replace(/_s$/, "").replace("_", " ")} of ${owner}`,
    );
  return {
    edit,
    setter,
    /** @type {(label: string, key: string, value: number) => unknown} */
    number: (label, key, value) => numberField(app, `${owner} ${label}`, value, setter(key)),
    /** @type {(key: string, options: string[][], value: string) => unknown} */
    choice: (key, options, value) => chooser(`${owner} ${key}`, options, value, setter(key)),
    /** @type {(words: string, label: string, change: (item: Item, tree: Tree) => unknown) => unknown} */
    button: (words, label, change) =>
      html`<button class="quiet" aria-label=${label} title=${label} @click=${() => edit(change, label)}>${words}</button>`,
  };
}

/**
 * @param {App} app
 * @param {Tree} tree
 * @param {number} index
 */
function stateCard(app, tree, index) {
  const [{ name, clip, blend, speed, loop }, owner] = [tree.states[index], `State ${index + 1}`];
  const own = controlsFor(app, owner, ({ states }) => states[index]);
  const clips = clipOptions(app.session.inspection);
  const blended = blend?.clips.map(({ clip, threshold }, at) => {
    const row = controlsFor(
      app,
      `${owner} blend ${at + 1}`,
      ({ states }) => states[index].blend?.clips[at],
    );
    return html`<div class="row">${row.choice("clip", clips, clip)} at ${row.number("threshold", "threshold", threshold)}
      ${own.button("×", `Remove clip ${at + 1} of ${name}`, (state) => removeBlendClip(state, at))}</div>`;
  });
  const by = controlsFor(app, owner, ({ states }) => states[index].blend);
  const isFirst = name === (tree.initial ?? tree.states[0].name);
  return html`<li class="card">
    <div class="row">
      ${textField({ label: `${owner} name`, value: name }, (text) => own.edit((_, tree) => renameState(tree, index, text)))}
      ${isFirst ? html`<span class="hint">Starts here</span>` : own.button("Start here", `Start in ${name}`, (_, tree) => Object.assign(tree, { initial: name }))}
      ${own.button("×", `Remove the state ${name}`, (_, tree) => removeState(tree, index))}
    </div>
    ${blend ? html`<div class="row">Blends by ${by.choice("parameter", namesOf(tree.parameters), blend.parameter)}</div>${blended}` : html`<div class="row">${own.choice("clip", clips, clip ?? "")}</div>`}
    <div class="row">Speed ${own.number("speed", "speed", speed)} ${checkbox("Loops", loop, own.setter("loop"))}<span class="grow"></span>
      ${own.button("+ Blend", `Blend another clip into ${name}`, (state, tree) => addBlendClip(tree, state))}</div>
  </li>`;
}

/**
 * @param {App} app
 * @param {Tree} tree
 * @param {number} index
 */
function transitionCard(app, tree, index) {
  const { from, to, conditions, min_time_s, crossfade_s } = tree.transitions[index];
  const [owner, states] = [`Transition ${index + 1}`, namesOf(tree.states)];
  const own = controlsFor(app, owner, ({ transitions }) => transitions[index]);
  const rows = conditions.map(({ parameter, op, value }, at) => {
    const row = controlsFor(
      app,
      `${owner} condition ${at + 1}`,
      ({ transitions }) => transitions[index].conditions[at],
    );
    return html`<div class="row">${at === 0 ? "If" : "and"} ${row.choice("parameter", namesOf(tree.parameters), parameter)}
      <span>${row.choice("op", COMPARISONS, op)}</span> ${row.number("value", "value", value)}
      ${own.button("×", `Remove condition ${at + 1} of transition ${index + 1}`, ({ conditions }) => conditions.splice(at, 1))}</div>`;
  });
  return html`<li class="card">
    <div class="row">${own.choice("from", [...states, ["*", "Any state"]], from)} → ${own.choice("to", states, to)}
      ${index > 0 ? own.button("↑", `Try transition ${index + 1} sooner`, (_, { transitions }) => transitions.splice(index - 1, 0, ...transitions.splice(index, 1))) : nothing}
      ${own.button("×", `Remove transition ${index + 1}`, (_, { transitions }) => transitions.splice(index, 1))}</div>
    ${rows}
    <div class="row">After ${own.number("minimum time", "min_time_s", min_time_s)} s, fade ${own.number("crossfade", "crossfade_s", crossfade_s)} s<span class="grow"></span>
      ${own.button("+ If", `Add a condition to transition ${index + 1}`, ({ conditions }, tree) => conditions.push({ parameter: anyParameter(tree), op: "gt", value: 0.5 }))}</div>
  </li>`;
}

/** @param {string} text Such as `1: 0.5, 2.5: 1`. */
function keysIn(text) {
  const pairs = text.split(/[,;]/).filter((pair) => pair.trim());
  const keys = pairs.map((pair) =>
    pair.split(":").map((part) => Number(part.trim() || Number.NaN)),
  );
  if (!keys.every((key) => key.length === 2 && key.every(Number.isFinite)))
    throw new Error(`"${text}" are no keys. Type seconds and values, such as 1: 0.5, 2.5: 1`);
  return keys.sort((a, b) => a[0] - b[0]);
}

/**
 * @param {App} app
 * @param {Tree} tree
 * @param {number} index
 */
function parameterCard(app, tree, index) {
  const [{ name, min, max, max_rate, keys }, owner] = [
    tree.parameters[index],
    `Parameter ${index + 1}`,
  ];
  const own = controlsFor(app, owner, ({ parameters }) => parameters[index]);
  // Rounding down keeps each key on its frame when the text is read back.
  const shown = keys
    .map(([time, value]) => `${Math.floor(time * 1e4 + 1e-6) / 1e4}: ${value}`)
    .join(", ");
  return html`<li class="card">
    <div class="row">
      ${textField({ label: `${owner} name`, value: name }, (text) => own.edit((_, tree) => renameParameter(tree, index, text)))}
      ${own.number("minimum", "min", min)} to ${own.number("maximum", "max", max)}
      ${own.button("×", `Remove the parameter ${name}`, (_, tree) => removeParameter(tree, index))}
    </div>
    <div class="row">Keys ${textField({ label: `${owner} keys`, value: shown, placeholder: "seconds: value, …" }, (text) => own.edit((parameter) => Object.assign(parameter, { keys: keysIn(text) }), `keys of ${name}`))}</div>
    <div class="row" title="With 0, it jumps to each key">Changes by at most ${numberField(app, `${owner} rate`, max_rate ?? 0, (rate) => own.setter("max_rate")(rate || null))} a second</div>
  </li>`;
}

/**
 * @param {App} app
 * @param {Tree} tree
 */
export function treeEditor(app, tree) {
  /**
   * @param {string} what
   * @param {(tree: Tree) => unknown} add
   */
  const adder = (what, add) =>
    html`<div class="row"><button @click=${() => app.attempt(() => editTree(app, `new ${what}`, add))}>Add ${what}</button></div>`;
  return html`
    <h2>States</h2>
    <ol>${tree.states.map((_, index) => stateCard(app, tree, index))}</ol>
    <h2 title="On each frame, the first whose conditions hold is taken">Transitions</h2>
    <ol>${tree.transitions.map((_, index) => transitionCard(app, tree, index))}</ol>
    ${adder("transition", addTransition)}
    <h2>Parameters</h2>
    <ol>${tree.parameters.map((_, index) => parameterCard(app, tree, index))}</ol>
    ${adder("parameter", addParameter)}
  `;
}
