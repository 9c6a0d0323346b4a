// Another engine's channels, drawn along the timeline.
import { html, svg } from "lit";

/** @import { Lane } from "../types.js" */

/** A line as thin as nothing could not be seen. */
const THICKNESS = 0.1;

/**
 * The band between the lowest and the highest value of each span.
 * @param {Lane} lane
 */
export function channelLane({ name, spans }) {
  const [low, high] = [Math.min(...spans.flat()), Math.max(...spans.flat())];
  /** @param {number} value */
  const depth = (value) => (high > low ? (high - value) / (high - low) : 1);
  const top = spans.map(([, most], at) => `${at},${depth(most) - THICKNESS}`);
  const bottom = spans.map(([least], at) => `${at},${depth(least) + THICKNESS}`).reverse();
  return html`<div class="lane channel" title="${name}: from ${low} to ${high}">
    <svg viewBox="0 -0.2 ${Math.max(1, spans.length - 1)} 1.4" preserveAspectRatio="none" aria-hidden="true">
      ${svg`<polygon points=${[...top, ...bottom].join(" ")} />`}
    </svg>
  </div>`;
}
