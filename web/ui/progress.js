import { html, nothing } from "lit";

/** @param {{doing: string, share?: number, stop: {abort: () => void}}} work */
export const progressOf = ({ doing, share, stop }) => html`<p class="notice" role="status">
  <span>${doing}…</span>
  <progress aria-label=${doing} value=${share || nothing}></progress>
  <button @click=${() => stop.abort()}>Cancel</button>
</p>`;
