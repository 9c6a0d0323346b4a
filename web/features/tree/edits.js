/** @import { TreeEdit } from "#types" */
/** @import { Parts } from "../../state/parts.js" */

/**
 * Changes the chosen actor's tree, and shows why if that is refused.
 * @param {Parts<"store" | "status">} parts
 * @param {string} label What undo calls it.
 * @param {TreeEdit} tree
 */
export const editTree = ({ store, status }, label, tree) =>
  status.attempt(() => store.run({ type: "edit", label, edit: { tree } }));
