// Small controls that several panels use.
import { html, nothing, svg } from "lit";
import { live } from "lit/directives/live.js";
import { fieldOf, isComposing } from "./panel.js";

/** @import { Parts } from "../state/parts.js" */
/** @import { Overview, Setting } from "#types" */

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 3 5.5 8l5 5 1.2-1.2L7.9 8l3.8-3.8z",
  play: "M4.5 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "m5.5 3 5 5-5 5-1.2-1.2L8.1 8 4.3 4.2z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  undo: "M6 2 1.5 6 6 10V7h3.5a3 3 0 0 1 0 6H6v1.8h3.5a4.8 4.8 0 0 0 0-9.6H6z",
  redo: "m10 2 4.5 4-4.5 4V7H6.5a3 3 0 0 0 0 6H10v1.8H6.5a4.8 4.8 0 0 1 0-9.6H10z",
  pen: "m11.5 1.5 3 3-8.7 8.7-4 1 1-4z",
  plus: "M7 3h2v4h4v2H9v4H7V9H3V7h4z",
  minus: "M3 7h10v2H3z",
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
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {string} key
 * @param {() => unknown} run
 */
export const iconButton = (name, label, key, run, disabled = false) =>
  html`<button class="icon ${name}" data-repeats aria-label=${label} title="${label} (${key})" ?disabled=${disabled} @click=${run}>${icon(name)}</button>`;

/**
 * @param {string} label
 * @param {string[][]} options Each is a value and its words, or one string for both.
 * @param {string} chosen
 * @param {(value: string) => void} change
 */
export const chooser = (label, options, chosen, change) =>
  html`<select aria-label=${label} title=${label} @change=${(/** @type {Event} */ event) => change(fieldOf(event).value)}>
    ${options.map(([value, words = value]) => html`<option value=${value} .selected=${live(value === chosen)}>${words}</option>`)}
  </select>`;

/**
 * A line of text that is given when Enter is pressed or the field is left.
 * @param {{label: string, value?: string, placeholder?: string, name?: string, list?: string, mode?: "decimal"}} field
 * @param {(text: string) => void} change
 */
export function textField(
  { label, value = "", placeholder = "", name = label, list, mode },
  change,
) {
  /** @param {Event} event */
  const give = (event) => {
    const field = fieldOf(event);
    const text = field.value.trim();
    // What was typed shows again only if it is accepted.
    field.value = field.defaultValue;
    change(text);
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") fieldOf(event).value = fieldOf(event).defaultValue;
    if (event.key === "Enter") fieldOf(event).blur();
  };
  return html`<input type="text" aria-label=${label} name=${name} list=${list ?? nothing} inputmode=${mode ?? nothing} placeholder=${placeholder} autocomplete="off" .defaultValue=${value} .value=${value} @change=${give} @keydown=${keydown} />`;
}

/**
 * @param {Parts<"status">} parts
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} change
 */
export const numberField = ({ status }, label, value, change) =>
  textField({ label, value: String(Number(value.toPrecision(6))), mode: "decimal" }, (text) =>
    status.attempt(() => change(numberIn(text, label))),
  );

/**
 * @param {string} text With a point or a comma.
 * @param {string} label Of its field.
 */
function numberIn(text, label) {
  const typed = Number(text.replace(",", ".") || Number.NaN);
  if (!Number.isFinite(typed))
    throw new Error(
      `"${text}" is no number, so the ${label.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())} stays as it is.`,
    );
  return typed;
}

/** How much of a long name always shows. Takes differ mostly in their ends. */
const NAME_END = 14;

/**
 * A name that loses its middle where there is no room for all of it.
 * @param {string} name
 */
export function shortened(name) {
  const letters = [...name];
  if (letters.length <= NAME_END + 6) return name;
  return html`<span class="shortened" title=${name}><span>${letters.slice(0, -NAME_END).join("")}</span><span>${letters.slice(-NAME_END).join("")}</span></span>`;
}

/**
 * Each clip's id and its words, for a chooser.
 * @param {Overview} inspection
 */
export const clipOptions = ({ clips }) =>
  clips.map(({ index, name }) => [`clip:${index}`, name ?? `clip ${index}`]);

/**
 * A field that filters as it is typed in.
 * @param {string} label
 * @param {(text: string) => void} change
 */
export const searchField = (label, change) =>
  html`<input type="text" aria-label=${label} placeholder=${label} @input=${(/** @type {Event} */ event) => change(fieldOf(event).value)} />`;

/**
 * A sentence in which `names` are set as code.
 * @param {string} text
 */
export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** @param {string} word */
export const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/**
 * A button that opens the file picker. A file of a folder is named by its path.
 * @param {string} label
 * @param {(files: File[]) => void} chosen
 */
export function filePicker(label, chosen, { ofFolder = false } = {}) {
  /** @param {Event} event */
  const change = (event) => {
    const field = fieldOf(event);
    const files = [...(field.files ?? [])].map((file) =>
      ofFolder ? new File([file], file.webkitRelativePath) : file,
    );
    chosen(
      ofFolder
        ? files
            .filter(({ name }) => !name.includes("/."))
            .sort((a, b) => a.name.localeCompare(b.name))
        : files,
    );
    field.value = "";
  };
  return html`<label class="button">${label}<input type="file" multiple ?webkitdirectory=${ofFolder} @change=${change} /></label>`;
}

/**
 * A field for one setting. Changing it solves the take again.
 * @param {Parts<"store" | "status">} parts
 * @param {Setting} setting
 * @param {string} [label]
 */
export function settingField(
  { store, status },
  { key, value, unit, description },
  label = labelOf(key),
) {
  const [, group, owner] = key.match(/^(correctors|checks)\.([^.]+)\./) ?? [];
  const words =
    group === "checks"
      ? `${owner} ${labelOf(key).toLowerCase()}`
      : [owner ?? [], label.toLowerCase()].flat().join(" ");
  if (typeof value === "boolean")
    return checkbox(
      label,
      value,
      (checked) => status.attempt(() => store.set(key, checked, words)),
      description,
    );
  /** @param {string} text An empty field asks for the guess again. */
  const typed = (text) =>
    text === ""
      ? null
      : typeof value === "number"
        ? numberIn(text, words)
        : key.startsWith("params.")
          ? text
          : text.replace(",", ".");
  const shown = typeof value === "number" ? String(Number(value.toPrecision(6))) : String(value);
  return html`<label class="setting" title=${description}>
    <span>${label}</span>
    ${textField({ label, name: key, value: shown }, (text) => status.attempt(() => store.set(key, typed(text), words)))}
    <span class="unit">${unit}</span>
  </label>`;
}

/** @param {string} key */
function labelOf(key) {
  const name = key
    .replace(/^correctors\.\w+\.(left|right)\./, "$1_")
    .replace(/.*\./, "")
    .replace(/_(m|s|mps|mps2|deg|dps|dps2)$/, "");
  return capitalised(name.replaceAll("_", " "));
}

const MARKS = { approved: "✓ approved", retake: "↺ retake" };

/** @param {import("#types").Decision} decision */
export const verdictMark = (decision) =>
  html`<span class="verdict ${decision}">${MARKS[decision]}</span>`;
