// Hands a file's content to the core. A long capture goes piece by piece, and is never in memory whole.
import { Hasher, Stream } from "#core";

/** @import { Library } from "#core" */
/** @typedef {Uint8Array | Blob} Content A blob stays on disk until it is read. */

const LONG_CAPTURE_BYTES = 32 << 20;
const PIECE_BYTES = 4 << 20;

/**
 * @param {string} name
 * @param {Content} content
 */
export const isLongCapture = (name, content) =>
  (content instanceof Blob ? content.size : content.length) >= LONG_CAPTURE_BYTES &&
  /\.bvh$/i.test(name);

/**
 * Chromium may collect a blob's reader that only its own pending read refers to, and that read then never ends.
 * @type {Set<ReadableStreamBYOBReader>}
 */
const waitingReaders = new Set();

/** @param {string} name */
const unreadable = (name) => new Error(`${name}: it cannot be read.`);

/** @param {Content} content */
export const asBlob = (content) =>
  content instanceof Blob ? content : new Blob([/** @type {BlobPart} */ (content)]);

/**
 * @param {string} name
 * @param {Content} content
 * @returns {Promise<Uint8Array>}
 */
export async function bytesOf(name, content) {
  try {
    return content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
  } catch {
    throw unreadable(name);
  }
}

/**
 * Reads `blob` through one buffer, since a browser is slow to free those that are done with.
 * @param {Blob} blob
 * @returns {(start: number) => Promise<Uint8Array>} To be asked for each piece in turn.
 */
function readerOf(blob) {
  let buffer = new ArrayBuffer(Math.min(blob.size, PIECE_BYTES));
  const reader = blob.stream().getReader({ mode: "byob" });
  return async (start) => {
    const length = Math.min(PIECE_BYTES, blob.size - start);
    for (let filled = 0; filled < length; ) {
      waitingReaders.add(reader);
      const { value } = await reader
        .read(new Uint8Array(buffer, filled, length - filled))
        .finally(() => waitingReaders.delete(reader));
      if (!value?.length) throw new Error("It ended early.");
      [buffer, filled] = [value.buffer, filled + value.length];
    }
    return new Uint8Array(buffer, 0, length);
  };
}

/**
 * Each lasts until the next is asked for.
 * @param {string} name
 * @param {Blob} blob
 */
async function* piecesOf(name, blob) {
  /** @type {(start: number) => Promise<Uint8Array>} */
  let read = (start) => bytesOf(name, blob.slice(start, start + PIECE_BYTES));
  try {
    read = readerOf(blob);
  } catch {
    // Some browsers cannot read into a given buffer.
  }
  for (let start = 0; start < blob.size; start += PIECE_BYTES)
    yield await read(start).catch(() => Promise.reject(unreadable(name)));
}

/**
 * @param {string} name
 * @param {Content} content
 */
export async function sha256Of(name, content) {
  const hasher = new Hasher();
  if (content instanceof Blob)
    for await (const piece of piecesOf(name, content)) hasher.update(piece);
  else hasher.update(content);
  return hasher.finish();
}

/** @param {string} text */
export function sha256OfText(text) {
  const hasher = new Hasher();
  hasher.update(new TextEncoder().encode(text));
  return hasher.finish();
}

/**
 * A dropped file cannot be read once it changes on disk, and a private window's storage only points to it.
 * @param {string} name
 * @param {Blob} blob
 */
export const lastingCopy = (name, blob) =>
  new Response(blob.stream()).blob().catch(() => Promise.reject(unreadable(name)));

/**
 * Adds a long capture to `library`. One with a fault is added whole, so that opening it says where.
 * @param {Library} library
 * @param {string} name
 * @param {Blob} blob
 * @param {string | Promise<string>} sha256 It is not needed until the end.
 * @param {(share: number) => void} [progress] It may throw, to cancel.
 */
export async function addLongCapture(library, name, blob, sha256, progress) {
  /** @type {Stream | undefined} */
  let stream;
  let [done, hash] = [0, ""];
  try {
    for await (const piece of piecesOf(name, blob)) {
      stream = stream ? stream.readOn(piece) : Stream.begin(piece, blob.size);
      if (!stream) break;
      done += piece.length;
      progress?.(done / blob.size);
    }
    hash = await sha256;
  } catch (error) {
    stream?.free();
    throw error;
  }
  if (!stream || !library.addStream(name, hash, stream))
    library.addCopy(name, hash, await bytesOf(name, blob));
}
