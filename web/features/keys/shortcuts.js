import { flagRange, flagThisFrame, toggleDrawing } from "../../state/flagging.js";
import { CAMERAS } from "../../state/view.js";
import { jump, showNeighbour, step } from "../../state/visits.js";

/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks" | "queue">} Parts */

/**
 * @typedef {object} Shortcut
 * @property {string} label
 * @property {string} help
 * @property {Record<string, (parts: Parts, event: KeyboardEvent) => unknown>} [keys] As `shortcutFor` names them.
 */

const ORBIT_PX = 30;

/**
 * @param {Parts} parts
 * @param {KeyboardEvent} event
 */
const stride = ({ store }, event) => (event.shiftKey ? Math.round(store.transport.fps) : 1);

/**
 * @param {Parts} parts
 * @param {number} factor
 */
const zoomTimeline = ({ store }, factor) => store.session.zoom.scale(factor, store.transport.frame);

/** @param {Parts} parts */
function cancel({ store, status, selection, view }) {
  document.querySelector(":popover-open")?.closest("section")?.hidePopover();
  const notice = status.notices.at(-1);
  if (status.busy) status.busy.stop.abort();
  else if (store.transport.waiting) store.transport.pause();
  else if (selection.isDrawing) selection.isDrawing = false;
  else if (notice) status.dismiss(notice);
  else view.select(null);
}

/** @type {Record<string, Shortcut[]>} One with no keys is done with the mouse. */
export const SHORTCUTS = {
  Time: [
    {
      label: "Space",
      help: "Play or pause",
      keys: {
        " ": ({ store, selection }) => {
          selection.isDrawing = false;
          store.transport.toggle();
        },
      },
    },
    {
      label: "← →",
      help: "One frame; with Shift, one second",
      keys: {
        arrowleft: (parts, event) => step(parts, -stride(parts, event)),
        arrowright: (parts, event) => step(parts, stride(parts, event)),
      },
    },
    {
      label: "J K L",
      help: "Shuttle back, stop, forward. Again is faster",
      keys: {
        j: ({ store }) => store.transport.shuttle(-1),
        k: ({ store }) => Object.assign(store.transport, { speed: 1 }).pause(),
        l: ({ store }) => store.transport.shuttle(1),
      },
    },
    {
      label: "Home End",
      help: "First and last frame",
      keys: {
        home: (parts) => jump(parts, 0),
        end: (parts) => jump(parts, parts.store.transport.lastFrame),
      },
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
        i: ({ store: { transport } }) => transport.mark(0, transport.frame),
        o: ({ store: { transport } }) => transport.mark(1, transport.frame),
        x: ({ store: { transport } }) => Object.assign(transport, { range: null }),
      },
    },
    {
      label: "C",
      help: "Curves: the selected joint's keys, and the correctors' weights",
      keys: { c: ({ preferences }) => preferences.set({ curves: !preferences.curves }) },
    },
    {
      label: "+ − 0",
      help: "Zoom the timeline in, out, and to fit. Or use the wheel",
      keys: {
        "+": (parts) => zoomTimeline(parts, 0.5),
        "=": (parts) => zoomTimeline(parts, 0.5),
        "-": (parts) => zoomTimeline(parts, 2),
        0: (parts) => zoomTimeline(parts, Number.MAX_VALUE),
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
        CAMERAS.map((name, index) => [index + 1, ({ view }) => view.lookFrom(name)]),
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
      keys: { f: ({ view }) => view.frameSelection() },
    },
    {
      label: "H",
      help: "Next pose of the hands, under the hand camera",
      keys: {
        h: async ({ store, view }) => {
          await store.run({ type: "poseHands", sides: ["left", "right"] });
          if (view.viewpoint !== "hands") view.lookFrom("hands");
        },
      },
    },
    {
      label: "G S",
      help: "Ghost, and source skeleton. Shift+G lays the ghost over",
      keys: {
        g: ({ view }, { shiftKey }) => {
          const other = shiftKey ? "over" : "hidden";
          view.overlay({ ghost: view.overlays.ghost === other ? "beside" : other });
        },
        s: ({ view }) => view.overlay({ source: !view.overlays.source }),
      },
    },
  ],
  Review: [
    {
      label: "M",
      help: "Flag this frame; with Shift, the range. Enter saves the note",
      keys: { m: (parts, { shiftKey }) => (shiftKey ? flagRange(parts) : flagThisFrame(parts)) },
    },
    { label: "D", help: "Draw on this frame", keys: { d: toggleDrawing } },
    {
      label: "↑ ↓",
      help: "Previous and next flag or finding",
      keys: {
        arrowup: (parts) => showNeighbour(parts, -1),
        arrowdown: (parts) => showNeighbour(parts, 1),
      },
    },
    {
      label: "N P",
      help: "Next and previous take",
      keys: { n: ({ queue }) => queue.advance(1), p: ({ queue }) => queue.advance(-1) },
    },
    {
      label: "A R",
      help: "Approve the take, or ask for a retake",
      keys: {
        a: ({ queue, preferences }) => queue.decide("approved", preferences.author),
        r: ({ queue, preferences }) => queue.decide("retake", preferences.author),
      },
    },
    {
      label: "Ctrl + Z",
      help: "Undo; with Shift, redo",
      keys: {
        "ctrl+z": ({ store }, { shiftKey }) => store.run({ type: shiftKey ? "redo" : "undo" }),
        "ctrl+y": ({ store }) => store.run({ type: "redo" }),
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
