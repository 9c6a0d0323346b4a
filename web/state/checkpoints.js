// Continuing from a checkpoint file.
import { isPanic, messageOf } from "../core/errors.js";
import { setupOfCheckpoint } from "../core/index.js";

/** @import { Parts } from "./parts.js" */
/** @typedef {{name: string, bytes: Uint8Array}} CheckpointFile */

/** @param {string} text */
export const checkpointIn = (text) => ({
  name: "the checkpoint",
  bytes: new TextEncoder().encode(text),
});

/**
 * Opens the setup that it was saved under, on its frame.
 * @param {Parts<"store">} parts
 * @param {CheckpointFile} checkpoint
 */
export const openCheckpoint = ({ store }, checkpoint) =>
  store.run({
    type: "visit",
    setup: setupOfCheckpoint(checkpoint.name, checkpoint.bytes),
    checkpoint,
  });

/**
 * Restores it in the review on screen. One of another setup is refused, with an offer to open that.
 * @param {Parts<"store" | "status">} parts
 * @param {CheckpointFile} checkpoint
 */
export async function restoreCheckpoint({ store, status }, checkpoint) {
  try {
    await store.run({ type: "visit", setup: store.place.setup, checkpoint });
  } catch (error) {
    const text = messageOf(error);
    if (isPanic(error) || !text.includes("it is of other inputs")) throw error;
    const run = () => openCheckpoint({ store }, checkpoint);
    status.notify({ kind: "error", text, action: { label: "Open its setup", run } });
  }
}
