// One flag in the list, with its note, explanation and replies.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { fix } from "../../state/fixing.js";
import { closeNote, editNote, endHere, saveNote } from "../../state/flagging.js";
import { isOfSetupOnScreen } from "../../state/flags-on-take.js";
import { showFlag } from "../../state/visits.js";
import { fieldOf, isComposing } from "../../ui/panel.js";
import { explanationOf } from "./explanation.js";
import { repliesOf } from "./replies.js";
import { strokes } from "./sketch.js";

/** @import { Flag } from "#types" */
/** @import { Explanations } from "./explanations.js" */
/** @import { Thumbnails } from "./thumbnails.js" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks">} Parts */

/** How long a typed note may wait before it is saved, so that it does not go down with the tab. */
const DRAFT_MS = 300;

/**
 * @param {Parts} parts
 * @param {Flag} flag
 * @param {{isElsewhere: boolean, explanations: Explanations, thumbnails: Thumbnails}} list
 */
export function flagCard(parts, flag, { isElsewhere, explanations, thumbnails }) {
  const { store, status, selection } = parts;
  const { id, joint } = flag;
  const editing = selection.editing?.id === id;
  const [resolved, chosen] = [flag.status === "resolved", selection.flag === id && !editing];
  const frames = flag.end && flag.end !== flag.frame ? `${flag.frame}–${flag.end}` : flag.frame;
  const facts = [
    joint && !isElsewhere ? store.session.nameOf(joint) : joint,
    store.flags.takeOf(flag)?.actors[1] && flag.actor,
    flag.author,
    !isOfSetupOnScreen(store, flag) && originOf(parts, flag, isElsewhere),
    resolved && "✓ resolved",
  ];
  const thumbnail = thumbnails.of(flag);
  /** @param {() => unknown} work */
  const on = (work) => () => status.attempt(work);
  const toggle = async () => {
    await store.run({
      type: "reviseFlag",
      id,
      fields: { status: resolved ? "open" : "resolved" },
      label: "status",
    });
    if (!resolved) warnIfUnfixed(parts, flag, explanations);
  };
  return html`<li class="${flag.status} ${chosen ? "chosen" : ""}">
    <button class="show" title="Go to this flag's setup, frame and camera" @click=${on(() => showFlag(parts, flag))}>
      <span class="thumbnail" data-flag=${id} ${ref(thumbnails.watch)}>${thumbnail ? html`<img src=${thumbnail} alt="" />` : nothing}${strokes(flag.drawing ?? [])}</span>
      <span>
        <span class="where"><b>Frame ${frames}</b> ${facts.filter(Boolean).join(" · ")}</span>
        ${editing ? nothing : html`<span class="note">${flag.note}</span>`}
      </span>
    </button>
    ${guard([editing], () => (editing ? editor(parts, flag) : nothing))}
    ${chosen ? explanationOf(explanations.of(flag)) : nothing}
    ${repliesOf(parts, flag, chosen)}
    <div class="actions">
      ${chosen && !isElsewhere ? html`<button class="quiet" title="Make the frame on screen this flag's last" @click=${on(() => endHere(parts, flag))}>End here</button>` : nothing}
      <button class="quiet" title="Look for the smallest change that removes its fault" ?disabled=${Boolean(status.busy)} @click=${on(() => fix(parts, { flag }))}>Fix</button>
      <button class="quiet" @click=${on(() => editNote(parts, store.flags.find(id) ?? flag))}>Edit</button>
      <button class="quiet" @click=${on(toggle)}>${resolved ? "Reopen" : "Resolve"}</button>
      <button class="quiet" @click=${on(() => store.run({ type: "deleteFlag", id }))}>Delete</button>
    </div>
  </li>`;
}

/**
 * Only the flag's own setup is replayed, so nothing is said where another setup or export is on screen.
 * @param {Parts} parts
 * @param {Flag} flag
 * @param {Explanations} explanations
 */
async function warnIfUnfixed({ store, status }, flag, explanations) {
  if (!isOfSetupOnScreen(store, flag)) return;
  const fault = (await explanations.awaited(flag))?.finding;
  if (fault && !fault.waived && !fault.repaired && store.flags.find(flag.id)?.status === "resolved")
    status.notify({
      kind: "info",
      text: `Resolved, but its fault is still there: ${fault.summary}.`,
    });
}

/**
 * @param {Parts} parts
 * @param {Flag} flag
 */
function editor(parts, flag) {
  const { status, selection } = parts;
  const { editing } = selection;
  let draft = 0;
  /** @param {Event} event */
  const close = (event, isCancelled = false) => {
    const note = fieldOf(event).value.trim();
    clearTimeout(draft);
    if (selection.editing === editing) status.attempt(() => closeNote(parts, note, isCancelled));
  };
  /** @param {Event} event */
  const input = (event) => {
    const note = fieldOf(event).value;
    clearTimeout(draft);
    draft = setTimeout(() => selection.editing === editing && saveNote(parts, note), DRAFT_MS);
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") close(event, true);
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    close(event);
  };
  return html`<textarea rows="2" aria-label="Note" placeholder="What looks wrong? Enter saves." .value=${flag.note}
    @input=${input} @keydown=${keydown} @blur=${close}></textarea>`;
}

/**
 * What a flag was made on, where that is not what is on screen.
 * @param {Pick<Parts, "store">} parts
 * @param {Flag} flag
 * @param {boolean} isElsewhere
 */
function originOf({ store }, flag, isElsewhere) {
  const take = store.flags.takeOf(flag);
  if (!take) return "a setup that this page cannot read";
  const { name, sha256, clip } = take;
  if (isElsewhere) return `${name}${clip === null ? ", tree" : clip ? `, clip ${clip}` : ""}`;
  return sha256 === store.take.file.sha256 ? "other setup" : "other export";
}
