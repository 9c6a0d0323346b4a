const COLOURS = {
  orange: (r, g, b) => r > 170 && r > 1.3 * g && g > 1.6 * b,
  blue: (r, _, b) => b > 90 && b > 1.4 * r,
  cream: (r, g, b) => r > 150 && r >= g && g >= b && r < 1.25 * b,
  magenta: (r, g, b) => r > 1.5 * g && b > 1.5 * g && r > 100,
  green: (r, g, b) => g > 100 && g > 1.3 * r && g > 1.6 * b,
};

/** How many pixels have a colour, and their mean X as a share of the width. */
export function patch({ data, width }, colour) {
  let [count, sum] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    if (!COLOURS[colour](data[at], data[at + 1], data[at + 2])) continue;
    count += 1;
    sum += (at / 4) % width;
  }
  return { count, x: sum / count / width };
}

/** The share of pixels, between two shares of the width, that differ by more than `limit` of 255. */
export function difference(a, b, { from = 0, to = 1, limit = 12 } = {}) {
  let [differing, all] = [0, 0];
  for (let at = 0; at < a.data.length; at += 4) {
    const x = ((at / 4) % a.width) / a.width;
    if (x < from || x >= to) continue;
    all += 1;
    if ([0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > limit))
      differing += 1;
  }
  return differing / all;
}
