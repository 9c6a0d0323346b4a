import { html, render } from "lit";
import init from "#core";
import { followAddress } from "./address.js";
import { App } from "./app.js";
import { checkpointIn } from "./checkpoints.js";
import { page } from "./components/page.js";
import { guardAgainstPanics } from "./components/panic.js";
import { progressOf } from "./components/progress.js";
import { acceptDrops } from "./drops.js";
import { messageOf } from "./errors.js";
import { Gpu } from "./gpu.js";
import { listenForKeys } from "./keys.js";
import { launch } from "./launch.js";
import { View } from "./view.js";

/** @type {App | undefined} */
let started;

async function start() {
  await init();
  const gpu = new Gpu();
  await gpu.connect();
  const app = new App(new View(gpu));
  const starting = /** @type {HTMLElement} */ (document.getElementById("starting"));
  const showProgress = () => render(html`${app.busy && progressOf(app.busy)}`, starting);
  app.addEventListener("change", showProgress);
  await launch(app);
  app.removeEventListener("change", showProgress);
  starting.remove();
  render(page(app), document.body);
  guardAgainstPanics(app);
  listenForKeys(app);
  acceptDrops(app);
  addEventListener("hashchange", () => followAddress(app));
  // The components draw themselves in microtasks, and only then has the canvas a size.
  await new Promise((resolve) => setTimeout(resolve));
  app.changed();
  await followAddress(app);
  started = app;
}

const ready = start();
ready.catch((error) => {
  document.body.textContent = `Stillpoint could not start: ${messageOf(error)}`;
});

function app() {
  if (!started) throw new Error("The page is still starting. Wait for `stillpoint.ready`.");
  return started;
}

/** @param {number | string | bigint} value */
function wholeNumber(value) {
  if (!/^-?\d+$/.test(String(value)))
    throw new RangeError(`${value} is not a whole number of frames`);
  return BigInt(value);
}

/** What scripts and agents use. */
const stillpoint = {
  ready,
  /** @param {number | string | bigint} frame */
  async seek(frame) {
    await app().jump(app().transport.fromClock(wholeNumber(frame)));
  },
  async step(count = 1) {
    await app().step(Number(wholeNumber(count)));
  },
  play: () => app().transport.play(),
  pause: () => app().transport.pause(),
  flags: () => JSON.parse(app().flags.text),
  checkpoint: () => JSON.parse(app().session.review.checkpoint()),
  /** @param {object} saved As `checkpoint` gives it. It must be of the review on screen. */
  restore(saved) {
    const checkpoint = checkpointIn(JSON.stringify(saved));
    return app().open(app().session.asked, { checkpoint, keepPlace: true });
  },
  /** @param {import("./types.js").Layer} [layer] Switches the judged layer first. */
  scan: (layer) => app().checks.result(layer),
  get frame() {
    return app().transport.clockFrame;
  },
  get playing() {
    return app().transport.playing;
  },
  get hash() {
    return app().session.review.hash();
  },
};

Object.assign(window, { stillpoint });
