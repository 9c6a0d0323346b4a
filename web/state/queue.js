import { isModel } from "../core/formats.js";
import { isModule } from "../core/index.js";
import { isOneFile } from "./place.js";
import { hasWords } from "./search.js";
import { Surveys } from "./surveys.js";
import { verdictFinder } from "./verdicts.js";

/** @import { Decision, NamedFile } from "#types" */
/** @import { Checks } from "./checks.js" */
/** @import { Status } from "./status.js" */
/** @import { Store } from "./store.js" */
/** @import { Row } from "./surveys.js" */

/**
 * @typedef {Row & {key: string, file: NamedFile, title: string, isStale: boolean, decision?: Decision | null}} Item
 *   One clip of one file. Its figures are stale where an edit has come after them.
 */

/** A character often comes with its T-pose as a clip of a frame or two. */
const LONGEST_POSE_S = 0.1;

/** The takes that wait for a verdict: the files that were opened together, and the clips of each. */
export class Queue {
  search = "";
  isWorstFirst = true;
  /** Whether the reviewer chose the take on screen. One that merely opened first is no place in the ranking. */
  hasMoved = false;
  /** @type {Set<string>} The keys of those that are ticked, to be put side by side. */
  ticked = new Set();
  /** @type {{from: unknown[], all: Item[]}} */
  #listed = { from: [], all: [] };
  #moves = Promise.resolve();
  #store;
  #checks;

  /**
   * @param {Store} store
   * @param {Checks} checks
   * @param {Status} status
   */
  constructor(store, checks, status) {
    this.#store = store;
    this.#checks = checks;
    this.surveys = new Surveys(store, () => status.changed());
  }

