import { html, nothing } from "lit";
import { exportJson } from "../../state/exports.js";
import { openFiles } from "../../state/opening.js";
import { filePicker } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { progressOf } from "../../ui/progress.js";

/** @import { Notice } from "../../state/status.js" */

const GPU_TROUBLE = {
  absent:
    "This browser offers neither WebGPU nor WebGL2, so there is no picture. The timeline, checks and flags still work.",
  lost: "The graphics device was lost. Rebuilding the picture…",
};

/** What the page is doing, and what it has to say. */
class Messages extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
) {
  followsFrame = true;

  render() {
    return html`${this.#doing()} ${this.parts.status.notices.map((notice) => this.#notice(notice))}`;
  }

  #doing() {
    const { store, status, view } = this.parts;
    const { transport } = store;
    if (status.busy) return status.busy.early ? nothing : progressOf(status.busy);
    if (transport.waiting)
      return progressOf({
        doing: `Solving up to frame ${transport.target}`,
        share: transport.readyUntil / transport.target,
        stop: { abort: () => transport.pause() },
      });
    if (view.fault)
      return html`<p class="notice error" role="alert">${view.fault}. The picture is the last good one.</p>`;
    const { state } = view.gpu;
    return state === "absent" || state === "lost"
      ? html`<p class="notice" role="status">${GPU_TROUBLE[state]}</p>`
      : nothing;
  }

  /** @param {Notice} notice */
  #notice(notice) {
    const { store, status } = this.parts;
    const { kind, text, action, awaits, offersExport } = notice;
    return html`<p class="notice ${kind}" role=${kind === "error" ? "alert" : "status"}>
      <span>${text}</span>
      ${action ? html`<button @click=${() => status.attempt(action.run)}>${action.label}</button>` : nothing}
      ${awaits ? filePicker("Choose files…", (files) => openFiles(this.parts, files)) : nothing}
      ${offersExport ? html`<button @click=${() => exportJson(store)}>Export flags</button>` : nothing}
      <button class="quiet" aria-label="Dismiss" @click=${() => status.dismiss(notice)}>×</button>
    </p>`;
  }
}

customElements.define("sp-messages", Messages);
