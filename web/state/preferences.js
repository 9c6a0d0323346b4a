import { recall, remember } from "../platform/storage.js";

/** How the reviewer likes the page, on every take. */
export class Preferences {
  beat = true;
  beatOnBackStep = false;
  loop = true;
  curves = false;
  author = "";
  ruler = "frames";
  /** @type {string[]} */
  plots = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    Object.assign(this, recall("stillpoint.preferences"));
  }

  /** @param {Partial<Omit<Preferences, "set">>} change */
  set(change) {
    remember("stillpoint.preferences", Object.assign(this, change));
    this.#onChange();
  }
}
