const FEWEST_FRAMES = 6;

/** The part of the take that the timeline shows. */
export class Zoom {
  first = 0;
  #whole;

  /** @param {number} lastFrame */
  constructor(lastFrame) {
    this.#whole = Math.max(1, lastFrame);
    this.length = this.#whole;
  }

  get last() {
    return this.first + this.length;
  }

  get isWhole() {
    return this.length === this.#whole;
  }

  /**
   * From 0 at the left edge to 1 at the right.
   * @param {number} frame
   */
  shareOf(frame) {
    return (frame - this.first) / this.length;
  }

  /** @param {number} share */
  frameAt(share) {
    return this.first + share * this.length;
  }

  /**
   * @param {number} factor Above 1 shows more.
   * @param {number} frame It stays where it is.
   */
  scale(factor, frame) {
    const share = Math.max(0, Math.min(1, this.shareOf(frame)));
    this.length = Math.min(this.#whole, Math.max(FEWEST_FRAMES, this.length * factor));
    this.startAt(frame - share * this.length);
  }

  /** @param {number} frame */
  startAt(frame) {
    this.first = Math.max(0, Math.min(this.#whole - this.length, frame));
  }

  /**
   * Turns the page if `frame` is off it.
   * @param {number} frame
   */
  reveal(frame) {
    if (frame < this.first) this.startAt(frame - 0.9 * this.length);
    if (frame > this.last) this.startAt(frame - 0.1 * this.length);
  }
}
