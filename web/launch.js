// Decides what the page opens with: what `stillpoint open` serves, the last review, or the demo.
import { demoSetup } from "#core";
import { messageOf } from "./app.js";
import { showFlag } from "./flagging.js";
import { recall, remember } from "./storage.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export async function launch(app) {
  const token = new URLSearchParams(location.search).get("token");
  const place = recall("stillpoint.place");
  const flagsLoaded = await app.flags.load();
  const storageNotice = app.notice;
  try {
    // Each run of `stillpoint open` has a new token, so the same one means a reload.
    if (token && token !== place.token) await openServed(app, token);
    else if (place.setup) await resume(app, place, token);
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
    const { asked, review, transport } = app.session;
    const { inputs } = JSON.parse(review.setup());
    const { camera, ghost, source } = app.view;
    remember("stillpoint.place", {
      token,
      setup: asked,
      inputs,
      frame: transport.target,
      camera,
      ghost,
      source,
    });
  };
  app.addEventListener("change", savePlace);
  addEventListener("pagehide", savePlace);
  if (flagsLoaded) await tidyStorage(app);
}

/**
 * @param {App} app
 * @param {string} token
 */
async function openServed(app, token) {
  /** @param {string} path */
  const ask = async (path) => {
    const response = await fetch(`review/${encodeURIComponent(token)}/${path}`);
    if (!response.ok) throw new Error("Use the address that `stillpoint open` printed last.");
    return response;
  };
  /** @type {{setup: string, flags: string | null, flag: string | null, files: {name: string, sha256: string}[]}} */
  const served = await (await ask("launch.json")).json();
  for (const { name, sha256 } of served.files) {
    app.files.library.add(name, new Uint8Array(await (await ask(`files/${sha256}`)).arrayBuffer()));
  }
  await app.open(served.setup);
  if (!served.flags) return;
  app.flags.add(served.flags);
  await app.storeInputs(Object.values(app.flags.file.setups));
  const flag = app.flags.file.flags.find(({ id }) => id === served.flag);
  // Options on the command line may have changed the flag's setup on purpose.
  if (flag?.setup === app.session.setupId) await app.attempt(() => showFlag(app, flag));
  else if (flag) await app.transport.seek(Number(flag.frame));
}

/**
 * @param {App} app
 * @param {Record<string, any>} place
 * @param {string | null} token
 */
async function resume(app, { setup, inputs, frame, camera, ghost, source }, token) {
  await app.files.recall([{ inputs }]);
  try {
    await app.open(setup);
  } catch (error) {
    if (token) return openServed(app, token);
    throw error;
  }
  await app.transport.seek(frame);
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
  const needed = [...Object.values(app.flags.file.setups), JSON.parse(app.session.review.setup())];
  await locks.request(
    "stillpoint.tab",
    { ifAvailable: true },
    (alone) => alone && app.files.keepOnly(needed),
  );
  locks.request("stillpoint.tab", { mode: "shared" }, () => new Promise(() => {}));
}
