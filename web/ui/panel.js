import { LitElement } from "lit";

/** @typedef {ReturnType<typeof import("../state/parts.js").makeParts>} AllParts */

/** @type {AllParts} */
let provided;

/** @param {AllParts} parts They must be there before the first panel is. */
export function provide(parts) {
  provided = parts;
}

/** A part of the page that draws itself again when the state changes. */
class Panel extends LitElement {
  /** Whether it shows something that differs from frame to frame. */
  followsFrame = false;
  #listening = new AbortController();

  /** One style sheet serves the whole page. */
  createRenderRoot() {
    return this;
  }

  /** A hidden tab is brought up to date when it is shown. */
  shouldUpdate() {
    return !this.closest("[hidden]") && !provided.status.hasPanicked;
  }

  connectedCallback() {
    super.connectedCallback();
    this.#listening = new AbortController();
    provided.status.addEventListener(
      this.followsFrame ? "frame" : "change",
      () => this.requestUpdate(),
      this.#listening,
    );
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#listening.abort();
  }
}

/**
 * A panel that is handed the status, the parts of the state that it names, and no others.
 * @template {keyof AllParts} Name
 * @param {Name[]} names
 */
export const panelUsing = (...names) =>
  class extends Panel {
    parts = /** @type {Pick<AllParts, Name | "status">} */ (
      Object.fromEntries(
        /** @type {const} */ (["status", ...names]).map((name) => [name, provided[name]]),
      )
    );
  };

/**
 * Whether a key ends or steers the composing of a word, as in Japanese. Safari says so only by its code.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/**
 * Makes the second click of a double click do nothing, since the first has changed what lies under it.
 * A control that is meant to be clicked again and again is marked `data-repeats`.
 */
export function ignoreSecondClicks() {
  /** @param {MouseEvent} event */
  const ignore = (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (event.detail < 2 || !button || button.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // The press would take the focus from a note that the first click has opened.
  for (const type of /** @type {const} */ (["mousedown", "click"]))
    addEventListener(type, ignore, { capture: true });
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
    if (event.pointerId !== down.pointerId) return;
    const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (!dragged && Math.hypot(x, y) < CLICK_SLOP_PX) return;
    dragged = [x, y];
    move?.(x, y, event);
  };
  /** @param {PointerEvent} event */
  const ended = (event) => {
    if (event.pointerId !== down.pointerId) return;
    stop.abort();
    if (dragged) end?.(...dragged);
    else click?.();
  };
  addEventListener("pointermove", moved, stop);
  addEventListener("pointerup", ended, stop);
  addEventListener("pointercancel", ended, stop);
}

/**
 * How far a wheel has turned, in pixels.
 * @param {WheelEvent} event
 */
export const turnOf = ({ deltaX, deltaY, deltaMode }) =>
  [deltaX, deltaY].map((delta) => delta * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30));