  /** With the one on screen, and without a character that has no motion. */
  get #files() {
    const { queued, take } = this.#store;
    const character = this.#store.consult((own) => own.character()).result;
    /** @param {(typeof queued)[number]} file */
    const isOnlyBody = (file) =>
      file.sha256 === character?.sha256 &&
      (file.isBody ||
        this.surveys.of(file)?.every(({ duration = 1 }) => duration <= LONGEST_POSE_S));
    const files = queued.filter(
      (file) => isModule(file.name) || (isModel(file.name) && !file.isLoaded && !isOnlyBody(file)),
    );
    const isListed = files.some((file) => isOneFile(file, take.file));
    return isListed || !take.file.sha256 ? files : [take.file, ...files];
  }

  /** @returns {Item[]} */
  get all() {
    const { place, session, flags, corrections, given } = this.#store;
    const { known, running } = this.surveys;
    const from = [
      place,
      session,
      flags.file,
      corrections.all,
      given.queue,
      given.inputs,
      known,
      running,
      this.#checks.chosenLayer,
    ];
    if (from.some((part, at) => part !== this.#listed.from[at]))
      this.#listed = { from, all: this.#list() };
    return this.#listed.all;
  }

  #list() {
    const { session, place, take } = this.#store;
    const verdictOn = verdictFinder(this.#store);
    const [files, stampOf] = [this.#files, this.surveys.stamper(this.#checks.chosenLayer)];
    return files.flatMap((file) => {
      const isOpen = !place.problem && isOneFile(file, take.file);
      const clips = isOpen
        ? session.inspection.clips.map(({ index, ...rest }) => ({ clip: index, ...rest }))
        : [];
      const soFar = this.surveys.soFar(file);
      /** @type {Row[]} */
      const known = this.surveys.of(file) ?? [
        ...soFar,
        ...(clips[0] ? clips : [{ clip: 0 }]).slice(soFar.length),
      ];
      // An FBX often has an empty take beside the real one.
      const rows =
        /\.fbx$/i.test(file.name) && known.some(({ duration }) => duration)
          ? known.filter(({ duration }) => duration !== 0)
          : known;
      const namesakes = Map.groupBy(rows, ({ name }) => name);
      return rows.map((row) => {
        const isRepeated = Number(namesakes.get(row.name)?.length) > 1;
        const clip = row.name
          ? `${isRepeated ? `${row.clip}: ` : ""}${row.name}`
          : `clip ${row.clip}`;
        return {
          ...row,
          file,
          key: `${file.name} ${file.sha256} ${row.clip}`,
          title:
            rows.length === 1 ? file.name : files.length === 1 ? clip : `${file.name}: ${clip}`,
          isStale: row.stamp !== undefined && row.stamp !== stampOf(file, row.clip),
          decision: verdictOn(file, row.clip)?.decision,
        };
      });
    });
  }

  /** Those that match the search, in the order chosen. */
  get items() {
    /** @param {Item} item */
    const matches = ({ title, worst, decision }) =>
      hasWords(`${title} ${worst ?? ""} ${decision ?? "undecided"}`, this.search);
    /** @param {Item} item */
    const badness = ({ error, severity }) => (error ? Number.MAX_VALUE : (severity ?? -1));
    return this.all
      .filter(matches)
      .sort((a, b) => (this.isWorstFirst ? badness(b) - badness(a) : 0));
  }

  get present() {
    const { file, clip } = this.#store.take;
    const open = this.all.filter((item) => item.clip === clip && isOneFile(item.file, file));
    return open.find((item) => item.file.name === file.name) ?? open.at(0);
  }

  /**
   * Opens a take as it was left.
   * @param {Pick<Item, "file" | "clip" | "stamp" | "duration">} item
   * @param {boolean} [isStep] Whether Undo takes it back. By default it does for a change of clip.
   */
  show({ file, clip, stamp, duration }, isStep = isOneFile(file, this.#store.place.take.file)) {
    this.hasMoved = true;
    const isKnown = stamp !== undefined || duration !== undefined;
    return this.#store.run({
      type: "show",
      file,
      clip: isKnown ? clip : undefined,
      label: isStep ? "change of clip" : undefined,
    });
  }

  /** Those that are ticked and still there. */
  get compared() {
    return this.all.filter(({ key }) => this.ticked.has(key));
  }

  /** Plays them on one clock. */
  compare() {
    this.hasMoved = true;
    const takes = this.compared.map(({ file, clip }) => ({ file, clip }));
    return this.#store.run({ type: "sideBySide", takes });
  }

  /**
   * Among several actors it is an edit of the chosen one, and not the next take.
   * @param {number} clip Of the file on screen.
   */
  showClip(clip) {
    const { take, session } = this.#store;
    return session.setup.actors.length > 1
      ? this.#store.run({
          type: "edit",
          label: "change of clip",
          edit: { take: { ...take, clip } },
        })
      : this.show({ file: take.file, clip, duration: 0 });
  }

  /**
   * The others, from the one after the present one and round.
   * @param {Item[]} line
   */
  #after(line) {
    const here = this.present?.key;
    const at = this.hasMoved || !this.isWorstFirst ? line.findIndex(({ key }) => key === here) : -1;
    return [...line.slice(at + 1), ...line.slice(0, Math.max(0, at))].filter(
      ({ key }) => key !== here,
    );
  }

  /**
   * Goes on to the next or the previous take that can be opened. Each press counts, however quick.
   * @param {1 | -1} direction
   */
  advance(direction) {
    const moved = this.#moves.then(async () => {
      const line = direction > 0 ? this.items : this.items.toReversed();
      const next = this.#after(line).find(({ error }) => !error);
      if (next) await this.show(next);
    });
    this.#moves = moved.catch(() => {});
    return moved;
  }

  /**
   * Gives the take on screen a verdict and goes on, or takes the same verdict back.
   * @param {Decision} decision
   * @param {string} author
   */
  async decide(decision, author) {
    const item = this.present;
    // A second press, before the next take is there, is meant for neither.
    if (!item || this.#store.isLeaving) return;
    const isRetracted = item.decision === decision;
    const open = this.#after(this.items).filter(({ decision }) => !decision);
    // Those that cannot be opened come last, so that they too get a verdict.
    // In a comparison, the others are still to be judged.
    const stays =
      isRetracted || (this.ticked.has(item.key) && this.#store.session.setup.actors.length > 1);
    const next = !stays && (open.find(({ error }) => !error) ?? open[0]);
    await Promise.all([
      this.#store.run({
        type: "verdict",
        decision: isRetracted ? null : decision,
        author: author || null,
      }),
      next && this.show(next, false),
    ]);
  }

  /** Runs the checks on the next file that lacks them, or whose figures are stale. */
  rank() {
    const { all, surveys } = this;
    surveys.keepOnly([...this.#store.queued, this.#store.take.file]);
    if (surveys.running) return;
    const layer = this.#checks.chosenLayer;
    const unknown = all.find(({ file }) => !surveys.of(file));
    if (unknown) return surveys.run(unknown.file, null, layer);
    const stale = all.filter(({ isStale }) => isStale);
    const own = stale.filter(({ file }) => file === stale[0].file).map(({ clip }) => clip);
    if (own.length > 0) return surveys.run(stale[0].file, own, layer);
  }

  rankAgain() {
    const { surveys } = this;
    const unstamped = Object.entries(surveys.known).map(([key, rows]) => [
      key,
      rows.map((row) => ({ ...row, stamp: "" })),
    ]);
    surveys.known = Object.fromEntries(unstamped);
  }
}
