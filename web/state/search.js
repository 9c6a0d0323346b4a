/**
 * Whether `text` has every word of `search`, in any case and order.
 * @param {string} text
 * @param {string} search
 */
export function hasWords(text, search) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
