import { html, nothing } from "lit";
import { exportSolved } from "../exports.js";
import { knownFormats } from "../formats.js";
import { checkbox, settingField } from "./controls.js";
import { Panel } from "./panel.js";

/** @type {Record<string, number>} By unit. Another engine's channels have none. */
const DECIMALS = { "m/s": 2, "": 3 };

/** One corrector's numbers on the live frame. */
class Telemetry extends Panel {
  followsFrame = true;

  render() {
    const prefix = `${this.getAttribute("corrector")}.`;
    const { inspection, review } = this.app.session;
    const values = review.telemetry();
    /** @type {Map<string, Map<string, string>>} Each measure, by the joint that it is of. */
    const rows = new Map();
    inspection.telemetry.forEach(({ name, unit, labels }, index) => {
      if (!name.startsWith(prefix)) return;
      const own = name.slice(prefix.length);
      const [measure, joint = ""] = prefix === "recorded." ? [own] : own.split(".").reverse();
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
class SolverPanel extends Panel {
  render() {
    const { app } = this;
    const { settings, against, channels } = app.session.inspection;
    /** @param {string} prefix */
    const fields = (prefix) =>
      settings
        .filter(({ key }) => key.startsWith(prefix) && !key.endsWith(".enabled"))
        .map((setting) => settingField(app, setting));
    const switches = settings.filter(
      ({ key }) => !against && /^correctors\.\w+\.enabled$/.test(key),
    );
    return html`
      <h2>Correctors</h2>
      ${switches.map(({ key, value }) => {
        const name = key.split(".")[1];
        return html`<section class="corrector">
          ${checkbox(name, value === true, (enabled) => app.attempt(() => app.set(key, enabled)))}
          <sp-telemetry .app=${app} corrector=${name}></sp-telemetry>
          <details><summary>Settings of ${name}</summary>${fields(`correctors.${name}.`)}</details>
        </section>`;
      })}
      ${against ? html`<p class="hint">The solved layer is ${against.name}, so Stillpoint's own correctors do not run.</p>` : nothing}
      ${channels ? html`<section class="corrector"><sp-telemetry .app=${app} corrector="recorded"></sp-telemetry></section>` : nothing}
      <details><summary>Contact labelling</summary>${fields("contacts.")}</details>
      <div class="row">
        ${knownFormats().writers.map(({ ending, holds }) => html`<button title=${holds} @click=${() => app.attempt(() => exportSolved(app, ending))}>Bake ${ending.toUpperCase()}</button>`)}
      </div>
    `;
  }
}

customElements.define("sp-telemetry", Telemetry);
customElements.define("sp-solver-panel", SolverPanel);
