/** @import { ContactOverride, Frame } from "#types" */
/** @import { Store } from "./store.js" */

/**
 * The first and last frame of each contact, by joint.
 * @param {Store} store
 */
export const contactsOf = ({ session }) =>
  /** @type {Record<string, Frame[][]>} */ (session.inspection.contacts);

/**
 * Says that a hand or a foot is or is not in contact over some frames, unless that holds already.
 * @param {Store} store
 * @param {(Omit<ContactOverride, "joint"> & {joint: string})[]} edits
 */
export function overrideContacts(store, edits) {
  /** @param {(typeof edits)[number]} edit */
  const holds = ({ joint, start, end, contact }) => {
    const ranges = contactsOf(store)[joint].map((range) => range.map(Number));
    return contact
      ? ranges.some(([from, to]) => from <= start && end <= to)
      : ranges.every(([from, to]) => to < start || end < from);
  };
  const contacts = /** @type {ContactOverride[]} */ (edits);
  if (!edits.every(holds)) return store.run({ type: "edit", label: "contact", edit: { contacts } });
}
