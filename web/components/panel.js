import { LitElement } from "lit";

/** @import { App } from "../app.js" */

/** A part of the page that draws itself again when the app changes. */
export class Panel extends LitElement {
  /** Set by the page before the panel is connected. */
  app = /** @type {App} */ (/** @type {unknown} */ (null));
  /** Whether it shows something that differs from frame to frame. */
  followsFrame = false;

  /** One style sheet serves the whole page. */
  createRenderRoot() {
    return this;
  }

  connectedCallback() {
    super.connectedCallback();
    this.app.addEventListener(this.followsFrame ? "frame" : "change", () => this.requestUpdate());
  }
}

/**
 * The field that an event came from.
 * @param {Event} event
 */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);
