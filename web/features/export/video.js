// The in-to-out range as a video, frame by frame, so that a slow machine drops none.

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  WebMOutputFormat,
} from "mediabunny";
import { copyPicture } from "../../platform/picture-copy.js";
import { drawingInView } from "../../state/flagging.js";

/** @typedef {import("../../state/parts.js").Parts<"store" | "view" | "selection">} Parts */

const [WIDTH, HEIGHT] = [1280, 720];
const MOST_FPS = 60;

/**
 * With the present camera, overlays and speed, and each drawing that was made from that camera.
 * @param {Parts} parts
 * @param {AbortSignal} signal
 * @param {(share: number) => void} progress
 */
export async function film(parts, signal, progress) {
  const { store, view } = parts;
  const { session, transport } = store;
  const { gpu } = view;
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], {
    width: WIDTH,
    height: HEIGHT,
  });
  if (!codec) throw new Error("This browser cannot encode video.");
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const output = new Output({
    format: codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat(),
    target: new BufferTarget(),
  });
  const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  const [[first, last], was] = [transport.bounds, transport.frame];
  const rate = transport.fps * Math.abs(transport.speed);
  const stride = Math.ceil(rate / MOST_FPS - 0.01);
  output.addVideoTrack(source);
  await output.start();
  view.filmSize = [WIDTH, HEIGHT];
  try {
    for (let gone = 0; gone <= last - first; gone += stride) {
      const frame = transport.speed > 0 ? first + gone : last - gone;
      await transport.seek(frame);
      signal.throwIfAborted();
      if (store.session !== session || transport.frame !== frame || !gpu.screen)
        throw new Error("The video was interrupted.");
      view.draw({ always: true });
      const title = `${session.inspection.name}, frame ${frame}`;
      copyPicture(gpu.canvas, canvas, {
        captions: view.captions,
        drawing: drawingInView(parts),
        title,
      });
      await source.add(gone / rate, stride / rate);
      await new Promise((resolve) => setTimeout(resolve));
      progress(gone / (last - first + 1));
      if (store.session !== session) throw new Error("The video was interrupted.");
    }
    await output.finalize();
  } finally {
    view.filmSize = null;
    if (output.state !== "finalized") await output.cancel();
    if (store.session === session) await transport.seek(was);
  }
  return {
    bytes: new Uint8Array(output.target.buffer ?? []),
    ending: `${first}-${last}${output.format.fileExtension}`,
  };
}
