// Finds the shortcut that a key means, on any keyboard layout.

/** @type {Record<string, string>} By place on the keyboard, as a US layout has them. */
const SIGNS = { BracketLeft: "[", BracketRight: "]", Minus: "-", Equal: "=" };

/**
 * The first of its names that `isShortcut` takes: its character in lower case, or else what a US
 * keyboard has in its place. Each comes after any `ctrl+` or `alt+`.
 * @param {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">} event
 * @param {(name: string) => boolean} isShortcut
 */
export function shortcutFor({ key, code, ctrlKey, metaKey, altKey, shiftKey }, isShortcut) {
  const held = `${ctrlKey || metaKey ? "ctrl+" : ""}${altKey ? "alt+" : ""}`;
  const names = [held + key.toLowerCase()];
  // German and French keyboards type brackets with AltGr or Option, which count as Alt.
  if (altKey && !metaKey && /^[[\]]$/.test(key) && SIGNS[code] !== key) names.push(key);
  // A French keyboard has its digits under Shift.
  if (code.startsWith("Digit") && !shiftKey) names.push(held + code.slice(-1));
  // A Latin letter counts wherever it lies. Any other alphabet goes by place.
  if (/^\P{ASCII}$/u.test(key) && !altKey)
    names.push(held + (code.startsWith("Key") ? code.slice(-1).toLowerCase() : SIGNS[code]));
  return names.find(isShortcut);
}
