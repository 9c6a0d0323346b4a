// Changes to the text of a flags file.
import { writeFlags } from "#core";

/** @import { Finding, Verdict } from "#types" */

/**
 * @typedef {{kind: "patch", patch: string}
 *   | {kind: "add", flags: string}
 *   | {kind: "remove", id: string}
 *   | {kind: "verdict", verdict: Verdict}
 *   | {kind: "findings", setup: string, findings: Finding[]}} Write
 */

/**
 * Gives the new text, and a sentence for each change that gave way to someone else's.
 * @param {string} text
 * @param {Write[]} writes
 */
export function written(text, writes) {
  const result = writeFlags(text, JSON.stringify(writes));
  const { flags, conflicts } = result;
  result.free();
  return { flags, conflicts };
}
