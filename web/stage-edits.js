// Changes to props and contacts.
import { actorOf } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { ContactOverride, Prop, Setup, StoredProp } from "./types.js" */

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
 * @param {App} app
 * @param {number} index Its place in the setup. One past the last adds a prop.
 * @param {Partial<StoredProp> | null} change None removes it.
 */
export function storeProp(app, index, change) {
  const { setup, inspection } = app.session;
  const old = setup.props?.[index] ?? (inspection.actors.length > 1 && { actor: inspection.actor });
  const props = (setup.props ?? []).toSpliced(
    index,
    1,
    ...(change ? [/** @type {StoredProp} */ ({ ...old, ...change })] : []),
  );
  return app.edit("prop", (text) => {
    /** @type {Setup} */
    const asked = { ...JSON.parse(text), props };
    for (const { id, contacts } of asked.actors ?? []) {
      // With nothing to hold, a grip that was set by hand would be an error.
      if (contacts && props.every(({ joint, actor = id }) => joint || actor !== id))
        contacts.overrides = contacts.overrides.filter(({ joint }) => !joint.endsWith("Hand"));
    }
    return JSON.stringify(asked);
  });
}

/**
 * Props are kept in the take's space, so that they stay with it on any character.
 * @param {App} app
 * @param {Prop} prop In the world.
 */
export function placeProp(app, prop) {
  const { review, inspection } = app.session;
  if (inspection.props.some((own) => JSON.stringify(own) === JSON.stringify(prop))) return;
  const [from, to] = [prop.from, prop.to].map(([x, y, z]) => [...review.inTakeSpace(x, y, z)]);
  return storeProp(app, prop.index, { from, to, radius_m: prop.radius_m, space: "take" });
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
  return placeProp(app, { index: app.session.setup.props?.length ?? 0, from, to, radius_m: 0.02 });
}

/**
 * A staff on the selected joint, or else in the right hand.
 * @param {App} app
 */
export function addCarriedProp(app) {
  const { selected, joints, size } = app.view;
  const joint = selected ?? joints.find((joint) => joint === "rightHand") ?? joints[0];
  const toPalm = { leftHand: 0.045, rightHand: -0.045 }[joint] ?? 0;
  const [from, to] = [-0.06, 0.4].map((ahead) =>
    [toPalm, toPalm && -0.018, ahead].map((share) => Number((share * size).toFixed(3))),
  );
  return storeProp(app, app.session.setup.props?.length ?? 0, { from, to, radius_m: 0.015, joint });
}

/** @param {App} app */
export const overridesOf = (app) => actorOf(app.session.setup).contacts?.overrides ?? [];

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
