// Rows of the timeline that hold ranges of frames: flags, findings and contacts.
import { html, nothing } from "lit";
import { overrideContacts } from "../stage-edits.js";
import { showFinding, showFlag } from "../visits.js";
import { icon } from "./controls.js";
import { follow } from "./panel.js";

/** @import { App } from "../app.js" */
/** @import { Frame } from "../types.js" */
/** @import { Zoom } from "../zoom.js" */

const MOST_SPANS = 600;
/** A press this near an end of a contact moves that end alone. */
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
const isInView = (zoom, from, to) => Number(to) >= zoom.first && Number(from) <= zoom.last;

/** @param {App} app */
export function flagMarkers(app) {
  const { zoom, transport } = app.session;
  return app.takeFlags.map((flag) => {
    const [frame, end] = [flag.frame, flag.end ?? flag.frame].map((frame) =>
      Math.min(Math.round(Number(frame) * app.rateOver(flag)), transport.lastFrame),
    );
    const label = `Flag on frame ${flag.frame}: ${flag.note}`;
    return html`${end > frame && isInView(zoom, frame, end) ? html`<div class="flagged" style=${over(zoom, frame, end)}></div>` : nothing}
      ${isInView(zoom, frame, frame) ? html`<button class="marker ${flag.status}" tabindex="-1" style="left: ${100 * zoom.shareOf(frame)}%" title=${label} aria-label=${label} @click=${() => app.attempt(() => showFlag(app, flag))}>${icon("flag")}</button>` : nothing}`;
  });
}

/**
 * The worst are drawn last, so that they lie on top.
 * @param {App} app
 */
export function findingBars(app) {
  const { zoom } = app.session;
  const shown = app.checks.findings
    .filter(({ start, end }) => isInView(zoom, start, end))
    .slice(0, MOST_SPANS);
  return shown.reverse().map((finding) => {
    const label = `${finding.check}: ${finding.summary}`;
    return html`<button class="finding" tabindex="-1" style=${over(zoom, finding.start, finding.end)} title=${label} aria-label=${label} @click=${() => showFinding(app, finding)}>${finding.check}</button>`;
  });
}

/** @param {App} app */
export function contactLanes(app) {
  const { zoom, inspection } = app.session;
  return Object.entries(inspection.contacts).map(([joint, all]) => {
    const shown = all
      .filter(([start, end]) => isInView(zoom, start, end))
      .map((range) => range.map(Number));
    // Where they are too many to tell apart, some stand for the rest.
    const bars = shown.filter((_, at) => at % Math.ceil(shown.length / MOST_SPANS) === 0);
    return html`<div class="lane" data-joint=${joint}><span class="name">${joint}</span><div class="track">
      ${bars.map(([start, end]) => html`<div class="contact" style=${over(zoom, start, end)} title="${joint} holds from frame ${start} to ${end}. Drag it, or an end of it." @pointerdown=${(/** @type {PointerEvent} */ down) => dragContact(app, down, joint, [start, end])}></div>`)}
    </div></div>`;
  });
}

/**
 * @param {App} app
 * @param {PointerEvent} down
 * @param {string} joint
 * @param {number[]} before Its first and last frame.
 */
function dragContact(app, down, joint, before) {
  const { zoom, transport } = app.session;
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
      const [start, end] = rangeAt(x);
      const freed = [
        [before[0], Math.min(before[1], start - 1)],
        [Math.max(before[0], end + 1), before[1]],
      ].filter(([from, to]) => from <= to);
      show(before);
      app.attempt(() =>
        overrideContacts(app, [
          ...freed.map(([start, end]) => ({ joint, start, end, contact: false })),
          { joint, start, end, contact: true },
        ]),
      );
    },
    click: () => app.jump(zoom.frameAt((down.clientX - track.left) / track.width)),
  });
}
