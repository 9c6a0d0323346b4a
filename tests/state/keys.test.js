import { equal } from "node:assert/strict";
import { test } from "node:test";
import { shortcutFor } from "../../web/features/keys/key-names.js";

const SHORTCUTS = ["m", "a", "1", "6", "-", "[", "]", "?", "ctrl+z", "ctrl+y", "alt+arrowleft"];

test("shortcuts are found on other keyboards", () => {
  for (const [layout, key, code, held, meant] of [
    ["US", "M", "KeyM", "shiftKey", "m"],
    ["US", "!", "Digit1", "shiftKey", undefined],
    ["US", "[", "BracketLeft", "altKey", undefined],
    ["US", "ArrowLeft", "ArrowLeft", "altKey", "alt+arrowleft"],
    ["Russian", "ь", "KeyM", "", "m"],
    ["Russian", "я", "KeyZ", "ctrlKey", "ctrl+z"],
    ["Russian", "х", "BracketLeft", "", "["],
    ["German", "z", "KeyY", "ctrlKey", "ctrl+z"],
    ["German", "[", "Digit8", "ctrlKey altKey", "["],
    ["German Mac", "]", "Digit6", "altKey", "]"],
    ["German", "?", "Minus", "shiftKey", "?"],
    ["French", "&", "Digit1", "", "1"],
    ["French", "-", "Digit6", "", "-"],
    ["French", "6", "Digit6", "shiftKey", "6"],
    ["French", "a", "KeyQ", "", "a"],
    ["French", "q", "KeyA", "", undefined],
    ["French", ",", "KeyM", "", undefined],
  ]) {
    const event = { key, code, ...Object.fromEntries(held.split(" ").map((name) => [name, true])) };
    equal(
      shortcutFor(event, (name) => SHORTCUTS.includes(name)),
      meant,
      `${key} on a ${layout} keyboard`,
    );
  }
});
