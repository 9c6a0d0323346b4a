// Links to a moment of a review. All of it is after the `#`, which no server sees.
import { sha256Of } from "../core/contents.js";
import { bareName, filesIn } from "../core/setups.js";
import { openFiles } from "./opening.js";
import { CAMERAS, PLAIN } from "./view.js";
import { hasFilesOf } from "./visits.js";

/** @import { Parts } from "./opening.js" */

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

/** @param {Pick<Parts, "store" | "status" | "view">} parts */
export async function copyLink({ store, status, view }) {
  const { camera, joint, overlays } = view.look;
  const { ghost, pass, ...switches } = overlays;
  const fields = new URLSearchParams({
    frame: String(store.transport.target),
    camera: [
      ...camera.target_m,
      camera.yaw_deg,
      camera.pitch_deg,
      camera.distance_m,
      Number(camera.follow),
    ].join(),
    ...(camera.viewpoint && { viewpoint: camera.viewpoint }),
    ...(joint && { joint }),
    ...(pass && { pass }),
    ghost,
    show: Object.entries(switches)
      .flatMap(([name, isOn]) => (isOn ? name : []))
      .join(),
  });
  const urls = filesIn(store.session.setup).map(({ sha256 }) => store.files.urls[sha256]);
  for (const url of urls.filter(Boolean)) fields.append("open", url);
  // With its side files, so that all that is missing can be asked for.
  const setup = JSON.parse(store.place.setup);
  const hasSides = store.session.setup.inputs.some(({ side_file }) => side_file);
  fields.set("setup", await pack(JSON.stringify(hasSides ? store.session.setup : setup)));
  const link = new URL(`#${fields}`, location.href).href;
  const caveat = urls.every(Boolean)
    ? ""
    : " Its files have no address, so it asks for them where they are not at hand.";
  let text = "The link is copied.";
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    text = `Copy this link: ${link}`;
  }
  status.notify({ kind: "info", text: text + caveat });
}

/**
 * Gives those that could be fetched, and why each of the others could not.
 * @param {Pick<Parts, "store" | "status">} parts
 * @param {string[]} urls
 */
function fetchAll({ store, status }, urls) {
  return status.busyWith("Fetching", async (signal, progress) => {
    const [files, failures] = [/** @type {File[]} */ ([]), /** @type {string[]} */ ([])];
    for (const [index, url] of urls.entries()) {
      progress(index / urls.length);
      const response = await fetch(url, { signal, credentials: "omit" }).catch(() =>
        signal.throwIfAborted(),
      );
      if (!response?.ok) {
        failures.push(
          `${url}: it cannot be fetched (${response?.status ?? "its server must allow other sites to read it"}).`,
        );
        continue;
      }
      const blob = await response.blob();
      const address = new URL(url, location.href);
      store.files.urls[await sha256Of(url, blob)] = address.href;
      files.push(new File([blob], decodeURIComponent(bareName(address.pathname))));
    }
    return { files, failures };
  });
}

/**
 * @param {Parts} parts
 * @param {string[]} urls
 */
export async function openUrls(parts, urls) {
  const { files, failures } = await fetchAll(parts, urls);
  await openFiles(parts, files, "linked");
  if (files.length === 0 && failures.length > 0) throw new Error(failures.join(" "));
  for (const text of failures) parts.status.add(text, "error");
}

/**
 * @param {Pick<Parts, "store" | "view">} parts
 * @param {URLSearchParams} fields
 */
async function goToMoment({ store, view }, fields) {
  await store.transport.seek(Number(fields.get("frame")) || 0);
  const numbers = fields.get("camera")?.split(",").map(Number) ?? [];
  const [x, y, z, yaw_deg, pitch_deg, distance_m, follow] = numbers;
  const viewpoint = CAMERAS.find((name) => name === fields.get("viewpoint"));
  const camera = {
    target_m: [x, y, z],
    yaw_deg,
    pitch_deg,
    distance_m,
    follow: follow === 1,
    viewpoint,
  };
  const shown = fields.get("show")?.split(",");
  const switches = Object.entries(PLAIN).filter(([, usual]) => typeof usual === "boolean");
  const overlays = shown && {
    ...Object.fromEntries(switches.map(([name]) => [name, shown.includes(name)])),
    ghost:
      /** @type {const} */ (["over", "hidden"]).find((place) => place === fields.get("ghost")) ??
      PLAIN.ghost,
    pass: fields.get("pass"),
  };
  view.restore({
    camera: numbers.every(Number.isFinite) ? camera : null,
    overlays,
    joint: fields.get("joint"),
  });
}

/**
 * Does what the address asks, and then clears it, so that a reload goes on from wherever the reviewer is.
 * @param {Parts} parts
 */
export async function followAddress(parts) {
  const { store, status, checks } = parts;
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.size === 0) return;
  const clear = () => history.replaceState(null, "", location.pathname + location.search);
  await status.attempt(async () => {
    const [packed, urls] = [fields.get("setup"), fields.getAll("open")];
    if (!packed) return openUrls(parts, urls).then(() => goToMoment(parts, fields));
    const [setup, { files, failures }] = [await unpack(packed), await fetchAll(parts, urls)];
    for (const file of files) await store.files.add(file.name, file);
    await store.files.store([JSON.parse(setup)]).catch(() => {});
    const go = async () => {
      if (
        !(await hasFilesOf(
          parts,
          setup,
          `frame ${Number(fields.get("frame")) || 0} of the link`,
          go,
        ))
      )
        return;
      clear();
      await store.run({ type: "visit", setup, label: "opening of a link" });
      checks.judge(null);
      await goToMoment(parts, fields);
    };
    await go();
    if (status.notice?.awaits) for (const text of failures) status.add(text, "error");
  });
  // One that waits for its files asks again after a reload, unless the reviewer has gone on.
  if (!status.notice?.awaits) return clear();
  const { hash } = location;
  store.watchers.push(() => location.hash === hash && clear());
}
