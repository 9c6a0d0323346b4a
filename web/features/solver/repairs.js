// The pass `repair`: its switch, its telemetry, and each of its repairs.
import { html, nothing } from "lit";
import {
  areRepairsOff,
  changeKind,
  changeRepair,
  framesOf,
  nameOf,
  removeRepair,
  repairsOf,
} from "../../state/repairs.js";
import { checkbox, chooser, numberField } from "../../ui/controls.js";

/** @import { Repair, RepairKind, Way } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status">} Parts */

/** @type {RepairKind[]} */
const KINDS = ["spike", "offset", "smooth", "notch", "fill", "retime", "untwist", "level"];
const WAYS = [["sideways"], ["vertical"]];
const USUAL_HZ = 6;

/** @param {Parts} parts */
export function repairsSection(parts) {
  const { store, status } = parts;
  const repairs = repairsOf(store);
  if (repairs.length === 0) return nothing;
  /** @param {boolean} isOn */
  const turn = (isOn) =>
    status.attempt(() => store.set("take.repairs_off", !isOn, "repair switch"));
  return html`<section class="corrector repairs">
    ${checkbox("repair", !areRepairsOff(store), turn)}
    <sp-telemetry corrector="repair"></sp-telemetry>
    <details open><summary>Repairs</summary><ol>${repairs.map((repair, index) => row(parts, repair, index))}</ol></details>
  </section>`;
}

/**
 * @param {Parts} parts
 * @param {Repair} repair
 * @param {number} index
 */
function row(parts, repair, index) {
  const { store, status } = parts;
  const [[start, end], name] = [framesOf(store, repair), nameOf(repair)];
  /** @param {Partial<Repair>} fields */
  const change = (fields) => changeRepair(store, index, fields);
  /** @param {string} kind */
  const rekind = (kind) =>
    status.attempt(() => changeKind(store, index, /** @type {RepairKind} */ (kind)));
  /** @param {string} way */
  const steer = (way) => status.attempt(() => change({ way: /** @type {Way} */ (way) }));
  return html`<li>
    <div class="row">
      ${checkbox(name, repair.enabled !== false, (enabled) => status.attempt(() => change({ enabled })))}
      <button class="quiet" aria-label="Remove the ${name}" @click=${() => status.attempt(() => removeRepair(store, index))}>×</button>
    </div>
    <div class="row">
      ${chooser(
        `Kind of the ${name}`,
        KINDS.map((kind) => [kind]),
        repair.kind,
        rekind,
      )}
      ${numberField(parts, `First frame of the ${name}`, start, (start) => change({ start }))} to
      ${numberField(parts, `Last frame of the ${name}`, end, (end) => change({ end }))}
      ${repair.kind === "smooth" ? html`${numberField(parts, `Hertz of the ${name}`, repair.hertz ?? USUAL_HZ, (hertz) => change({ hertz }))} Hz` : nothing}
      ${repair.kind === "level" ? chooser(`Way of the ${name}`, WAYS, repair.way ?? "sideways", steer) : nothing}
    </div>
  </li>`;
}
