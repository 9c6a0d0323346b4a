import { isComposing } from "../../ui/panel.js";
import { shortcutFor } from "./key-names.js";
import { SHORTCUTS } from "./shortcuts.js";

/** @import { Parts } from "./shortcuts.js" */

const ACTIONS = new Map(
  Object.values(SHORTCUTS)
    .flat()
    .flatMap(({ keys = {} }) => Object.entries(keys)),
);

/** Nobody judges a take this soon after a key: it is a double press, or words typed with no note open. */
const TYPING_MS = 300;
const VERDICT_KEYS = ["a", "r"];
const QUEUE_KEYS = [...VERDICT_KEYS, "n", "p"];
const NOTHING_TYPED = { key: "", at: Number.NEGATIVE_INFINITY };

/** @param {EventTarget | null} target */
const isTextField = (target) =>
  target instanceof HTMLTextAreaElement ||
  (target instanceof HTMLInputElement && target.type === "text");

/** @param {Parts} parts */
export function listenForKeys(parts) {
  const { store, status, view } = parts;
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(type, () => status.hasPanicked || store.transport.interrupt(), {
      capture: true,
      passive: true,
    });
  }
  // A dialog has the keys to itself.
  const isAside = () => status.hasPanicked || document.querySelector("dialog[open]") !== null;
  let typed = NOTHING_TYPED;
  addEventListener("keydown", (event) => {
    const { target } = event;
    if (isAside()) return;
    if (isTextField(target)) typed = NOTHING_TYPED;
    if (isTextField(target))
      return (
        event.key === "Escape" && !isComposing(event) && /** @type {HTMLElement} */ (target).blur()
      );
    // Space is taken, so Enter works a checkbox.
    if (event.key === "Enter" && target instanceof HTMLInputElement && target.type === "checkbox")
      target.click();
    const key = shortcutFor(event, (name) => ACTIONS.has(name));
    const isSoon = event.timeStamp - typed.at < TYPING_MS && !event.repeat;
    const isHasty = isSoon && (typed.key === key || !QUEUE_KEYS.includes(typed.key));
    if (/^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey)
      typed = { key: key ?? event.key, at: event.timeStamp };
    if (!key) return;
    if (isHasty && VERDICT_KEYS.includes(key))
      return status.add("That came too soon after another key to be a verdict.");
    if (target instanceof HTMLSelectElement && /arrow(up|down)/.test(key)) return;
    if (
      target instanceof HTMLInputElement &&
      target.type === "range" &&
      /^(arrow|home|end)/.test(key)
    )
      return;
    event.preventDefault();
    if (key === "escape") {
      // It dismisses the words of a failed attempt itself, and does nothing more then.
      ACTIONS.get(key)?.(parts, event);
      return status.changed();
    }
    if (view.filmSize || (event.repeat && !/arrow|ctrl|[[\]]/.test(key))) return;
    status.attempt(() => ACTIONS.get(key)?.(parts, event));
  });
  // Some browsers click a focused button when Space comes up, which would toggle a second time.
  addEventListener("keyup", (event) => {
    if (event.key === " " && !isTextField(event.target) && !isAside()) event.preventDefault();
  });
}
