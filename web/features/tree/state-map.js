import { html, nothing, svg } from "lit";
import { live } from "lit/directives/live.js";
import { treeOf } from "../../core/setups.js";
import { fieldOf, panelUsing } from "../../ui/panel.js";
import { Recorder, snapped } from "./recorder.js";

/** @import { Slider, Tree, TreeStatus } from "#types" */

const [WIDTH, BOX_WIDTH, BOX_HEIGHT] = [320, 112, 24];
const LONGEST_LABEL = 12;

/**
 * Round a ring: the first at the top, then down the right and up the left.
 * @param {number} count
 */
function places(count) {
  const [right, gap] = [Math.floor(count / 2), 2.1 * BOX_HEIGHT];
  const [top, sides] = [count % 2, (WIDTH - BOX_WIDTH) / 2 - 2];
  return Array.from({ length: count }, (_, at) => {
    const [side, row] = at < top ? [0, 0] : at < top + right ? [1, at] : [-1, count - 1 - at + top];
    return [WIDTH / 2 + (count === 2 ? -side : side) * sides, 0.8 * BOX_HEIGHT + row * gap];
  });
}

/**
 * From the edge of one box to the edge of another, a little to the side so that the way back shows too.
 * @param {number[]} from
 * @param {number[]} to
 */
function arrow(from, to) {
  const [x, y] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(x, y);
  if (length === 0) return `M${from[0] - 10},${from[1] + BOX_HEIGHT / 2}c0,10 20,10 20,1`;
  const inBox = Math.min((BOX_WIDTH / 2 + 3) / Math.abs(x), (BOX_HEIGHT / 2 + 5) / Math.abs(y));
  /** @param {number} share */
  const at = (share, aside = 4) =>
    `${from[0] + x * share + (aside * y) / length},${from[1] + y * share - (aside * x) / length}`;
  // Along a column, a long arrow bows out round the boxes between.
  const bow =
    x === 0 && length > 3 * BOX_HEIGHT
      ? 1.25 * BOX_WIDTH * Math.sign((WIDTH / 2 - from[0]) * y)
      : 6;
  return `M${at(inBox)}Q${at(0.5, bow)} ${at(1 - inBox)}`;
}

/** The tree on the live frame: its states and their weights, the clips that play, and the sliders that steer it. */
class StateMap extends panelUsing("store") {
  followsFrame = true;
  #recorder = new Recorder(this.parts);

  render() {
    const { setup, review } = this.parts.store.session;
    const tree = treeOf(setup);
    const status = review.treeStatus();
    if (!tree || !status) return nothing;
    const percent = (/** @type {number} */ weight) => `${Math.round(100 * weight)}%`;
    return html`
      ${this.#map(tree, status)}
      ${review.sliders().map((slider, index) => this.#slider(slider, index, status.parameters[slider.name]))}
      <div class="playing"><table aria-label="Clips that are playing">
        ${status.held_weight > 0 ? html`<tr><th scope="row" colspan="3">Interrupted fade</th><td></td><td>${percent(status.held_weight)}</td></tr>` : nothing}
        ${status.clips.map(({ clip, name, time, weight }) => html`<tr><th scope="row" colspan="3">${name ?? clip}</th><td>${time.toFixed(2)} s</td><td>${percent(weight)}</td></tr>`)}
      </table></div>
    `;
  }

  /**
   * @param {Tree} tree
   * @param {TreeStatus} status
   */
  #map({ states, transitions }, { state: current, clips }) {
    const names = [
      ...states.map(({ name }) => name),
      ...(transitions.some(({ from }) => from === "*") ? ["*"] : []),
    ];
    const centres = places(names.length);
    const centreOf = (/** @type {string} */ name) => centres[names.indexOf(name)];
    const leaving = clips.findLast(({ state }) => state !== current)?.state;
    const isDirect = transitions.some(({ from, to }) => from === leaving && to === current);
    const arrows = transitions.map(({ from, to }) => {
      const isLive = leaving && to === current && from === (isDirect ? leaving : "*");
      return svg`<path class=${isLive ? "live" : ""} d=${arrow(centreOf(from), centreOf(to))} marker-end="url(#arrowhead)" />`;
    });
    const boxes = names.map((name, at) => {
      const weight = clips.reduce((sum, clip) => sum + (clip.state === name ? clip.weight : 0), 0);
      const label =
        name === "*"
          ? "Any state"
          : name.length > LONGEST_LABEL
            ? `${name.slice(0, 4)}…${name.slice(5 - LONGEST_LABEL)}`
            : name;
      return svg`<g class=${name === "*" ? "any" : name === current ? "current" : ""} data-state=${name} transform="translate(${centres[at][0] - BOX_WIDTH / 2} ${centres[at][1] - BOX_HEIGHT / 2})">
        <title>${name}</title>
        <rect width=${BOX_WIDTH} height=${BOX_HEIGHT} rx="4" /><rect class="weight" width=${BOX_WIDTH * weight} height=${BOX_HEIGHT} rx="4" />
        <text x="6" y="16">${label}</text><text x=${BOX_WIDTH - 5} y="16" text-anchor="end">${weight > 0 ? `${Math.round(100 * weight)}%` : ""}</text>
      </g>`;
    });
    const height = Math.max(...centres.map(([, y]) => y)) + BOX_HEIGHT;
    return html`<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="State map. The state is ${current}">
      <marker id="arrowhead" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><polygon points="0,0 6,3 0,6" /></marker>
      ${arrows}${boxes}
    </svg>`;
  }

  /**
   * @param {Slider} slider
   * @param {number} index
   * @param {number} reached What the parameter is on this frame. One that has a rate follows its slider slowly.
   */
  #slider(slider, index, reached) {
    const [{ status }, recorder, { name, min, max }] = [this.parts, this.#recorder, slider];
    const held = recorder.held?.index === index ? recorder.held : null;
    const value = held?.value ?? slider.value;
    /** @param {Event} event */
    const move = (event) => {
      const asked = snapped(slider, Number(fieldOf(event).value));
      status.attempt(() => recorder.move(index, asked));
    };
    const release = () => recorder.release().then(() => this.requestUpdate());
    const isOnItsWay = !held && Math.abs(reached - value) > 0.005;
    return html`<label class="slider ${held?.isLive ? "recording" : ""}" title="During playback, moving it records keys. When paused, it keys this frame">
      <span>${name}</span>
      <input type="range" aria-label=${name} min=${min} max=${max} step="any" .value=${live(String(value))} @input=${move} @change=${release} @pointerup=${release} @blur=${release} />
      <output title=${isOnItsWay ? `On its way to ${value}` : nothing}>${(held ? value : reached).toFixed(2)}</output>
    </label>`;
  }
}

customElements.define("sp-state-map", StateMap);
