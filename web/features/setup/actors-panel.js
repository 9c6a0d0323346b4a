import { html, nothing } from "lit";
import { actorOf } from "../../core/setups.js";
import { numberField, shortened, textField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";

/** Between neighbours, in heights of the character. */
const SPACING = 0.85;
const PLACEMENT = /** @type {const} */ ([
  ["x_m", "X"],
  ["z_m", "Z"],
  ["yaw_deg", "Turn"],
]);

/** Who is on the stage. All other panels are about the chosen one. */
class ActorsPanel extends panelUsing("store", "view") {
  #revealed = "";

  updated() {
    const [list, { actor }] = [this.querySelector("ol"), this.parts.store.session.inspection];
    const row = list?.querySelector("[aria-current=true]");
    if (list && row && actor !== this.#revealed)
      list.scrollTop +=
        row.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
    this.#revealed = actor;
  }

  render() {
    const { store, status } = this.parts;
    const { actors, actor } = store.session.inspection;
    const rows = actors.map(
      ({ id, take, plays, character }) =>
        html`<li><button aria-current=${id === actor} @click=${() => status.attempt(() => store.run({ type: "chooseActor", id }))}><b>${id}</b>
          <span class="hint">${shortened(`${plays}, ${take}${character ? ` on ${character}` : ""}`)}</span></button></li>`,
    );
    return html`
      <h2>Actors</h2>
      ${actors.length > 1 ? html`<ol>${rows}</ol>${this.#chosen(actor)}` : html`<p class="hint">Add a copy, then change its clip, file or settings, to see variants side by side.</p>`}
      <div class="row">
        <button title="A copy of the chosen one" @click=${() => status.attempt(() => this.#add())}>Add actor</button>
        ${actors.length > 1 ? html`<button @click=${() => status.attempt(() => store.run({ type: "edit", label: "removal of an actor", edit: "removeActor" }))}>Remove ${actor}</button>` : nothing}
      </div>
    `;
  }

  #add() {
    const { store, view } = this.parts;
    const addActor = Number((SPACING * view.size).toPrecision(2));
    return store.run({ type: "edit", label: "new actor", edit: { addActor } });
  }

  /** @param {string} id */
  #chosen(id) {
    const { store, status } = this.parts;
    const { placement } = actorOf(store.session.setup);
    return html`<div class="card">
      <div class="row">Name ${textField({ label: "Name of the actor", value: id }, (text) => status.attempt(() => store.set("id", text, "name of the actor")))}</div>
      <div class="row">${PLACEMENT.map(([key, label]) => html`${label} ${numberField(this.parts, `${label} of the actor`, placement[key], (value) => store.set(`placement.${key}`, value, "place of the actor"))}`)}</div>
    </div>`;
  }
}

customElements.define("sp-actors-panel", ActorsPanel);
