/** @typedef {"Flags" | "Checks" | "Solver" | "Tree" | "Setup" | "Takes"} Tab */

/** What the reviewer is busy with. None of it is part of the review. */
export class Selection {
  /** @type {Tab} */
  tab = "Flags";
  /** @type {string | null} The id of the flag that is explained. */
  flag = null;
  /** @type {string | null} The flag or the finding that was gone to last. */
  stop = null;
  /** @type {string | null} The flag that was made last. A drawing or a range that follows joins it. */
  justMade = null;
  /** @type {{id: string, isNew: boolean, saved: string, gesture: string} | null} The note that is being typed. */
  editing = null;
  /** @type {Record<string, string>} Replies that are typed and not yet sent, by their flag and their own id. */
  drafts = {};
  isDrawing = false;

  /** @param {string} id */
  select(id) {
    this.flag = this.stop = id;
    if (id !== this.justMade) this.justMade = null;
  }
}
