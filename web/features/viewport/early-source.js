import { html, nothing } from "lit";
import { fieldOf, panelUsing } from "../../ui/panel.js";
import { progressOf } from "../../ui/progress.js";

/** @import { Early } from "../../state/status.js" */

const [WIDTH, HEIGHT] = [880, 520];

/** A long capture's source, until it can be solved. It is a dialog, since all behind it is of the take before. */
class EarlySource extends panelUsing("view") {
  updated() {
    const [dialog, canvas] = [this.querySelector("dialog"), this.querySelector("canvas")];
    const early = this.parts.status.busy?.early;
    if (!dialog || !canvas || !early) return;
    if (!dialog.open) dialog.showModal();
    this.parts.view.drawEarly(early.source, early.frame, canvas);
  }

  /**
   * @param {Early} early
   * @param {Event} event
   */
  #scrub(early, event) {
    early.frame = Number(fieldOf(event).value);
    this.requestUpdate();
  }

  render() {
    const { busy } = this.parts.status;
    if (!busy?.early) return nothing;
    const { early } = busy;
    const { name, source, frame } = early;
    return html`<dialog aria-labelledby="early-title" @cancel=${() => busy.stop.abort()}>
      <h2 id="early-title">${name}</h2>
      <p class="hint">This is the <b class="source">source</b>. The solved figure follows once its contacts are found.</p>
      <canvas width=${WIDTH} height=${HEIGHT} role="img" aria-label="The source skeleton"></canvas>
      <label>
        <input type="range" aria-label="Frame of the source" max=${source.lastFrame} .value=${String(frame)} @input=${(/** @type {Event} */ event) => this.#scrub(early, event)} />
        <output>${frame} / ${source.lastFrame}</output>
      </label>
      ${progressOf(busy)}
    </dialog>`;
  }
}

customElements.define("sp-early-source", EarlySource);
