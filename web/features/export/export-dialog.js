import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { knownFormats } from "../../core/formats.js";
import { treeOf } from "../../core/setups.js";
import { approvedIn, bake } from "../../state/baking.js";
import { checkbox, chooser } from "../../ui/controls.js";
import { fieldOf, panelUsing } from "../../ui/panel.js";

/** @import { Source } from "../../state/baking.js" */

const ROOT_MOTIONS = [
  ["keep", "Keep it as the take has it"],
  ["extract", "Extract it to the root bone"],
  ["in-place", "Take it out, to play in place"],
];

/** Every way to bake. All but the frames and the takes stays as it was last chosen. */
class ExportDialog extends panelUsing("store", "queue") {
  #choices = {
    /** @type {Source} */
    source: "take",
    ending: "glb",
    frames: [0, 0],
    loop: false,
    /** @type {"keep" | "extract" | "in-place"} */
    rootMotion: "keep",
    hasMesh: true,
    /** Empty for every key. */
    reduceMm: "",
  };
  /** When it was opened, so that its fields start anew. 0 while it is closed. */
  #opening = 0;

  connectedCallback() {
    super.connectedCallback();
    this.parts.status.addEventListener("bake", (event) =>
      this.#open(/** @type {CustomEvent<Source>} */ (event).detail),
    );
  }

  /** Of the chosen actor's take, which may end before the clock does. */
  get #lastFrame() {
    return Number(this.parts.store.session.inspection.frames) - 1;
  }

  /** @param {Source} source */
  async #open(source) {
    const { transport, review } = this.parts.store.session;
    transport.pause();
    const [first, last] = transport.bounds.map((frame) => Math.min(frame, this.#lastFrame));
    const start = review.firstTrueFrame <= last ? Math.max(first, review.firstTrueFrame) : first;
    this.#opening = performance.now();
    this.#choose({ source, frames: [start, last] });
    await this.updateComplete;
    this.querySelector("dialog")?.showModal();
  }

  /** @param {object} change */
  #choose(change) {
    Object.assign(this.#choices, change);
    this.requestUpdate();
  }

  /** Those that can hold what is chosen, and the one that is meant. */
  get #formats() {
    const { source, ending } = this.#choices;
    const hasOneClip =
      source === "take" || (source === "approved" && approvedIn(this.parts.queue).length < 2);
    const all = knownFormats().writers.filter((own) => hasOneClip || own.has_many_clips);
    return { all, chosen: all.find((own) => own.ending === ending) ?? all[0] };
  }

  render() {
    const close = () => {
      this.#opening = 0;
      this.requestUpdate();
    };
    return html`<dialog aria-labelledby="export-title" @close=${close}>
      ${this.#opening ? keyed(this.#opening, this.#form()) : nothing}
    </dialog>`;
  }

  #form() {
    const { source, loop, rootMotion, hasMesh, reduceMm } = this.#choices;
    const { all, chosen } = this.#formats;
    const formats = all.map(({ ending }) => [ending, ending.toUpperCase()]);
    const reduce = (/** @type {Event} */ event) => this.#choose({ reduceMm: fieldOf(event).value });
    return html`<form method="dialog" @submit=${() => this.#bake()}>
      <h2 id="export-title">Export the solved motion</h2>
      <span>Takes</span>
      ${chooser("Takes", this.#sources(), source, (source) => this.#choose({ source }))}
      <span>Format</span>
      ${chooser("Format", formats, chosen.ending, (ending) => this.#choose({ ending }))}
      <p class="hint">${chosen.holds}.</p>
      ${source === "take" ? this.#frames() : html`<p class="hint">Each take is a clip, with its own corrections and without a leading T-pose.</p>`}
      <span>Root motion</span>
      ${chooser("Root motion", ROOT_MOTIONS, rootMotion, (rootMotion) => this.#choose({ rootMotion }))}
      ${checkbox("Loop the best cycle", loop, (loop) => this.#choose({ loop }))}
      ${
        chosen.has_mesh
          ? html`${checkbox("With the mesh", hasMesh, (hasMesh) => this.#choose({ hasMesh }))}
            <span>Fewer keys</span>
            <label>within <input type="number" aria-label="Fewer keys, within millimetres" min="0" step="any" placeholder="off" .defaultValue=${reduceMm} @input=${reduce} /> mm</label>`
          : nothing
      }
      <div class="row">
        <button type="button" @click=${() => this.querySelector("dialog")?.close()}>Cancel</button>
        <button>Export ${chosen.ending.toUpperCase()}</button>
      </div>
    </form>`;
  }

  #sources() {
    const { store, queue } = this.parts;
    const { inspection, setup } = store.session;
    const [clips, approved] = [inspection.clips.length, approvedIn(queue).length];
    const hasClips = clips > 1 && !treeOf(setup) && !inspection.against;
    return [
      ...(store.place.problem ? [] : [["take", "This take"]]),
      ...(hasClips && !store.place.problem ? [["clips", `All ${clips} clips of its file`]] : []),
      ...(approved > 0 ? [["approved", `The approved takes (${approved})`]] : []),
    ];
  }

  #frames() {
    const { frames } = this.#choices;
    const { firstTrueFrame } = this.parts.store.session.review;
    /**
     * @param {0 | 1} end
     * @param {string} label
     */
    const field = (end, label) =>
      html`<input type="number" aria-label=${label} required min=${end ? frames[0] : 0} max=${this.#lastFrame} .defaultValue=${String(frames[end])}
        @input=${(/** @type {Event} */ event) => this.#choose({ frames: frames.with(end, Number(fieldOf(event).value)) })} />`;
    const pose = frames[0] < firstTrueFrame ? "has" : "leaves out";
    return html`<span>Frames</span>
      <span>${field(0, "First frame to export")} to ${field(1, "Last frame to export")}</span>
      ${firstTrueFrame > 0 && frames[0] <= firstTrueFrame ? html`<p class="hint">This ${pose} the T-pose that the take starts with.</p>` : nothing}`;
  }

  #bake() {
    const { source, frames, loop, rootMotion, hasMesh, reduceMm } = this.#choices;
    const { ending, has_mesh: mayHaveMesh } = this.#formats.chosen;
    const options = {
      frames: source === "take" ? /** @type {[number, number]} */ (frames) : null,
      skips_t_pose: true,
      loop,
      root_motion: rootMotion,
      no_mesh: !hasMesh,
      reduce_mm: mayHaveMesh && reduceMm ? Number(reduceMm) : null,
    };
    this.parts.status.attempt(() => bake(this.parts, source, ending, options));
  }
}

customElements.define("sp-export-dialog", ExportDialog);
