// What a reviewer takes away.
import { bytesOf } from "../core/contents.js";
import {
  flagsAsCsv,
  flagsAsHtml,
  flagsAsMarkdown,
  Library,
  Review,
  setupOfFlag,
  zipFlags,
} from "../core/index.js";
import { filesIn } from "../core/setups.js";
import { download } from "../platform/download.js";

/** @import { Parts } from "./parts.js" */
/** @import { Store } from "./store.js" */

/**
 * @param {Pick<Store, "session">} store
 * @param {string} ending Put after the take's name.
 * @param {string | Uint8Array} content
 */
export const save = ({ session }, ending, content) =>
  download(`${session.inspection.name.replace(/(\.solver)?\.[^.]*$/, "")}.${ending}`, content);

/** @param {Store} store */
export const exportJson = (store) => save(store, "flags.json", store.flags.text);

/**
 * From the page's own copy, for when the core has stopped.
 * @param {Store} store
 */
export const rescueFlags = (store) =>
  save(store, "flags.json", `${JSON.stringify(store.flags.file, null, 2)}\n`);

/** @param {Parts<"store" | "status">} parts */
export async function exportZip({ store, status }) {
  // The page's own library lacks the bytes of a long capture.
  const [{ text, file }, library] = [store.flags, new Library()];
  let zip;
  try {
    for (const { name, content } of await store.files.copies(filesIn(file.setups)))
      library.add(name, await bytesOf(name, content));
    zip = zipFlags(text, library);
  } finally {
    library.free();
  }
  save(store, "flags.zip", zip.bytes);
  if (zip.missing.length > 0) {
    status.notify({
      kind: "error",
      text: `The zip holds every flag, but lacks ${zip.missing.join(", ")}, which this browser does not have.`,
    });
  }
  zip.free();
}

/**
 * Flags for people who have no Stillpoint.
 * @param {Parts<"store" | "status" | "view">} parts
 * @param {"md" | "csv" | "html"} format
 */
export async function exportNotes(parts, format) {
  const { store, status } = parts;
  const { text, file } = store.flags;
  if (format !== "html")
    return save(
      store,
      `notes.${format}`,
      format === "md" ? flagsAsMarkdown(text) : flagsAsCsv(text),
    );
  const pictures = await picturesOfFlags(parts);
  save(store, "notes.html", flagsAsHtml(text, pictures));
  const lacking = file.flags.length - pictures.size;
  if (lacking > 0)
    status.notify({
      kind: "error",
      text: `The page holds every flag, but ${lacking} of them could not be drawn.`,
    });
}

/**
 * A PNG of each flag whose files are here, by its id.
 * @param {Parts<"store" | "view">} parts
 */
async function picturesOfFlags({ store, view }) {
  const { text, file } = store.flags;
  await store.files.recall(filesIn(file.setups));
  /** @type {Map<string, Uint8Array>} */
  const pictures = new Map();
  for (const flags of Map.groupBy(file.flags, ({ setup, actor }) => `${setup} ${actor}`).values()) {
    let review;
    try {
      const setup = setupOfFlag(text, flags[0].id);
      review = await store.files.withRuns(() => new Review(setup, store.files.library));
    } catch {
      continue;
    }
    const urls = view.photograph(flags, {
      size: [960, 600],
      type: "image/png",
      review,
      hasCaptions: true,
    });
    for (const [index, url] of urls.entries())
      pictures.set(
        flags[index].id,
        Uint8Array.from(atob(url.split(",")[1]), (letter) => letter.charCodeAt(0)),
      );
    review.free();
  }
  return pictures;
}
