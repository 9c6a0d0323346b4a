// Adding and changing props.

/** @import { Prop, PropSummary } from "#types" */
/** @import { Parts } from "../../state/parts.js" */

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
 * @param {Parts<"store">} parts
 * @param {number} index Its place in the setup. One past the last adds a prop.
 * @param {Partial<Prop> | null} change None removes it.
 */
export const storeProp = ({ store }, index, change) =>
  store.run({
    type: "edit",
    label: change ? "prop" : "removal of a prop",
    edit: { prop: [index, change] },
  });

/**
 * @param {Parts<"store">} parts
 * @param {PropSummary} prop In the world.
 */
export function placeProp(parts, prop) {
  const { index, ...shape } = prop;
  const { props } = parts.store.session.inspection;
  if (props.some((own) => JSON.stringify(own) === JSON.stringify(prop))) return;
  return storeProp(parts, index, shape);
}

/**
 * @param {Parts<"store" | "view">} parts
 * @param {keyof typeof PROP_SHAPES} shape
 */
export function addProp({ store, view }, shape) {
  const [x, , z] = view.placeOf();
  const [from, to] = PROP_SHAPES[shape].map((end) =>
    end.map((share, axis) => [x, 0, z][axis] + share * view.size),
  );
  return storeProp({ store }, store.session.setup.props.length, { from, to, radius_m: 0.02 });
}

/**
 * A staff on the selected joint, or else in the right hand.
 * @param {Parts<"store" | "view">} parts
 */
export function addCarriedProp({ store, view: { selected, joints, size } }) {
  const joint = selected ?? joints.find((joint) => joint === "rightHand") ?? joints[0];
  const toPalm = { leftHand: 0.045, rightHand: -0.045 }[joint] ?? 0;
  const [from, to] = [-0.06, 0.4].map((ahead) =>
    [toPalm, toPalm && -0.018, ahead].map((share) => Number((share * size).toFixed(3))),
  );
  return storeProp({ store }, store.session.setup.props.length, {
    from,
    to,
    radius_m: 0.015,
    joint,
  });
}
