import { html, nothing } from "lit";
import { askToBake } from "../../state/baking.js";
import { checkbox, settingField } from "../../ui/controls.js";
import { panelUsing } from "../../ui/panel.js";
import { moduleSections } from "./module.js";
import { repairsSection } from "./repairs.js";

/** @type {Record<string, number>} By unit. Another engine's channels have none. */
const DECIMALS = { "m/s": 2, "": 3 };

/** One corrector's numbers on the live frame. With no corrector, a module's own channels. */
class Telemetry extends panelUsing("store") {
  followsFrame = true;

  render() {
    const corrector = this.getAttribute("corrector");
    const prefix = corrector === null ? "" : `${corrector}.`;
    const { inspection, review } = this.parts.store.session;
    const values = review.telemetry();
    /** @type {Map<string, Map<string, string>>} Each measure, by the joint that it is of. */
    const rows = new Map();
    inspection.telemetry.forEach(({ name, unit, labels }, index) => {
      const isLogged = index < (inspection.module?.channels ?? 0);
      if (!name.startsWith(prefix) || isLogged !== (corrector === null)) return;
      const own = name.slice(prefix.length);
      const [measure, joint = ""] =
        prefix === "recorded." || isLogged ? [own] : own.split(".").reverse();
      const text =
        labels?.[values[index]] ??
        `${values[index].toFixed(DECIMALS[unit] ?? 1)} ${unit.replace("deg", "°")}`;
      rows.set(measure, (rows.get(measure) ?? new Map()).set(joint, text));
    });
    const joints = [...([...rows.values()].at(-1)?.keys() ?? [])];
    return html`<table>
      ${joints[0] ? html`<tr><td></td>${joints.map((joint) => html`<th scope="col">${joint}</th>`)}</tr>` : nothing}
      ${[...rows].map(([measure, cells]) => html`<tr><th scope="row">${measure.replaceAll("_", " ")}</th>${[...cells.values()].map((text) => html`<td>${text}</td>`)}</tr>`)}
    </table>`;
  }
}

/** Each corrector's switch, telemetry and settings. */
class SolverPanel extends panelUsing("store", "checks") {
  render() {
    const { store, status, checks } = this.parts;
    const {
      settings,
      against,
      channels,
      module,
      correctors,
      passes = [],
    } = store.session.inspection;
    const bake = html`<div class="row"><button title="The solved motion, as a file" @click=${() => askToBake(this.parts, "take")}>Export…</button></div>`;
    if (module) return html`${moduleSections(this.parts, module)}<h2>Bake</h2>${bake}`;
    /** @param {string} prefix */
    const fields = (prefix) =>
      settings
        .filter(({ key }) => key.startsWith(prefix) && !key.endsWith(".enabled"))
        .map((setting) => settingField(this.parts, setting));
    const switches = settings.filter(
      ({ key }) => !against && /^correctors\.\w+\.enabled$/.test(key),
    );
    return html`
      <h2>Correctors</h2>
      ${checks.layer === "solved" ? nothing : html`<p class="hint">The checks are judging the ${checks.layer} layer, which no corrector changes. <button class="quiet link" @click=${() => checks.judge("solved")}>Judge the solved layer</button></p>`}
      ${repairsSection(this.parts)}
      ${switches.map(({ key, value }) => {
        const name = key.split(".")[1];
        return html`<section class="corrector">
          ${checkbox(name, value === true, (enabled) => status.attempt(() => store.set(key, enabled, `${name} switch`)))}
          <sp-telemetry corrector=${name}></sp-telemetry>
          <details><summary>Settings of ${name}</summary>${fields(`correctors.${name}.`)}</details>
        </section>`;
      })}
      ${passes.map((file, at) => html`<section class="corrector stage"><b title=${file}>${correctors[at]}</b><sp-telemetry corrector=${correctors[at]}></sp-telemetry></section>`)}
      ${against ? html`<p class="hint">The solved layer is ${against.name}, so Stillpoint's own correctors do not run.</p>` : nothing}
      ${channels ? html`<section class="corrector"><sp-telemetry corrector="recorded"></sp-telemetry></section>` : nothing}
      <details><summary>Contact labelling</summary>${fields("contacts.")}</details>
      ${this.#sharing()}
      ${bake}
    `;
  }

  #sharing() {
    const { store, status } = this.parts;
    const shared = Object.keys(store.corrections.all[store.given.reviewer] ?? {}).filter((key) =>
      key.includes("."),
    );
    return html`<p class="hint">Settings belong to this take.
      <button class="quiet link" title="These settings, and the limits of the checks" @click=${() => status.attempt(() => store.run({ type: "shareSettings" }))}>Use them for all takes</button></p>
      ${shared.length > 0 ? html`<p class="hint" title=${shared.join(", ")}>All takes share ${shared.length} of your settings. <button class="quiet link" @click=${() => status.attempt(() => store.run({ type: "unshareSettings" }))}>Stop sharing</button></p>` : nothing}`;
  }
}

customElements.define("sp-telemetry", Telemetry);
customElements.define("sp-solver-panel", SolverPanel);
