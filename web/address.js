// Links to a moment of a review. All of it is after the `#`, which no server sees.
import { sha256Of } from "./contents.js";
import { openFiles } from "./opening.js";
import { bareName } from "./takes.js";

/** @import { App } from "./app.js" */

/**
 * @param {BlobPart} bytes
 * @param {CompressionStream | DecompressionStream} stream
 */
const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

/** @param {string} text */
async function pack(text) {
  const bytes = new Uint8Array(await through(text, new CompressionStream("deflate")).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} packed */
async function unpack(packed) {
  try {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    return await through(bytes, new DecompressionStream("deflate")).text();
  } catch {
    throw new Error("The link's setup cannot be read. Was the link cut short?");
  }
}

/** @param {App} app */
export async function copyLink(app) {
  const { asked, setup, transport } = app.session;
  const { camera, selected } = app.view;
  const fields = new URLSearchParams({
    frame: String(transport.target),
    camera: [
      ...camera.target_m,
      camera.yaw_deg,
      camera.pitch_deg,
      camera.distance_m,
      Number(camera.follow),
    ].join(),
    ...(selected && { joint: selected }),
  });
  const urls = (setup.inputs ?? []).map(({ sha256 = "" }) => app.files.urls[sha256]);
  for (const url of urls.filter(Boolean)) fields.append("open", url);
  fields.set("setup", await pack(JSON.stringify(JSON.parse(asked))));
  const link = new URL(`#${fields}`, location.href).href;
  const caveat = urls.every(Boolean)
    ? ""
    : " Its files have no address, so it opens only where they are at hand.";
  const text = await Promise.try(() => navigator.clipboard.writeText(link)).then(
    () => "The link is copied.",
    () => `Copy this link: ${link}`,
  );
  app.notify({ kind: "info", text: text + caveat });
}

/**
 * @param {App} app
 * @param {string[]} urls
 */
function download(app, urls) {
  return app.busyWith("Fetching", async (signal, progress) => {
    const files = [];
    for (const [index, url] of urls.entries()) {
      const response = await fetch(url, { signal, credentials: "omit" }).catch(() =>
        signal.throwIfAborted(),
      );
      if (!response?.ok)
        throw new Error(
          `${url}: it cannot be fetched (${response?.status ?? "its server must allow other sites to read it"}).`,
        );
      const blob = await response.blob();
      const address = new URL(url, location.href);
      app.files.urls[await sha256Of(url, blob)] = address.href;
      files.push(new File([blob], decodeURIComponent(bareName(address.pathname))));
      progress((index + 1) / urls.length);
    }
    return files;
  });
}

/**
 * @param {App} app
 * @param {string[]} urls
 */
export async function openUrls(app, urls) {
  await openFiles(app, await download(app, urls));
}

/**
 * Does what the address asks, and clears it, so that a reload goes on from wherever the reviewer then is.
 * @param {App} app
 */
export async function followAddress(app) {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.size === 0) return;
  history.replaceState(null, "", location.pathname + location.search);
  await app.attempt(async () => {
    const [setup, urls] = [fields.get("setup"), fields.getAll("open")];
    if (!setup) return openUrls(app, urls);
    for (const file of await download(app, urls)) await app.files.add(file.name, file);
    await app.open(await unpack(setup));
    app.checks.judge(null);
  });
  await app.transport.seek(Number(fields.get("frame")) || 0);
  const numbers = fields.get("camera")?.split(",").map(Number) ?? [];
  const [x, y, z, yaw_deg, pitch_deg, distance_m, follow] = numbers;
  if (numbers.every(Number.isFinite) && distance_m > 0)
    app.view.setCamera({
      target_m: [x, y, z],
      yaw_deg,
      pitch_deg,
      distance_m,
      follow: follow === 1,
    });
  app.view.selected = app.view.joints.find((joint) => joint === fields.get("joint")) ?? null;
  app.changed();
}
