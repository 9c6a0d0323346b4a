// Reads dropped files, and tells what each is. One that cannot be used costs only itself.
import { bytesOf, isLongCapture, sha256Of } from "../core/contents.js";
import { isCancellation, isPanic, messageOf } from "../core/errors.js";
import { isModel, isSideFile, mayHaveMesh, mayHaveSideFiles } from "../core/formats.js";
import {
  checkSize,
  holdsCheckpoint,
  holdsFlags,
  holdsSetup,
  isChannels,
  isModule,
  readFlags,
} from "../core/index.js";
import { loadRest } from "../core/rest.js";

/** @import { NamedFile } from "#types" */
/** @import { Content } from "../core/contents.js" */
/** @import { Files } from "../platform/files.js" */
/** @import { CheckpointFile } from "./checkpoints.js" */

/** Of more takes than this, only a few are read at once. */
const FEW = 4;

/**
 * The models to read at once, and those that can wait: all but the first few and the largest, which may be the character.
 * @template {{name: string, size?: number | null}} Model
 * @param {Model[]} models
 */
export function readFirst(models) {
  const bySize = models
    .filter(({ name }) => mayHaveMesh(name))
    .sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
  const first = new Set([...models.slice(0, FEW), ...bySize.slice(0, FEW)]);
  return [models.filter((model) => first.has(model)), models.filter((model) => !first.has(model))];
}

/** Each file of a drop is in exactly one of these. */
export class Drop {
  /** @type {NamedFile[]} */
  models = [];
  /** @type {NamedFile[]} Models that wait in storage. */
  unread = [];
  /** @type {NamedFile[]} */
  sides = [];
  /** @type {NamedFile[]} Solver modules. Beside one, every other file is one of `sides`, for it to load. */
  modules = [];
  /** @type {NamedFile[]} */
  channels = [];
  /** @type {string[]} The texts of flags files. */
  flags = [];
  /** @type {CheckpointFile[]} */
  setups = [];
  /** @type {CheckpointFile[]} */
  checkpoints = [];
  /** @type {string[]} The names of those that are of no kind that Stillpoint knows. */
  strays = [];
  /** @type {string[]} Why each of the rest cannot be used. */
  failures = [];
  /** @type {unknown} Why the storage would not take one. */
  refusal = null;

  /**
   * @param {File[]} dropped
   * @param {Files} files
   * @param {boolean} areChannels Whether they were given as telemetry, whatever their names.
   * @param {(share: number) => void} progress It may throw, to cancel.
   */
  static async read(dropped, files, areChannels, progress) {
    await loadRest();
    const drop = new Drop();
    const models = dropped.filter(({ name }) => isModel(name));
    const hasModule = dropped.some(({ name }) => isModule(name));
    const mayHavePrompt = models.some(({ name }) => mayHaveSideFiles(name));
    const waiting = new Set(readFirst(models)[1]);
    for (const [index, file] of dropped.entries()) {
      const { name } = file;
      /** @param {number} share */
      const within = (share) => progress((index + share) / dropped.length);
      /**
       * @param {NamedFile[]} kind
       * @param {Content} content
       */
      const keep = async (kind, content) => {
        const sha256 = await (kind === drop.unread
          ? sha256Of(name, content)
          : files.add(name, content, within));
        kind.push({ name, sha256 });
        if (dropped.length > 1)
          await files
            .hold(name, sha256, content)
            .catch((refusal) => Object.assign(drop, { refusal }));
      };
      const isLog = !hasModule && (areChannels ? !isModel(name) : isChannels(name));
      // Any program may write a `meta.json`.
      const isSide = isSideFile(name) && (mayHavePrompt || !/\.json$/i.test(name));
      const isKnown = hasModule || isLog || isModel(name) || isSide || /\.(json|zip)$/i.test(name);
      // A model may have any ending, but among others that is too unlikely to read it for.
      if (!isKnown && (models.length > 0 || name.includes("/"))) {
        drop.strays.push(name);
        continue;
      }
      try {
        within(0);
        checkSize(name, file.size);
        let kind = waiting.has(file) ? drop.unread : drop.models;
        if (hasModule || isSide) kind = isModule(name) ? drop.modules : drop.sides;
        if (isLog) kind = drop.channels;
        if (isLongCapture(name, file)) {
          await keep(kind, file);
          continue;
        }
        const bytes = await bytesOf(name, file);
        if (isLog) await keep(kind, bytes);
        else if (holdsFlags(name, bytes)) drop.flags.push(readFlags(name, bytes, files.library));
        else if (holdsCheckpoint(name, bytes)) drop.checkpoints.push({ name, bytes });
        else if (!/\.json$/i.test(name) || isSide) await keep(kind, bytes);
        else if (holdsSetup(name, bytes) || dropped.length === 1) drop.setups.push({ name, bytes });
        else if (hasModule) await keep(kind, bytes);
        else drop.strays.push(name);
      } catch (error) {
        if (isCancellation(error) || isPanic(error)) throw error;
        drop.failures.push(messageOf(error));
      }
    }
    return drop;
  }
}
