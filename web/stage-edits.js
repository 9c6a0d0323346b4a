// Changes to props and contacts.

/** @import { App } from "./app.js" */
/** @import { ContactOverride, Prop } from "./types.js" */

/** Each end from a point under the character, in heights of it. */
export const PROP_SHAPES = {
  pole: [
    [0.3, 0, 0],
    [0.3, 1.4, 0],
  ],
  bar: [
    [-0.4, 1.2, 0],
    [0.4, 1.2, 0],
  ],
  rail: [
    [0.25, 0.55, -0.6],
    [0.25, 0.55, 0.6],
  ],
};

/**
 * Props are kept in the take's space, so that they stay with it on any character.
 * @param {App} app
 * @param {number} index One past the last adds a prop.
 * @param {Prop | null} prop In the world. None removes it.
 */
export function placeProp(app, index, prop) {
  const { review, setup, inspection } = app.session;
  if (JSON.stringify(prop) === JSON.stringify(inspection.props[index])) return;
  /** @param {number[]} point */
  const inTake = ([x, y, z]) => [...review.inTakeSpace(x, y, z)];
  const stored = prop
    ? [{ from: inTake(prop.from), to: inTake(prop.to), radius_m: prop.radius_m, space: "take" }]
    : [];
  const props = (setup.props ?? []).toSpliced(index, 1, ...stored);
  return app.edit("prop", (text) => {
    const asked = { ...JSON.parse(text), props };
    const { contacts } = asked.actors[0];
    // With nothing to hold, a grip that was set by hand would be an error.
    if (props.length === 0 && contacts)
      contacts.overrides = contacts.overrides.filter(
        (/** @type {ContactOverride} */ { joint }) => !joint.endsWith("Hand"),
      );
    return JSON.stringify(asked);
  });
}

/**
 * @param {App} app
 * @param {keyof typeof PROP_SHAPES} shape
 */
export function addProp(app, shape) {
  const [x, , z] = app.view.placeOf();
  const [from, to] = PROP_SHAPES[shape].map((end) =>
    end.map((share, axis) => [x, 0, z][axis] + share * app.view.size),
  );
  return placeProp(app, app.session.inspection.props.length, { from, to, radius_m: 0.02 });
}

/** @param {App} app */
export const overridesOf = (app) => app.session.setup.actors?.[0].contacts?.overrides ?? [];

/**
 * Says that a hand or a foot is or is not in contact over some frames.
 * @param {App} app
 * @param {ContactOverride[]} edits
 */
export function overrideContacts(app, edits) {
  /** @param {ContactOverride} edit */
  const holds = ({ joint, start, end, contact }) => {
    const ranges = app.session.inspection.contacts[joint].map((range) => range.map(Number));
    return contact
      ? ranges.some(([from, to]) => from <= start && end <= to)
      : ranges.every(([from, to]) => to < start || end < from);
  };
  if (!edits.every(holds)) return app.set("contacts.overrides", [...overridesOf(app), ...edits]);
}
