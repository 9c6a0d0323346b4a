import { html } from "lit";

/** @import { Session } from "../../state/session.js" */

export const RULERS = [
  ["frames", "Frames"],
  ["seconds", "Seconds"],
  ["source", "Source frames"],
];

const TICK_GAP_PX = 70;

/**
 * Round numbers along the part of the take in view.
 * @param {Session} session
 * @param {string} unit One of `RULERS`.
 * @param {number} widthPx
 */
export function ticks({ review, transport, zoom }, unit, widthPx) {
  const [start, gain] =
    unit === "source" ? review.sourceClock() : [0, unit === "seconds" ? 1 / transport.fps : 1];
  const least = Math.max(
    unit === "seconds" ? 0.001 : 1,
    (zoom.length * gain * TICK_GAP_PX) / Math.max(300, widthPx),
  );
  const decade = 10 ** Math.floor(Math.log10(least));
  const interval = decade * ([1, 2, 5].find((times) => decade * times >= least) ?? 10);
  const [first, last] = [zoom.first, zoom.frameAt(0.985)].map(
    (frame) => (start + frame * gain) / interval,
  );
  return Array.from({ length: Math.floor(last) - Math.ceil(first) + 1 }, (_, index) => {
    const value = (Math.ceil(first) + index) * interval;
    return html`<span style="left: ${100 * zoom.shareOf((value - start) / gain)}%">${Number(value.toFixed(3))}${unit === "seconds" ? " s" : ""}</span>`;
  });
}
