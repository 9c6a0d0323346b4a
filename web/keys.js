import { flagRange, flagThisFrame } from "./flag-edits.js";
import { cycleHands } from "./hands.js";
import { CAMERAS } from "./view.js";
import { showNeighbour } from "./visits.js";

/** @import { App } from "./app.js" */

/**
 * @typedef {object} Shortcut
 * @property {string} label
 * @property {string} help
 * @property {Record<string, (app: App, event: KeyboardEvent) => unknown>} [keys] By `event.key` in lower case, after any `ctrl+` or `alt+`.
 */

const ORBIT_PX = 30;

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
const stride = (app, event) => (event.shiftKey ? Math.round(app.transport.fps) : 1);

/**
 * @param {App} app
 * @param {number} factor
 */
export const zoomTimeline = (app, factor) => app.session.zoom.scale(factor, app.transport.frame);

/** @param {App} app */
export function toggleDrawing(app) {
  app.isDrawing = !app.isDrawing;
  app.transport.pause();
}

/** @param {App} app */
function cancel(app) {
  document.querySelector(":popover-open")?.closest("section")?.hidePopover();
  if (app.busy) app.busy.stop.abort();
  else if (app.transport.waiting) app.transport.pause();
  else if (app.isDrawing) app.isDrawing = false;
  else if (app.notice) app.notice = null;
  else app.view.selected = null;
}

/** @type {Record<string, Shortcut[]>} One with no keys is done with the mouse. */
export const SHORTCUTS = {
  Time: [
    {
      label: "Space",
      help: "Play or pause",
      keys: { " ": (app) => Object.assign(app, { isDrawing: false }).transport.toggle() },
    },
    {
      label: "← →",
      help: "One frame; with Shift, one second",
      keys: {
        arrowleft: (app, event) => app.step(-stride(app, event)),
        arrowright: (app, event) => app.step(stride(app, event)),
      },
    },
    {
      label: "J K L",
      help: "Shuttle back, stop, forward. Again is faster",
      keys: {
        j: (app) => app.transport.shuttle(-1),
        k: (app) => Object.assign(app.transport, { speed: 1 }).pause(),
        l: (app) => app.transport.shuttle(1),
      },
    },
    {
      label: "Home End",
      help: "First and last frame",
      keys: { home: (app) => app.jump(0), end: (app) => app.jump(app.transport.lastFrame) },
    },
    {
      label: "T",
      help: "Type a frame to go to",
      keys: { t: () => document.getElementsByName("frame")[0].focus() },
    },
    {
      label: "I O X",
      help: "Range in, out, and clear",
      keys: {
        i: ({ transport }) => transport.mark(0, transport.frame),
        o: ({ transport }) => transport.mark(1, transport.frame),
        x: ({ transport }) => Object.assign(transport, { range: null }),
      },
    },
    {
      label: "C",
      help: "Curves: the selected joint's keys, and the correctors' weights",
      keys: { c: (app) => app.prefer({ curves: !app.preferences.curves }) },
    },
    {
      label: "+ − 0",
      help: "Zoom the timeline in, out, and to fit. Or use the wheel",
      keys: {
        "+": (app) => zoomTimeline(app, 0.5),
        "=": (app) => zoomTimeline(app, 0.5),
        "-": (app) => zoomTimeline(app, 2),
        0: (app) => zoomTimeline(app, Number.MAX_VALUE),
      },
    },
  ],
  Picture: [
    { label: "Drag", help: "Orbit; with Shift or the right button, pan" },
    { label: "Click", help: "Select a joint or limb, for the next flag" },
    {
      label: "1 to 7",
      help: `Cameras: ${CAMERAS.join(", ")}`,
      keys: Object.fromEntries(
        CAMERAS.map((name, index) => [index + 1, (app) => app.view.lookFrom(name)]),
      ),
    },
    {
      label: "Alt + arrows",
      help: "Orbit",
      keys: {
        "alt+arrowleft": ({ view }) => view.orbit(-ORBIT_PX, 0),
        "alt+arrowright": ({ view }) => view.orbit(ORBIT_PX, 0),
        "alt+arrowup": ({ view }) => view.orbit(0, ORBIT_PX),
        "alt+arrowdown": ({ view }) => view.orbit(0, -ORBIT_PX),
      },
    },
    {
      label: "] [",
      help: "Zoom in and out. Or use the wheel",
      keys: { "]": ({ view }) => view.zoom(0.8), "[": ({ view }) => view.zoom(1.25) },
    },
    {
      label: "F",
      help: "Frame the selected joint, or all the figures",
      keys: { f: (app) => app.view.frameSelection() },
    },
    {
      label: "H",
      help: "Next pose of the hands, under the hand camera",
      keys: {
        h: async (app) => {
          await cycleHands(app, ["left", "right"]);
          if (app.view.viewpoint !== "hands") app.view.lookFrom("hands");
        },
      },
    },
    {
      label: "G S",
      help: "Ghost, and source skeleton. Shift+G lays the ghost over",
      keys: {
        g: ({ view: { overlays } }, { shiftKey }) => {
          const other = shiftKey ? "over" : "hidden";
          overlays.ghost = overlays.ghost === other ? "beside" : other;
        },
        s: ({ view: { overlays } }) => Object.assign(overlays, { source: !overlays.source }),
      },
    },
  ],
  Review: [
    {
      label: "M",
      help: "Flag this frame; with Shift, the range. Enter saves the note",
      keys: { m: (app, { shiftKey }) => (shiftKey ? flagRange(app) : flagThisFrame(app)) },
    },
    { label: "D", help: "Draw on this frame", keys: { d: toggleDrawing } },
    {
      label: "↑ ↓",
      help: "Previous and next flag or finding",
      keys: { arrowup: (app) => showNeighbour(app, -1), arrowdown: (app) => showNeighbour(app, 1) },
    },
    {
      label: "N P",
      help: "Next and previous take",
      keys: { n: (app) => app.queue.advance(1), p: (app) => app.queue.advance(-1) },
    },
    {
      label: "A R",
      help: "Approve the take, or ask for a retake",
      keys: { a: (app) => app.queue.decide("approved"), r: (app) => app.queue.decide("retake") },
    },
    {
      label: "Ctrl + Z",
      help: "Undo; with Shift, redo",
      keys: {
        "ctrl+z": (app, { shiftKey }) => app.history.go(shiftKey ? "redo" : "undo"),
        "ctrl+y": (app) => app.history.go("redo"),
      },
    },
    { label: "Esc", help: "Cancel, or select nothing", keys: { escape: cancel } },
    {
      label: "?",
      help: "This help",
      keys: { "?": () => document.getElementById("help")?.togglePopover() },
    },
  ],
};

