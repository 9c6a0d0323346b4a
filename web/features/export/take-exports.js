import { html } from "lit";
import { askToBake } from "../../state/baking.js";
import { save } from "../../state/exports.js";
import { panelUsing } from "../../ui/panel.js";

/** The buttons that save the motion, a video and a checkpoint. They close the popover that they stand in. */
class TakeExports extends panelUsing("store", "view", "selection") {
  render() {
    const { store, status } = this.parts;
    return html`
      <button popovertarget="more" ?disabled=${Boolean(store.place.problem)} @click=${() => askToBake(this.parts, "take")}>Export the solved motion…</button>
      <button popovertarget="more" title="With this camera, overlays and speed" @click=${() => status.attempt(() => this.#saveVideo())}>Export ${store.transport.range ? "the range" : "the take"} as video</button>
      <button popovertarget="more" title="The complete state at this frame. Drop the file on the page to continue from it" @click=${() => status.attempt(() => this.#saveCheckpoint())}>Save checkpoint</button>
    `;
  }

  #saveVideo() {
    const { store, status } = this.parts;
    return status.busyWith("Making the video", async (signal, progress) => {
      const { film } = await import("./video.js");
      const { bytes, ending } = await film(this.parts, signal, progress);
      save(store, ending, bytes);
    });
  }

  #saveCheckpoint() {
    const { store } = this.parts;
    store.transport.pause();
    save(store, `${store.transport.clockFrame}.checkpoint.json`, store.session.review.checkpoint());
  }
}

customElements.define("sp-take-exports", TakeExports);
