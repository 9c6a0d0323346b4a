// Findings that are intended motion. Each change is an edit of the setup, and so can be undone.

/** @import { Finding, Waiver } from "#types" */
/** @import { Store } from "./store.js" */

/**
 * Those of every actor, in the setup's order.
 * @param {Store} store
 * @returns {Waiver[]}
 */
export const waiversOf = ({ session }) => session.setup.checks.waivers ?? [];

/**
 * @param {Store} store
 * @param {Finding} finding Of the review on screen.
 */
export const waive = (store, { check, joint, start, end }) =>
  store.run({
    type: "edit",
    label: "waiver",
    edit: { waive: { check, joint, start, end, note: "" } },
  });

/**
 * @param {Store} store
 * @param {number} index
 * @param {string} note
 */
export const noteWaiver = (store, index, note) =>
  store.set(`checks.waivers.${index}.note`, note, "waiver's note");

/**
 * @param {Store} store
 * @param {number} index
 */
export const takeWaiverBack = (store, index) =>
  store.run({ type: "edit", label: "removal of a waiver", edit: { removeWaiver: index } });
