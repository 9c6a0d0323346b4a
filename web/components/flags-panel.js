import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { exportJson, exportZip } from "../exports.js";
import { deleteFlag, showFlag } from "../flagging.js";
import { openFiles } from "../opening.js";
import { filePicker } from "./controls.js";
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
    `;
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
    const otherSetup =
      flag.setup !== app.session.setupId && (nameTake ? this.#takeName(flag) : "other setup");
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
      ${flag.replies.map((reply) => (reply?.text ? html`<p class="reply">${reply.text}</p>` : nothing))}
      <div class="actions">
        <button class="quiet" @click=${edit}>Edit</button>
        <button class="quiet" @click=${() => app.flags.change(flag.id, { resolved: !resolved })}>${resolved ? "Reopen" : "Resolve"}</button>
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
      app.changed();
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

  /** @param {Flag} flag */
  #takeName(flag) {
    const { inputs, actors } = this.app.flags.file.setups[flag.setup];
    const { input = 0, clip } = actors?.[0]?.take ?? {};
    return `${typeof input === "number" ? inputs?.[input]?.path : input}${clip ? `, clip ${clip}` : ""}`;
  }
}

customElements.define("sp-flags-panel", FlagsPanel);
