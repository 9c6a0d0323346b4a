// A solver module: its stages, its parameters, its channels and its audit.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { checkbox, settingField, withCode } from "../../ui/controls.js";
import { fieldOf } from "../../ui/panel.js";

/** @import { ModuleSummary, Setting, Stage } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "checks">} Parts */

const SLIDER_STEPS = 100;

/** @type {Map<string, unknown>} By key, what a control shows while the module is run with it. */
const awaited = new Map();

/**
 * @param {Parts} parts
 * @param {string} key
 * @param {unknown} value
 * @param {string} [words]
 */
const change = ({ store, status }, key, value, words) =>
  status.attempt(async () => {
    awaited.set(key, value);
    try {
      await store.set(key, value, words);
    } finally {
      if (awaited.get(key) === value) awaited.delete(key);
    }
  });

/**
 * @param {Parts} parts
 * @param {ModuleSummary} module
 */
export function moduleSections(parts, { stages, channels }) {
  const { store, status } = parts;
  const { inspection, setup } = store.session;
  const params = inspection.settings.filter(({ key }) => key.startsWith("params."));
  const set = Object.keys(setup.actors.find(({ id }) => id === inspection.actor)?.params ?? {});
  const reset = () => status.attempt(() => store.set("params", {}, "return to the code's values"));
  return html`
    <h2>Stages</h2>
    ${stages.map((stage) => stageRow(parts, stage))}
    ${params.length > 0 ? html`<h2>Parameters</h2>${params.map((param) => paramRow(parts, param))}` : nothing}
    ${set.length > 0 ? html`<p class="hint">You have set ${set.join(", ")}. <button class="quiet link" @click=${reset}>Use the code's values</button></p>` : nothing}
    ${channels > 0 ? html`<h2>Channels</h2><section class="corrector"><sp-telemetry></sp-telemetry></section>` : nothing}
    ${auditSection(parts)}
  `;
}

/**
 * @param {Parts} parts
 * @param {Stage} stage
 */
function stageRow(parts, { name, base, enabled }) {
  const key = `stages.${name}`;
  /** @param {boolean} isOn */
  const turn = (isOn) => change(parts, key, isOn, `${name} switch`);
  return html`<section class="corrector stage">
    ${base ? html`<b>${name}</b><span class="hint">base: the ghost runs it too</span>` : html`${checkbox(name, Boolean(awaited.get(key) ?? enabled), turn)}<sp-telemetry corrector=${name}></sp-telemetry>`}
  </section>`;
}

/**
 * With a slider where it has a range. The module is run again when that is let go.
 * @param {Parts} parts
 * @param {Setting} param
 */
function paramRow(parts, param) {
  const { key, value, min, max } = param;
  if (typeof value !== "number" || min === null || max === null) return settingField(parts, param);
  /** @param {Event} event */
  const slide = (event) => change(parts, key, fieldOf(event).valueAsNumber);
  const step = parts.store.session.inspection.module?.steps[key] ?? (max - min) / SLIDER_STEPS;
  return html`${settingField(parts, param)}
    <input class="parameter" type="range" aria-label="Slide ${key.slice("params.".length)}" min=${min} max=${max} step=${step} .value=${live(String(awaited.get(key) ?? value))} @change=${slide} />`;
}

/** @param {Parts} parts */
function auditSection({ store, status, checks }) {
  const audit = checks.lastAudit?.setupId === store.session.setupId && checks.lastAudit.audit;
  return html`<h2>Audit</h2>
    ${
      audit
        ? html`<section class="audit" aria-label="The audit"><p><b>${audit.passed ? "It passed." : "It failed."}</b></p>
          <ul>${audit.summary.map((line) => html`<li>${withCode(line)}</li>`)}</ul></section>`
        : html`<p class="hint">Finds the stages that go wrong when your own player pauses, seeks or changes its rate.</p>
          <div class="row"><button ?disabled=${Boolean(status.busy)} @click=${() => status.attempt(() => checks.audit())}>Audit the stages</button></div>`
    }`;
}
