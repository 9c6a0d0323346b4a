import { flagThisFrame, showNeighbour } from "./flagging.js";

/** @import { App } from "./app.js" */

/**
 * @typedef {object} Shortcut
 * @property {string} label
 * @property {string} help
 * @property {Record<string, (app: App, event: KeyboardEvent) => unknown>} keys By `event.key`, in lower case.
 */

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
const stride = (app, event) => (event.shiftKey ? Math.round(app.transport.fps) : 1);

/**
 * @param {App} app
 * @param {"ghost" | "source"} figure
 */
export function toggleFigure(app, figure) {
  app.view[figure] = !app.view[figure];
  app.changed();
}

/** @param {App} app */
export function frameSelection(app) {
  app.view.frameSelection();
  app.changed();
}

/** @type {Shortcut[]} */
export const SHORTCUTS = [
  { label: "Space", help: "Play or pause", keys: { " ": (app) => app.transport.toggle() } },
  {
    label: "← →",
    help: "One frame; with Shift, one second",
    keys: {
      arrowleft: (app, event) => app.step(-stride(app, event)),
      arrowright: (app, event) => app.step(stride(app, event)),
    },
  },
  {
    label: "Home End",
    help: "First and last frame",
    keys: { home: (app) => app.jump(0), end: (app) => app.jump(app.transport.lastFrame) },
  },
  {
    label: "M",
    help: "Flag this frame: type the note, and Enter saves",
    keys: { m: flagThisFrame },
  },
  {
    label: "↑ ↓",
    help: "Previous and next flag or finding",
    keys: {
      arrowup: (app) => showNeighbour(app, -1),
      arrowdown: (app) => showNeighbour(app, 1),
    },
  },
  {
    label: "G S",
    help: "Show or hide the ghost and the source skeleton",
    keys: { g: (app) => toggleFigure(app, "ghost"), s: (app) => toggleFigure(app, "source") },
  },
  {
    label: "F",
    help: "Frame the selected joint, or all three figures",
    keys: { f: frameSelection },
  },
  {
    label: "?",
    help: "This help",
    keys: { "?": () => document.getElementById("help")?.togglePopover() },
  },
];

/** @param {EventTarget | null} target */
function isTextField(target) {
  return (
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLInputElement && ["text", "number"].includes(target.type))
  );
}

/** @param {App} app */
export function listenForKeys(app) {
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(type, () => app.transport.interrupt(), { capture: true, passive: true });
  }
  addEventListener("keydown", (event) => {
    if (isTextField(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if (event.target instanceof HTMLSelectElement && ["arrowup", "arrowdown"].includes(key)) return;
    const run = SHORTCUTS.find(({ keys }) => Object.hasOwn(keys, key))?.keys[key];
    if (!run) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) app.attempt(() => run(app, event));
  });
  // Some browsers click a focused button when Space comes up, which would toggle a second time.
  addEventListener("keyup", (event) => {
    if (event.key === " " && !isTextField(event.target)) event.preventDefault();
  });
}