const ACTIONS = new Map(
  Object.values(SHORTCUTS)
    .flat()
    .flatMap(({ keys = {} }) => Object.entries(keys)),
);

/** @param {EventTarget | null} target */
const isTextField = (target) =>
  target instanceof HTMLTextAreaElement ||
  (target instanceof HTMLInputElement && target.type === "text");

/** @param {App} app */
export function listenForKeys(app) {
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(type, () => app.hasPanicked || app.transport.interrupt(), {
      capture: true,
      passive: true,
    });
  }
  addEventListener("keydown", (event) => {
    const { target } = event;
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.altKey ? "alt+" : ""}${event.key.toLowerCase()}`;
    if (app.hasPanicked) return;
    if (isTextField(target)) return key === "escape" && /** @type {HTMLElement} */ (target).blur();
    // Space is taken, so Enter works a checkbox.
    if (key === "enter" && target instanceof HTMLInputElement && target.type === "checkbox")
      target.click();
    if (target instanceof HTMLSelectElement && /arrow(up|down)/.test(key)) return;
    if (target instanceof HTMLInputElement && target.type === "range" && /^arrow/.test(key)) return;
    const run = ACTIONS.get(key);
    if (!run) return;
    event.preventDefault();
    if (!event.repeat || /arrow|ctrl|[[\]]/.test(key)) app.attempt(() => run(app, event));
  });
  // Some browsers click a focused button when Space comes up, which would toggle a second time.
  addEventListener("keyup", (event) => {
    if (event.key === " " && !isTextField(event.target) && !app.hasPanicked) event.preventDefault();
  });
}
