// A model finds its buffers and images by name, and many models use the same names.
import { bytesOf, sha256Of } from "../core/contents.js";
import { isModel, isSideFile, mayHaveSideFiles } from "../core/formats.js";
import { isModule } from "../core/index.js";
import { filesIn } from "../core/setups.js";

/** @import { Store } from "./store.js" */

/**
 * The dropped files, in a folder of their own where a lone model's side files have the names of
 * another model's that stays open.
 * @param {Store} store
 * @param {File[]} files
 * @param {boolean} isCharacter Whether they were given as that.
 */
export async function keptApart(store, files, isCharacter) {
  const [model, ...others] = files.filter(({ name }) => isModel(name));
  if (files.some(({ name }) => isModule(name))) return files;
  if (!model || others.length > 0 || !mayHaveSideFiles(model.name)) return files;
  const open = [...store.queued, ...filesIn(store.session.setup)];
  /** @param {File} file */
  const clashes = (file) => isSideFile(file.name) && open.some(({ name }) => name === file.name);
  const models = new Set(open.map(({ name }) => name).filter(isModel));
  const replacesAll = !isCharacter && models.size === 1 && models.has(model.name);
  if (replacesAll || !files.some(clashes)) return files;
  const own = await sha256Of(model.name, await bytesOf(model.name, model));
  if (open.some(({ name, sha256 }) => name === model.name && sha256 === own)) return files;
  return files.map((file) => new File([file], `${own.slice(0, 6)}/${file.name}`));
}
