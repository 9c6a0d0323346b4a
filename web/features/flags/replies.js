// A flag's replies. One is sent only by Enter, and waits as a draft until then.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { reply } from "../../state/flagging.js";
import { fieldOf, isComposing } from "../../ui/panel.js";

/** @import { Flag } from "#types" */
/** @import { Reply } from "../../state/flagging.js" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "selection" | "preferences">} Parts */

/**
 * @param {Flag} flag
 * @param {Reply} [old]
 */
const draftKey = (flag, old) => (old ? `${flag.id} ${old.id ?? old.text}` : flag.id);

/**
 * @param {Parts} parts
 * @param {Flag} flag
 * @param {Reply} [old] The reply that is being changed.
 */
function field(parts, flag, old) {
  const [{ status, selection }, key] = [parts, draftKey(flag, old)];
  /** @param {Event} event */
  const input = (event) => {
    selection.drafts[key] = fieldOf(event).value;
    if (!old && !selection.drafts[key]) delete selection.drafts[key];
    status.changed();
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    const text = fieldOf(event).value.trim();
    if (event.key !== "Enter" || isComposing(event) || !(text || old)) return;
    fieldOf(event).blur();
    status.attempt(async () => {
      if (text !== old?.text) await reply(parts, flag, text, old);
      delete selection.drafts[key];
    });
  };
  return html`<input type="text" aria-label=${old ? "Text of the answer" : "Reply"} placeholder="Reply… Enter sends." autocomplete="off" .value=${live(selection.drafts[key] ?? "")} @input=${input} @keydown=${keydown} />`;
}

/**
 * @param {Parts} parts
 * @param {Flag} flag
 * @param {boolean} isChosen
 */
export function repliesOf(parts, flag, isChosen) {
  const { status, selection } = parts;
  /** @param {Reply} own */
  const line = (own) => {
    const key = draftKey(flag, own);
    if (key in selection.drafts) return field(parts, flag, own);
    const change = () => status.attempt(() => Object.assign(selection.drafts, { [key]: own.text }));
    return html`<p class="reply">${own.author ? html`<b>${own.author}</b>` : nothing}${own.text}</p>
      ${isChosen ? html`<div class="actions"><button class="quiet" aria-label="Change this answer" @click=${change}>Change</button><button class="quiet" aria-label="Remove this answer" @click=${() => status.attempt(() => reply(parts, flag, "", own))}>Remove</button></div>` : nothing}`;
  };
  const all = /** @type {(Reply | null)[]} */ (flag.replies);
  return html`${all.map((own) => (own?.text ? line(own) : nothing))}
    ${isChosen || flag.id in selection.drafts ? field(parts, flag) : nothing}`;
}
