// Finds the line of a module's source that an exception came from.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MAP_START = "//# sourceMappingURL=data:application/json;base64,";

/**
 * The numbers of one segment of a source map.
 * @param {string} segment
 */
function numbersIn(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    [value, shift] = [value + ((digit & 31) << shift), shift + 5];
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/**
 * @param {{sources: string[], mappings: string}} map
 * @param {number} line Of the bundle, from 1.
 * @param {number} column Likewise.
 */
function placeIn({ sources, mappings }, line, column) {
  let [source, sourceLine, place] = [0, 0, ""];
  for (const [index, segments] of mappings.split(";", line).entries()) {
    let start = 0;
    for (const [across, toSource = 0, down = 0] of segments.split(",").map(numbersIn)) {
      [start, source, sourceLine] = [start + (across ?? 0), source + toSource, sourceLine + down];
      if (index + 1 === line && start < column) place = `${sources[source]}:${sourceLine + 1}`;
    }
  }
  return place;
}

/**
 * Such as `look.js:12`. A line of the user's own is preferred to one of a library.
 * @param {unknown} error
 * @param {{name: string, url: string, bytes: Uint8Array}} bundle
 */
export function placeOf(error, { name, url, bytes }) {
  const text = new TextDecoder().decode(bytes);
  const at = text.lastIndexOf(MAP_START);
  const encoded = text.slice(at + MAP_START.length).trim();
  const decoded = () => Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const map =
    at >= 0 && /^[\w+/=]+$/.test(encoded) && JSON.parse(new TextDecoder().decode(decoded()));
  let inLibrary;
  for (const call of String(Object(error).stack).split(url).slice(1)) {
    const [, line, column] = call.match(/^:(\d+):(\d+)/) ?? [];
    const place = line && (map ? placeIn(map, Number(line), Number(column)) : `${name}:${line}`);
    if (place && !place.includes("node_modules/")) return place;
    inLibrary ||= place;
  }
  return inLibrary || undefined;
}
