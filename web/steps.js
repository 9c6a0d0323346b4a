// Steps of the history. Each goes back to the take that it was made on, so that none works unseen.
import { takeOf } from "./takes.js";

/** @import { App, Session } from "./app.js" */
/** @import { Step } from "./history.js" */

/**
 * @param {App} app
 * @param {Session["setup"]} setup
 */
const isOnScreen = (app, setup) =>
  JSON.stringify(takeOf(setup)) === JSON.stringify(takeOf(app.session.setup));

/**
 * @param {App} app
 * @param {Pick<Session, "asked" | "setup">} session
 */
async function reopen(app, { asked, setup }) {
  await app.files.recall([setup]);
  await app.open(asked, { keepPlace: isOnScreen(app, setup) });
}

/**
 * From the setup of `before` to the one on screen.
 * @param {App} app
 * @param {string} label
 * @param {Session} before
 * @returns {Step}
 */
export function setupStep(app, label, before) {
  /** @param {Session} session */
  const restorer =
    ({ asked, setup }) =>
    () =>
      reopen(app, { asked, setup }).then(() => app.queue.keepSetup());
  return { label, undo: restorer(before), redo: restorer(app.session) };
}

/**
 * @param {App} app
 * @param {Step} step An edit of flags or verdicts.
 * @returns {Step}
 */
export function takeStep(app, { label, undo, redo }) {
  const { asked, setup } = app.session;
  /** @param {() => unknown} work */
  const there = (work) => async () => {
    // A take that has since been overwritten must not block the history.
    if (!isOnScreen(app, setup)) await app.attempt(() => reopen(app, { asked, setup }));
    return work();
  };
  return { label, undo: there(undo), redo: there(redo) };
}
