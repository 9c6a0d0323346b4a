import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { flagRange, flagThisFrame } from "../../state/flagging.js";
import { JOINT_MEASURES } from "../../state/traces.js";
import { SPEEDS } from "../../state/transport.js";
import { jump, step } from "../../state/visits.js";
import { checkbox, chooser, icon, iconButton, textField } from "../../ui/controls.js";
import { fieldOf, panelUsing } from "../../ui/panel.js";

const SPEED_OPTIONS = [...SPEEDS.map((speed) => -speed).reverse(), ...SPEEDS].map((speed) => [
  String(speed),
  `${speed}×`.replace("-", "−"),
]);

class TransportBar extends panelUsing("store", "view", "selection", "preferences", "checks") {
  followsFrame = true;

  render() {
    const { store, status, view, preferences } = this.parts;
    const { transport, review } = store.session;
    const { frame, lastFrame, fps, playing, range } = transport;
    const { loop, beat, beatOnBackStep, plots, curves } = preferences;
    const last = transport.onClock(lastFrame);
    /** @param {() => unknown} work */
    const on = (work) => () => status.attempt(work);
    return html`
      <div class="buttons">
        ${iconButton("first", "First frame", "Home", () => jump(this.parts, 0))}
        ${iconButton("back", "Back one frame", "Left", () => step(this.parts, -1))}
        ${iconButton(playing ? "pause" : "play", playing ? "Pause" : "Play", "Space", () => transport.toggle())}
        ${iconButton("forward", "Forward one frame", "Right", () => step(this.parts, 1))}
        ${iconButton("last", "Last frame", "End", () => jump(this.parts, lastFrame))}
        ${chooser("Speed", SPEED_OPTIONS, String(transport.speed), (speed) => status.attempt(() => Object.assign(transport, { speed: Number(speed) })))}
      </div>
      <span class="clock" style="--digits: ${String(last).length}" @focusin=${this.#startTyping}>
        ${textField({ label: "Go to frame", name: "frame", value: String(transport.clockFrame) }, (text) => status.attempt(() => this.#goTo(text)))} / ${last}
        <span class="seconds" title="Frame ${review.sourceFrame} of the source file">${(frame / fps).toFixed(2)} s</span>
      </span>
      <div class="buttons">
        <button title="Start the range here (I)" @click=${on(() => transport.mark(0, frame))}>In</button>
        <button title="End the range here (O)" @click=${on(() => transport.mark(1, frame))}>Out</button>
        ${range ? html`<button class="quiet" title="Clear the range (X)" @click=${on(() => Object.assign(transport, { range: null }))}>${range.join("–")} ×</button>` : nothing}
        ${checkbox("Loop", loop, (loop) => preferences.set({ loop }))}
      </div>
      <div class="buttons">
        <button class="flag" title="Flag this frame (M)" @click=${on(() => flagThisFrame(this.parts))}>${icon("flag")} Flag</button>
        ${range ? html`<button title="Flag the range (Shift+M)" @click=${on(() => flagRange(this.parts))}>Range</button>` : nothing}
      </div>
      <code class="hash" title="The hash of this frame's pose and state. The command line prints the same.">${playing ? "" : this.#hash()}</code>
      <div class="buttons">
        <button aria-pressed=${curves} title="The selected joint's keys (C)" @click=${() => preferences.set({ curves: !curves })}>Curves</button>
        ${guard([store.session, plots], () => this.#plotChooser())}
        ${iconButton(
          "minus",
          "Zoom out",
          "−",
          on(() => store.session.zoom.scale(2, frame)),
        )}
        ${iconButton(
          "plus",
          "Zoom in",
          "+",
          on(() => store.session.zoom.scale(0.5, frame)),
        )}
        <button popovertarget="more">More</button>
      </div>
      <section id="more" popover aria-label="More">
        <sp-take-exports></sp-take-exports>
        ${checkbox("Beat on jumps", beat, (beat) => preferences.set({ beat }), "After a jump, flash through the last 1.5 s")}
        ${checkbox("and on back steps", beatOnBackStep, (beatOnBackStep) => preferences.set({ beatOnBackStep }))}
        <p class="hint">Drawn with <span class="backend">${view.gpu.backend || "nothing"}</span></p>
      </section>
    `;
  }

  /** @param {FocusEvent} event */
  #startTyping({ target }) {
    this.parts.store.transport.pause();
    this.updateComplete.then(() => /** @type {HTMLInputElement} */ (target).select());
  }

  /** @param {string} text A frame, or seconds with an `s`. */
  #goTo(text) {
    const [, number, unit] = text.replace(",", ".").match(/^(\d*\.?\d+)\s*(s?)$/) ?? [];
    if (!number)
      throw new Error(`"${text}" is no frame. Type a number such as 120, or a time such as 2.5s.`);
    const { transport } = this.parts.store;
    const isWhole = !unit && !number.includes(".");
    return jump(
      this.parts,
      isWhole ? transport.fromClock(BigInt(number)) : Number(number) * (unit ? transport.fps : 1),
    );
  }

  #plotChooser() {
    const { store, preferences } = this.parts;
    const { plots } = preferences;
    const names = [
      ...JOINT_MEASURES.map(({ name }) => `joint.${name}`),
      ...store.session.inspection.telemetry.map(({ name }) => name),
    ];
    const groups = Map.groupBy(
      names.filter((name) => !plots.includes(name)),
      (name) => name.split(".")[0],
    );
    /** @param {Event} event */
    const add = (event) => {
      const field = fieldOf(event);
      preferences.set({ plots: [...plots, field.value] });
      field.value = "";
    };
    return html`<select class="plots" aria-label="Add a plot" @change=${add}>
      <option value="">Plot…</option>
      ${[...groups].map(([group, names]) => html`<optgroup label=${group === "joint" ? "The selected joint" : group}>${names.map((name) => html`<option value=${name}>${name.slice(group.length + 1)}</option>`)}</optgroup>`)}
    </select>`;
  }

  #hash() {
    try {
      return this.parts.store.session.review.hash().slice(0, 12);
    } catch {
      return "no valid pose";
    }
  }
}

customElements.define("sp-transport-bar", TransportBar);
