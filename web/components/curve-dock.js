import { html, nothing } from "lit";
import { actorOf } from "../takes.js";
import { clipIndex } from "../tree-edits.js";
import { checkbox, chooser, clipOptions, iconButton, numberField } from "./controls.js";
import { Panel } from "./panel.js";
import "./curve-graph.js";

/** @import { CurveKey, KeyEdit } from "../types.js" */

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
class CurveDock extends Panel {
  render() {
    const { app } = this;
    if (!app.preferences.curves) return nothing;
    const { curves, session } = app;
    const { plot, key, subject, isWeight, clips, clip } = curves;
    const weights = session.inspection.correctors
      .filter((name) => name !== "recorded")
      .map((name) => [name, `Weight of ${name}`]);
    /** @param {object} change */
    const show = (change) => app.attempt(() => Object.assign(curves, change));
    const played = clipOptions(session.inspection).filter((_, index) => clips.includes(index));
    return html`<section aria-label="Curves">
      <div class="subject">
        <b title=${isWeight ? "It scales all that the corrector does" : "Select another in the picture"}>${isWeight ? "Corrector" : app.nameOf(curves.joint)}</b>
        ${chooser("Curve", [...PROPERTIES, ...weights], subject, (subject) => show({ subject }))}
        ${!isWeight && clips.length > 1 ? chooser("Clip of the curve", played, `clip:${clip}`, (id) => show({ askedClip: clipIndex(id) })) : nothing}
        <div class="lanes">${plot && plot.lanes.length > 1 ? plot.lanes.map((_, lane) => this.#laneSwitch(lane)) : nothing}</div>
        ${this.#hemispheres()}
      </div>
      <div class="row">
        ${plot ? this.#tools(key) : nothing}
        <span class="grow"></span>
        ${plot?.is_edited ? html`<button title="Drop the edits to this curve" @click=${() => app.attempt(() => curves.revert())}>Revert</button>` : nothing}
        ${plot ? html`<button class="quiet" @click=${() => app.attempt(() => curves.fit())}>Fit</button>` : nothing}
      </div>
      <sp-curve-graph .app=${app}></sp-curve-graph>
    </section>`;
  }

  /** @param {number} lane */
  #laneName(lane) {
    const { subject, isWeight } = this.app.curves;
    return isWeight ? "Weight" : subject === "weights" ? String(lane) : "XYZW"[lane];
  }

  /** @param {number} lane */
  #laneSwitch(lane) {
    const { app } = this;
    const { hiddenLanes } = app.curves;
    const toggle = (/** @type {boolean} */ on) =>
      app.attempt(() => hiddenLanes[on ? "delete" : "add"](lane));
    return html`<span class="lane-${lane % 4}">${checkbox(this.#laneName(lane), !hiddenLanes.has(lane), toggle)}</span>`;
  }

  #hemispheres() {
    const { app } = this;
    const isOn = Boolean(actorOf(app.session.setup).take?.align_rotations);
    if (!isOn && !app.session.inspection.whips) return nothing;
    const change = (/** @type {boolean} */ on) =>
      app.attempt(() => app.set("take.align_rotations", on));
    return checkbox(
      "Short way round",
      isOn,
      change,
      "Align cubic rotation keys that lie in opposite hemispheres",
    );
  }

  /** @param {CurveKey | null} key */
  #tools(key) {
    const { app } = this;
    const { curves } = app;
    /** @param {number} by */
    const go = (by) =>
      app.attempt(() =>
        curves.select(key ? key.index + by : (curves.editor?.keyAt(curves.now ?? 0) ?? 0)),
      );
    const insert = () => {
      if (curves.now === undefined)
        throw new Error("This clip is not playing on this frame. Double-click the curve instead.");
      return curves.apply("new key", { kind: "insert", time: curves.now });
    };
    return html`
      <button title="On this frame. It leaves the curve's shape as it is" @click=${() => app.attempt(insert)}>Insert key</button>
      ${iconButton("back", "Previous key", "from the playhead", () => go(-1))}
      ${iconButton("forward", "Next key", "from the playhead", () => go(1))}
      ${key ? this.#keyTools(key) : html`<span class="hint">Drag a key or its tangents. Double-click the curve to insert one.</span>`}
    `;
  }

  /** @param {CurveKey} key */
  #keyTools({ index: key, time, value: values, easing, is_aligned }) {
    const { app } = this;
    const lane = app.curves.selected?.lane ?? 0;
    /**
     * @param {string} label
     * @param {KeyEdit} edit
     */
    const apply = (label, edit) => app.attempt(() => app.curves.apply(label, edit));
    const move = /** @type {const} */ ({ kind: "move", key, lane, time, value: values[lane] });
    return html`
      <span>Key ${key}</span>
      <label>at ${numberField(app, "Time of the key", time, (time) => apply("move of a key", { ...move, time }))} s</label>
      <label>${this.#laneName(lane)} ${numberField(app, "Value of the key", values[lane], (value) => apply("move of a key", { ...move, value }))}</label>
      ${chooser("Easing", EASINGS, easing, (easing) => apply("easing", { kind: "ease", key, easing }))}
      <button title=${is_aligned ? "The in and out tangents are equal. Drag one with Alt to break them" : "Make the in and out tangents equal"} @click=${() => apply("alignment", { kind: "align", key })}>${is_aligned ? "Aligned" : "Align"}</button>
      <button @click=${() => apply("deletion of a key", { kind: "remove", key })}>Delete key</button>
    `;
  }
}

customElements.define("sp-curve-dock", CurveDock);
