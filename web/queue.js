import { isCancellation, isPanic, messageOf } from "./errors.js";
import { asInputs } from "./files.js";
import { now } from "./flag-edits.js";
import { isTake, mayHaveSideFiles } from "./formats.js";
import { inWorker } from "./jobs.js";
import { hasWords } from "./search.js";
import { recall, recallLatest, remember } from "./storage.js";
import { bareName, takeOf, withClip, withFilesOf, withNextTake } from "./takes.js";

/** @import { App, Session } from "./app.js" */
/** @import { Decision, NamedFile, Surveyed } from "./types.js" */

/** @typedef {Surveyed & {key: string, file: NamedFile, title: string, decision?: Decision | null}} Item One clip of one file. */

/**
 * @typedef {object} Kept What a reload brings back.
 * @property {string} source Tells one folder and its options from another.
 * @property {NamedFile[]} files Takes and their side files.
 * @property {Record<string, Surveyed[]>} surveys By the file's hash.
 * @property {Record<string, string>} setups Those that were edited, by `editsKey`.
 * @property {string | null} at An item's key.
 */

/** @returns {Kept} */
const nothing = () => ({ source: "", files: [], surveys: {}, setups: {}, at: null });

/**
 * @param {NamedFile} file
 * @param {number} clip
 */
const keyOf = ({ name, sha256 }, clip) => `${name} ${sha256} ${clip}`;

/**
 * A take's edited setup outlives a new export of it.
 * @param {Pick<Item, "file" | "clip">} item
 */
const editsKey = ({ file, clip }) => `${file.name} ${clip}`;

