// Rows of the timeline that come from traces: each corrector's work, and plots.
import { html, nothing, svg } from "lit";
import { JOINT_MEASURES } from "../../state/traces.js";
import { over } from "./spans.js";

/** @import { Trace } from "../../state/traces.js" */
/** @import { Zoom } from "../../state/zoom.js" */
/** @import { Session } from "../../state/session.js" */
/** @typedef {import("../../state/parts.js").Parts<"store" | "view" | "preferences">} Parts */
/** @typedef {{frame: number, low: number, high: number}} Span */

const LAYERS = ["source", "ghost", "solved"];
/** A lane is as high as its largest correction, but a millimetre must not look large. */
const LEAST_FULL_MM = 20;
const MOST_RECORDED = 24;

/**
 * @param {Zoom} zoom
 * @param {number} frame
 */
const xOf = (zoom, frame) => (1000 * zoom.shareOf(frame)).toFixed(2);

/** @param {unknown} shapes */
const chart = (shapes) =>
  html`<svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">${shapes}</svg>`;

/** @param {number} value */
const figure = (value) =>
  Number.isFinite(value)
    ? String(Number(value.toFixed(Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0)))
    : "–";

/** @param {Span[]} spans */
const boundsOf = (spans) =>
  spans
    .filter(({ low }) => Number.isFinite(low))
    .reduce(
      ([least, most], { low, high }) => [Math.min(least, low), Math.max(most, high)],
      [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY],
    );

/**
 * A line through the lowest and highest value of each span.
 * @param {Span[]} spans
 * @param {Zoom} zoom
 * @param {number[]} bounds
 */
function curve(spans, zoom, [least, most]) {
  /** @param {number} value */
  const yOf = (value) =>
    (most > least ? 92 - (84 * (value - least)) / (most - least) : 92).toFixed(1);
  const known = spans.filter(({ low }) => Number.isFinite(low));
  return known
    .map(({ frame, low, high }) =>
      [...new Set([low, high])].map((value) => `${xOf(zoom, frame)},${yOf(value)}`).join(" "),
    )
    .join(" ");
}

/**
 * How far each corrector moves the pose, with a bar on top where one of its limits holds it back.
 * @param {Session} session
 * @param {Trace} trace
 */
export function correctorLanes({ inspection, zoom }, trace) {
  /**
   * @param {string} corrector
   * @param {string} ending
   */
  const most = (corrector, ending) => {
    const all = inspection.telemetry.flatMap(({ name }, series) =>
      series >= (inspection.module?.channels ?? 0) &&
      name.startsWith(`${corrector}.`) &&
      name.endsWith(ending)
        ? [trace.spans(series, zoom)]
        : [],
    );
    return (all[0] ?? []).map(({ frame }, at) => ({
      frame,
      low: 0,
      high: Math.max(...all.map((spans) => spans[at].high)),
    }));
  };
  return inspection.correctors
    .filter((name) => name !== "recorded")
    .map((name) => {
      const moved = most(name, "correction");
      const peak = Math.max(0, boundsOf(moved)[1]);
      const top = moved.map(
        ({ frame, high }) =>
          `${xOf(zoom, frame)},${(100 - (95 * high) / Math.max(LEAST_FULL_MM, peak)).toFixed(0)}`,
      );
      const area =
        moved.length > 0
          ? `${xOf(zoom, moved[0].frame)},100 ${top.join(" ")} ${xOf(zoom, moved[moved.length - 1].frame)},100`
          : "";
      const limited = most(name, ".limit").filter(({ high }) => high > 0);
      const bars = limited.map(
        ({ frame }) =>
          `M${xOf(zoom, frame - 0.5)},0H${xOf(zoom, frame + trace.stride - 0.5)}v28H${xOf(zoom, frame - 0.5)}z`,
      );
      return html`<div class="lane activity" data-corrector=${name} title="${name} moves the pose by up to ${figure(peak)} mm. A bar on top marks where it is at one of its limits.">
      <span class="name">${name} <small>${peak >= 0.5 ? `${peak.toFixed(0)} mm` : ""}</small></span>
      <div class="track">${chart(svg`<polygon points=${area} /><path class="saturated" d=${bars.join("")} />`)}</div>
    </div>`;
    });
}

