import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { openUrls } from "../address.js";
import { checkbox, searchField, textField } from "./controls.js";
import { Panel } from "./panel.js";

/** @import { Item } from "../queue.js" */
/** @import { Decision } from "../types.js" */

const MARKS = { approved: "✓ approved", retake: "↺ retake" };

/** @param {Decision} decision */
export const verdictMark = (decision) =>
  html`<span class="verdict ${decision}">${MARKS[decision]}</span>`;

/** The review queue. */
class QueuePanel extends Panel {
  #shown = "";

  updated() {
    const { queue } = this.app;
    const key = queue.present?.key ?? "";
    if (key !== this.#shown)
      this.querySelector("li [aria-current=true]")?.scrollIntoView({ block: "nearest" });
    this.#shown = key;
  }

  render() {
    const { app } = this;
    const { queue } = app;
    const { all, items, present } = queue;
    /** @param {Partial<typeof queue>} change */
    const show = (change) => app.attempt(() => Object.assign(queue, change));
    /**
     * @param {Decision} decision
     * @param {string} word
     */
    const verdict = (decision, word) =>
      html`<button aria-pressed=${present?.decision === decision} ?disabled=${!present} @click=${() => app.attempt(() => queue.decide(decision))}>${word} <kbd>${word[0]}</kbd></button>`;
    const checked = all.filter(({ severity, error }) => severity !== undefined || error).length;
    return html`
      <div class="pinned">
        <div class="switch">
          ${verdict("approved", "Approve")} ${verdict("retake", "Retake")}
          <button ?disabled=${all.length < 2} @click=${() => app.attempt(() => queue.advance(1))}>Next <kbd>N</kbd></button>
        </div>
        <div class="row">
          ${searchField("Search takes", (search) => show({ search }))}
          ${checkbox("Worst first", queue.isWorstFirst, (isWorstFirst) => show({ isWorstFirst }))}
        </div>
        <p class="hint" role="status" ?hidden=${all.length === 0}>
          ${all.filter(({ decision }) => decision).length} of ${all.length} decided.
          ${checked < all.length ? `Checked ${checked} so far…` : nothing}
          ${checked > 0 && checked === all.length ? html`<button class="quiet link" title="With the present settings" @click=${() => app.attempt(() => queue.rankAgain())}>Check again</button>` : nothing}
        </p>
      </div>
      <ol>${repeat(
        items,
        ({ key }) => key,
        (item) => this.#item(item, item.key === present?.key),
      )}</ol>
      ${all.length < 2 ? html`<p class="hint">Drop a folder, several takes or a file of many clips, and go through them here.</p>` : nothing}
      ${textField({ label: "Address of a take", placeholder: "Or paste a file's address" }, (urls) => urls && app.attempt(() => openUrls(app, urls.split(/\s+/))))}
    `;
  }

  /**
   * @param {Item} item
   * @param {boolean} isPresent
   */
  #item(item, isPresent) {
    const { title, duration, findings, worst, severity, error, decision } = item;
    const checks = findings
      ? `${findings} found, ${worst} ${severity?.toFixed(1)}× its limit`
      : findings === 0 && "clean";
    return html`<li><button aria-current=${isPresent} @click=${() => this.app.attempt(() => this.app.queue.show(item))}>
      <b>${title}</b>${decision ? verdictMark(decision) : nothing}
      <span class="hint">${error ?? [duration && `${duration.toFixed(1)} s`, checks].filter(Boolean).join(" · ")}</span>
    </button></li>`;
  }
}

customElements.define("sp-queue-panel", QueuePanel);
