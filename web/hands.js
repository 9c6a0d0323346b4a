// Posing the hands.
import { withSetting } from "#core";

/** @import { App } from "./app.js" */
/** @typedef {"left" | "right"} Side */

const POSES = ["flat", "relaxed", "fist", "grip"];

/**
 * @param {string} setup
 * @param {Side} side
 * @returns {{ pose: string, blend: number }}
 */
export function heldShape(setup, side) {
  const { actors = [], actor } = JSON.parse(setup);
  const chosen = actors.find((/** @type {{ id: string }} */ { id }) => id === actor) ?? actors[0];
  return { pose: "relaxed", blend: 0, ...chosen?.correctors?.hand?.[side] };
}

/**
 * Goes on to the next pose, and after the last back to the take's own hands.
 * @param {App} app
 * @param {Side[]} sides
 */
export function cycleHands(app, sides) {
  if (!app.session.inspection.correctors.includes("hand"))
    throw new Error(
      "The hands cannot be posed: the hand corrector is off, or the character has neither hand morphs nor finger joints.",
    );
  return app.edit("hand pose", (asked) => {
    const { pose, blend } = heldShape(asked, sides[0]);
    const next = POSES[blend > 0 ? POSES.indexOf(pose) + 1 : 0];
    const held = next ? { pose: next, blend: blend || 1 } : {};
    return sides.reduce(
      (setup, side) => withSetting(setup, `correctors.hand.${side}`, held),
      asked,
    );
  });
}
