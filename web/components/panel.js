import { LitElement } from "lit";

/** @import { App } from "../app.js" */

/** A part of the page that draws itself again when the app changes. */
export class Panel extends LitElement {
  /** Set by the page before the panel is connected. */
  app = /** @type {App} */ (/** @type {unknown} */ (null));
  /** Whether it shows something that differs from frame to frame. */
  followsFrame = false;
  #listening = new AbortController();

  /** One style sheet serves the whole page. */
  createRenderRoot() {
    return this;
  }

  /** A hidden tab is brought up to date when it is shown. */
  shouldUpdate() {
    return !this.closest("[hidden]") && !this.app.hasPanicked;
  }

  connectedCallback() {
    super.connectedCallback();
    this.#listening = new AbortController();
    for (const type of this.followsFrame ? ["frame", "change"] : ["change"])
      this.app.addEventListener(type, () => this.requestUpdate(), this.#listening);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#listening.abort();
  }
}

/**
 * The field that an event came from.
 * @param {Event} event
 */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** A press that moves less than this is a click. */
const CLICK_SLOP_PX = 3;

/**
 * Follows a press until it ends. Both callbacks are given the pixels from where it began.
 * @param {PointerEvent} down
 * @param {{move?: (x: number, y: number, event: PointerEvent) => void, end?: (x: number, y: number) => void, click?: () => void}} on
 */
export function follow(down, { move, end, click }) {
  const stop = new AbortController();
  /** @type {[number, number] | null} */
  let dragged = null;
  /** @param {PointerEvent} event */
  const moved = (event) => {
    const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (!dragged && Math.hypot(x, y) < CLICK_SLOP_PX) return;
    dragged = [x, y];
    move?.(x, y, event);
  };
  const ended = () => {
    stop.abort();
    if (dragged) end?.(...dragged);
    else click?.();
  };
  addEventListener("pointermove", moved, stop);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, ended, stop);
}

/**
 * How far a wheel has turned, in pixels.
 * @param {WheelEvent} event
 */
export const turnOf = ({ deltaX, deltaY, deltaMode }) =>
  [deltaX, deltaY].map((delta) => delta * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30));
