import { html, nothing } from "lit";
import { knownFormats } from "../../core/formats.js";
import { treeOf } from "../../core/setups.js";
import { showDemo } from "../../state/launch.js";
import { copyLink } from "../../state/links.js";
import { openFiles } from "../../state/opening.js";
import { chooser, filePicker, iconButton, shortened, verdictMark } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";

/** Names what is open, and opens other things. */
class AppBar extends panelUsing(
  "store",
  "flags",
  "view",
  "selection",
  "preferences",
  "checks",
  "queue",
  "served",
) {
  updated() {
    const { place, session } = this.parts.store;
    document.title = `${place.problem ? place.take.file.name : session.inspection.name} - Stillpoint`;
  }

  render() {
    const { parts } = this;
    const { store, status, served } = parts;
    const hasLatest =
      served.state && !served.state.folder && store.place.setup !== served.state.launch.setup;
    const openLatest = () =>
      served.openLatest({ label: "return to the command line's setup", staysPut: true });
    return html`
      <h1><img src="icon.svg" alt="" />Stillpoint</h1>
      ${filePicker("Open…", (files) => openFiles(parts, files))}
      ${filePicker("Folder…", (files) => openFiles(parts, files), { ofFolder: true })}
      ${filePicker("Character…", (files) => openFiles(parts, files, "character"))}
      ${this.#actorChooser()} ${this.#title()} ${this.#clipChooser()}
      <span class="hint"><span>Drop a ${knownFormats().names} file anywhere.</span> <span>Files stay on this machine.</span></span>
      ${this.#way("undo", "Undo", "Ctrl+Z")} ${this.#way("redo", "Redo", "Ctrl+Shift+Z")}
      ${hasLatest ? html`<button class="quiet" title="What the command line opened, as its files now are" @click=${() => status.attempt(openLatest)}>Latest</button>` : nothing}
      <button class="quiet" title="To this frame, camera and setup" @click=${() => status.attempt(() => copyLink(parts))}>Copy link</button>
      <button class="quiet" @click=${() => status.attempt(() => showDemo(parts, "opening of the demo"))}>Demo</button>
      <button class="quiet" popovertarget="help">Help</button>
    `;
  }

  #title() {
    const { store, status, queue } = this.parts;
    const [{ present }, { character, against }] = [
      queue,
      store.place.problem ? { character: null, against: null } : store.session.inspection,
    ];
    const useOwnBody = () =>
      store.run({ type: "edit", label: "removal of the character", edit: { character: [] } });
    return html`<p class="title">
      <b>${shortened((present ?? store.take).file.name)}</b>
      ${present?.decision ? verdictMark(present.decision) : nothing}
      ${
        character
          ? html`on <b>${shortened(character.name)}</b>
            <button class="quiet" aria-label="Remove the character" title="Play the take on its own body" @click=${() => status.attempt(useOwnBody)}>×</button>`
          : nothing
      }
      ${against ? html`against <b>${shortened(against.name)}</b>` : nothing}
    </p>`;
  }

  /**
   * @param {"undo" | "redo"} type
   * @param {string} word
   * @param {string} key
   */
  #way(type, word, key) {
    const { store, status } = this.parts;
    const step = store.history[type === "undo" ? "done" : "undone"].at(-1);
    const go = () => status.attempt(() => store.run({ type }));
    return iconButton(type, word, step ? `${step.label}; ${key}` : key, go, !step);
  }

  #actorChooser() {
    const { store, status } = this.parts;
    const { actor, actors } = store.session.inspection;
    if (actors.length < 2 || store.place.problem) return nothing;
    return chooser(
      "Actor",
      actors.map(({ id }) => [id]),
      actor,
      (id) => status.attempt(() => store.run({ type: "chooseActor", id })),
    );
  }

  #clipChooser() {
    const { store, status, queue } = this.parts;
    const { clips, clip } = store.session.inspection;
    if (clips.length < 2 || clip === null || treeOf(store.session.setup) || store.place.problem)
      return nothing;
    const options = clips.map(({ index, name, duration }) => [
      String(index),
      `${index}: ${name ?? "unnamed"} (${duration.toFixed(1)} s)`,
    ]);
    return chooser("Clip", options, String(clip), (index) =>
      status.attempt(() => queue.showClip(Number(index))),
    );
  }
}

customElements.define("sp-app-bar", AppBar);
