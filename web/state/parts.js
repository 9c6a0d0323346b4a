// The parts of the page's state. Each feature names the ones that it uses, and is handed no others.
import { messageOf } from "../core/errors.js";
import { Files } from "../platform/files.js";
import { storedCorrections } from "../platform/storage.js";
import { Checks } from "./checks.js";
import { Corrections } from "./corrections.js";
import { FlagBook } from "./flag-book.js";
import { Preferences } from "./preferences.js";
import { Queue } from "./queue.js";
import { Selection } from "./selection.js";
import { Served } from "./served.js";
import { Status, storageTrouble } from "./status.js";
import { Store } from "./store.js";
import { View } from "./view.js";

/**
 * @template {keyof ReturnType<typeof makeParts>} Name
 * @typedef {Pick<ReturnType<typeof makeParts>, Name>} Parts
 */

/** @param {import("../platform/gpu.js").Gpu} gpu */
export function makeParts(gpu) {
  const status = new Status();
  /** @type {FlagBook} */
  const flags = new FlagBook({
    changed: () => status.changed(),
    gaveWay: (words) => status.add(words),
    saved(failure) {
      const name = flags.store?.fileName;
      const text = `${name} cannot be used: ${messageOf(failure)} Your changes wait in this browser until it can.`;
      status.report("flags", name && failure ? { text } : storageTrouble(failure));
    },
  });
  const corrections = new Corrections(storedCorrections, (failure) => {
    status.report("corrections", storageTrouble(failure));
    status.changed();
  });
  const store = new Store({ files: new Files(), corrections, flags, status });
  corrections.onOtherTab = () => store.reportHiddenEdits();
  const [view, selection] = [new View(gpu), new Selection()];
  const checks = new Checks(store, status);
  /** @type {Preferences} */
  const preferences = new Preferences(() => {
    store.transport.loop = preferences.loop;
    status.changed();
  });

  store.watchers.push((session, old, staysPut) => {
    session.transport.loop = preferences.loop;
    session.inspection.warnings.push(...view.show(session, staysPut ? old : null));
    checks.restart(staysPut);
    selection.justMade = null;
    selection.isDrawing &&= staysPut;
  });
  gpu.onChange = () => status.changed();
  status.addEventListener("frame", () => {
    try {
      if (!status.busy?.early) view.draw();
    } catch (error) {
      status.fail(error);
    }
  });
  const queue = new Queue(store, checks, status);
  const served = new Served({ store, status, checks });
  return { store, status, flags, view, selection, preferences, checks, queue, served };
}
