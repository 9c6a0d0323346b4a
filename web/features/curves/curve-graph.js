import { html, nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { follow, panelUsing, turnOf } from "../../ui/panel.js";

/** @import { ShownKey, Plot } from "#types" */

const HANDLE_PX = 44;
const EDGE_PX = 14;
/** A double click this near the curve inserts a key. */
const ON_CURVE_PX = 24;

/**
 * Round values between two, about `count` of them.
 * @param {number[]} range
 * @param {number} count
 */
function roundValues([low, high], count) {
  const rough = (high - low) / Math.max(1, count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(40, Math.floor(high / step) - first + 1) || 0;
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

/** A curve with its keys and tangents, which can be dragged. */
class CurveGraph extends panelUsing("store") {
  followsFrame = true;
  /** Set by the dock. */
  curves = /** @type {import("./curves.js").Curves} */ (/** @type {unknown} */ (null));
  #size = [0, 0];
  /** The values in view. They hold still during a drag. */
  #range = [0, 1];
  #isDragging = false;

  firstUpdated() {
    this.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => {
      this.#size = [this.clientWidth, this.clientHeight];
      this.requestUpdate();
    }).observe(this);
  }

  /** Pixels in a second, and in a unit of value. */
  get #scale() {
    const [[from, to], [low, high]] = [this.curves.span, this.#range];
    return [this.#size[0] / (to - from), (this.#size[1] - 2 * EDGE_PX) / (high - low)];
  }

  /** @param {number[]} point A time and a value. */
  #pixelOf([time, value]) {
    const [x, y] = this.#scale;
    const pixel = [(time - this.curves.span[0]) * x, EDGE_PX + (this.#range[1] - value) * y];
    return pixel.map((px) => Math.max(-1e6, Math.min(1e6, px || 0)));
  }

  /** @param {MouseEvent} event */
  #pointAt({ clientX, clientY }) {
    const [{ left, top }, [x, y]] = [this.getBoundingClientRect(), this.#scale];
    return [
      this.curves.span[0] + (clientX - left) / x,
      this.#range[1] - (clientY - top - EDGE_PX) / y,
    ];
  }

  render() {
    const { curves } = this;
    const { plot, lanes, now, key, selected } = curves;
    if (!plot) return html`<p class="hint">${curves.problem}</p>`;
    if (this.#size[1] <= 2 * EDGE_PX) return nothing;
    if (!this.#isDragging) this.#fitValues(plot, lanes);
    const x = now === undefined ? -9 : this.#pixelOf([now, 0])[0];
    return html`<svg tabindex="0" role="img" aria-label="The curve and its keys" @pointerdown=${this.#press} @dblclick=${this.#insert} @keydown=${this.#keydown}>
        ${guard([plot, lanes.join(), ...this.#size, ...this.#range], () => [this.#grid(), lanes.map((lane) => this.#lane(plot, lane))])}
        <line class="now" x1=${x} x2=${x} y2="100%" />
        ${key && selected && lanes.includes(selected.lane) ? this.#handles(key, selected.lane) : nothing}
      </svg>
      <p class="hint">${now === undefined ? "This clip is not playing on this frame." : ""} ${plot.keys.length === 0 ? `${plot.count} keys. Zoom in with the wheel to see them.` : ""}</p>`;
  }

  /**
   * @param {Plot} plot
   * @param {number[]} lanes
   */
  #fitValues({ bounds }, lanes) {
    const values = [
      ...lanes.flatMap((lane) => bounds[lane]),
      ...(this.curves.isWeight ? [0, 1] : []),
    ];
    const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
    const room =
      high - low < 1e-6 * Math.max(1, Math.abs(high)) ? Math.max(0.1, 0.1 * Math.abs(high)) : 0;
    this.#range = [low - room, high + room];
  }

  #grid() {
    const times = roundValues(this.curves.span, this.#size[0] / 110).map((time) => {
      const [x] = this.#pixelOf([time, 0]);
      return svg`<line x1=${x} x2=${x} y2="100%" /><text x=${x + 4} y=${this.#size[1] - 3}>${time} s</text>`;
    });
    const values = roundValues(this.#range, this.#size[1] / 36).map((value) => {
      const [, y] = this.#pixelOf([0, value]);
      return svg`<line x2="100%" y1=${y} y2=${y} /><text x="3" y=${y - 3}>${value}</text>`;
    });
    return svg`<g class="grid">${times}${values}</g>`;
  }

  /**
   * @param {Plot} plot
   * @param {number} lane
   */
  #lane({ lanes, keys }, lane) {
    const dots = keys.map(({ time, value, is_edited }) => {
      const [x, y] = this.#pixelOf([time, value[lane]]);
      return svg`<circle class=${is_edited ? "edited" : ""} cx=${x} cy=${y} r=${is_edited ? 4 : 2.5} />`;
    });
    const points = lanes[lane].map((point) => this.#pixelOf(point).map((px) => px.toFixed(1)));
    return svg`<g class="curve lane-${lanes.length > 1 ? lane % 4 : 3}"><polyline points=${points.join(" ")} />${dots}</g>`;
  }

  /**
   * @param {ShownKey} key
   * @param {number} lane
   */
  #handles(key, lane) {
    const [[x, y], scale] = [this.#pixelOf([key.time, key.value[lane]]), this.#scale];
    const handles = /** @type {const} */ (["in", "out"]).map((which, side) => {
      const angle = Math.atan2(-key.tangents[side][lane] * scale[1], scale[0]);
      const [toX, toY] = [Math.cos(angle), Math.sin(angle)].map(
        (share) => share * HANDLE_PX * (2 * side - 1),
      );
      const grab = (/** @type {PointerEvent} */ down) => this.#dragTangent(down, key, which, lane);
      return svg`<line x1=${x} y1=${y} x2=${x + toX} y2=${y + toY} />
        <rect class=${which} x=${x + toX - 4} y=${y + toY - 4} width="8" height="8" @pointerdown=${grab} />`;
    });
    return svg`<g class="handles">${handles}<circle cx=${x} cy=${y} r="5" /></g>`;
  }

  /** @param {MouseEvent} event */
  #pick(event) {
    const { editor, lanes, span } = this.curves;
    const press = Float64Array.of(...this.#pointAt(event), ...this.#scale, ...span);
    return editor?.pick(Uint32Array.from(lanes), press) ?? null;
  }

  /**
   * @param {PointerEvent} down
   * @param {string} label
   * @param {(x: number, y: number, event: PointerEvent) => import("#types").KeyEdit} editFor
   */
  #drag(down, label, editFor) {
    const { status } = this.parts;
    follow(down, {
      move: (x, y, event) => {
        this.#isDragging = true;
        status.attempt(() => this.curves.draft(editFor(x, y, event)));
      },
      end: () => {
        this.#isDragging = false;
        status.attempt(() => this.curves.commit(label));
      },
    });
  }

  /** @param {PointerEvent} down */
  #press(down) {
    const { status } = this.parts;
    const [{ curves }, picked, scale] = [this, this.#pick(down), this.#scale];
    if (down.button !== 0 || !picked || picked.key === null || curves.plot?.keys.length === 0)
      return this.#pan(down);
    curves.select(picked.key, picked.lane);
    const [{ key }, { lane }] = [curves, picked];
    status.changed();
    if (!key) return;
    // A drag keeps to one axis, so that fixing a value does not shift its time.
    this.#drag(down, "move of a key", (x, y, { shiftKey }) => ({
      kind: "move",
      key: key.index,
      lane,
      time: key.time + (shiftKey || Math.abs(x) > Math.abs(y) ? x / scale[0] : 0),
      value: key.value[lane] - (shiftKey || Math.abs(x) <= Math.abs(y) ? y / scale[1] : 0),
    }));
  }

  /**
   * @param {PointerEvent} down
   * @param {ShownKey} key
   * @param {"in" | "out"} which
   * @param {number} lane
   */
  #dragTangent(down, key, which, lane) {
    down.stopPropagation();
    this.#drag(down, "tangent", (_x, _y, event) => {
      const [[time, value], sign] = [this.#pointAt(event), which === "in" ? -1 : 1];
      const run = sign * Math.max(sign * (time - key.time), 2 / this.#scale[0]);
      const both = key.is_aligned && !event.altKey;
      return {
        kind: "tilt",
        key: key.index,
        which,
        lane,
        slope: (value - key.value[lane]) / run,
        both,
      };
    });
  }

  /**
   * A click goes to that time instead.
   * @param {PointerEvent} down
   */
  #pan(down) {
    const { store } = this.parts;
    const [[from, to], [scale], { now, isWeight }] = [this.curves.span, this.#scale, this.curves];
    follow(down, {
      move: (x) => {
        this.curves.show(from - x / scale, to - x / scale);
        this.requestUpdate();
      },
      click: () => {
        const { transport, review } = store.session;
        const speed = isWeight ? 1 : review.playback().speed;
        if (now !== undefined && speed !== 0)
          transport.seek(
            transport.frame + ((this.#pointAt(down)[0] - now) / speed) * transport.fps,
          );
      },
    });
  }

  /** @param {MouseEvent} event */
  #insert(event) {
    const { status } = this.parts;
    const picked = this.#pick(event);
    if (picked && picked.distance_px < ON_CURVE_PX)
      status.attempt(() =>
        this.curves.apply("new key", { kind: "insert", time: picked.time }, picked.lane),
      );
  }

  /** @param {KeyboardEvent} event */
  #keydown({ key: pressed }) {
    const { status } = this.parts;
    const { key } = this.curves;
    if (key && (pressed === "Delete" || pressed === "Backspace"))
      status.attempt(() =>
        this.curves.apply("deletion of a key", { kind: "remove", key: key.index }),
      );
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const [{ curves }, [time], factor] = [
      this,
      this.#pointAt(event),
      Math.exp(turnOf(event)[1] * 0.002),
    ];
    const [from, to] = curves.span.map((end) => time + (end - time) * factor);
    curves.show(from, to);
    this.requestUpdate();
  }
}

customElements.define("sp-curve-graph", CurveGraph);
