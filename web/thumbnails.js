import { get, set } from "idb-keyval";
import { database } from "./storage.js";
import { isOfSetup } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { Flag } from "./types.js" */

const SIZE_PX = [248, 160];

/** A small picture of each flag. It is drawn when the flag's setup is on screen, and then kept. */
export class Thumbnails {
  /** @type {Map<string, string | null>} Data URLs by flag id. Null where the storage has none. */
  #known = new Map();
  #isBusy = false;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /**
   * Where there is none yet, the app changes once there is.
   * @param {Flag} flag
   */
  of(flag) {
    const known = this.#known.get(flag.id);
    if (!this.#isBusy && (known === undefined || (!known && this.#canDraw(flag))))
      this.#app.attempt(() => this.#find(flag));
    return known;
  }

  /** @param {Flag} flag */
  #canDraw({ setup, frame }) {
    const { session, view, transport } = this.#app;
    return (
      isOfSetup({ setup }, session.setupId) &&
      Number(frame) <= transport.readyUntil &&
      view.gpu.state === "ready" &&
      !transport.playing &&
      !view.filmSize
    );
  }

  /** @param {Flag} flag */
  async #find(flag) {
    const key = `thumbnail:${flag.id}`;
    this.#isBusy = true;
    let url = await get(key, database).catch(() => undefined);
    if (!url && this.#canDraw(flag)) {
      [url] = this.#app.view.photograph([flag], { size: SIZE_PX, type: "image/jpeg" });
      // It can be drawn again, so a full storage costs nothing.
      set(key, url, database).catch(() => {});
    }
    this.#known.set(flag.id, url ?? null);
    this.#isBusy = false;
  }
}
