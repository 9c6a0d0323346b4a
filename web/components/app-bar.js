import { html, nothing } from "lit";
import { demoSetup, withCharacter } from "#core";
import { chooseActor } from "../actors.js";
import { copyLink } from "../address.js";
import { knownFormats } from "../formats.js";
import { openFiles } from "../opening.js";
import { withClip } from "../takes.js";
import { treeOf } from "../tree-edits.js";
import { chooser, filePicker, iconButton } from "./controls.js";
import { Panel } from "./panel.js";
import { verdictMark } from "./queue-panel.js";

/** Names what is open, and opens other things. */
class AppBar extends Panel {
  render() {
    const { app } = this;
    const { name, character, against, actor, actors } = app.session.inspection;
    const { present } = app.queue;
    const useOwnBody = () =>
      app.edit("character", (asked) => withCharacter(asked, [], app.files.library));
    const hasLatest = app.link && !app.link.folder && app.session.asked !== app.link.launch.setup;
    return html`
      <h1><img src="icon.svg" alt="" />Stillpoint</h1>
      ${filePicker("Open…", (files) => openFiles(app, files))}
      ${filePicker("Character…", (files) => openFiles(app, files, "character"))}
      ${
        actors.length > 1
          ? chooser(
              "Actor",
              actors.map(({ id }) => [id]),
              actor,
              (id) => app.attempt(() => chooseActor(app, id)),
            )
          : nothing
      }
      <p class="title">
        <b>${present?.file.name ?? name}</b>
        ${present?.decision ? verdictMark(present.decision) : nothing}
        ${
          character
            ? html`on <b>${character.name}</b>
              <button class="quiet" aria-label="Remove the character" title="Play the take on its own body" @click=${() => app.attempt(useOwnBody)}>×</button>`
            : nothing
        }
        ${against ? html`against <b>${against.name}</b>` : nothing}
      </p>
      ${this.#clipChooser()}
      <span class="hint"><span>Drop a ${knownFormats().names} file anywhere.</span> <span>Files stay on this machine.</span></span>
      ${this.#way("undo", "Undo", "Ctrl+Z")} ${this.#way("redo", "Redo", "Ctrl+Shift+Z")}
      ${hasLatest ? html`<button class="quiet" title="What the command line opened, as its files now are" @click=${() => app.attempt(() => app.link?.openLatest({ keepPlace: true }))}>Latest</button>` : nothing}
      <button class="quiet" title="To this frame, camera and setup" @click=${() => app.attempt(() => copyLink(app))}>Copy link</button>
      <button class="quiet" @click=${() => app.attempt(() => app.open(demoSetup()).then(() => app.checks.judge(null)))}>Demo</button>
      <button class="quiet" popovertarget="help">Help</button>
    `;
  }

  /**
   * @param {"undo" | "redo"} way
   * @param {string} word
   * @param {string} key
   */
  #way(way, word, key) {
    const { history } = this.app;
    const step = (way === "undo" ? history.done : history.undone).at(-1);
    return iconButton(
      way,
      word,
      step ? `${step.label}; ${key}` : key,
      () => this.app.attempt(() => history.go(way)),
      !step,
    );
  }

  #clipChooser() {
    const { app } = this;
    const { clips, clip, actors } = app.session.inspection;
    if (clips.length < 2 || clip === null || treeOf(app)) return nothing;
    const options = clips.map(({ index, name, duration }) => [
      String(index),
      `${index}: ${name ?? "unnamed"} (${duration.toFixed(1)} s)`,
    ]);
    /** @param {number} clip Among several actors it is an edit of one, and not the next take. */
    const show = (clip) =>
      actors.length > 1
        ? app.edit("clip", (asked) => withClip(asked, clip))
        : app.queue.showClip(clip);
    return chooser("Clip", options, String(clip), (index) =>
      app.attempt(() => show(Number(index))),
    );
  }
}

customElements.define("sp-app-bar", AppBar);
