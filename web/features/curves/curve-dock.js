import { html, nothing } from "lit";
import { actorOf, clipIndex } from "../../core/setups.js";
import { checkbox, chooser, clipOptions, iconButton, numberField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { Curves } from "./curves.js";
import "./curve-graph.js";

/** @import { ShownKey, KeyEdit } from "#types" */

const PROPERTIES = [
  ["rotation", "Rotation"],
  ["translation", "Translation"],
  ["scale", "Scale"],
  ["weights", "Morphs"],
];
const EASINGS = [
  ["linear", "Linear"],
  ["hold", "Hold"],
  ["cubic", "Tangents"],
  ["ease-in", "Ease in"],
  ["ease-out", "Ease out"],
  ["ease-in-out", "Ease in and out"],
];

/** The selected joint's keys, or a corrector's weight, and the tools to edit them. */
class CurveDock extends panelUsing("store", "view", "preferences") {
  curves = new Curves(this.parts);

  render() {
    const { store, status, preferences } = this.parts;
    if (!preferences.curves) return nothing;
    const [{ curves }, { session }] = [this, store];
    const { plot, key, subject, isWeight, clips, clip } = curves;
    const weights = session.inspection.correctors
      .filter((name) => name !== "recorded")
      .map((name) => [name, `Weight of ${name}`]);
    /** @param {object} change */
    const show = (change) => status.attempt(() => Object.assign(curves, change));
    const played = clipOptions(session.inspection).filter((_, index) => clips.includes(index));
    return html`<section aria-label="Curves">
      <div class="subject">
        <b title=${isWeight ? "It scales all that the corrector does" : "Select another in the picture"}>${isWeight ? "Corrector" : store.session.nameOf(curves.joint)}</b>
        ${chooser("Curve", [...PROPERTIES, ...weights], subject, (subject) => show({ subject }))}
        ${!isWeight && clips.length > 1 ? chooser("Clip of the curve", played, `clip:${clip}`, (id) => show({ askedClip: clipIndex(id) })) : nothing}
        <div class="lanes">${plot && plot.lanes.length > 1 ? plot.lanes.map((_, lane) => this.#laneSwitch(lane)) : nothing}</div>
        ${this.#hemispheres()}
      </div>
      <div class="row">
        ${plot ? this.#tools(key) : nothing}
        <span class="grow"></span>
        ${plot?.is_edited ? html`<button title="Drop the edits to this curve" @click=${() => status.attempt(() => curves.revert())}>Revert</button>` : nothing}
        ${plot ? html`<button class="quiet" @click=${() => status.attempt(() => curves.fit())}>Fit</button>` : nothing}
      </div>
      <sp-curve-graph .curves=${curves}></sp-curve-graph>
    </section>`;
  }

  /** @param {number} lane */
  #laneName(lane) {
    const { subject, isWeight } = this.curves;
    return isWeight ? "Weight" : subject === "weights" ? String(lane) : "XYZW"[lane];
  }

  /** @param {number} lane */
  #laneSwitch(lane) {
    const { status } = this.parts;
    const { hiddenLanes } = this.curves;
    const toggle = (/** @type {boolean} */ on) =>
      status.attempt(() => hiddenLanes[on ? "delete" : "add"](lane));
    return html`<span class="lane-${lane % 4}">${checkbox(this.#laneName(lane), !hiddenLanes.has(lane), toggle)}</span>`;
  }

  #hemispheres() {
    const { store, status } = this.parts;
    const isOn = Boolean(actorOf(store.session.setup).take.align_rotations);
    if (!isOn && !store.session.inspection.whips) return nothing;
    const change = (/** @type {boolean} */ on) =>
      status.attempt(() => store.set("take.align_rotations", on, "short way round"));
    return checkbox(
      "Short way round",
      isOn,
      change,
      "Align cubic rotation keys that lie in opposite hemispheres",
    );
  }

  /** @param {ShownKey | null} key */
  #tools(key) {
    const { status } = this.parts;
    const { curves } = this;
    /** @param {number} by */
    const go = (by) =>
      status.attempt(() =>
        curves.select(key ? key.index + by : (curves.editor?.keyAt(curves.now ?? 0) ?? 0)),
      );
    const insert = () => {
      if (curves.now === undefined)
        throw new Error("This clip is not playing on this frame. Double-click the curve instead.");
      return curves.apply("new key", { kind: "insert", time: curves.now });
    };
    return html`
      <button title="On this frame. It leaves the curve's shape as it is" @click=${() => status.attempt(insert)}>Insert key</button>
      ${iconButton("back", "Previous key", "from the playhead", () => go(-1))}
      ${iconButton("forward", "Next key", "from the playhead", () => go(1))}
      ${key ? this.#keyTools(key) : html`<span class="hint">Drag a key or its tangents. Double-click the curve to insert one.</span>`}
    `;
  }

  /** @param {ShownKey} key */
  #keyTools({ index: key, time, value: values, easing, is_aligned }) {
    const { status } = this.parts;
    const lane = this.curves.selected?.lane ?? 0;
    /**
     * @param {string} label
     * @param {KeyEdit} edit
     */
    const apply = (label, edit) => status.attempt(() => this.curves.apply(label, edit));
    const move = /** @type {const} */ ({ kind: "move", key, lane, time, value: values[lane] });
    return html`
      <span>Key ${key}</span>
      <label>at ${numberField(this.parts, "Time of the key", time, (time) => apply("move of a key", { ...move, time }))} s</label>
      <label>${this.#laneName(lane)} ${numberField(this.parts, "Value of the key", values[lane], (value) => apply("move of a key", { ...move, value }))}</label>
      ${chooser("Easing", EASINGS, easing, (easing) => apply("easing", { kind: "ease", key, easing: /** @type {ShownKey["easing"]} */ (easing) }))}
      <button title=${is_aligned ? "The in and out tangents are equal. Drag one with Alt to break them" : "Make the in and out tangents equal"} @click=${() => apply("alignment", { kind: "align", key })}>${is_aligned ? "Aligned" : "Align"}</button>
      <button @click=${() => apply("deletion of a key", { kind: "remove", key })}>Delete key</button>
    `;
  }
}

customElements.define("sp-curve-dock", CurveDock);
