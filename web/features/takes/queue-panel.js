import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { approvedIn, askToBake, exportApproved } from "../../state/baking.js";
import { openUrls } from "../../state/links.js";
import { checkbox, searchField, textField, verdictMark } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";

/** @import { Item } from "../../state/queue.js" */
/** @import { Decision } from "#types" */

/** The review queue. */
class QueuePanel extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
) {
  #shown = "";

  updated() {
    const { queue } = this.parts;
    const key = queue.present?.key ?? "";
    if (key !== this.#shown)
      this.querySelector("li [aria-current=true]")?.scrollIntoView({ block: "nearest" });
    this.#shown = key;
  }

  render() {
    const { status, preferences, queue } = this.parts;
    const { all, items, present } = queue;
    /** @param {Partial<typeof queue>} change */
    const show = (change) => status.attempt(() => Object.assign(queue, change));
    /**
     * @param {Decision} decision
     * @param {string} word
     */
    const verdict = (decision, word) =>
      html`<button aria-pressed=${present?.decision === decision} ?disabled=${!present} @click=${() => status.attempt(() => queue.decide(decision, preferences.author))}>${word} <kbd>${word[0]}</kbd></button>`;
    const checked = all.filter(({ stamp, isStale }) => stamp !== undefined && !isStale).length;
    return html`
      <div class="pinned">
        <div class="switch">
          ${verdict("approved", "Approve")} ${verdict("retake", "Retake")}
          <button data-repeats ?disabled=${all.length < 2} @click=${() => status.attempt(() => queue.advance(1))}>Next <kbd>N</kbd></button>
        </div>
        <div class="row">
          ${searchField("Search takes", (search) => show({ search }))}
          ${checkbox("Worst first", queue.isWorstFirst, (isWorstFirst) => show({ isWorstFirst }))}
        </div>
        ${all.length > 1 ? this.#comparison() : nothing}
        <p class="hint" role="status" ?hidden=${all.length === 0}>
          ${all.filter(({ decision }) => decision).length} of ${all.length} decided.
          ${checked < all.length ? `Checked ${checked} so far…` : nothing}
          ${checked > 0 && checked === all.length ? html`<button class="quiet link" title="Each take with its own settings" @click=${() => status.attempt(() => queue.rankAgain())}>Check again</button>` : nothing}
        </p>
        ${this.#approved()}
      </div>
      <ol>${repeat(
        items,
        ({ key }) => key,
        (item) => this.#item(item, item.key === present?.key),
      )}</ol>
      ${all.length < 2 ? html`<p class="hint">Drop a folder, several takes or a file of many clips, and go through them here.</p>` : nothing}
      ${textField({ label: "Address of a take", placeholder: "Or paste a file's address" }, (urls) => urls && status.attempt(() => openUrls(this.parts, urls.split(/\s+/))))}
    `;
  }

  #comparison() {
    const { status, queue } = this.parts;
    const { length } = queue.compared;
    return html`<div class="row">
      <button ?disabled=${length < 2} @click=${() => status.attempt(() => queue.compare())}>Side by side</button>
      ${length > 0 ? html`<button class="quiet link" @click=${() => status.attempt(() => queue.ticked.clear())}>Untick ${length}</button>` : html`<span class="hint">Tick the takes to compare.</span>`}
    </div>`;
  }

  #approved() {
    const { queue } = this.parts;
    const { length } = approvedIn(queue);
    return html`<p class="hint" ?hidden=${length === 0}>${length} approved.
      <button class="quiet link" title="As CSV" @click=${() => exportApproved(queue)}>Save the list</button>
      <button class="quiet link" title="One file, with a clip for each" @click=${() => askToBake(this.parts, "approved")}>Bake together…</button></p>`;
  }

  /**
   * @param {Item} item
   * @param {boolean} isPresent
   */
  #item(item, isPresent) {
    const { status, queue } = this.parts;
    const { key, name, title, duration, findings, worst, severity, error, decision, isStale } =
      item;
    const checks = findings
      ? `${findings} found, ${worst} ${severity?.toFixed(1)}× its limit`
      : findings === 0 && (item.isPartial ? "only partly checked" : "clean");
    const tick = () => status.attempt(() => queue.ticked.delete(key) || queue.ticked.add(key));
    // A model names its sample by its prompt.
    const prompt = name?.includes(" ") && !title.endsWith(name) ? name : "";
    return html`<li>
      ${queue.all.length > 1 ? html`<input type="checkbox" aria-label="Compare ${title}" .checked=${live(queue.ticked.has(key))} ?disabled=${Boolean(error)} @change=${tick} />` : nothing}
      <button aria-current=${isPresent} @click=${() => status.attempt(() => queue.show(item))}>
      <b>${title}</b>${decision ? verdictMark(decision) : nothing}
      ${prompt ? html`<span class="hint">${prompt}</span>` : nothing}
      <span class="hint ${isStale ? "stale" : ""}" title=${isStale ? "From before an edit. It is being checked again" : nothing}>${error ?? [duration === 0 ? "no motion" : duration && `${duration.toFixed(1)} s`, checks].filter(Boolean).join(" · ")}</span>
    </button></li>`;
  }
}

customElements.define("sp-queue-panel", QueuePanel);
