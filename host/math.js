// Engines differ in the last bit of Math.sin and its kin. These use only + - * / and square roots,
// which are the same everywhere, and are true to within a few units of the last place.

const { abs, floor, round, sqrt, PI, LN2, LN10, SQRT2 } = Math;
/** What the nearest doubles lack of half of pi, and of the logarithm of 2. */
const [HALF_PI_REST, LN2_REST] = [6.123233995736766e-17, 2.3190468138462996e-17];
/** Of 0, 1/8, 2/8 and so on to 1. */
const ARCTANGENTS = [
  0,
  0.12435499454676144,
  0.24497866312686414,
  0.3587706702705722,
  0.4636476090008061,
  0.5585993153435624,
  0.6435011087932844,
  0.7188299996216245,
  PI / 4,
];

const bits = new DataView(new ArrayBuffer(8));

/** @type {(count: number) => number} */
const factorial = (count) => (count < 2 ? 1 : count * factorial(count - 1));

/**
 * The polynomial with `count` coefficients, of which `term` gives each by its power.
 * @param {number} count
 * @param {(power: number) => number} term
 */
function series(count, term) {
  const terms = Float64Array.from({ length: count }, (_, power) => term(power));
  return (/** @type {number} */ x) => {
    let sum = 0;
    for (let power = count - 1; power >= 0; power--) sum = sum * x + terms[power];
    return sum;
  };
}

// Each is a Taylor series without its first term, which is added last so that it keeps its bits.
const sineTail = series(8, (power) => (power % 2 ? 1 : -1) / factorial(2 * power + 3));
const cosineTail = series(9, (power) => (power % 2 ? 1 : -1) / factorial(2 * power + 2));
const arctangentTail = series(7, (power) => (power % 2 ? 1 : -1) / (2 * power + 3));
const exponentialTail = series(13, (power) => 1 / factorial(power + 2));
const logarithmTail = series(11, (power) => 2 / (2 * power + 3));

/**
 * What rounding takes from `a * b`, found by splitting each into halves that multiply exactly.
 * @param {number} a
 * @param {number} b
 */
function productError(a, b) {
  const [wideA, wideB] = [134217729 * a, 134217729 * b];
  const [highA, highB] = [wideA - (wideA - a), wideB - (wideB - b)];
  const [lowA, lowB] = [a - highA, b - highB];
  return highA * highB - a * b + highA * lowB + lowA * highB + lowA * lowB;
}

/** @param {number} x */
const isNegative = (x) => x < 0 || Object.is(x, -0);

/**
 * @param {number} size
 * @param {number} x
 */
const withSignOf = (size, x) => (isNegative(x) ? -size : size);

