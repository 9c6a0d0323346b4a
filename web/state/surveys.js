import { sha256OfText } from "../core/contents.js";
import { isCancellation, messageOf } from "../core/errors.js";
import { ownerOf } from "../core/index.js";

/** @import { Layer, NamedFile } from "#types" */
/** @import { Surveyed } from "../core/jobs.js" */
/** @import { Store } from "./store.js" */
/** @typedef {Surveyed & {stamp?: string}} Row `stamp` stands for all that it was checked with. */

/** @param {NamedFile} file */
const keyOf = ({ name, sha256 }) => `${name} ${sha256}`;

/** @param {unknown} value */
const digest = (value) => sha256OfText(JSON.stringify(value)).slice(0, 12);

/** What the checks say of each clip in the queue. They run on one file at a time, in the background. */
export class Surveys {
  /** @type {Record<string, Row[]>} By file. Replaced whole by each change. */
  known = {};
  /** @type {{key: string, rows: Row[], stop: AbortController} | null} */
  running = null;
  #store;
  #onChange;

  /**
   * @param {Store} store
   * @param {() => void} onChange
   */
  constructor(store, onChange) {
    this.#store = store;
    this.#onChange = onChange;
  }

  /**
   * Those that are done, or none before the first.
   * @param {NamedFile} file
   * @returns {Row[] | undefined}
   */
  of(file) {
    return this.known[keyOf(file)];
  }

  /**
   * Those of a first survey that is still under way.
   * @param {NamedFile} file
   */
  soFar(file) {
    return this.running?.key === keyOf(file) ? this.running.rows : [];
  }

  /**
   * Gives the stamp that a clip's survey would have now.
   * @param {Layer | null} layer
   * @returns {(file: NamedFile, clip: number) => string}
   */
  stamper(layer) {
    const { corrections, base, reviewer } = this.#store.surroundings;
    const character = this.#store.consult((own) => own.character()).result;
    const body = character && [character.sha256, corrections[ownerOf(character)]];
    const settings = base.replace(/"(path|sha256)": ".*"/g, "");
    const common = digest([settings, corrections[reviewer], body, layer]);
    const edited = new Set(Object.keys(corrections).map((owner) => owner.split("/")[0]));
    return (file, clip) => {
      const owner = edited.has(file.name.split("/").at(-1) ?? "") && ownerOf(file);
      const own = owner ? ["", `/${clip}`, "/tree"].map((part) => corrections[owner + part]) : [];
      // A dropped file has the waivers of its earlier exports.
      const handedOn = corrections[`exports:${file.name}`];
      if (handedOn) own.push(handedOn);
      return own.some(Boolean) ? common + digest(own) : common;
    };
  }

  /**
   * Keeps only those of `files`.
   * @param {NamedFile[]} files
   */
  keepOnly(files) {
    const keys = new Set(files.map(keyOf));
    if (!keys.has(this.running?.key ?? "")) this.running?.stop.abort();
    if (Object.keys(this.known).some((key) => !keys.has(key)))
      this.known = Object.fromEntries(Object.entries(this.known).filter(([key]) => keys.has(key)));
  }

  /**
   * @param {NamedFile} file
   * @param {number[] | null} clips With none, all.
   * @param {Layer | null} layer
   */
  async run(file, clips, layer) {
    const [store, key, stampOf] = [this.#store, keyOf(file), this.stamper(layer)];
    /** @param {Surveyed[]} rows */
    const stamped = (rows) => rows.map((row) => ({ ...row, stamp: stampOf(file, row.clip) }));
    const stop = new AbortController();
    this.running = { key, rows: [], stop };
    const job = { surroundings: store.surroundings, file, clips, layer };
    const rows = await store.files
      .inWorker({ kind: "survey", ...job }, store.filesFor(file), stop.signal, (rows) => {
        this.running = { key, rows: stamped(rows), stop };
        this.#onChange();
      })
      .catch((error) =>
        isCancellation(error)
          ? null
          : (clips ?? [0]).map((clip) => ({ clip, error: messageOf(error) })),
      );
    if (rows) {
      const others = clips ? (this.of(file) ?? []).filter(({ clip }) => !clips.includes(clip)) : [];
      this.known = {
        ...this.known,
        [key]: [...others, ...stamped(rows)].sort((a, b) => a.clip - b.clip),
      };
    }
    this.running = null;
    this.#onChange();
  }
}
