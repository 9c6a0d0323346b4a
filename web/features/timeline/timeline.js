import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { jump } from "../../state/visits.js";
import { chooser } from "../../ui/controls.js";
import { follow, panelUsing, turnOf } from "../../ui/panel.js";
import {
  correctorLanes,
  plotLines,
  plotsOf,
  plotValues,
  recordedLanes,
  stateLane,
} from "./lanes.js";
import { repairLane } from "./repair-lane.js";
import { RULERS, ticks } from "./ruler.js";
import { contactLanes, findingBars, flagMarkers, over } from "./spans.js";

class Timeline extends panelUsing("store", "flags", "view", "selection", "preferences", "checks") {
  followsFrame = true;
  #frame = 0;
  #isScrubbing = false;
  #widthPx = 0;

  firstUpdated() {
    this.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => {
      this.#widthPx = this.#box.width;
      this.requestUpdate();
    }).observe(this);
  }

  /** @returns {DOMRect} Of the tracks, without their names. */
  get #box() {
    return (this.querySelector(".ruler") ?? this).getBoundingClientRect();
  }

  render() {
    const { store, flags, view, preferences, checks } = this.parts;
    const { session } = store;
    const { transport, zoom, traces, review } = session;
    const { target, frame, lastFrame, replayed, readyUntil, range } = transport;
    if (target !== this.#frame && !this.#isScrubbing) zoom.reveal(target);
    this.#frame = target;
    const plots = plotsOf(this.parts);
    const joint = plots.some(({ lines }) => lines.length > 1) ? view.selected : null;
    const trace = traces.of(zoom, joint);
    const values = plots.length > 0 ? review.trace(frame, frame, 1, joint) : new Float32Array();
    const inView = [session, zoom.first, zoom.length];
    const traced = [...inView, trace, traces.version];
    const whole = 100 / Math.max(1, lastFrame);
    /** @param {string} key */
    const remove = (key) =>
      preferences.set({ plots: preferences.plots.filter((other) => other !== key) });
    /**
     * @param {string} kind
     * @param {number} from
     * @param {number} to
     */
    const span = (kind, from, to) =>
      html`<div class=${kind} title="${kind}: frames ${from} to ${to}" style=${over(zoom, from, to)}></div>`;
    this.style.setProperty("--plots", String(plots.length));
    return html`<div class="rows" @pointerdown=${this.#scrub}>
      <div class="head">
        ${chooser("Ruler", RULERS, preferences.ruler, (ruler) => preferences.set({ ruler }))}
        <div class="overview" @pointerdown=${this.#pan}>${zoom.isWhole ? nothing : html`<div style="left: ${whole * zoom.first}%; width: ${whole * zoom.length}%"></div>`}</div>
        <div class="ruler track" role="slider" tabindex="0" aria-label="Frame" aria-valuemin="0" aria-valuemax=${lastFrame} aria-valuenow=${target}>
          ${guard([...inView, preferences.ruler, this.#widthPx], () => ticks(session, preferences.ruler, this.#widthPx))}
        </div>
      </div>
      <div class="lane tall"><span class="name">Flags</span><div class="track">${guard([...inView, flags.file, store.place], () => flagMarkers(this.parts))}</div></div>
      <div class="lane tall"><span class="name">Findings</span><div class="track">${guard([...inView, checks.scan, checks.isStale], () => findingBars(this.parts))}</div></div>
      ${guard(inView, () => repairLane(this.parts))}
      ${guard(traced, () => stateLane(session, trace))}
      ${plots.map(
        (plot) => html`<div class="lane plot" data-plot=${plot.key}>
          <span class="name"><span title=${plot.title}>${plot.title}</span>
            <button class="quiet" aria-label="Remove the plot of ${plot.title}" @click=${() => remove(plot.key)}>×</button>
            <span class="values">${plotValues(plot, values)}</span></span>
          <div class="track">${guard([...traced, plot.key], () => plotLines(plot, trace, zoom))}</div>
        </div>`,
      )}
      ${guard(inView, () => contactLanes(this.parts))}
      ${guard(traced, () => [correctorLanes(session, trace), recordedLanes(session, trace)])}
      <div class="over">
        ${range ? [span("outside", -1, range[0]), span("range", range[0], range[1]), span("outside", range[1], lastFrame + 1)] : nothing}
        ${replayed ? span("replayed", replayed.from, replayed.to) : nothing}
        ${readyUntil < lastFrame ? span("unsolved", readyUntil, lastFrame) : nothing}
        <div class="playhead" style="left: ${100 * zoom.shareOf(frame)}%"></div>
      </div>
    </div>`;
  }

  /** @param {MouseEvent} event */
  #frameAt({ clientX }) {
    const { left, width } = this.#box;
    return this.parts.store.session.zoom.frameAt((clientX - left) / width);
  }

  /** @param {PointerEvent} down */
  #scrub(down) {
    const { store } = this.parts;
    const target = /** @type {Element} */ (down.target);
    if (down.button !== 0 || !target.closest(".track") || target.closest("button")) return;
    follow(down, {
      move: (_x, _y, event) => {
        this.#isScrubbing = true;
        store.transport.seek(this.#frameAt(event));
      },
      end: () => {
        this.#isScrubbing = false;
      },
      click: () => jump(this.parts, this.#frameAt(down)),
    });
    store.transport.pause();
  }

  /** @param {PointerEvent} down */
  #pan(down) {
    const [{ zoom, transport }, { left, width }] = [this.parts.store.session, this.#box];
    /** @param {PointerEvent} event */
    const centre = ({ clientX }) => {
      zoom.startAt(((clientX - left) / width) * transport.lastFrame - zoom.length / 2);
      this.requestUpdate();
    };
    follow(down, { move: (_x, _y, event) => centre(event), click: () => centre(down) });
  }

  /**
   * Over the names, the wheel scrolls the rows instead.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const [{ zoom }, { left, width }, [x, y]] = [
      this.parts.store.session,
      this.#box,
      turnOf(event),
    ];
    if (event.clientX < left) return;
    event.preventDefault();
    if (event.shiftKey || Math.abs(x) > Math.abs(y))
      zoom.startAt(zoom.first + ((x || y) / width) * zoom.length);
    else zoom.scale(Math.exp(y * 0.002), this.#frameAt(event));
    this.requestUpdate();
  }
}

customElements.define("sp-timeline", Timeline);
