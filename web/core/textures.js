// The texture decoder, which the demo does without.
import { messageOf } from "./errors.js";

/** @type {typeof import("#decoder") | null} */
let decoder = null;
let failure = "";

/** Never fails: without the decoder, a character is drawn with a warning and no textures. */
export async function loadDecoder() {
  try {
    if (decoder) return;
    const module = await import("#decoder");
    const response = await fetch("stillpoint-decoder_bg.wasm");
    await module.default({ module_or_path: await response.arrayBuffer() });
    decoder = module;
  } catch (error) {
    failure = messageOf(error);
  }
}

/** @param {Uint8Array} encoded */
export function decodeTexture(encoded) {
  if (!decoder) throw new Error(`the decoder could not be fetched (${failure})`);
  return decoder.decode(encoded);
}
