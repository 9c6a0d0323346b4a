// Small controls that several panels use.
import { html, svg } from "lit";
import { live } from "lit/directives/live.js";
import { fieldOf } from "./panel.js";

/** @import { App } from "../app.js" */
/** @import { Setting } from "../types.js" */

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 3 5.5 8l5 5 1.2-1.2L7.9 8l3.8-3.8z",
  play: "M4.5 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "m5.5 3 5 5-5 5-1.2-1.2L8.1 8 4.3 4.2z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  flag: "M3 2h10l-2.5 3.5L13 9H4.6v5.5H3z",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  html`<svg viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>`;

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 * @param {string} [title]
 */
export const checkbox = (label, checked, change, title = "") =>
  html`<label class="check" title=${title}>
    <input type="checkbox" .checked=${live(checked)} @change=${(/** @type {Event} */ event) => change(fieldOf(event).checked)} />
    ${label}
  </label>`;

/**
 * A button that opens the file picker.
 * @param {string} label
 * @param {(files: File[]) => void} chosen
 */
export function filePicker(label, chosen) {
  /** @param {Event} event */
  const change = (event) => {
    const field = fieldOf(event);
    chosen([...(field.files ?? [])]);
    field.value = "";
  };
  return html`<label class="button">${label}<input type="file" multiple @change=${change} /></label>`;
}

/**
 * A field for one setting. Changing it solves the take again.
 * @param {App} app
 * @param {Setting} setting
 * @param {string} [label]
 */
export function settingField(app, { key, value, unit, description }, label = labelOf(key)) {
  if (typeof value === "boolean") {
    return checkbox(
      label,
      value,
      (checked) => app.attempt(() => app.set(key, checked)),
      description,
    );
  }
  /** @param {Event} event */
  const change = (event) => {
    const text = fieldOf(event).value.trim().replace(",", ".");
    const isNumber = typeof value === "number" && Number.isFinite(Number(text));
    // An empty field asks for the guess again.
    app.attempt(() => app.set(key, text === "" ? null : isNumber ? Number(text) : text));
  };
  /** @param {KeyboardEvent} event */
  const leaveOnEnter = (event) => event.key === "Enter" && fieldOf(event).blur();
  const shown = typeof value === "number" ? String(Number(value.toPrecision(6))) : String(value);
  return html`<label class="setting" title=${description}>
    <span>${label}</span>
    <input type="text" name=${key} .value=${live(shown)} @change=${change} @keydown=${leaveOnEnter} />
    <span class="unit">${unit}</span>
  </label>`;
}

/** @param {string} key */
function labelOf(key) {
  const name = key.slice(key.lastIndexOf(".") + 1).replace(/_(m|s|mps|mps2|deg|dps|dps2)$/, "");
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}
