// Decides what the page opens with: what `stillpoint open` serves, the last review, or the demo.
import { demoSetup } from "#core";
import { checkpointIn, restoreCheckpoint } from "./checkpoints.js";
import { isCancellation, messageOf } from "./errors.js";
import { asInputs } from "./files.js";
import { BrowserStore, storedSetups } from "./flag-stores.js";
import { Link } from "./link.js";
import { recall, remember } from "./storage.js";
import { isOfSetup } from "./takes.js";
import { showFlag } from "./visits.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export async function launch(app) {
  const token = new URLSearchParams(location.search).get("token");
  const place = recall("stillpoint.place");
  // Each run of `stillpoint open` has a new token, so the same one means a reload.
  const isReload = place.setup && (!token || token === place.token);
  /** @type {import("./app.js").Notice | null} */
  let storageNotice = null;
  let flagsLoaded = false;
  try {
    app.link = token ? await Link.connect(app, token, isReload ? place.launch : null) : null;
    flagsLoaded = await app.flags.use(app.link?.store ?? new BrowserStore());
    storageNotice = app.notice;
    if (isReload || app.link) app.queue.restore();
    if (!isReload || !app.queue.wasDropped) app.link?.fillQueue();
    if (isReload) await resume(app, place);
    else if (app.link) await openServed(app, app.link);
    else await app.open(demoSetup());
  } catch (error) {
    await app.open(demoSetup());
    if (!isCancellation(error))
      app.notice = {
        kind: "error",
        text: `The review could not be opened, so this is the demo. ${messageOf(error)}`,
      };
  }
  app.notice ??= storageNotice;

  const savePlace = () => {
    if (app.hasPanicked) return;
    const { asked, setup, transport, origin } = app.session;
    const { camera, viewpoint, overlays, selected } = app.view;
    remember("stillpoint.place", {
      token,
      launch: app.link?.launch,
      setup: asked,
      origin,
      inputs: setup.inputs,
      layer: app.checks.chosenLayer,
      frame: transport.target,
      range: transport.range,
      tab: app.tab,
      urls: app.files.urls,
      camera,
      viewpoint,
      overlays,
      selected,
    });
  };
  app.addEventListener("change", savePlace);
  addEventListener("pagehide", savePlace);
  if (flagsLoaded) await tidyStorage(app);
  app.link?.follow();
}

/**
 * @param {App} app
 * @param {Link} link
 */
async function openServed(app, link) {
  await link.openLatest();
  const { checkpoint } = link.launch;
  if (checkpoint) return app.attempt(() => restoreCheckpoint(app, checkpointIn(checkpoint)));
  if (link.folder) app.tab = "Takes";
  const { leftOff } = app.queue;
  if (leftOff && !link.launch.flag) {
    // One take opens just as the command line says.
    if (app.queue.all.length > 1) await app.attempt(() => app.queue.show(leftOff));
    else app.queue.offerEdits();
  }
  const flag = app.flags.file.flags.find(({ id }) => id === link.launch.flag);
  // Options on the command line may have changed the flag's setup on purpose.
  if (flag && isOfSetup(flag, app.session.setupId)) await app.attempt(() => showFlag(app, flag));
  else if (flag) await app.transport.seek(Number(flag.frame));
}

/**
 * @param {App} app
 * @param {Record<string, any>} place
 */
async function resume(
  app,
  { setup, origin, inputs, frame, range, tab, urls, camera, viewpoint, overlays, selected, layer },
) {
  Object.assign(app.files.urls, urls);
  await app.files.recall([{ inputs }]);
  try {
    await app.open(setup, { checkpoint: origin && checkpointIn(origin) });
  } catch (error) {
    if (app.link) return openServed(app, app.link);
    throw error;
  }
  app.checks.judge(layer ?? null);
  app.tab = tab ?? app.tab;
  app.transport.range = range ?? null;
  Object.assign(app.view.overlays, overlays);
  app.view.selected = selected ?? null;
  await app.transport.seek(frame);
  app.view.setCamera(camera, viewpoint);
}

/**
 * Frees the stored files that no flag needs, unless another tab is open and may be using them.
 * @param {App} app
 */
async function tidyStorage(app) {
  const { locks } = navigator;
  if (!locks) return;
  const needed = [
    ...Object.values(app.flags.file.setups),
    ...(await storedSetups()),
    app.session.setup,
    asInputs(app.queue.files),
  ];
  await locks.request(
    "stillpoint.tab",
    { ifAvailable: true },
    (alone) => alone && app.files.keepOnly(needed),
  );
  locks.request("stillpoint.tab", { mode: "shared" }, () => new Promise(() => {}));
}
