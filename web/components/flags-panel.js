import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { exportJson, exportNotes, exportZip } from "../exports.js";
import { openFiles } from "../opening.js";
import { hasWords } from "../search.js";
import { chooser, filePicker, searchField, textField } from "./controls.js";
import { flagCard } from "./flag-card.js";
import { Panel } from "./panel.js";

/** @import { Flag } from "../types.js" */

const STATUSES = [
  ["", "All"],
  ["open", "Open"],
  ["resolved", "Resolved"],
];

class FlagsPanel extends Panel {
  #filter = { words: "", status: "" };
  /** @type {string | null} */
  #revealed = null;

  updated() {
    const note = this.querySelector("textarea");
    if (note && document.activeElement !== note) note.focus();
    const { selected } = this.app.explanations;
    if (selected !== this.#revealed)
      this.querySelector("li.chosen")?.scrollIntoView({ block: "nearest" });
    this.#revealed = selected;
  }

  render() {
    const { app } = this;
    const { flags, verdicts } = app.flags.file;
    const own = app.takeFlags;
    const [here, elsewhere] = [own, flags.filter((flag) => !own.includes(flag))].map((some) =>
      some.filter((flag) => this.#matches(flag)),
    );
    const none = flags.length === 0 && !verdicts;
    const hidden = flags.length - here.length - elsewhere.length;
    /** @param {{words?: string, status?: string}} change */
    const filter = (change) => app.attempt(() => Object.assign(this.#filter, change));
    return html`
      <div class="row" ?hidden=${flags.length === 0}>
        ${searchField("Filter flags", (words) => filter({ words }))}
        ${chooser("Status", STATUSES, this.#filter.status, (status) => filter({ status }))}
      </div>
      ${own.length === 0 ? html`<p class="empty">Play with <kbd>Space</kbd>. When something looks wrong, press <kbd>M</kbd> to flag it, or <kbd>D</kbd> to draw on it. Click a limb first to name it.</p>` : nothing}
      ${this.#list(here, false)}
      ${elsewhere.length > 0 ? html`<h2>On other takes</h2>${this.#list(elsewhere, true)}` : nothing}
      ${hidden > 0 ? html`<p class="hint">The filter hides ${hidden}.</p>` : nothing}
      ${textField({ label: "Your name", placeholder: "Your name, for flags and replies", value: app.preferences.author }, (author) => app.prefer({ author }))}
      <div class="row">
        <button ?disabled=${none} @click=${() => exportJson(app)}>Export JSON</button>
        <button ?disabled=${none} title="With the input files, for someone who lacks them" @click=${() => app.attempt(() => exportZip(app))}>Export zip</button>
        ${filePicker("Import…", (files) => openFiles(app, files))}
      </div>
      ${none ? nothing : html`<p class="hint">Notes for an animator: ${this.#notes("html", "HTML")}${this.#notes("csv", "CSV")}${this.#notes("md", "Markdown")}</p>`}
      ${app.link ? html`<p class="hint">${app.flags.isSaved ? "Saved" : "Saving"} to ${app.link.flagsName}</p>` : nothing}
    `;
  }

  /** @param {Flag} flag */
  #matches({ id, note, joint, author, status, replies }) {
    const text = [note, joint, author, ...replies.map((reply) => reply?.text)].join(" ");
    return (
      this.app.editing?.id === id ||
      (hasWords(text, this.#filter.words) && ["", status].includes(this.#filter.status))
    );
  }

  /**
   * @param {"md" | "csv" | "html"} format
   * @param {string} label
   */
  #notes(format, label) {
    return html`<button class="quiet link" @click=${() => this.app.attempt(() => exportNotes(this.app, format))}>${label}</button>`;
  }

  /**
   * @param {Flag[]} flags
   * @param {boolean} nameTakes
   */
  #list(flags, nameTakes) {
    return flags.length > 0
      ? html`<ol>${repeat(
          flags,
          ({ id }) => id,
          (flag) => flagCard(this.app, flag, nameTakes),
        )}</ol>`
      : nothing;
  }
}

customElements.define("sp-flags-panel", FlagsPanel);
