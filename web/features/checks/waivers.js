// The take's waivers, each with its note and the finding that it covers.
import { html, nothing } from "lit";
import { actorOf } from "../../core/setups.js";
import { showFinding } from "../../state/visits.js";
import { noteWaiver, takeWaiverBack, waiversOf } from "../../state/waivers.js";
import { textField } from "../../ui/controls.js";

/** @import { Waiver } from "#types" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks">} Parts */

/** @param {Parts} parts */
export function waiversSection(parts) {
  const { id } = actorOf(parts.store.session.setup);
  const rows = waiversOf(parts.store).flatMap((waiver, index) =>
    (waiver.actor ?? id) === id ? row(parts, waiver, index) : [],
  );
  return rows.length > 0
    ? html`<details open class="waivers"><summary>${rows.length} waived</summary><ol>${rows}</ol></details>`
    : nothing;
}

/**
 * @param {Parts} parts
 * @param {Waiver} waiver
 * @param {number} index Its place in the setup.
 */
function row(parts, waiver, index) {
  const { store, status, checks } = parts;
  const isKnown = checks.scan && !checks.isStale;
  const [worst, ...others] = isKnown ? checks.waived.filter((own) => own.waiver === index) : [];
  const words = worst
    ? `${worst.summary}${others.length > 0 ? `, and ${others.length} more` : ""}`
    : `${reach(waiver)}${isKnown ? `. It matches no finding on the ${checks.layer} layer` : ""}`;
  const field = {
    label: `Why this ${waiver.check} is intended`,
    placeholder: "Why is it intended?",
  };
  return html`<li>
    <button ?disabled=${!worst} @click=${() => showFinding(parts, worst)}>
      <span><b>${waiver.check}</b> <span class="origin">waived</span></span>
      <span class="hint">${words}</span>
    </button>
    ${textField({ ...field, value: waiver.note }, (note) => status.attempt(() => noteWaiver(store, index, note)))}
    <button class="quiet" aria-label="Take back this ${waiver.check} waiver" @click=${() => status.attempt(() => takeWaiverBack(store, index))}>Take back</button>
  </li>`;
}

/** @param {Waiver} waiver */
const reach = ({ joint, start, end }) =>
  `${joint ?? "any joint"}, frames ${start ?? 0} to ${end ?? "the end"}`;
