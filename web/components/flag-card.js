// One flag in the list, with its note, explanation and replies.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { closeNote, deleteFlag, endHere, reply, toggleStatus } from "../flag-edits.js";
import { isOfSetup, takeOf } from "../takes.js";
import { showFlag } from "../visits.js";
import { textField } from "./controls.js";
import { explanationOf } from "./explanation.js";
import { fieldOf } from "./panel.js";
import { strokes } from "./sketch.js";

/** @import { App } from "../app.js" */
/** @import { Flag } from "../types.js" */

/**
 * @param {App} app
 * @param {Flag} flag
 * @param {boolean} nameTake
 */
export function flagCard(app, flag, nameTake) {
  const editing = app.editing?.id === flag.id;
  const [resolved, chosen] = [
    flag.status === "resolved",
    app.explanations.selected === flag.id && !editing,
  ];
  const frames = flag.end && flag.end !== flag.frame ? `${flag.frame}–${flag.end}` : flag.frame;
  const otherSetup = !isOfSetup(flag, app.session.setupId) && originOf(app, flag, nameTake);
  const thumbnail = app.thumbnails.of(flag);
  const edit = () =>
    app.attempt(() => Object.assign(app, { editing: { id: flag.id, isNew: false } }));
  return html`<li class="${flag.status} ${chosen ? "chosen" : ""}">
    <button class="show" title="Go to this flag's setup, frame and camera" @click=${() => app.attempt(() => showFlag(app, flag))}>
      <span class="thumbnail">${thumbnail ? html`<img src=${thumbnail} alt="" />` : nothing}${strokes(flag.drawing ?? [])}</span>
      <span>
        <span class="where"><b>Frame ${frames}</b> ${[flag.joint && !nameTake ? app.nameOf(flag.joint) : flag.joint, app.flags.file.setups[flag.setup].actors?.[1] && flag.actor, flag.author, otherSetup, resolved && "✓ resolved"].filter(Boolean).join(" · ")}</span>
        ${editing ? nothing : html`<span class="note">${flag.note}</span>`}
      </span>
    </button>
    ${guard([editing], () => (editing ? editor(app, flag) : nothing))}
    ${chosen ? explanationOf(app, flag) : nothing}
    ${flag.replies.map((reply) => (reply?.text ? html`<p class="reply">${reply.author ? html`<b>${reply.author}</b>` : nothing}${reply.text}</p>` : nothing))}
    ${chosen ? textField({ label: "Reply", placeholder: "Reply…" }, (text) => app.attempt(() => reply(app, flag, text))) : nothing}
    <div class="actions">
      ${chosen && !nameTake ? html`<button class="quiet" title="Make the frame on screen this flag's last" @click=${() => app.attempt(() => endHere(app, flag))}>End here</button>` : nothing}
      <button class="quiet" @click=${edit}>Edit</button>
      <button class="quiet" @click=${() => app.attempt(() => toggleStatus(app, flag))}>${resolved ? "Reopen" : "Resolve"}</button>
      <button class="quiet" @click=${() => app.attempt(() => deleteFlag(app, flag))}>Delete</button>
    </div>
  </li>`;
}

/**
 * @param {App} app
 * @param {Flag} flag
 */
function editor(app, flag) {
  let draft = 0;
  /** @param {string | null} note None to cancel. */
  const close = (note) => {
    clearTimeout(draft);
    closeNote(app, flag, note);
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
 * @param {App} app
 * @param {Flag} flag
 * @param {boolean} nameTake
 */
function originOf(app, flag, nameTake) {
  const { name, sha256, clip } = takeOf(app.flags.file.setups[flag.setup]);
  if (nameTake) return `${name}${clip === "tree" ? ", tree" : clip ? `, clip ${clip}` : ""}`;
  return sha256 === takeOf(app.session.setup).sha256 ? "other setup" : "other export";
}
