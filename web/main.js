import { html, render } from "lit";
import { messageOf } from "./core/errors.js";
import { init } from "./core/index.js";
import { guardAgainstPanics } from "./features/frame/panic.js";
import { listenForKeys } from "./features/keys/listening.js";
import { acceptDrops } from "./features/takes/drops.js";
import { page } from "./page.js";
import { Gpu } from "./platform/gpu.js";
import { checkpointIn } from "./state/checkpoints.js";
import { launch } from "./state/launch.js";
import { followAddress } from "./state/links.js";
import { makeParts } from "./state/parts.js";
import { jump, step } from "./state/visits.js";
import { ignoreSecondClicks, provide } from "./ui/panel.js";
import { progressOf } from "./ui/progress.js";

/** @type {ReturnType<typeof makeParts> | undefined} */
let started;

async function start() {
  await init();
  const gpu = new Gpu();
  await gpu.connect();
  const parts = makeParts(gpu);
  const { served: _, ...opener } = parts;
  const { store, status, view, selection, preferences, checks, queue } = parts;
  const { promise: firstFrame, resolve: hasDrawn } = Promise.withResolvers();
  checks.firstFrame = firstFrame;
  const starting = /** @type {HTMLElement} */ (document.getElementById("starting"));
  const showProgress = () => {
    const progress = status.busy && !status.busy.early ? progressOf(status.busy) : null;
    render(html`${progress}<sp-early-source></sp-early-source>`, starting);
  };
  provide(parts);
  status.addEventListener("change", showProgress);
  await launch(parts);
  status.removeEventListener("change", showProgress);
  starting.remove();
  render(page, document.body);
  guardAgainstPanics({ store, status });
  listenForKeys({ store, status, view, selection, preferences, checks, queue });
  ignoreSecondClicks();
  acceptDrops(opener);
  addEventListener("hashchange", () => followAddress(opener));
  // The components draw themselves in microtasks, and only then has the canvas a size.
  await new Promise((resolve) => setTimeout(resolve));
  status.changed();
  hasDrawn(undefined);
  await followAddress(opener);
  started = parts;
}

const ready = start();
ready.catch((error) => {
  document.body.textContent = `Stillpoint could not start: ${messageOf(error)}`;
});

function parts() {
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
    await jump(parts(), parts().store.transport.fromClock(wholeNumber(frame)));
  },
  async step(count = 1) {
    await step(parts(), Number(wholeNumber(count)));
  },
  play: () => parts().store.transport.play(),
  pause: () => parts().store.transport.pause(),
  flags: () => JSON.parse(parts().flags.text),
  checkpoint: () => JSON.parse(parts().store.session.review.checkpoint()),
  /** @param {object} saved As `checkpoint` gives it. It must be of the review on screen. */
  restore(saved) {
    const checkpoint = checkpointIn(JSON.stringify(saved));
    const { store } = parts();
    return store.run({ type: "visit", setup: store.place.setup, checkpoint });
  },
  /** @param {import("#types").Layer} [layer] Switches the judged layer first. */
  scan: (layer) => parts().checks.result(layer),
  get frame() {
    return parts().store.transport.clockFrame;
  },
  get playing() {
    return parts().store.transport.playing;
  },
  get hash() {
    return parts().store.session.review.hash();
  },
};

Object.assign(window, { stillpoint });
