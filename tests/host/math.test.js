// The Math that a solver module is given, against the engine's own.
import { equal, ok } from "node:assert/strict";
import { test } from "node:test";
import { SAME_MATH } from "../../host/math.js";

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
/** Of either sign, and of any size from 1e-9 to `10 ** most`. */
const spread = (most) => (random() < 0.5 ? -1 : 1) * 10 ** (-9 + (most + 9) * random());

const SPECIAL = [0, -0, 1, -1, 0.5, 2, -2, 3, -3, 1e-320, 1e300, Infinity, -Infinity, Number.NaN];

function isClose(name, ...given) {
  const [own, engine] = [SAME_MATH[name](...given), Math[name](...given)];
  const isExact = engine === 0 || !Number.isFinite(engine);
  ok(
    isExact ? Object.is(own, engine) : Math.abs(own - engine) <= 1e-15 * Math.abs(engine) + 1e-323,
    `${name}(${given.join(", ")}) is ${own}, and not ${engine}`,
  );
}

test("it replaces every function that engines may round differently", () => {
  const exact =
    "abs ceil clz32 f16round floor fround imul max min random round sign sqrt sumPrecise trunc";
  const functions = Object.getOwnPropertyNames(Math).filter((name) => Math[name].call);
  for (const name of functions) equal(name in SAME_MATH, !exact.split(" ").includes(name), name);
});

test("each is true to a few units of the last place", () => {
  for (const name of Object.keys(SAME_MATH))
    for (let count = 0; count < 5000; count++) {
      if (name === "pow") isClose(name, Math.abs(spread(3)), spread(1));
      else isClose(name, spread(count % 2 ? 1 : 12), spread(1));
    }
});

test("zeros, infinities and NaN come out as the language says", () => {
  for (const name of Object.keys(SAME_MATH))
    for (const x of SPECIAL.filter((x) => x !== 1e300 || !/^(sin|cos|tan)$/.test(name)))
      for (const y of SPECIAL) isClose(name, x, y);
});

test("what can be exact is", () => {
  const { pow, log2, log10, cbrt, hypot, acos, sin } = SAME_MATH;
  for (let power = -40; power <= 40; power++) equal(log2(pow(2, power)), power);
  for (let power = 0; power <= 22; power++) equal(pow(10, power), Number(`1e${power}`));
  equal([log10(1000), pow(10, -2), cbrt(27), hypot(3, 4), acos(1)].join(), "3,0.01,3,5,0");
  equal(sin(Math.PI / 2), 1);
});
