// The forms that edit a tree's states, transitions and parameters.
import { html, nothing } from "lit";
import { checkbox, chooser, clipOptions, numberField, textField } from "../../ui/controls.js";
import { editTree } from "./edits.js";

/** @import { Tree, TreeEdit } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status">} Parts */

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
 * @param {Parts} parts
 * @param {string} owner Names the item for a screen reader, and for undo.
 * @param {string} path To the item, from the tree.
 */
function controlsFor(parts, owner, path) {
  /** @param {string} key */
  const setter = (key) => (/** @type {unknown} */ value) =>
    editTree(parts, `${key.replace(/_s$/, "").replace("_", " ")} of ${owner}`, {
      set: [`${path}.${key}`, value],
    });
  return {
    setter,
    /** @type {(label: string, key: string, value: number) => unknown} */
    number: (label, key, value) => numberField(parts, `${owner} ${label}`, value, setter(key)),
    /** @type {(key: string, options: string[][], value: string) => unknown} */
    choice: (key, options, value) => chooser(`${owner} ${key}`, options, value, setter(key)),
    /** @type {(words: string, label: string, edit: TreeEdit) => unknown} */
    button: (words, label, edit) =>
      html`<button class="quiet" aria-label=${label} title=${label} @click=${() => editTree(parts, `edit of ${owner}`, edit)}>${words}</button>`,
  };
}

/**
 * @param {Parts} parts
 * @param {Tree} tree
 * @param {number} index
 */
function stateCard(parts, tree, index) {
  const { store } = parts;
  const [{ name, clip, blend, speed, loop }, owner] = [tree.states[index], `State ${index + 1}`];
  const own = controlsFor(parts, owner, `states.${index}`);
  const clips = clipOptions(store.session.inspection);
  const blended = blend?.clips.map(({ clip, threshold }, at) => {
    const row = controlsFor(parts, `${owner} blend ${at + 1}`, `states.${index}.blend.clips.${at}`);
    return html`<div class="row">${row.choice("clip", clips, clip)} at ${row.number("threshold", "threshold", threshold)}
      ${own.button("×", `Remove clip ${at + 1} of ${name}`, { removeBlendClip: [index, at] })}</div>`;
  });
  const by = controlsFor(parts, owner, `states.${index}.blend`);
  const isFirst = name === (tree.initial ?? tree.states[0].name);
  return html`<li class="card">
    <div class="row">
      ${textField({ label: `${owner} name`, value: name }, own.setter("name"))}
      ${isFirst ? html`<span class="hint">Starts here</span>` : own.button("Start here", `Start in ${name}`, { set: ["initial", name] })}
      ${own.button("×", `Remove the state ${name}`, { removeState: index })}
    </div>
    ${blend ? html`<div class="row">Blends by ${by.choice("parameter", namesOf(tree.parameters), blend.parameter)}</div>${blended}` : html`<div class="row">${own.choice("clip", clips, clip ?? "")}</div>`}
    <div class="row">Speed ${own.number("speed", "speed", speed)} ${checkbox("Loops", loop, own.setter("loop"))}<span class="grow"></span>
      ${own.button("+ Blend", `Blend another clip into ${name}`, { addBlendClip: index })}</div>
  </li>`;
}

/**
 * @param {Parts} parts
 * @param {Tree} tree
 * @param {number} index
 */
function transitionCard(parts, tree, index) {
  const { from, to, conditions, min_time_s, crossfade_s } = tree.transitions[index];
  const [owner, states] = [`Transition ${index + 1}`, namesOf(tree.states)];
  const own = controlsFor(parts, owner, `transitions.${index}`);
  const rows = conditions.map(({ parameter, op, value }, at) => {
    const row = controlsFor(
      parts,
      `${owner} condition ${at + 1}`,
      `transitions.${index}.conditions.${at}`,
    );
    return html`<div class="row">${at === 0 ? "If" : "and"} ${row.choice("parameter", namesOf(tree.parameters), parameter)}
      <span>${row.choice("op", COMPARISONS, op)}</span> ${row.number("value", "value", value)}
      ${own.button("×", `Remove condition ${at + 1} of transition ${index + 1}`, { removeCondition: [index, at] })}</div>`;
  });
  return html`<li class="card">
    <div class="row">${own.choice("from", [...states, ["*", "Any state"]], from)} → ${own.choice("to", states, to)}
      ${index > 0 ? own.button("↑", `Try transition ${index + 1} sooner`, { raiseTransition: index }) : nothing}
      ${own.button("×", `Remove transition ${index + 1}`, { removeTransition: index })}</div>
    ${rows}
    <div class="row">After ${own.number("minimum time", "min_time_s", min_time_s)} s, fade ${own.number("crossfade", "crossfade_s", crossfade_s)} s<span class="grow"></span>
      ${own.button("+ If", `Add a condition to transition ${index + 1}`, { addCondition: index })}</div>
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
 * @param {Parts} parts
 * @param {Tree} tree
 * @param {number} index
 */
function parameterCard(parts, tree, index) {
  const { status } = parts;
  const [{ name, min, max, max_rate, keys }, owner] = [
    tree.parameters[index],
    `Parameter ${index + 1}`,
  ];
  const own = controlsFor(parts, owner, `parameters.${index}`);
  // Rounding down keeps each key on its frame when the text is read back.
  const shown = keys
    .map(([time, value]) => `${Math.floor(time * 1e4 + 1e-6) / 1e4}: ${value}`)
    .join(", ");
  return html`<li class="card">
    <div class="row">
      ${textField({ label: `${owner} name`, value: name }, own.setter("name"))}
      ${own.number("minimum", "min", min)} to ${own.number("maximum", "max", max)}
      ${own.button("×", `Remove the parameter ${name}`, { removeParameter: index })}
    </div>
    <div class="row">Keys ${textField({ label: `${owner} keys`, value: shown, placeholder: "seconds: value, …" }, (text) => status.attempt(() => own.setter("keys")(keysIn(text))))}</div>
    <div class="row" title="With 0, it jumps to each key">Changes by at most ${numberField(parts, `${owner} rate`, max_rate ?? 0, (rate) => own.setter("max_rate")(rate || null))} a second</div>
  </li>`;
}

/**
 * @param {Parts} parts
 * @param {Tree} tree
 */
export function treeEditor(parts, tree) {
  /**
   * @param {string} what
   * @param {TreeEdit} add
   */
  const adder = (what, add) =>
    html`<div class="row"><button @click=${() => editTree(parts, `new ${what}`, add)}>Add ${what}</button></div>`;
  return html`
    <h2>States</h2>
    <ol>${tree.states.map((_, index) => stateCard(parts, tree, index))}</ol>
    <h2 title="On each frame, the first whose conditions hold is taken">Transitions</h2>
    <ol>${tree.transitions.map((_, index) => transitionCard(parts, tree, index))}</ol>
    ${adder("transition", "addTransition")}
    <h2>Parameters</h2>
    <ol>${tree.parameters.map((_, index) => parameterCard(parts, tree, index))}</ol>
    ${adder("parameter", "addParameter")}
  `;
}
