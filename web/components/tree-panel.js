import { html, nothing } from "lit";
import { withSetting } from "#core";
import { hasWords } from "../search.js";
import { actorOf } from "../takes.js";
import { addState, treeOf } from "../tree-edits.js";
import { checkbox, chooser, clipOptions, numberField, searchField } from "./controls.js";
import { Panel } from "./panel.js";
import "./state-map.js";
import { treeEditor } from "./tree-editor.js";

/** @import { Tree } from "../types.js" */

/** How the actor plays: one clip, or a tree of them. */
class TreePanel extends Panel {
  #search = "";

  render() {
    const { app } = this;
    const [tree, { take }] = [treeOf(app), actorOf(app.session.setup)];
    const isSmall =
      tree && tree.states.length + tree.parameters.length <= 6 && !app.preferences.curves;
    const kinds = [
      ["clip", "Clip"],
      ["tree", "Tree"],
    ];
    return html`
      ${tree ? html`<sp-state-map class=${isSmall ? "pinned" : ""} .app=${app}></sp-state-map>` : nothing}
      <h2>Playback</h2>
      ${
        take?.tree
          ? this.#row(
              "Plays",
              chooser("Plays", kinds, take.kind ?? "clip", (kind) => this.#set("take.kind", kind)),
            )
          : nothing
      }
      ${tree ? this.#treeSettings(tree) : this.#playback()}
      ${tree ? treeEditor(app, tree) : nothing}
      ${this.#catalogue(Boolean(take?.tree))}
    `;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  #set(key, value) {
    return this.app.attempt(() => this.app.set(key, value));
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
      numberField(this.app, label, value, (typed) => this.#set(key, typed)),
      unit,
    );
  }

  /** @param {Tree} tree */
  #treeSettings({ root_motion }) {
    const { take } = actorOf(this.app.session.setup);
    return html`${this.#number("Length", "take.duration_s", take?.duration_s ?? 20, "s")}
      ${checkbox("Root motion", root_motion, (on) => this.#set("take.tree.root_motion", on), "Travel and turning add up over laps and transitions")}`;
  }

  #playback() {
    const { app } = this;
    const { inspection, setup } = app.session;
    const { time = 0, speed = 1, loop = false, laps = 3 } = actorOf(setup).playback ?? {};
    const clips = [...clipOptions(inspection), ["", "No clip: the rest pose"]];
    return html`
      ${chooser("Clip to play", clips, inspection.clip === null ? "" : `clip:${inspection.clip}`, (id) => this.#play(id))}
      ${this.#number("Start", "playback.time", time, "s")} ${this.#number("Clip speed", "playback.speed", speed, "×")}
      ${checkbox("Wrap round", loop, (on) => this.#set("playback.loop", on), "Play on through the loop's seam, with the solver running")}
      ${loop ? this.#number("Laps", "playback.laps", laps) : nothing}
    `;
  }

  /** @param {string} id Empty for the rest pose. */
  #play(id) {
    const { app } = this;
    /** @param {string} asked */
    const change = (asked) =>
      id
        ? withSetting(asked, "take.clip", id)
        : withSetting(withSetting(asked, "playback.time", 0), "playback.clip", null);
    return app.attempt(() =>
      app.edit("clip", (asked) => withSetting(change(asked), "contacts.overrides", [])),
    );
  }

  /** @param {boolean} hasTree */
  #catalogue(hasTree) {
    const { app } = this;
    const { clips } = app.session.inspection;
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
        return html`<li class="row"><span class="grow" title="clip:${index}">${title}</span><span class="hint">${duration.toFixed(2)} s</span>
          <button class="quiet" aria-label="Add ${title} as a state" @click=${() => app.attempt(() => addState(app, index))}>+ State</button></li>`;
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
