// Rows of the timeline that hold ranges of frames: flags, findings and contacts.

import { html, nothing } from "lit";
import { contactsOf, overrideContacts } from "../../state/contacts.js";
import { flagsOnTake, rateOver } from "../../state/flags-on-take.js";
import { jump, showFinding, showFlag } from "../../state/visits.js";
import { icon } from "../../ui/controls.js";
import { follow } from "../../ui/panel.js";

/** @import { Frame } from "#types" */
/** @import { Zoom } from "../../state/zoom.js" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "status" | "view" | "selection" | "preferences" | "checks">} Parts */

const MOST_SPANS = 600;
/** A press this near an end of a span moves that end alone. */
const EDGE_PX = 6;

/**
 * The style of something that lies over some frames.
 * @param {Zoom} zoom
 * @param {Frame} from
 * @param {Frame} to
 */
export function over(zoom, from, to) {
  const [left, right] = [from, to].map((frame) =>
    Math.max(-2, Math.min(102, 100 * zoom.shareOf(Number(frame)))),
  );
  return `left: ${left}%; width: ${right - left}%`;
}

/**
 * @param {Zoom} zoom
 * @param {Frame} from
 * @param {Frame} to
 */
export const isInView = (zoom, from, to) => Number(to) >= zoom.first && Number(from) <= zoom.last;

/** @param {Parts} parts */
export function flagMarkers(parts) {
  const { store, status } = parts;
  const { zoom, transport } = store.session;
  const placed = flagsOnTake(store).map((flag) => {
    const [frame, end] = [flag.frame, flag.end ?? flag.frame].map((frame) =>
      Math.min(Math.round(Number(frame) * rateOver(store, flag)), transport.lastFrame),
    );
    return { flag, frame, end };
  });
  const inView = placed.filter(({ frame, end }) => isInView(zoom, frame, end));
  // Where they are too many to tell apart, one stands for those at its place.
  const byPlace = () =>
    new Map(inView.map((own) => [Math.round(MOST_SPANS * zoom.shareOf(own.frame)), own]));
  const shown = inView.length > MOST_SPANS ? [...byPlace().values()] : inView;
  return shown.map(({ flag, frame, end }) => {
    const label = `Flag on frame ${flag.frame}: ${flag.note}`;
    return html`${end > frame ? html`<div class="flagged" style=${over(zoom, frame, end)}></div>` : nothing}
      ${isInView(zoom, frame, frame) ? html`<button class="marker ${flag.status}" tabindex="-1" style="left: ${100 * zoom.shareOf(frame)}%" title=${label} aria-label=${label} @click=${() => status.attempt(() => showFlag(parts, flag))}>${icon("flag")}</button>` : nothing}`;
  });
}

/**
 * The worst are drawn last, so that they lie on top.
 * @param {Parts} parts
 */
export function findingBars(parts) {
  const { store, checks } = parts;
  const { zoom } = store.session;
  const shown = checks.findings
    .filter(({ start, end }) => isInView(zoom, start, end))
    .slice(0, MOST_SPANS);
  return shown.reverse().map((finding) => {
    const label = `${finding.check}: ${finding.summary}`;
    return html`<button class="finding ${checks.isStale ? "stale" : ""}" tabindex="-1" style=${over(zoom, finding.start, finding.end)} title=${label} aria-label=${label} @click=${() => showFinding(parts, finding)}>${finding.check}</button>`;
  });
}

/** @param {Parts} parts */
export function contactLanes(parts) {
  const { store } = parts;
  const { zoom } = store.session;
  return Object.entries(contactsOf(store)).map(([joint, all]) => {
    const shown = all
      .filter(([start, end]) => isInView(zoom, start, end))
      .map((range) => range.map(Number));
    // Where they are too many to tell apart, some stand for the rest.
    const bars = shown.filter((_, at) => at % Math.ceil(shown.length / MOST_SPANS) === 0);
    return html`<div class="lane" data-joint=${joint}><span class="name">${joint}</span><div class="track">
      ${bars.map(([start, end]) => html`<div class="contact" style=${over(zoom, start, end)} title="${joint} holds from frame ${start} to ${end}. Drag it, or an end of it." @pointerdown=${(/** @type {PointerEvent} */ down) => dragContact(parts, down, joint, [start, end])}></div>`)}
    </div></div>`;
  });
}

/**
 * @param {Parts} parts
 * @param {PointerEvent} down
 * @param {string} joint
 * @param {number[]} before Its first and last frame.
 */
function dragContact(parts, down, joint, before) {
  dragSpan(parts, down, before, ([start, end]) => {
    const freed = [
      [before[0], Math.min(before[1], start - 1)],
      [Math.max(before[0], end + 1), before[1]],
    ].filter(([from, to]) => from <= to);
    return overrideContacts(parts.store, [
      ...freed.map(([start, end]) => ({ joint, start, end, contact: false })),
      { joint, start, end, contact: true },
    ]);
  });
}

/**
 * Moves the bar that was pressed, or one end of it.
 * @param {Parts} parts
 * @param {PointerEvent} down
 * @param {number[]} before Its first and last frame.
 * @param {(after: number[]) => unknown} drop
 */
export function dragSpan(parts, down, before, drop) {
  const { store, status } = parts;
  const { zoom, transport } = store.session;
  const bar = /** @type {HTMLElement} */ (down.currentTarget);
  const [{ left, right }, track] = [bar, bar.parentElement ?? bar].map((element) =>
    element.getBoundingClientRect(),
  );
  const edge = Math.min(EDGE_PX, (right - left) / 3);
  const moves = [down.clientX < right - edge, down.clientX > left + edge];
  /** @param {number} x */
  const rangeAt = (x) => {
    const moved = before.map(
      (frame, end) => frame + (moves[end] ? Math.round((x / track.width) * zoom.length) : 0),
    );
    const [start, end] = moved.map((frame) => Math.max(0, Math.min(transport.lastFrame, frame)));
    return moves[1] ? [start, Math.max(start, end)] : [Math.min(start, end), end];
  };
  /** @param {number[]} range */
  const show = ([start, end]) => bar.setAttribute("style", over(zoom, start, end));
  down.stopPropagation();
  follow(down, {
    move: (x) => show(rangeAt(x)),
    end: (x) => {
      show(before);
      status.attempt(() => drop(rangeAt(x)));
    },
    click: () => jump(parts, zoom.frameAt((down.clientX - track.left) / track.width)),
  });
}
