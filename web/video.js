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

/** @import { App } from "./app.js" */

const [WIDTH, HEIGHT] = [1280, 720];
const MOST_FPS = 60;

/**
 * With the present camera, overlays and speed.
 * @param {App} app
 * @param {AbortSignal} signal
 * @param {(share: number) => void} progress
 */
export async function film(app, signal, progress) {
  const { view, transport, session } = app;
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], {
    width: WIDTH,
    height: HEIGHT,
  });
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!codec || !pen) throw new Error("This browser cannot encode video.");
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
      if (app.session !== session || transport.frame !== frame || !view.gpu.screen)
        throw new Error("The video was interrupted.");
      view.draw({ always: true });
      pen.drawImage(view.gpu.canvas, 0, 0);
      Object.assign(pen, { font: "20px system-ui, sans-serif", fillStyle: "#e4e6eb" });
      pen.fillText(`${session.inspection.name}, frame ${frame}`, 20, HEIGHT - 20);
      await source.add(gone / rate, stride / rate);
      await new Promise((resolve) => setTimeout(resolve));
      progress(gone / (last - first + 1));
      if (app.session !== session) throw new Error("The video was interrupted.");
    }
    await output.finalize();
  } finally {
    view.filmSize = null;
    if (output.state !== "finalized") await output.cancel();
    if (app.session === session) await transport.seek(was);
  }
  return {
    bytes: new Uint8Array(output.target.buffer ?? []),
    ending: `${first}-${last}${output.format.fileExtension}`,
  };
}