/** @param {number} power A whole number from -1022 to 1023. */
function twoTo(power) {
  bits.setUint32(0, (power + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/**
 * The sine of an angle that is `quarters` right angles more than `angle`.
 * @param {number} angle
 * @param {number} quarters
 */
function sine(angle, quarters) {
  // Past this, neighbouring doubles are too far apart for an angle to mean anything.
  const x = abs(angle) > 1e15 ? angle % (2 * PI) : angle;
  const turns = round(x / (PI / 2));
  const rest =
    turns === 0 ? x : x - turns * (PI / 2) - productError(turns, PI / 2) - turns * HALF_PI_REST;
  const [square, quadrant] = [rest * rest, ((turns % 4) + quarters + 4) % 4];
  const value =
    quadrant % 2 ? 1 + square * cosineTail(square) : rest * (1 + square * sineTail(square));
  return quadrant < 2 ? value : -value;
}

/** @param {number} x From 0 to 1. */
function smallArctangent(x) {
  const eighths = round(8 * x);
  const rest = (x - eighths / 8) / (1 + (x * eighths) / 8);
  return ARCTANGENTS[eighths] + (rest + rest * rest * rest * arctangentTail(rest * rest));
}

/**
 * @param {number} y
 * @param {number} x
 */
function atan2(y, x) {
  const [rise, run] = [abs(y), abs(x)];
  if (Number.isNaN(rise + run)) return Number.NaN;
  let angle = rise === 0 ? 0 : PI / 4;
  if (rise < run) angle = smallArctangent(rise / run);
  if (rise > run) angle = PI / 2 - (smallArctangent(run / rise) - HALF_PI_REST);
  return withSignOf(isNegative(x) ? PI - (angle - 2 * HALF_PI_REST) : angle, y);
}

/** @param {number} x At most half the logarithm of 2 from 0. */
const smallExpm1 = (x) => x * (1 + x * exponentialTail(x));

/**
 * @param {number} x
 * @param {number} [rest] More of the exponent than `x` can hold.
 */
function exp(x, rest = 0) {
  if (!(abs(x) < 750)) return x < 0 ? 0 : x * Number.POSITIVE_INFINITY;
  const doublings = round(x / LN2);
  const small = x - doublings * LN2 + (rest - productError(doublings, LN2) - doublings * LN2_REST);
  const half = floor(doublings / 2);
  return (1 + smallExpm1(small)) * twoTo(half) * twoTo(doublings - half);
}

/** @param {number} x */
const expm1 = (x) => (abs(x) < LN2 / 2 ? smallExpm1(x) : exp(x) - 1);

/**
 * The logarithm of a positive, finite `x`, and what that lacks of the true one.
 * @param {number} x
 * @returns {[number, number]}
 */
function longLog(x) {
  const lift = x < 1e-300 ? 64 : 0;
  bits.setFloat64(0, x * twoTo(lift));
  let doublings = (bits.getUint32(0) >>> 20) - 1023 - lift;
  bits.setUint32(0, (bits.getUint32(0) & 0xfffff) | (1023 << 20));
  let near = bits.getFloat64(0);
  if (near > SQRT2) [near, doublings] = [near / 2, doublings + 1];
  // The logarithm of `near` is twice the hyperbolic arctangent of this ratio.
  const [above, below] = [near - 1, near + 1];
  const ratio = above / below;
  const ratioRest =
    (above - ratio * below - productError(ratio, below) - ratio * (near - (below - 1))) / below;
  const tail = 2 * ratioRest + ratio * ratio * ratio * logarithmTail(ratio * ratio);
  const whole = doublings * LN2;
  const main = whole + 2 * ratio;
  const rest =
    whole - main + 2 * ratio + (tail + productError(doublings, LN2) + doublings * LN2_REST);
  return [main + rest, main - (main + rest) + rest];
}

/** @param {number} x */
function log(x) {
  if (x > 0 && x < Number.POSITIVE_INFINITY) return longLog(x)[0];
  return x === 0 ? Number.NEGATIVE_INFINITY : x < 0 ? Number.NaN : x;
}

/** @param {number} x */
function log1p(x) {
  const sum = 1 + x;
  return sum === 1 || sum === Number.POSITIVE_INFINITY ? x : log(sum) * (x / (sum - 1));
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {number}
 */
function pow(x, y) {
  if (y === 0) return 1;
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.NaN;
  if (isNegative(x)) {
    const isFractional = Number.isFinite(y) && !Number.isInteger(y);
    if (isFractional && x !== 0 && Number.isFinite(x)) return Number.NaN;
    return abs(y % 2) === 1 ? -pow(-x, y) : pow(-x, y);
  }
  // The usual powers come out as a person would work them out.
  if (y === 1 || y === 2) return y === 1 ? x : x * x;
  if (y === 0.5) return sqrt(x);
  if (Number.isInteger(x) && Number.isInteger(y) && x > 1 && abs(y) < 64) {
    let product = 1;
    for (let count = abs(y); count > 0 && product < 1e23; count--) product *= x;
    if (product <= 1e22) return y < 0 ? 1 / product : product;
  }
  if (x === 0 || !Number.isFinite(x) || abs(y) > 1e290) return exp(y * log(x));
  const [main, rest] = longLog(x);
  return exp(y * main, productError(y, main) + y * rest);
}

/**
 * It is exact for a whole power of `base`.
 * @param {number} base
 * @param {number} logOfBase
 */
const logTo = (base, logOfBase) => (/** @type {number} */ x) => {
  const power = log(x) / logOfBase;
  return abs(power - round(power)) < 1e-9 && pow(base, round(power)) === x ? round(power) : power;
};

/** @param {number} x */
function cbrt(x) {
  if (x === 0 || !Number.isFinite(x)) return x;
  const root = withSignOf(exp(log(abs(x)) / 3), x);
  return root - (root - x / (root * root)) / 3;
}

/** @param {number[]} sides */
function hypot(...sides) {
  if (sides.some((side) => abs(side) === Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
  const longest = Math.max(0, ...sides.map(abs));
  const scale = longest > 1e150 ? twoTo(600) : longest < 1e-150 ? twoTo(-600) : 1;
  return scale * sqrt(sides.reduce((sum, side) => sum + (side / scale) * (side / scale), 0));
}

/** Past this, e to the minus x is lost beside e to the x. */
const LARGE = 22;

/** @param {number} size */
const halfExp = (size) => 0.5 * exp(size / 2) * exp(size / 2);

/** @type {Record<string, (x: number, y: number) => number>} */
const OF_NUMBERS = {
  sin: (x) => sine(x, 0),
  cos: (x) => sine(x, 1),
  tan: (x) => sine(x, 0) / sine(x, 1),
  asin: (x) => atan2(x, sqrt((1 - x) * (1 + x))),
  acos: (x) => atan2(sqrt((1 - x) * (1 + x)), x),
  atan: (x) => atan2(x, 1),
  atan2,
  exp: (x) => exp(x),
  expm1,
  log,
  log1p,
  log2: logTo(2, LN2),
  log10: logTo(10, LN10),
  pow,
  cbrt,
  sinh(x) {
    const grown = expm1(abs(x));
    return withSignOf(abs(x) > LARGE ? halfExp(abs(x)) : (grown + grown / (grown + 1)) / 2, x);
  },
  cosh: (x) => (abs(x) > LARGE ? halfExp(abs(x)) : (exp(x) + exp(-x)) / 2),
  tanh(x) {
    const grown = expm1(2 * abs(x));
    return withSignOf(abs(x) > LARGE ? 1 : grown / (grown + 2), x);
  },
  asinh(x) {
    const size = abs(x);
    if (size > 1e8) return withSignOf(log(size) + LN2, x);
    return withSignOf(log1p(size + (x * x) / (1 + sqrt(1 + x * x))), x);
  },
  acosh: (x) =>
    x < 1 ? Number.NaN : x > 1e8 ? log(x) + LN2 : log1p(x - 1 + sqrt((x - 1) * (x + 1))),
  atanh: (x) => withSignOf(log1p((2 * abs(x)) / (1 - abs(x))) / 2, x),
};

/** Every function of `Math` whose result the language leaves to the engine. */
export const SAME_MATH = {
  ...Object.fromEntries(
    Object.entries(OF_NUMBERS).map(([name, own]) => [
      name,
      (/** @type {number} */ x, /** @type {number} */ y) => own(+x, +y),
    ]),
  ),
  hypot,
  // The bundle has this in place of `**`, which takes BigInts too.
  pow: (/** @type {any} */ x, /** @type {any} */ y) =>
    typeof x === "bigint" ? x ** y : OF_NUMBERS.pow(+x, +y),
};
