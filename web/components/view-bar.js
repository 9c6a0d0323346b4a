import { html, nothing } from "lit";
import { cycleHands, heldShape } from "../hands.js";
import { toggleDrawing } from "../keys.js";
import { CAMERAS } from "../view.js";
import { capitalised, checkbox, chooser, icon } from "./controls.js";
import { fieldOf, Panel } from "./panel.js";

/** @import { Overlays } from "../types.js" */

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
/** As in the shader. */
const HOTTEST = 0.057;

/** The controls that lie over the picture. */
class ViewBar extends Panel {
  render() {
    const { app } = this;
    const { view } = app;
    const { overlays } = view;
    const { correctors } = app.session.inspection;
    /** @param {Partial<Record<keyof Overlays, unknown>>} change */
    const show = (change) => app.attempt(() => Object.assign(overlays, change));
    const cameras = [
      ["", "Free camera"],
      ...CAMERAS.map((name, index) => [name, `${capitalised(name)} (${index + 1})`]),
    ];
    const passes = [["", "All passes"], ...correctors.map((name) => [name, `After ${name}`])];
    const joints = [["", "No joint"], ...view.joints.map((joint) => [joint, app.nameOf(joint)])];
    return html`
      <div class="tools">
        ${chooser("Camera", cameras, view.viewpoint ?? "", (name) => app.attempt(() => (name ? view.lookFrom(name) : view.setCamera({}))))}
        ${checkbox("Follow", view.camera.follow, (follow) => app.attempt(() => view.setCamera({ follow }, view.viewpoint)), "Keep the camera on the character")}
        <button class="quiet" title="Frame the selection (F)" @click=${() => app.attempt(() => view.frameSelection())}>Reframe</button>
      </div>
      <div class="tools">
        ${checkbox("Source", overlays.source, (source) => show({ source }), "The take on its own skeleton (S)")}
        ${chooser("Ghost", GHOSTS, overlays.ghost, (ghost) => show({ ghost }))}
        <button class="quiet" aria-pressed=${app.isDrawing} title="Draw on this frame (D)" @click=${() => app.attempt(() => toggleDrawing(app))}>${icon("pen")} Draw</button>
      </div>
      <div class="tools overlays">
        ${OVERLAYS.map(([key, label, title]) => checkbox(label, overlays[key], (on) => show({ [key]: on }), title))}
        ${overlays.stretch ? html`<span class="legend">1× <i></i> 5× or torn</span>` : nothing}
        ${overlays.heat && !overlays.stretch ? html`<span class="legend">0 <i></i> ${(100 * HOTTEST * view.size).toFixed(0)} cm from the ghost</span>` : nothing}
      </div>
      <div class="tools">
        ${correctors.length > 1 ? chooser("Pass", passes, overlays.pass ?? "", (pass) => show({ pass: pass || null })) : nothing}
        ${chooser("Joint", joints, view.selected ?? "", (joint) => app.attempt(() => Object.assign(view, { selected: joint || null })))}
      </div>
      ${view.viewpoint === "hands" && correctors.includes("hand") ? html`<div class="tools hands">${this.#hand("left")} ${this.#hand("right")}</div>` : nothing}
    `;
  }

  /** @param {import("../hands.js").Side} side */
  #hand(side) {
    const { app } = this;
    const { pose, blend } = heldShape(app.session.asked, side);
    /** @param {Event} event */
    const change = (event) => {
      const asked = Number(fieldOf(event).value);
      app.attempt(() => app.set(`correctors.hand.${side}.blend`, asked));
    };
    return html`<button title="The next pose (H)" @click=${() => app.attempt(() => cycleHands(app, [side]))}>${capitalised(side)}: ${blend > 0 ? pose : "the take's"}</button>
      <input type="range" aria-label="Blend of the ${side} hand" min="0" max="1" step="0.05" .value=${String(blend)} @change=${change} />`;
  }
}

customElements.define("sp-view-bar", ViewBar);
