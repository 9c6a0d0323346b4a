// What a reviewer takes away.
import { zipFlags } from "#core";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function exportJson(app) {
  download(app, app.flags.text, "flags.json");
}

/** @param {App} app */
export async function exportZip(app) {
  await app.files.recall(Object.values(app.flags.file.setups));
  const zip = zipFlags(app.flags.text, app.files.library);
  download(app, zip.bytes, "flags.zip");
  if (zip.missing.length > 0) {
    app.notify({
      kind: "error",
      text: `The zip holds every flag, but lacks ${zip.missing.join(", ")}, which this browser does not have.`,
    });
  }
  zip.free();
}

/**
 * The solved motion, a key a frame.
 * @param {App} app
 * @param {"glb" | "bvh"} format
 */
export function exportSolved(app, format) {
  download(app, app.session.review.bake(format === "bvh"), `solved.${format}`);
}

/**
 * @param {App} app
 * @param {string | Uint8Array} content
 * @param {string} ending Put after the take's name.
 */
function download(app, content, ending) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)]));
  const stem = app.session.inspection.name.replace(/\.[^.]*$/, "");
  Object.assign(document.createElement("a"), { href, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
