import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { exportJson, exportNotes, exportZip } from "../../state/exports.js";
import { flagsOnTake } from "../../state/flags-on-take.js";
import { openFiles } from "../../state/opening.js";
import { hasWords } from "../../state/search.js";
import { chooser, filePicker, searchField, textField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { Explanations } from "./explanations.js";
import { flagCard } from "./flag-card.js";
import { Thumbnails } from "./thumbnails.js";

/** @import { Flag } from "#types" */

/** Of each list. Thousands would make every edit slow. */
const CARDS_AT_ONCE = 100;
const STATUSES = [
  ["", "All"],
  ["open", "Open"],
  ["resolved", "Resolved"],
];

class FlagsPanel extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
) {
  #most = CARDS_AT_ONCE;
  #filter = { words: "", status: "" };
  /** @type {string | null} */
  #revealed = null;
  #explanations = new Explanations(this.parts);
  #thumbnails = new Thumbnails(this.parts);

  updated() {
    const note = this.querySelector("textarea");
    if (note && document.activeElement !== note) {
      note.focus();
      note.selectionStart = note.value.length;
    }
    const selected = this.parts.selection.flag;
    if (selected !== this.#revealed)
      this.querySelector("li.chosen")?.scrollIntoView({ block: "nearest" });
    this.#revealed = selected;
  }

  render() {
    const { store, status, flags, preferences } = this.parts;
    const { flags: all, verdicts } = flags.file;
    const own = flagsOnTake(store);
    const isOwn = new Set(own);
    const [here, elsewhere] = [own, all.filter((flag) => !isOwn.has(flag))].map((some) =>
      some.filter((flag) => this.#matches(flag)),
    );
    const none = all.length === 0 && !verdicts;
    const hidden = all.length - here.length - elsewhere.length;
    /** @param {{words?: string, status?: string}} change */
    const filter = (change) => status.attempt(() => Object.assign(this.#filter, change));
    return html`
      <div class="row" ?hidden=${all.length === 0}>
        ${searchField("Filter flags", (words) => filter({ words }))}
        ${chooser("Status", STATUSES, this.#filter.status, (status) => filter({ status }))}
      </div>
      ${own.length === 0 ? html`<p class="empty">${matchMedia("(hover: none)").matches ? "When something looks wrong, tap Flag. Tap a limb first to name it." : html`Play with <kbd>Space</kbd>. When something looks wrong, press <kbd>M</kbd> to flag it, or <kbd>D</kbd> to draw on it. Click a limb first to name it.`}</p>` : nothing}
      ${this.#list(here, false)}
      ${elsewhere.length > 0 ? html`<h2>On other takes</h2>${this.#list(elsewhere, true)}` : nothing}
      ${hidden > 0 ? html`<p class="hint">The filter hides ${hidden}.</p>` : nothing}
      ${textField({ label: "Your name", placeholder: "Your name, for flags and replies", value: preferences.author }, (author) => preferences.set({ author }))}
      <div class="row">
        <button ?disabled=${none} @click=${() => exportJson(store)}>Export JSON</button>
        <button ?disabled=${none} title="With the input files, for someone who lacks them" @click=${() => status.attempt(() => exportZip(this.parts))}>Export zip</button>
        ${filePicker("Import…", (files) => openFiles(this.parts, files))}
      </div>
      ${none ? nothing : html`<p class="hint">Notes for an animator: ${this.#notes("html", "HTML")}${this.#notes("csv", "CSV")}${this.#notes("md", "Markdown")}</p>`}
      ${this.#where(none)}
    `;
  }

  /** @param {boolean} isEmpty */
  #where(isEmpty) {
    const { store, isSaved } = this.parts.flags;
    if (store?.fileName)
      return html`<p class="hint">${!isSaved ? "Saving" : isEmpty ? "Flags will be saved" : "Saved"} to ${store.fileName}</p>`;
    if (isEmpty) return nothing;
    return html`<p class="hint">These flags are only in this browser${store?.isLasting ? "" : ", which may clear them"}. Export them to keep or share them.</p>`;
  }

  /** @param {Flag} flag */
  #matches({ id, note, joint, author, status, replies }) {
    const text = [note, joint, author, ...replies.map((reply) => Object(reply).text)].join(" ");
    return (
      this.parts.selection.editing?.id === id ||
      (hasWords(text, this.#filter.words) && ["", status].includes(this.#filter.status))
    );
  }

  /**
   * @param {"md" | "csv" | "html"} format
   * @param {string} label
   */
  #notes(format, label) {
    return html`<button class="quiet link" @click=${() => this.parts.status.attempt(() => exportNotes(this.parts, format))}>${label}</button>`;
  }

  /**
   * @param {Flag[]} flags
   * @param {boolean} isElsewhere
   */
  #list(flags, isElsewhere) {
    const { status, selection } = this.parts;
    const isShown = (/** @type {Flag} */ { id }, /** @type {number} */ at) =>
      at < this.#most || id === selection.flag || id === selection.editing?.id;
    const shown = flags.filter(isShown);
    const card = (/** @type {Flag} */ flag) =>
      flagCard(this.parts, flag, {
        isElsewhere,
        explanations: this.#explanations,
        thumbnails: this.#thumbnails,
      });
    const more = () =>
      status.attempt(() => {
        this.#most += CARDS_AT_ONCE;
      });
    if (flags.length === 0) return nothing;
    return html`<ol>${repeat(shown, ({ id }) => id, card)}</ol>
      ${shown.length < flags.length ? html`<button @click=${more}>Show more of the other ${flags.length - shown.length}</button>` : nothing}`;
  }
}

customElements.define("sp-flags-panel", FlagsPanel);