/** The takes that wait for a verdict: the files that were opened together, and the clips of each. */
export class Queue {
  search = "";
  isWorstFirst = true;
  #kept = nothing();
  /** @type {Session | null} The one that another take is about to replace. */
  #leaving = null;
  /** @type {{sha256: string, rows: Surveyed[], stop: AbortController} | null} */
  #surveying = null;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  get files() {
    return this.#kept.files;
  }

  /** Whether its files came from the reviewer, and not from `stillpoint open`. */
  get wasDropped() {
    return this.files.length > 0 && !this.#kept.source;
  }

  /**
   * @param {NamedFile[]} files
   * @param {string} [source] What was known of the same source is kept.
   */
  fill(files, source = "") {
    this.#surveying?.stop.abort();
    this.#kept = {
      ...(source && source === this.#kept.source ? this.#kept : nothing()),
      files,
      source,
    };
    this.#save();
  }

  restore() {
    this.#kept = { ...nothing(), ...recall("stillpoint.queue") };
  }

  /** The take that was left open, unless it is on screen as it was left. */
  get leftOff() {
    const { all, present } = this;
    const item = all.find(({ key }) => key === this.#kept.at) ?? present;
    return item && (item.key !== present?.key || this.#kept.setups[editsKey(item)]) ? item : null;
  }

  /** Where the take on screen was edited before, offers to bring that back. */
  offerEdits() {
    const [app, { present }] = [this.#app, this];
    const edited = present && this.#kept.setups[editsKey(present)];
    if (!edited || edited === app.session.asked) return;
    const action = { label: "Restore my edits", run: () => app.attempt(() => this.show(present)) };
    app.notice ??= { kind: "info", text: "You edited this take's setup last time.", action };
  }

  /** @param {NamedFile} file */
  #isOpen({ name, sha256 }) {
    const take = takeOf(this.#app.session.setup);
    return take.sha256 === sha256 && take.name === bareName(name);
  }

  /** With the one on screen, and without the character. */
  get #takes() {
    const { setup, inspection } = this.#app.session;
    /** @param {NamedFile} file A take with a mesh may be lending it to the next. */
    const isCharacter = ({ name, sha256 }) =>
      bareName(name) === inspection.character?.name &&
      !this.#kept.surveys[sha256]?.some(({ duration }) => duration);
    const takes = this.files.filter((file) => isTake(file.name) && !isCharacter(file));
    const { name, sha256 } = takeOf(setup);
    return !sha256 || takes.some((file) => this.#isOpen(file))
      ? takes
      : [{ name, sha256 }, ...takes];
  }

  /** @returns {Item[]} */
  get all() {
    const { session, flags } = this.#app;
    const decisions = new Map(
      flags.file.verdicts?.map(({ take, sha256, clip, decision }) => [
        `${take} ${sha256} ${clip}`,
        decision,
      ]),
    );
    const takes = this.#takes;
    return takes.flatMap((file) => {
      const partial = this.#surveying?.sha256 === file.sha256 ? this.#surveying.rows : [];
      const own = this.#isOpen(file)
        ? session.inspection.clips.map(({ index, ...rest }) => ({ clip: index, ...rest }))
        : [{ clip: 0 }];
      /** @type {Surveyed[]} */
      const known = this.#kept.surveys[file.sha256] ?? [...partial, ...own.slice(partial.length)];
      // An FBX often has an empty take beside the real one.
      const rows =
        /\.fbx$/i.test(file.name) && known.some(({ duration }) => duration)
          ? known.filter(({ duration }) => duration !== 0)
          : known;
      return rows.map((row) => {
        const clip = row.name || `clip ${row.clip}`;
        const title =
          rows.length === 1 ? file.name : takes.length === 1 ? clip : `${file.name}: ${clip}`;
        const decision = decisions.get(`${bareName(file.name)} ${file.sha256} ${row.clip}`);
        return { ...row, file, title, decision, key: keyOf(file, row.clip) };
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
    const open = this.all.filter(
      ({ file, clip }) => this.#isOpen(file) && clip === this.#app.session.inspection.clip,
    );
    return open.find(({ key }) => key === this.#kept.at) ?? open.at(0);
  }

  /**
   * What `file` needs beside the present review's own inputs.
   * @param {NamedFile} file
   */
  #needs(file) {
    const folder = file.name.slice(0, file.name.lastIndexOf("/") + 1);
    const sides = mayHaveSideFiles(file.name)
      ? this.files.filter(({ name }) => name.startsWith(folder) && !isTake(name))
      : [];
    const { session, link } = this.#app;
    const files = [...(link?.folder ? link.launch.inputs : []), ...sides, file];
    return [session.setup, asInputs(files)];
  }

  get #succession() {
    const { session, link } = this.#app;
    const given = link?.folder && this.#kept.source ? link.launch.setup : undefined;
    return { asked: session.asked, isHumanoid: session.inspection.is_humanoid, given };
  }

  /**
   * Opens a take with the settings that it was left with, or else with the present ones.
   * @param {Pick<Item, "file" | "clip" | "key" | "duration">} item
   */
  async show(item) {
    const [{ session }, { at }] = [this.#app, this.#kept];
    const { playing } = session.transport;
    this.#leaving = session;
    this.#kept.at = item.key;
    try {
      await this.#open(item);
    } finally {
      if (this.#leaving === session) this.#leaving = null;
      if (this.#app.session === session && this.#kept.at === item.key) this.#kept.at = at;
      this.#save();
    }
    if (playing) this.#app.transport.play();
  }

  /** @param {Pick<Item, "file" | "clip" | "duration">} item */
  async #open({ file, clip, duration }) {
    const app = this.#app;
    const { library } = app.files;
    await app.files.recall(this.#needs(file));
    const whole = this.#isOpen(file)
      ? app.session.asked
      : withNextTake(this.#succession, file.name, library);
    const fresh = duration === undefined ? whole : withClip(whole, clip);
    const edited = this.#kept.setups[editsKey({ file, clip })];
    if (!edited) return app.open(fresh);
    try {
      await app.open(withFilesOf(edited, fresh, library));
    } catch (error) {
      if (isCancellation(error) || isPanic(error)) throw error;
      await app.open(fresh);
      app.notify({
        kind: "error",
        text: `Your edits to this take no longer fit it. ${messageOf(error)}`,
      });
    }
  }

  /** @param {number} clip Of the file on screen. */
  async showClip(clip) {
    const file = this.present?.file ?? this.#takes.find((file) => this.#isOpen(file));
    if (file) await this.show({ file, clip, key: keyOf(file, clip), duration: 0 });
  }

  /**
   * Goes on to the next or the previous take that can be opened.
   * @param {1 | -1} direction
   * @param {(item: Item) => boolean} [wanted]
   * @param {Item[]} [items]
   */
  async advance(direction, wanted = () => true, items = this.items) {
    const [here, line] = [this.present?.key, direction > 0 ? items : items.toReversed()];
    // The take that merely opened first is no place in the ranking.
    const at = this.#kept.at || !this.isWorstFirst ? line.findIndex(({ key }) => key === here) : -1;
    const next = [...line.slice(at + 1), ...line.slice(0, Math.max(0, at))].find(
      (item) => item.key !== here && !item.error && wanted(item),
    );
    if (next) await this.show(next);
  }

  /**
   * Gives the take on screen a verdict and goes on, or takes the same verdict back.
   * @param {Decision} decision
   */
  async decide(decision) {
    const [app, item, items] = [this.#app, this.present, this.items];
    // A second press, before the next take is there, is meant for neither.
    if (!item || this.#leaving === app.session) return;
    const verdict = {
      take: bareName(item.file.name),
      sha256: item.file.sha256,
      clip: item.clip,
      author: app.preferences.author || null,
      created: now(),
    };
    const isRetracted = item.decision === decision;
    app.editFlags(
      "verdict",
      { kind: "verdict", verdict: { ...verdict, decision: isRetracted ? null : decision } },
      { kind: "verdict", verdict: { ...verdict, decision: item.decision ?? null } },
    );
    if (!isRetracted) await this.advance(1, (other) => !other.decision, items);
  }

  /** Remembers the setup on screen for its take. */
  keepSetup() {
    const { present } = this;
    if (present) this.#save({ [editsKey(present)]: this.#app.session.asked });
  }

  rankAgain() {
    this.#surveying?.stop.abort();
    this.#kept.surveys = {};
  }

  /** Runs the checks on the next file that lacks them. The app changes as results come. */
  async rank() {
    const [app, kept] = [this.#app, this.#kept];
    const takes = this.#takes;
    const file = takes.find(({ sha256 }) => !kept.surveys[sha256]);
    if (!takes.some(({ sha256 }) => sha256 === this.#surveying?.sha256))
      this.#surveying?.stop.abort();
    if (this.#surveying || !file) return;
    const run = {
      sha256: file.sha256,
      rows: /** @type {Surveyed[]} */ ([]),
      stop: new AbortController(),
    };
    this.#surveying = run;
    const job = {
      from: this.#succession,
      name: file.name,
      isOpen: this.#isOpen(file),
      layer: app.checks.chosenLayer,
    };
    try {
      kept.surveys[file.sha256] = await inWorker(
        { kind: "survey", ...job },
        app.files,
        this.#needs(file),
        run.stop.signal,
        (rows) => {
          run.rows = rows;
          app.changed();
        },
      );
    } catch (error) {
      if (!isCancellation(error))
        kept.surveys[file.sha256] = [{ clip: 0, error: messageOf(error) }];
    }
    this.#surveying = null;
    this.#save();
    app.changed();
  }

  /** @param {Kept["setups"]} [edited] Another tab's edits to other takes of this queue are kept. */
  #save(edited) {
    const [kept, latest] = [this.#kept, recallLatest("stillpoint.queue")];
    const isShared =
      latest.source === kept.source && JSON.stringify(latest.files) === JSON.stringify(kept.files);
    Object.assign(kept.setups, isShared && latest.setups, edited);
    remember("stillpoint.queue", kept);
  }
}
