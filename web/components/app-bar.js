import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { demoSetup, withCharacter } from "#core";
import { takeOf } from "../app.js";
import { openFiles, switchTake } from "../opening.js";
import { filePicker } from "./controls.js";
import { fieldOf, Panel } from "./panel.js";

/** Names what is open, and opens other things. */
class AppBar extends Panel {
  render() {
    const { app } = this;
    const { name, character, against } = app.session.inspection;
    const useOwnBody = () =>
      app.open(withCharacter(app.session.asked, [], app.files.library), { keepPlace: true });
    return html`
      <h1><img src="icon.svg" alt="" />Stillpoint</h1>
      ${filePicker("Open…", (files) => openFiles(app, files))}
      ${filePicker("Character…", (files) => openFiles(app, files, "character"))}
      <p class="title">
        <b>${name}</b>
        ${
          character
            ? html`on <b>${character.name}</b>
              <button class="quiet" aria-label="Remove the character" title="Play the take on its own body" @click=${() => app.attempt(useOwnBody)}>×</button>`
            : nothing
        }
        ${against ? html`against <b>${against.name}</b>` : nothing}
      </p>
      ${this.#takeChooser()} ${this.#clipChooser()}
      <span class="hint">Drop a BVH, FBX, glTF, VRM or NPY anywhere. Files stay on this machine.</span>
      ${app.link && app.session.asked !== app.link.launch.setup ? html`<button class="quiet" title="What the command line opened, as its files now are" @click=${() => app.attempt(() => app.link?.openLatest({ keepPlace: true }))}>Latest</button>` : nothing}
      <button class="quiet" @click=${() => app.attempt(() => app.open(demoSetup()).then(() => app.checks.judge(null)))}>Demo</button>
      <button class="quiet" popovertarget="help">Help</button>
    `;
  }

  #takeChooser() {
    const { app } = this;
    const present = takeOf(app.session.setup).name ?? "";
    if (app.takes.length < 2 || !app.takes.includes(present)) return nothing;
    /** @param {Event} event */
    const choose = (event) => {
      const { value } = fieldOf(event);
      app.attempt(() => switchTake(app, value));
    };
    return html`<select aria-label="Take" @change=${choose}>
      ${app.takes.map((name) => html`<option .selected=${live(name === present)}>${name}</option>`)}
    </select>`;
  }

  #clipChooser() {
    const { clips, clip } = this.app.session.inspection;
    if (clips.length < 2) return nothing;
    /** @param {Event} event */
    const choose = (event) => {
      const index = Number(fieldOf(event).value);
      this.app.attempt(() => this.app.set("take.clip", index));
    };
    return html`<select aria-label="Clip" @change=${choose}>
      ${clips.map(
        ({ index, name, duration }) =>
          html`<option value=${index} .selected=${live(index === clip)}>${index}: ${name ?? "unnamed"} (${duration.toFixed(1)} s)</option>`,
      )}
    </select>`;
  }
}

customElements.define("sp-app-bar", AppBar);
