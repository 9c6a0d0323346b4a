import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { takeOf } from "../app.js";
import { exportJson, exportNotes, exportZip } from "../exports.js";
import { deleteFlag, showFlag } from "../flagging.js";
import { openFiles } from "../opening.js";
import { filePicker } from "./controls.js";
import { explanationOf } from "./explanation.js";
import { fieldOf, Panel } from "./panel.js";

/** @import { Flag } from "../types.js" */

class FlagsPanel extends Panel {
  updated() {
    const note = this.querySelector("textarea");
    if (note && document.activeElement !== note) note.focus();
  }

  render() {
    const { app } = this;
    const here = app.takeFlags;
    const elsewhere = app.flags.file.flags.filter((flag) => !here.includes(flag));
    const none = app.flags.file.flags.length === 0;
    return html`
      <h2>Flags <span class="count">${here.length || ""}</span></h2>
      ${here.length === 0 ? html`<p class="hint">Press <kbd>M</kbd> to flag a frame. Click a joint first to name it.</p>` : nothing}
      ${this.#list(here, false)}
      ${elsewhere.length > 0 ? html`<h3>On other takes</h3>${this.#list(elsewhere, true)}` : nothing}
      <div class="row">
        <button ?disabled=${none} @click=${() => exportJson(app)}>Export JSON</button>
        <button ?disabled=${none} title="With the input files, for someone who lacks them" @click=${() => app.attempt(() => exportZip(app))}>Export zip</button>
        ${filePicker("Import…", (files) => openFiles(app, files))}
      </div>
      ${none ? nothing : html`<p class="hint">Notes for an animator: ${this.#notes("html", "HTML")}${this.#notes("csv", "CSV")}${this.#notes("md", "Markdown")}</p>`}
      ${app.link ? html`<p class="hint">${app.flags.isSaved ? "Saved" : "Saving"} to ${app.link.flagsName}</p>` : nothing}
    `;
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
    return html`<ol>${repeat(
      flags,
      ({ id }) => id,
      (flag) => this.#item(flag, nameTakes),
    )}</ol>`;
  }

  /**
   * @param {Flag} flag
   * @param {boolean} nameTake
   */
  #item(flag, nameTake) {
    const { app } = this;
    const editing = app.editing?.id === flag.id;
    const resolved = flag.status === "resolved";
    const frames = flag.end && flag.end !== flag.frame ? `${flag.frame}–${flag.end}` : flag.frame;
    const otherSetup = flag.setup !== app.session.setupId && this.#origin(flag, nameTake);
    const edit = () => {
      app.editing = { id: flag.id, isNew: false };
      app.changed();
    };
    return html`<li class=${flag.status}>
      <button class="show" title="Go to this flag's setup, frame and camera" @click=${() => app.attempt(() => showFlag(app, flag))}>
        <span class="where"><b>Frame ${frames}</b> ${[flag.joint, otherSetup, resolved && "resolved"].filter(Boolean).join(" · ")}</span>
        ${editing ? nothing : html`<span class="note">${flag.note}</span>`}
      </button>
      ${guard([editing], () => (editing ? this.#editor(flag) : nothing))}
      ${app.explanations.selected === flag.id && !editing ? explanationOf(app, flag) : nothing}
      ${flag.replies.map((reply) => (reply?.text ? html`<p class="reply">${reply.author ? html`<b>${reply.author}</b>` : nothing}${reply.text}</p>` : nothing))}
      <div class="actions">
        <button class="quiet" @click=${edit}>Edit</button>
        <button class="quiet" @click=${() => app.flags.change(flag.id, { status: resolved ? "open" : "resolved" })}>${resolved ? "Reopen" : "Resolve"}</button>
        <button class="quiet" @click=${() => deleteFlag(app, flag)}>Delete</button>
      </div>
    </li>`;
  }

  /** @param {Flag} flag */
  #editor(flag) {
    const { app } = this;
    let draft = 0;
    /** @param {string | null} note None to cancel. */
    const close = (note) => {
      clearTimeout(draft);
      if (app.editing?.id !== flag.id) return;
      const isCancelled = note === null && app.editing.isNew;
      app.editing = null;
      if (isCancelled) app.flags.remove(flag.id);
      else app.flags.change(flag.id, { note: note ?? flag.note });
      app.explanations.select(flag.id);
    };
    // A note that is still being typed must not go down with the tab.
    /** @param {Event} event */
    const input = (event) => {
      const note = fieldOf(event).value;
      clearTimeout(draft);
      draft = setTimeout(() => app.flags.change(flag.id, { note }), 300);
    };
    /** @param {KeyboardEvent} event */
    const keydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") close(null);
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      close(fieldOf(event).value.trim());
    };
    return html`<textarea rows="2" aria-label="Note" placeholder="What looks wrong? Enter saves." .value=${flag.note}
      @input=${input} @keydown=${keydown} @blur=${(/** @type {Event} */ event) => close(fieldOf(event).value.trim())}></textarea>`;
  }

  /**
   * What a flag was made on, where that is not what is on screen.
   * @param {Flag} flag
   * @param {boolean} nameTake
   */
  #origin(flag, nameTake) {
    const { name, sha256, clip } = takeOf(this.app.flags.file.setups[flag.setup]);
    if (nameTake) return `${name}${clip ? `, clip ${clip}` : ""}`;
    return sha256 === takeOf(this.app.session.setup).sha256 ? "other setup" : "other export";
  }
}

customElements.define("sp-flags-panel", FlagsPanel);
