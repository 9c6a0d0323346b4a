import { html } from "lit";
import { flagThisFrame } from "../flagging.js";
import { checkbox, icon } from "./controls.js";
import { Panel } from "./panel.js";

class TransportBar extends Panel {
  followsFrame = true;

  render() {
    const { app } = this;
    const { transport, review } = app.session;
    const { frame, lastFrame, fps, playing } = transport;
    const { loop, beat, beatOnBackStep } = app.preferences;
    /**
     * @param {Parameters<typeof icon>[0]} name
     * @param {string} label
     * @param {string} key
     * @param {() => unknown} run
     */
    const button = (name, label, key, run) =>
      html`<button class="icon ${name}" aria-label=${label} title="${label} (${key})" @click=${run}>${icon(name)}</button>`;
    return html`
      <div class="buttons">
        ${button("first", "First frame", "Home", () => app.jump(0))}
        ${button("back", "Back one frame", "Left", () => app.step(-1))}
        ${button(playing ? "pause" : "play", playing ? "Pause" : "Play", "Space", () => app.transport.toggle())}
        ${button("forward", "Forward one frame", "Right", () => app.step(1))}
        ${button("last", "Last frame", "End", () => app.jump(lastFrame))}
      </div>
      <span class="clock">
        <b style="min-width: ${String(lastFrame).length}ch">${frame}</b> / ${lastFrame}
        <span class="seconds" title="Frame ${review.sourceFrame} of the source file">${(frame / fps).toFixed(3)} s</span>
      </span>
      <button class="flag" title="Flag this frame (M)" @click=${() => app.attempt(() => flagThisFrame(app))}>${icon("flag")} Flag</button>
      <code class="hash" title="The hash of this frame's pose and state. The command line prints the same.">${playing ? "" : this.#hash()}</code>
      ${checkbox("Loop", loop, (loop) => app.prefer({ loop }))}
      ${checkbox("Beat on jumps", beat, (beat) => app.prefer({ beat }), "After a jump, flash through the last 1.5 s")}
      ${checkbox("and on back steps", beatOnBackStep, (beatOnBackStep) => app.prefer({ beatOnBackStep }))}
    `;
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
