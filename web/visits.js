// Going to flags and findings.
import { setupOfFlag } from "#core";
import { setupStep } from "./steps.js";
import { isOfSetup } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { Finding, Flag } from "./types.js" */

const VISIT = "return to a flag's setup";

/**
 * Restores a flag's setup, frame and camera.
 * @param {App} app
 * @param {Flag} flag
 */
export async function showFlag(app, flag) {
  app.notice = null;
  app.tab = "Flags";
  app.explanations.select(flag.id);
  if (!isOfSetup(flag, app.session.setupId)) await openSetupOf(app, flag);
  const { transport, review } = app.session;
  const frame = Number(flag.frame);
  if (frame > transport.lastFrame)
    throw new Error(
      `The flag is on frame ${flag.frame}, but its take ends at frame ${transport.lastFrame}.`,
    );

  // A following camera is stored as it stood on the flag's frame, so that frame must come first.
  await transport.seek(frame);
  if (app.session.review !== review || transport.frame !== frame) return;
  if (flag.camera?.distance_m) app.view.setCamera(flag.camera);
  app.view.selected = flag.joint;
  if (flag.drawing) Object.assign(app.view.overlays, flag.overlays);
  if (flag.hash && flag.hash !== review.hash()) {
    app.notice = {
      kind: "error",
      text: "This frame is not the one that was flagged: the take, the setup or the solver has changed since.",
    };
  }
  app.changed();
  await app.jump(frame);
}

/**
 * Where an export has replaced the flag's own take, the present one stands in.
 * @param {App} app
 * @param {Flag} flag
 */
async function openSetupOf(app, flag) {
  const [before, isThisTake] = [app.session, app.takeFlags.some(({ id }) => id === flag.id)];
  try {
    await app.open(setupOfFlag(app.flags.text, flag.id));
  } catch (error) {
    if (!isThisTake) throw error;
    return;
  }
  if (!isThisTake) return;
  // After several flags in a row, one step leads back to the reviewer's own setup.
  const { history } = app;
  const first = history.done.at(-1)?.label === VISIT ? history.done.pop() : null;
  const step = setupStep(app, VISIT, before);
  const undo = first?.undo ?? step.undo;
  history.push({ ...step, undo });
  const run = () =>
    app.attempt(() => (history.done.at(-1)?.label === VISIT ? history.go("undo") : undo()));
  app.notice = {
    kind: "info",
    text: "This is the setup that was flagged.",
    action: { label: "Back to mine", run },
  };
}

/**
 * @param {App} app
 * @param {Finding} finding
 */
export function showFinding(app, finding) {
  app.view.selected = finding.joint;
  app.changed();
  return app.jump(Number(finding.peak));
}

/**
 * Looks at an edge of the skin from close by, under the heat map.
 * @param {App} app
 * @param {import("./types.js").WorstEdge} edge
 */
export async function showEdge({ transport, view }, { frame, ends: [from, to] }) {
  await transport.seek(frame);
  const target_m = from.map((value, axis) => (value + to[axis]) / 2);
  const [x, , z] = view.placeOf().map((middle, axis) => target_m[axis] - middle);
  Object.assign(view.overlays, { stretch: true, pass: null, ghost: "hidden", source: false });
  // From outside the body, so that the rest of it is not in the way.
  view.setCamera({
    target_m,
    yaw_deg: (Math.atan2(x, z) * 180) / Math.PI,
    distance_m: 0.4 * view.size,
  });
}

/**
 * Goes to the previous or the next flag or finding.
 * @param {App} app
 * @param {1 | -1} direction
 */
export async function showNeighbour(app, direction) {
  const stops = [
    ...app.takeFlags.map((flag) => ({
      frame: Math.round(Number(flag.frame) * app.rateOver(flag)),
      show: () => showFlag(app, flag),
    })),
    ...app.checks.findings.map((found) => ({
      frame: found.peak,
      show: () => showFinding(app, found),
    })),
  ].map(({ frame, show }) => ({ ahead: direction * (Number(frame) - app.transport.target), show }));
  await stops
    .filter(({ ahead }) => ahead > 0)
    .sort((a, b) => a.ahead - b.ahead)[0]
    ?.show();
}
