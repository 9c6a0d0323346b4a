// The numbers, booleans and words that a module reports on each frame.

const MOST_CHANNELS = 1024;
const MOST_WORDS = 1024;
const TOO_MANY = `(over ${MOST_WORDS} different words)`;
const DEEPEST = 4;

export class Channels {
  /** @type {Map<string, {index: number, words: Map<string, number>, last: unknown}>} */
  #all = new Map();
  /** @type {string[]} The names of those that have been no finite number. */
  #unsound = [];

  describe() {
    return [...this.#all].map(([name, { words }]) => ({
      name,
      words: [...words.keys()],
      is_ever_unsound: this.#unsound.includes(name),
    }));
  }

  /**
   * Writes how many have changed, and then for each its index, whether it is a word, and its value.
   * @param {unknown} values What `channels` returned.
   * @param {number[]} tape
   */
  take(values, tape) {
    const count = tape.push(0) - 1;
    if (values != null && typeof values !== "object")
      throw new TypeError("it must return an object of named values");
    this.#takeAll("", Object(values), 0, tape);
    tape[count] = (tape.length - count - 1) / 3;
  }

  /**
   * What is nested gets a dotted name.
   * @param {string} prefix
   * @param {object} values
   * @param {number} depth
   * @param {number[]} tape
   */
  #takeAll(prefix, values, depth, tape) {
    for (const [key, value] of Object.entries(values)) {
      // three marks its classes with such keys, and hides a quaternion's numbers behind others.
      if (depth > 0 && /^is(Vector\d|Quaternion|Euler|Color)$/.test(key)) continue;
      const name = prefix + (depth > 0 ? key.replace(/^_/, "") : key);
      if (typeof value === "object" && value) {
        if (depth < DEEPEST) this.#takeAll(`${name}.`, value, depth + 1, tape);
      } else if (typeof value !== "function") this.#takeOne(name, value, tape);
    }
  }

  /**
   * @param {string} name
   * @param {unknown} given
   * @param {number[]} tape
   */
  #takeOne(name, given, tape) {
    let own = this.#all.get(name);
    const value = given ?? (own?.words.size ? "none" : undefined);
    if (value === undefined || value === own?.last) return;
    if (!own && this.#all.size >= MOST_CHANNELS)
      throw new RangeError(`there are more than ${MOST_CHANNELS} channels`);
    own ??= { index: this.#all.size, words: new Map(), last: undefined };
    this.#all.set(name, Object.assign(own, { last: value }));
    const isNumeral =
      typeof value === "string" && own.words.size === 0 && /^-?\d+\.\d+$/.test(value);
    if (!isNumeral && (typeof value === "string" || typeof value === "symbol")) {
      const word = typeof value === "symbol" ? (value.description ?? "") : value;
      const kept = own.words.has(word) || own.words.size < MOST_WORDS ? word : TOO_MANY;
      if (!own.words.has(kept)) own.words.set(kept, own.words.size);
      tape.push(own.index, 1, Number(own.words.get(kept)));
    } else if (Number.isFinite(Number(value))) tape.push(own.index, 0, Number(value));
    else if (!this.#unsound.includes(name)) this.#unsound.push(name);
  }
}
