import { get, set } from "idb-keyval";
import { database } from "../../platform/storage.js";
import { isOfSetupOnScreen, picturedFrame } from "../../state/flags-on-take.js";

/** @import { Flag } from "#types" */
/** @import { Parts } from "../../state/parts.js" */

const SIZE_PX = [248, 160];

/** @param {Flag} flag */
const lookOf = (flag) => JSON.stringify([flag.id, picturedFrame(flag), flag.camera, flag.overlays]);

/** A small picture of each flag. It is drawn when its card and the flag's setup are on screen, and then kept. */
export class Thumbnails {
  /** @type {Map<string, string | null>} Data URLs by what they show. Null where the storage has none. */
  #known = new Map();
  #isBusy = false;
  #parts;
  /** @type {Set<Element>} The frames that can be seen. Drawing all would hold up the page. */
  #inView = new Set();
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) this.#inView.add(target);
      else this.#inView.delete(target);
    this.#parts.status.changed();
  });
  /** @param {Element | undefined} frame Where a thumbnail goes, with its flag's id as `data-flag`. */
  watch = (frame) => frame && this.#observer.observe(frame);

  /** @param {Parts<"store" | "status" | "view">} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * Where there is none yet, the page is drawn again once there is.
   * @param {Flag} flag
   */
  of(flag) {
    const { status } = this.#parts;
    const known = this.#known.get(lookOf(flag));
    const isWanted = known === undefined ? this.#isInView(flag) : !known && this.#canDraw(flag);
    if (isWanted && !this.#isBusy)
      this.#find(flag)
        .catch((error) => status.fail(error))
        .then(() => status.changed());
    return known;
  }

  /** @param {Flag} flag */
  #isInView({ id }) {
    return [...this.#inView].some((frame) => frame.getAttribute("data-flag") === id);
  }

  /** @param {Flag} flag */
  #canDraw(flag) {
    const { store, view } = this.#parts;
    return (
      this.#isInView(flag) &&
      isOfSetupOnScreen(store, flag) &&
      picturedFrame(flag) <= store.transport.readyUntil &&
      view.gpu.state === "ready" &&
      !store.transport.playing &&
      !view.filmSize
    );
  }

  /** @param {Flag} flag */
  async #find(flag) {
    const key = `thumbnail:${flag.id}`;
    this.#isBusy = true;
    let url = await get(key, database).catch(() => undefined);
    // A drawing may have given the flag another frame or camera since.
    if ((!url || flag.drawing) && this.#canDraw(flag)) {
      [url] = this.#parts.view.photograph([flag], { size: SIZE_PX, type: "image/jpeg" });
      // It can be drawn again, so a full storage costs nothing.
      set(key, url, database).catch(() => {});
    }
    this.#known.set(lookOf(flag), url ?? null);
    this.#isBusy = false;
  }
}
