// Holds what a module exports and returns against what the manual asks for.

const MOST_STAGES = 64;
const MOST_PARAMS = 256;
const MOST_PROPS = 64;
/** A name is a part of a dotted key, and of an origin. */
const NAME = /^[\p{L}\p{N}_$][\p{L}\p{N}_$ -]{0,63}$/u;

/** What is wrong with a module's shape, which no line of its source is to blame for. */
export class ShapeError extends Error {}

/**
 * @param {unknown} holds
 * @param {string} cause
 */
function demand(holds, cause) {
  if (!holds) throw new ShapeError(cause);
}

/**
 * @param {string} what
 * @param {unknown} name
 */
const demandName = (what, name) =>
  demand(
    typeof name === "string" && NAME.test(name),
    `${JSON.stringify(name)} cannot name a ${what}: use up to 64 letters, digits, spaces, _ and -`,
  );

/** @param {any} exported The module's namespace. */
export function paramsOf({ default: create, params = {} }) {
  demand(
    typeof create === "function",
    "it needs `export default function create({ load, params })`",
  );
  const entries = Object.entries(Object(params));
  demand(entries.length <= MOST_PARAMS, `it has more than ${MOST_PARAMS} parameters`);
  return entries.map(([name, given]) => {
    demandName("parameter", name);
    const { value, min, max, step, description } =
      typeof given === "object" && given ? given : /** @type {any} */ ({ value: given });
    demand(
      Number.isFinite(value) || ["boolean", "string"].includes(typeof value),
      `params.${name} needs a value that is a number, a boolean or a string`,
    );
    const [low, high, grain] = [min, max, step].map((own) => (Number.isFinite(own) ? own : null));
    demand(
      !(value < (low ?? value) || value > (high ?? value)),
      `params.${name} has the value ${value}, which is outside its own min and max`,
    );
    return { name, value, min: low, max: high, step: grain, description: `${description ?? ""}` };
  });
}

/**
 * @param {any} end An array, or a Vector3.
 * @param {string} place
 */
function pointOf(end, place) {
  const point = Array.isArray(end) ? end : [end?.x, end?.y, end?.z];
  demand(point.length === 3 && point.every(Number.isFinite), `${place} must be three numbers`);
  return point;
}

/** @param {any} made What `create` returned. */
export function partsOf(made) {
  demand(typeof made === "object" && made, "create must return { root, duration, stages }");
  const { root, character, duration, stages, channels, props = [], ...others } = made;
  demand(root?.quaternion && Array.isArray(root.children), "root must be an Object3D");
  demand(Number.isFinite(duration) && duration > 0, "duration must be a number of seconds above 0");
  demand(character == null || typeof character === "string", "character must be a file's path");
  demand(channels == null || typeof channels === "function", "channels must be a function");
  demand(Array.isArray(stages) && stages.length > 0, "stages must be a list of { name, step }");
  demand(stages.length <= MOST_STAGES, `it has more than ${MOST_STAGES} stages`);
  for (const [index, stage] of stages.entries()) {
    demand(typeof stage?.step === "function", `stages[${index}] needs a function \`step\``);
    demandName("stage", stage.name);
    demand(!["all", "recorded"].includes(stage.name), `\`${stage.name}\` cannot name a stage`);
    demand(
      stages.findIndex((/** @type {any} */ other) => other.name === stage.name) === index,
      `two stages are named \`${stage.name}\``,
    );
  }
  demand(
    Array.isArray(props) && props.length <= MOST_PROPS,
    `props must be a list of at most ${MOST_PROPS}`,
  );
  return {
    character: /** @type {string | null} */ (character ?? null),
    other_keys: Object.keys(others).slice(0, 64),
    duration_s: /** @type {number} */ (duration),
    stages: [...stages].map(({ name, base }) => ({ name, is_base: Boolean(base) })),
    props: [...props].map((prop, index) => {
      const { from, to, radius_m = 0.02 } = Object(prop);
      demand(radius_m >= 0 && radius_m <= 100, `props[${index}].radius_m must be from 0 to 100`);
      const ends = [pointOf(from, `props[${index}].from`), pointOf(to, `props[${index}].to`)];
      return { ends, radius_m: Number(radius_m) };
    }),
  };
}
