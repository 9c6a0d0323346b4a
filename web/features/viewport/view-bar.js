import { html, nothing } from "lit";
import { toggleDrawing } from "../../state/flagging.js";
import { CAMERAS } from "../../state/view.js";
import { capitalised, checkbox, chooser, icon } from "../../ui/controls.js";
import { fieldOf, panelUsing } from "../../ui/panel.js";

/** @import { Overlays } from "#types" */

const GHOSTS = [
  ["beside", "Ghost beside"],
  ["over", "Ghost over"],
  ["hidden", "No ghost"],
];
const OVERLAYS = /** @type {const} */ ([
  [
    "trails",
    "Trails",
    "The path of the selected joint, or of hands and feet: white before, green after",
  ],
  ["onion", "Onion", "The pose 0.1 and 0.2 s before (red) and after (green)"],
  ["markers", "Plants", "Where feet were planted and hands took hold, and how far they slid"],
  ["capsules", "Capsules", "What the correctors keep clear"],
  ["axes", "Axes", "Each joint's own: X is the longest and Z the shortest"],
  ["heat", "Heat", "How far the correctors have moved the skin"],
  ["stretch", "Stretch", "How far the edges of the skin are stretched, and where its seams open"],
]);

/** The controls that lie over the picture. */
class ViewBar extends panelUsing("store", "view", "selection") {
  render() {
    const { store, status, view, selection } = this.parts;
    const { overlays, captions } = view;
    const { correctors } = store.session.inspection;
    /** @param {Partial<Record<keyof Overlays, unknown>>} change */
    const show = (change) =>
      status.attempt(() => view.overlay(/** @type {Partial<Overlays>} */ (change)));
    const cameras = [
      ["", "Free camera"],
      ...CAMERAS.map((name, index) => [name, `${capitalised(name)} (${index + 1})`]),
    ];
    const passes = [["", "All passes"], ...correctors.map((name) => [name, `After ${name}`])];
    const joints = [
      ["", "No joint"],
      ...view.joints.map((joint) => [joint, store.session.nameOf(joint)]),
    ];
    return html`
      <div class="tools">
        ${chooser("Camera", cameras, view.viewpoint ?? "", (name) => status.attempt(() => (name ? view.lookFrom(name) : view.setCamera({}))))}
        ${checkbox("Follow", view.camera.follow, (follow) => status.attempt(() => view.setCamera({ follow }, view.viewpoint)), "Keep the camera on the character")}
        <button class="quiet" title="Frame the selection (F)" @click=${() => status.attempt(() => view.frameSelection())}>Reframe</button>
      </div>
      <div class="tools">
        ${checkbox("Source", overlays.source, (source) => show({ source }), "The take on its own skeleton (S)")}
        ${chooser("Ghost", GHOSTS, overlays.ghost, (ghost) => show({ ghost }))}
        <button class="quiet" aria-pressed=${selection.isDrawing} title="Draw on this frame (D)" @click=${() => status.attempt(() => toggleDrawing(this.parts))}>${icon("pen")} Draw</button>
      </div>
      <div class="tools overlays">
        ${OVERLAYS.map(([key, label, title]) => checkbox(label, Boolean(overlays[key]), (on) => show({ [key]: on }), title))}
        ${captions?.legend ? html`<span class="legend">${captions.legend.low} <i></i> ${captions.legend.high}</span>` : nothing}
      </div>
      <div class="tools">
        ${correctors.length > 1 ? chooser("Pass", passes, overlays.pass ?? "", (pass) => show({ pass: pass || null })) : nothing}
        ${chooser("Joint", joints, view.selected ?? "", (joint) => status.attempt(() => view.select(joint)))}
      </div>
      ${view.viewpoint === "hands" && store.session.handPoser ? html`<div class="tools hands">${this.#hand("left")} ${this.#hand("right")}</div>` : nothing}
    `;
  }

  /** @param {"left" | "right"} side */
  #hand(side) {
    const { store, status } = this.parts;
    const { pose, blend } = store.session.handShape(side);
    /** @param {Event} event */
    const change = (event) => {
      const asked = Number(fieldOf(event).value);
      status.attempt(() =>
        store.set(
          `correctors.${store.session.handPoser}.${side}.blend`,
          asked,
          "blend of the hand",
        ),
      );
    };
    return html`<button data-repeats title="The next pose (H)" @click=${() => status.attempt(() => store.run({ type: "poseHands", sides: [side] }))}>${capitalised(side)}: ${blend > 0 ? pose : "the take's"}</button>
      <input type="range" aria-label="Blend of the ${side} hand" min="0" max="1" step="0.05" .value=${String(blend)} @change=${change} />`;
  }
}

customElements.define("sp-view-bar", ViewBar);
