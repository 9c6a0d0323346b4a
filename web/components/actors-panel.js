import { html, nothing } from "lit";
import { addActor, chooseActor, removeActor } from "../actors.js";
import { actorOf } from "../takes.js";
import { numberField, textField } from "./controls.js";
import { Panel } from "./panel.js";

const PLACEMENT = /** @type {const} */ ([
  ["x_m", "X"],
  ["z_m", "Z"],
  ["yaw_deg", "Turn"],
]);

/** Who is on the stage. All other panels are about the chosen one. */
class ActorsPanel extends Panel {
  #revealed = "";

  updated() {
    const [list, { actor }] = [this.querySelector("ol"), this.app.session.inspection];
    const row = list?.querySelector("[aria-current=true]");
    if (list && row && actor !== this.#revealed)
      list.scrollTop +=
        row.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
    this.#revealed = actor;
  }

  render() {
    const { app } = this;
    const { actors, actor } = app.session.inspection;
    const rows = actors.map(
      ({ id, take, plays, character }) =>
        html`<li><button aria-current=${id === actor} @click=${() => app.attempt(() => chooseActor(app, id))}><b>${id}</b>
          <span class="hint">${plays}, ${take}${character ? ` on ${character}` : ""}</span></button></li>`,
    );
    return html`
      <h2>Actors</h2>
      ${actors.length > 1 ? html`<ol>${rows}</ol>${this.#chosen(actor)}` : html`<p class="hint">Add a copy, then change its clip, file or settings, to see variants side by side.</p>`}
      <div class="row">
        <button title="A copy of the chosen one" @click=${() => app.attempt(() => addActor(app))}>Add actor</button>
        ${actors.length > 1 ? html`<button @click=${() => app.attempt(() => removeActor(app))}>Remove ${actor}</button>` : nothing}
      </div>
    `;
  }

  /** @param {string} id */
  #chosen(id) {
    const { app } = this;
    const { placement } = actorOf(app.session.setup);
    return html`<div class="card">
      <div class="row">Name ${textField({ label: "Name of the actor", value: id }, (text) => app.attempt(() => app.set("id", text)))}</div>
      <div class="row">${PLACEMENT.map(([key, label]) => html`${label} ${numberField(app, `${label} of the actor`, placement?.[key] ?? 0, (value) => app.set(`placement.${key}`, value))}`)}</div>
    </div>`;
  }
}

customElements.define("sp-actors-panel", ActorsPanel);
