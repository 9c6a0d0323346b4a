// The row of the timeline that holds the take's repairs.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import {
  addRepair,
  areRepairsOff,
  changeRepair,
  framesOf,
  nameOf,
  repairsOf,
} from "../../state/repairs.js";
import { dragSpan, isInView, over } from "./spans.js";

/** @typedef {import("./spans.js").Parts} Parts */

/** @param {Parts} parts */
export function repairLane(parts) {
  const { store, status, view, selection } = parts;
  const { zoom, inspection } = store.session;
  if (inspection.against || inspection.module) return nothing;
  const add = async () => {
    await addRepair(store, view.selected);
    selection.tab = "Solver";
  };
  const bars = repairsOf(store).map((repair, index) => {
    const [[start, end], isOn] = [framesOf(store, repair), repair.enabled !== false];
    /** @param {PointerEvent} down */
    const drag = (down) =>
      dragSpan(parts, down, [start, end], ([start, end]) =>
        changeRepair(store, index, { start, end }),
      );
    const toggle = () => status.attempt(() => changeRepair(store, index, { enabled: !isOn }));
    return isInView(zoom, start, end)
      ? html`<div class="contact repair ${isOn && !areRepairsOff(store) ? "" : "off"}" style=${over(zoom, start, end)} title="${nameOf(repair)}, frames ${start} to ${end}. Drag it, or an end of it." @pointerdown=${drag}>
          <span>${repair.kind}</span>
          <input type="checkbox" tabindex="-1" aria-label="Switch the ${nameOf(repair)}" title="Switch it on or off" .checked=${live(isOn)} @pointerdown=${(/** @type {Event} */ down) => down.stopPropagation()} @change=${toggle} />
        </div>`
      : nothing;
  });
  return html`<div class="lane tall repairs">
    <span class="name">Repairs <button class="quiet" aria-label="Add a repair" title="Add a repair of the selected joint, over the marked range or round this frame" @click=${() => status.attempt(add)}>+</button></span>
    <div class="track">${bars}</div>
  </div>`;
}
