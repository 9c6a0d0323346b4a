// Continuing from a checkpoint file.
import { setupOfCheckpoint } from "#core";
import { isPanic, messageOf } from "./errors.js";

/** @import { App } from "./app.js" */
/** @typedef {{name: string, bytes: Uint8Array}} CheckpointFile */

/** @param {string} text */
export const checkpointIn = (text) => ({
  name: "the checkpoint",
  bytes: new TextEncoder().encode(text),
});

/**
 * Opens the setup that it was saved under, on its frame.
 * @param {App} app
 * @param {CheckpointFile} checkpoint
 */
export const openCheckpoint = (app, checkpoint) =>
  app.open(setupOfCheckpoint(checkpoint.name, checkpoint.bytes), { checkpoint });

/**
 * Restores it in the review on screen. One of another setup is refused, with an offer to open that.
 * @param {App} app
 * @param {CheckpointFile} checkpoint
 */
export async function restoreCheckpoint(app, checkpoint) {
  try {
    await app.open(app.session.asked, { checkpoint, keepPlace: true });
  } catch (error) {
    const text = messageOf(error);
    if (isPanic(error) || !text.includes("it is of other inputs")) throw error;
    const run = () => app.attempt(() => openCheckpoint(app, checkpoint));
    app.notify({ kind: "error", text, action: { label: "Open its setup", run } });
  }
}