/**
 * A channel of words, as a bar for each stretch of one word.
 * @param {string} title
 * @param {number} series
 * @param {Session} session
 * @param {Trace} trace
 */
function wordLane(title, series, { inspection, zoom }, trace) {
  const spans = trace.spans(series, zoom);
  const entries = spans.filter(({ high }, at) => high !== spans[at - 1]?.high);
  const bars = entries.map(({ frame, high }, at) => {
    const name = inspection.telemetry[series].labels?.[high];
    const end = (entries[at + 1] ?? spans[spans.length - 1]).frame;
    return html`<div title=${name ?? ""} style=${over(zoom, frame, end)}>${name}</div>`;
  });
  return html`<div class="lane tall states"><span class="name">${title}</span><div class="track">${bars}</div></div>`;
}

/**
 * The states that a tree goes through.
 * @param {Session} session
 * @param {Trace} trace
 */
export function stateLane(session, trace) {
  const series = session.inspection.telemetry.findIndex(({ name }) => name === "tree.state");
  return series < 0 || session.inspection.module
    ? nothing
    : wordLane("State", series, session, trace);
}

/**
 * Another engine's channels, or a module's.
 * @param {Session} session
 * @param {Trace} trace
 */
export function recordedLanes(session, trace) {
  const { inspection, zoom } = session;
  const recorded = [...inspection.telemetry.entries()].filter(
    ([series, { name }]) =>
      name.startsWith("recorded.") || series < (inspection.module?.channels ?? 0),
  );
  return recorded.slice(0, MOST_RECORDED).map(([series, { name, labels }]) => {
    const title = name.replace(/^recorded\./, "");
    if (labels) return wordLane(title, series, session, trace);
    const spans = trace.spans(series, zoom);
    return html`<div class="lane channel" title="${name}: from ${boundsOf(spans).map(figure).join(" to ")}">
      <span class="name">${title}</span>
      <div class="track">${chart(svg`<polyline points=${curve(spans, zoom, boundsOf(spans))} />`)}</div>
    </div>`;
  });
}

/** @typedef {{key: string, title: string, unit: string, labels?: string[], lines: {layer: string, series: number}[]}} Plot */

/**
 * Those of the reviewer's plots that this review has.
 * @param {Pick<Parts, "store" | "view" | "preferences">} parts
 * @returns {Plot[]}
 */
export function plotsOf({ store, view, preferences }) {
  const { session } = store;
  const { telemetry } = session.inspection;
  return preferences.plots.flatMap((key) => {
    const series = telemetry.findIndex(({ name }) => name === key);
    if (series >= 0)
      return [{ ...telemetry[series], key, title: key, lines: [{ layer: "solved", series }] }];
    const measure = JOINT_MEASURES.findIndex(({ name }) => `joint.${name}` === key);
    if (measure < 0) return [];
    const { name, unit } = JOINT_MEASURES[measure];
    const lines = LAYERS.map((layer, at) => ({
      layer,
      series: telemetry.length + 3 * measure + at,
    }));
    return [
      {
        key,
        title: `${view.selected ? store.session.nameOf(view.selected) : "Select a joint:"} ${name}`,
        unit,
        lines,
      },
    ];
  });
}

/**
 * @param {Plot} plot
 * @param {Trace} trace
 * @param {Zoom} zoom
 */
export function plotLines({ lines, unit, labels }, trace, zoom) {
  const all = lines.map(({ series }) => trace.spans(series, zoom));
  const bounds = boundsOf(all.flat());
  return html`${chart(lines.map(({ layer }, at) => svg`<polyline class=${layer} points=${curve(all[at], zoom, bounds)} />`))}
    ${labels || !Number.isFinite(bounds[0]) ? nothing : html`<span class="scale"><span>${figure(bounds[1])} ${unit}</span><span>${figure(bounds[0])}</span></span>`}`;
}

/**
 * @param {Plot} plot
 * @param {Float32Array} values A trace of the live frame alone.
 */
export const plotValues = ({ lines, unit, labels }, values) =>
  lines.map(({ layer, series }) => {
    const value = values[2 * series];
    return html`<span class=${layer} title=${layer}><i></i>${labels?.[value] ?? figure(value)}${lines.length === 1 && !labels ? ` ${unit}` : ""}</span>`;
  });
