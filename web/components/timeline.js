import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { showFinding, showFlag } from "../flagging.js";
import { icon } from "./controls.js";
import { channelLane } from "./lanes.js";
import { Panel } from "./panel.js";

/** A press that moves less than this is a click, and gets the beat. */
const CLICK_SLOP_PX = 3;
const MOST_TICKS = 16;
const MOST_FINDINGS = 500;

class Timeline extends Panel {
  followsFrame = true;

  render() {
    const { session, flags, checks } = this.app;
    const { target, frame, lastFrame, replayed, readyUntil } = session.transport;
    const recorded = session.lanes.map(({ name }) => name.replace("recorded.", ""));
    const lanes = [...Object.keys(session.inspection.contacts), ...recorded];
    return html`
      <div class="names"><span>Frame</span><span>Flags</span><span>Findings</span>${lanes.map((lane) => html`<span class="lane" title=${lane}>${lane}</span>`)}</div>
      <div class="track">
        <div class="scrub" role="slider" tabindex="0" aria-label="Frame" aria-valuemin="0" aria-valuemax=${lastFrame} aria-valuenow=${target} @pointerdown=${this.#scrub}>
          ${guard([session], () => this.#rulerAndLanes())}
          ${replayed ? this.#span("replayed", replayed.from, replayed.to) : nothing}
          ${readyUntil < lastFrame ? this.#span("unsolved", readyUntil, lastFrame) : nothing}
          <div class="playhead" style="left: ${this.#percent(frame)}"></div>
        </div>
        ${guard([session, flags.file], () => this.#flags())}
        ${guard([session, checks.scan], () => this.#findings())}
      </div>
    `;
  }

  /** @param {number} frames */
  #percent(frames) {
    return `${(100 * frames) / Math.max(1, this.app.transport.lastFrame)}%`;
  }

  /**
   * @param {string} kind
   * @param {number} from
   * @param {number} to
   */
  #span(kind, from, to) {
    return html`<div class=${kind} title="${kind}: frames ${from} to ${to}" style="left: ${this.#percent(from)}; width: ${this.#percent(to - from)}"></div>`;
  }

  #rulerAndLanes() {
    const { inspection, transport, lanes } = this.app.session;
    const decade = 10 ** Math.floor(Math.log10(Math.max(1, transport.lastFrame / MOST_TICKS)));
    const interval =
      decade *
      ([1, 2, 5].find((times) => transport.lastFrame / (decade * times) <= MOST_TICKS) ?? 10);
    const ticks = Array.from(
      { length: Math.floor((0.98 * transport.lastFrame) / interval) + 1 },
      (_, index) => index * interval,
    );
    return html`
      <div class="ruler">${ticks.map((frame) => html`<span style="left: ${this.#percent(frame)}">${frame}</span>`)}</div>
      <div class="flag-row"></div>
      <div class="flag-row"></div>
      ${Object.values(inspection.contacts).map(
        (contacts) =>
          html`<div class="lane">${contacts.map(([start, end]) => this.#span("contact", Number(start), Number(end)))}</div>`,
      )}
      ${lanes.map(channelLane)}
    `;
  }

  #flags() {
    const { app } = this;
    return app.takeFlags.map((flag) => {
      const frame = Math.min(Number(flag.frame), app.transport.lastFrame);
      const label = `Flag on frame ${flag.frame}: ${flag.note}`;
      const end = Math.min(Number(flag.end ?? frame), app.transport.lastFrame);
      return html`${end > frame ? this.#span("flagged", frame, end) : nothing}
        <button class="marker ${flag.status}" style="left: ${this.#percent(frame)}" title=${label} aria-label=${label} @click=${() => app.attempt(() => showFlag(app, flag))}>${icon("flag")}</button>`;
    });
  }

  /** The worst are drawn last, so that they lie on top. */
  #findings() {
    const { app } = this;
    return app.checks.findings
      .slice(0, MOST_FINDINGS)
      .reverse()
      .map((finding) => {
        const [start, end] = [Number(finding.start), Number(finding.end)];
        const label = `${finding.check}: ${finding.summary}`;
        return html`<button class="finding" tabindex="-1" style="left: ${this.#percent(start)}; width: ${this.#percent(end - start)}" title=${label} aria-label=${label} @click=${() => showFinding(app, finding)}></button>`;
      });
  }

  /** @param {PointerEvent} down */
  #scrub(down) {
    if (down.button !== 0) return;
    const track = /** @type {HTMLElement} */ (down.currentTarget);
    const { left, width } = track.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const frameAt = (event) => ((event.clientX - left) / width) * this.app.transport.lastFrame;
    let dragging = false;
    track.setPointerCapture(down.pointerId);
    track.onpointermove = (event) => {
      dragging ||= Math.abs(event.clientX - down.clientX) >= CLICK_SLOP_PX;
      if (dragging) this.app.transport.seek(frameAt(event));
    };
    track.onlostpointercapture = () => {
      track.onpointermove = null;
      if (!dragging) this.app.jump(frameAt(down));
    };
    this.app.transport.pause();
  }
}

customElements.define("sp-timeline", Timeline);
