import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { exportCheckpoint, exportVideo } from "../exports.js";
import { flagRange, flagThisFrame } from "../flag-edits.js";
import { zoomTimeline } from "../keys.js";
import { JOINT_MEASURES } from "../traces.js";
import { checkbox, chooser, icon, iconButton, textField } from "./controls.js";
import { fieldOf, Panel } from "./panel.js";

const SPEEDS = [-8, -4, -2, -1, -0.5, -0.25, -0.1, 0.1, 0.25, 0.5, 1, 2, 4, 8].map((speed) => [
  String(speed),
  `${speed}×`.replace("-", "−"),
]);

class TransportBar extends Panel {
  followsFrame = true;

  render() {
    const { app } = this;
    const { transport, review } = app.session;
    const { frame, lastFrame, fps, playing, range } = transport;
    const { loop, beat, beatOnBackStep, plots, curves } = app.preferences;
    const last = transport.onClock(lastFrame);
    /** @param {() => unknown} work */
    const on = (work) => () => app.attempt(work);
    return html`
      <div class="buttons">
        ${iconButton("first", "First frame", "Home", () => app.jump(0))}
        ${iconButton("back", "Back one frame", "Left", () => app.step(-1))}
        ${iconButton(playing ? "pause" : "play", playing ? "Pause" : "Play", "Space", () => transport.toggle())}
        ${iconButton("forward", "Forward one frame", "Right", () => app.step(1))}
        ${iconButton("last", "Last frame", "End", () => app.jump(lastFrame))}
        ${chooser("Speed", SPEEDS, String(transport.speed), (speed) => app.attempt(() => Object.assign(transport, { speed: Number(speed) })))}
      </div>
      <span class="clock" style="--digits: ${String(last).length}" @focusin=${this.#startTyping}>
        ${textField({ label: "Go to frame", name: "frame", value: String(transport.clockFrame) }, (text) => app.attempt(() => this.#goTo(text)))} / ${last}
        <span class="seconds" title="Frame ${review.sourceFrame} of the source file">${(frame / fps).toFixed(2)} s</span>
      </span>
      <div class="buttons">
        <button title="Start the range here (I)" @click=${on(() => transport.mark(0, frame))}>In</button>
        <button title="End the range here (O)" @click=${on(() => transport.mark(1, frame))}>Out</button>
        ${range ? html`<button class="quiet" title="Clear the range (X)" @click=${on(() => Object.assign(transport, { range: null }))}>${range.join("–")} ×</button>` : nothing}
        ${checkbox("Loop", loop, (loop) => app.prefer({ loop }))}
      </div>
      <div class="buttons">
        <button class="flag" title="Flag this frame (M)" @click=${on(() => flagThisFrame(app))}>${icon("flag")} Flag</button>
        ${range ? html`<button title="Flag the range (Shift+M)" @click=${on(() => flagRange(app))}>Range</button>` : nothing}
      </div>
      <code class="hash" title="The hash of this frame's pose and state. The command line prints the same.">${playing ? "" : this.#hash()}</code>
      <div class="buttons">
        <button aria-pressed=${curves} title="The selected joint's keys (C)" @click=${() => app.prefer({ curves: !curves })}>Curves</button>
        ${guard([app.session, plots], () => this.#plotChooser())}
        ${iconButton(
          "minus",
          "Zoom out",
          "−",
          on(() => zoomTimeline(app, 2)),
        )}
        ${iconButton(
          "plus",
          "Zoom in",
          "+",
          on(() => zoomTimeline(app, 0.5)),
        )}
        <button popovertarget="more">More</button>
      </div>
      <section id="more" popover aria-label="More">
        <button popovertarget="more" title="With this camera, overlays and speed" @click=${on(() => exportVideo(app))}>Export ${range ? "the range" : "the take"} as video</button>
        <button popovertarget="more" title="The complete state at this frame. Drop the file on the page to continue from it" @click=${on(() => exportCheckpoint(app))}>Save checkpoint</button>
        ${checkbox("Beat on jumps", beat, (beat) => app.prefer({ beat }), "After a jump, flash through the last 1.5 s")}
        ${checkbox("and on back steps", beatOnBackStep, (beatOnBackStep) => app.prefer({ beatOnBackStep }))}
        <p class="hint">Drawn with <span class="backend">${app.view.gpu.backend || "nothing"}</span></p>
      </section>
    `;
  }

  /** @param {FocusEvent} event */
  #startTyping({ target }) {
    this.app.transport.pause();
    this.updateComplete.then(() => /** @type {HTMLInputElement} */ (target).select());
  }

  /** @param {string} text A frame, or seconds with an `s`. */
  #goTo(text) {
    const [, number, unit] = text.replace(",", ".").match(/^(\d*\.?\d+)\s*(s?)$/) ?? [];
    if (!number)
      throw new Error(`"${text}" is no frame. Type a number such as 120, or a time such as 2.5s.`);
    const { transport } = this.app;
    const isWhole = !unit && !number.includes(".");
    return this.app.jump(
      isWhole ? transport.fromClock(BigInt(number)) : Number(number) * (unit ? transport.fps : 1),
    );
  }

  #plotChooser() {
    const { app } = this;
    const { plots } = app.preferences;
    const names = [
      ...JOINT_MEASURES.map(({ name }) => `joint.${name}`),
      ...app.session.inspection.telemetry.map(({ name }) => name),
    ];
    const groups = Map.groupBy(
      names.filter((name) => !plots.includes(name)),
      (name) => name.split(".")[0],
    );
    /** @param {Event} event */
    const add = (event) => {
      const field = fieldOf(event);
      app.prefer({ plots: [...plots, field.value] });
      field.value = "";
    };
    return html`<select class="plots" aria-label="Add a plot" @change=${add}>
      <option value="">Plot…</option>
      ${[...groups].map(([group, names]) => html`<optgroup label=${group === "joint" ? "The selected joint" : group}>${names.map((name) => html`<option value=${name}>${name.slice(group.length + 1)}</option>`)}</optgroup>`)}
    </select>`;
  }

  #hash() {
    try {
      return this.app.session.review.hash().slice(0, 12);
    } catch {
      return "no valid pose";
    }
  }
}

customElements.define("sp-transport-bar", TransportBar);
