// Decides what the page opens with: what `stillpoint open` serves, the last review, or the demo.
import { demoSetup } from "#core";
import { messageOf } from "./errors.js";
import { BrowserStore, storedSetups } from "./flag-stores.js";
import { showFlag } from "./flagging.js";
import { Link } from "./link.js";
import { recall, remember } from "./storage.js";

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
    if (isReload) await resume(app, place);
    else if (app.link) await openServed(app, app.link);
    else await app.open(demoSetup());
  } catch (error) {
    await app.open(demoSetup());
    app.notice = {
      kind: "error",
      text: `The review could not be opened, so this is the demo. ${messageOf(error)}`,
    };
  }
  app.notice ??= storageNotice;

  const savePlace = () => {
    const { asked, setup, transport } = app.session;
    const { camera, ghost, source } = app.view;
    remember("stillpoint.place", {
      token,
      launch: app.link?.launch,
      setup: asked,
      inputs: setup.inputs,
      layer: app.checks.chosenLayer,
      frame: transport.target,
      camera,
      ghost,
      source,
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
  const flag = app.flags.file.flags.find(({ id }) => id === link.launch.flag);
  // Options on the command line may have changed the flag's setup on purpose.
  if (flag?.setup === app.session.setupId) await app.attempt(() => showFlag(app, flag));
  else if (flag) await app.transport.seek(Number(flag.frame));
}

/**
 * @param {App} app
 * @param {Record<string, any>} place
 */
async function resume(app, { setup, inputs, frame, camera, ghost, source, layer }) {
  await app.files.recall([{ inputs }]);
  try {
    await app.open(setup);
  } catch (error) {
    if (app.link) return openServed(app, app.link);
    throw error;
  }
  await app.transport.seek(frame);
  app.checks.judge(layer ?? null);
  Object.assign(app.view, { ghost, source });
  app.view.setCamera(camera);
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
  ];
  await locks.request(
    "stillpoint.tab",
    { ifAvailable: true },
    (alone) => alone && app.files.keepOnly(needed),
  );
  locks.request("stillpoint.tab", { mode: "shared" }, () => new Promise(() => {}));
}
