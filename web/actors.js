// Choosing, adding and removing actors.
import { withAnotherActor, withoutActor, withSetting } from "#core";

/** @import { App } from "./app.js" */

/** Between neighbours, in heights of the character. */
const SPACING = 0.85;

/**
 * It changes no pose, and so is no step of the history.
 * @param {App} app
 * @param {string} id
 */
export const chooseActor = (app, id) =>
  app.open(withSetting(app.session.asked, "actor", id), { keepPlace: true });

/** @param {App} app */
export function addActor(app) {
  const spacing = Number((SPACING * app.view.size).toPrecision(2));
  return app.edit("new actor", (asked) => withAnotherActor(asked, spacing));
}

/** @param {App} app */
export const removeActor = (app) => app.edit("removal of an actor", withoutActor);
