// Takes files and folders that are dragged onto the page.
import { MOST_FILES, openFiles } from "../../state/opening.js";

/** @import { Parts, Purpose } from "../../state/opening.js" */

/** @param {Parts} parts */
export function acceptDrops(parts) {
  const { classList } = document.body;
  /** @param {Event} event */
  const zoneOf = ({ target }) =>
    target instanceof Element ? target.closest("[data-purpose]") : null;
  /** @param {DragEvent} event */
  const aim = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
    for (const zone of document.querySelectorAll("[data-purpose]"))
      zone.classList.toggle("aimed", zone === zoneOf(event));
  };
  addEventListener("dragenter", aim);
  addEventListener("dragover", aim);
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const purpose = /** @type {Purpose} */ (zoneOf(event)?.getAttribute("data-purpose") ?? "any");
    // The browser takes the items back when this handler returns.
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory
        ? filesIn(entry)
        : [item.getAsFile()].filter((file) => file !== null);
    });
    Promise.all(found).then(
      (all) =>
        all.flat().length > 0
          ? openFiles(parts, all.flat(), purpose)
          : parts.status.notify({ kind: "error", text: "That folder is empty." }),
      (error) => parts.status.attempt(() => Promise.reject(error)),
    );
  });
}

/**
 * Each is named by its path, so that side files of one name in two folders are told apart.
 * @param {FileSystemEntry} folder
 */
async function filesIn(folder) {
  const [files, waiting] = [/** @type {File[]} */ ([]), [folder]];
  for (const entry of waiting) {
    if (entry.isDirectory) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} */
      const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await more(); batch.length > 0; batch = await more()) {
        waiting.push(...batch.filter(({ name }) => !name.startsWith(".")));
      }
      if (waiting.length > MOST_FILES)
        throw new Error(
          `${folder.name}: it holds over ${MOST_FILES} files. Drop a smaller folder.`,
        );
    } else {
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      files.push(new File([file], entry.fullPath.slice(1)));
    }
  }
  return files.sort((a, b) => a.name.localeCompare(b.name));
}
