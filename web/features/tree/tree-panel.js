import { html, nothing } from "lit";
import { actorOf, clipIndex, treeOf } from "../../core/setups.js";
import { hasWords } from "../../state/search.js";
import {
  checkbox,
  chooser,
  clipOptions,
  numberField,
  searchField,
  shortened,
} from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { editTree } from "./edits.js";
import "./state-map.js";
import { treeEditor } from "./tree-editor.js";

/** @import { Tree } from "#types" */

/** How the actor plays: one clip, or a tree of them. */
class TreePanel extends panelUsing("store", "preferences", "queue") {
  #search = "";

  render() {
    const { store, preferences } = this.parts;
    const [tree, { take }] = [treeOf(store.session.setup), actorOf(store.session.setup)];
    if (store.session.inspection.module)
      return html`<p class="empty">A solver module plays its own clips, so there is no tree to edit.</p>`;
    const isSmall = tree && tree.states.length + tree.parameters.length <= 6 && !preferences.curves;
    const kinds = [
      ["clip", "Clip"],
      ["tree", "Tree"],
    ];
    return html`
      ${tree ? html`<sp-state-map class=${isSmall ? "pinned" : ""}></sp-state-map>` : nothing}
      <h2>Playback</h2>
      ${
        take.tree
          ? this.#row(
              "Plays",
              chooser("Plays", kinds, take.kind, (kind) =>
                this.#set("take.kind", kind, "choice of clip or tree"),
              ),
            )
          : nothing
      }
      ${tree ? this.#treeSettings(tree) : this.#playback()}
      ${tree ? treeEditor(this.parts, tree) : nothing}
      ${this.#catalogue(Boolean(take.tree))}
    `;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   * @param {string} label
   */
  #set(key, value, label) {
    return this.parts.status.attempt(() => this.parts.store.set(key, value, label));
  }

  /**
   * @param {string} label
   * @param {unknown} control
   */
  #row(label, control, unit = "") {
    return html`<label class="setting"><span>${label}</span>${control}<span class="unit">${unit}</span></label>`;
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {number} value
   */
  #number(label, key, value, unit = "") {
    return this.#row(
      label,
      numberField(this.parts, label, value, (typed) => this.#set(key, typed, label.toLowerCase())),
      unit,
    );
  }

  /** @param {Tree} tree */
  #treeSettings({ root_motion }) {
    const { take } = actorOf(this.parts.store.session.setup);
    return html`${this.#number("Length", "take.duration_s", take.duration_s ?? 20, "s")}
      ${checkbox("Root motion", root_motion, (on) => this.#set("take.tree.root_motion", on, "root motion"), "Travel and turning add up over laps and transitions")}`;
  }

  #playback() {
    const { store } = this.parts;
    const { inspection, setup } = store.session;
    const { time = 0, speed = 1, loop = false, laps = 3 } = actorOf(setup).playback ?? {};
    const clips = [...clipOptions(inspection), ["", "No clip: the rest pose"]];
    return html`
      ${chooser("Clip to play", clips, inspection.clip === null ? "" : `clip:${inspection.clip}`, (id) => this.#play(id))}
      ${this.#number("Start", "playback.time", time, "s")} ${this.#number("Clip speed", "playback.speed", speed, "×")}
      ${checkbox("Wrap round", loop, (on) => this.#set("playback.loop", on, "wrapping round"), "Play on through the loop's seam, with the solver running")}
      ${loop ? this.#number("Laps", "playback.laps", laps) : nothing}
    `;
  }

  /** @param {string} id Empty for the rest pose. */
  #play(id) {
    const { store, status, queue } = this.parts;
    const isOther = id && clipIndex(id) !== store.take.clip;
    const set = id ? { "take.clip": id } : { "playback.time": 0, "playback.clip": null };
    return status.attempt(() =>
      isOther
        ? queue.showClip(clipIndex(id))
        : store.run({ type: "edit", label: "change of clip", edit: { set } }),
    );
  }

  /** @param {boolean} hasTree */
  #catalogue(hasTree) {
    const { store } = this.parts;
    const { clips } = store.session.inspection;
    if (clips.length === 0) return html`<p class="empty">This file has no clips.</p>`;
    /** @param {string} text */
    const search = (text) => {
      this.#search = text;
      this.requestUpdate();
    };
    const isLong = clips.length > 8;
    const rows = clips
      .filter(({ name }) => !isLong || hasWords(name ?? "", this.#search))
      .map(({ index, name, duration }) => {
        const title = name ?? `clip ${index}`;
        return html`<li class="row"><span class="grow" title="clip:${index}">${shortened(title)}</span><span class="hint">${duration.toFixed(2)} s</span>
          <button class="quiet" aria-label="Add ${title} as a state" @click=${() => editTree(this.parts, "new state", { addState: index })}>+ State</button></li>`;
      });
    return html`
      <h2>Clips</h2>
      ${hasTree ? nothing : html`<p class="hint">Add clips as states to build a tree, and review its blends and transitions.</p>`}
      <div class="row" ?hidden=${!isLong}>${searchField("Search clips", search)}</div>
      <ol class="catalogue">${rows}</ol>
    `;
  }
}

customElements.define("sp-tree-panel", TreePanel);
