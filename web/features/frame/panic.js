// The way out when the core has failed. Nothing here calls it.
import { html, render } from "lit";
import { isPanic } from "../../core/errors.js";
import { rescueFlags } from "../../state/exports.js";

/** @typedef {import("../../state/parts.js").Parts<"store" | "status">} Parts */

/** @param {Pick<Parts, "store" | "status">} parts */
export function guardAgainstPanics({ store, status }) {
  addEventListener("error", ({ error }) => isPanic(error) && status.fail(error));
  addEventListener("unhandledrejection", ({ reason }) => isPanic(reason) && status.fail(reason));
  status.addEventListener("panic", () => {
    const dialog = Object.assign(document.createElement("dialog"), {
      role: "alertdialog",
      ariaLabel: "Stillpoint has stopped",
    });
    dialog.addEventListener("cancel", (event) => event.preventDefault());
    const message = html`
      <h2>Stillpoint has stopped</h2>
      <p>This is a fault in Stillpoint, and the browser's console has the details. Your flags are safe: export them, or reload to go on.</p>
      <div class="row">
        <button @click=${() => rescueFlags(store)}>Export flags</button>
        <button @click=${() => location.reload()}>Reload</button>
      </div>`;
    render(message, dialog);
    document.body.appendChild(dialog).showModal();
  });
}
