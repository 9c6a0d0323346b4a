import { isFinal, messageOf } from "../core/errors.js";
import { isSideFile, mayHaveSideFiles } from "../core/formats.js";
import { demoSetup, isModule, ownerOf } from "../core/index.js";
import { actorOf, filesIn, folderOf, inWorkspace, isSameFile } from "../core/setups.js";
import { FLAG_COMMANDS } from "./commands/flags.js";
import { SETUP_COMMANDS } from "./commands/setups.js";
import { TAKE_COMMANDS } from "./commands/takes.js";
import { isSame } from "./corrections.js";
import { Given } from "./given.js";
import { History, reversed } from "./history.js";
import { loadReview } from "./loading.js";
import { isOneTake } from "./place.js";
import { Session } from "./session.js";
import { storageTrouble } from "./status.js";

/** @import { Workspace } from "#core" */
/** @import { NamedFile, Surroundings, TakeId } from "#types" */
/** @import { Review } from "../core/index.js" */
/** @import { Files } from "../platform/files.js" */
/** @import { Command, Plan } from "./commands/plan.js" */
/** @import { Corrections } from "./corrections.js" */
/** @import { FlagBook } from "./flag-book.js" */
/** @import { Place } from "./place.js" */
/** @import { Status } from "./status.js" */

/** @type {Record<string, (store: Store, command: any) => any>} */
const PLANNERS = { ...FLAG_COMMANDS, ...SETUP_COMMANDS, ...TAKE_COMMANDS };

/** The reviewer's work: what is open, the corrections and the flags. Only `run` changes it. */
export class Store {
  /** @type {Place} */
  place = {
    take: { file: { name: "demo", sha256: "" }, clip: 0 },
    setup: demoSetup(),
    problem: null,
    dropped: [],
    showsServed: true,
  };
  given = new Given();
  history = new History();
  /** @type {((session: Session, old: Session | null, staysPut: boolean) => void)[]} Told of each new session. */
  watchers = [];
  /** @type {Session | null} */
  #session = null;
  /** Commands take turns, since each may wait for files. */
  #turn = Promise.resolve();
  /** @type {Set<Command>} */
  #underWay = new Set();
  #storing = Promise.resolve();
  #status;

  /** @param {{files: Files, corrections: Corrections, flags: FlagBook, status: Status}} parts */
  constructor({ files, corrections, flags, status }) {
    this.files = files;
    this.corrections = corrections;
    this.flags = flags;
    this.#status = status;
    status.addEventListener("panic", () => this.#session?.stop());
  }

  get session() {
    if (!this.#session) throw new Error("No review is open yet. Wait for `stillpoint.ready`.");
    return this.#session;
  }

  get transport() {
    return this.session.transport;
  }

  /** Whether another take is about to replace the one on screen. */
  get isLeaving() {
    return [...this.#underWay].some(({ type }) => !(type in SETUP_COMMANDS));
  }

  /** @returns {Place["dropped"]} The files of the queue, side files included. */
  get queued() {
    return this.queuedAt(this.place);
  }

  /** @param {Place} place */
  queuedAt({ dropped, showsServed }) {
    return showsServed ? [...this.given.queue, ...dropped] : dropped;
  }

  /** @returns {TakeId} The one that is being judged. Among several actors, it is the chosen one's. */
  get take() {
    const { setup, inspection } = this.session;
    if (this.place.problem || setup.actors.length === 1) return this.place.take;
    const { input } = actorOf(setup).take;
    const [own = { name: String(input), sha256: "" }] = filesIn(setup.inputs[Number(input)]);
    const known = [this.place.take.file, ...this.queued, ...this.given.inputs];
    return { file: known.find((file) => isSameFile(file, own)) ?? own, clip: inspection.clip ?? 0 };
  }

  /** @returns {Surroundings} */
  get surroundings() {
    const { base, served, reviewer } = this.given;
    return { base, served, reviewer, corrections: this.corrections.all };
  }

  /**
   * Asks the core what an action would give and file. Nothing changes.
   * @template T
   * @param {(workspace: Workspace) => T} work
   */
  consult(work, corrections = this.corrections.all) {
    return inWorkspace({ ...this.surroundings, corrections }, this.files.library, work);
  }

  /**
   * All that must be at hand to open a take of `file`.
   * @param {NamedFile} file
   */
  filesFor(file, corrections = this.corrections.all, queued = this.queued) {
    const models = [this.consult((own) => own.character(), corrections).result ?? [], file].flat();
    const sides = models.flatMap(({ name }) => {
      const folder = folderOf(name);
      const beside = mayHaveSideFiles(name) ? queued : [];
      return beside.filter((side) =>
        isModule(name) ? side.isLoaded : side.name.startsWith(folder) && isSideFile(side.name),
      );
    });
    /** @param {NamedFile} own */
    const isGiven = (own) => this.given.inputs.some(({ sha256 }) => sha256 === own.sha256);
    const given = this.given.inputs.filter(
      ({ name }) => isGiven(file) || (isSideFile(name) && models.some(isGiven)),
    );
    return [...given, ...filesIn(this.corrections.ofFile(ownerOf(file))), ...sides, ...models];
  }

  /**
   * Flags change at once. Any other command waits its turn, and settles once its frame is pinned.
   * @param {Command} command
   */
  async run(command) {
    const { type } = command;
    if (type in FLAG_COMMANDS) return this.#apply(PLANNERS[type](this, command));
    const meant = this.place.take;
    this.#underWay.add(command);
    const done = this.#turn.then(async () => {
      if (type === "undo" || type === "redo") return this.#travel(type);
      // An edit is of the take that was on screen when it was made.
      if (type in SETUP_COMMANDS && !isOneTake(meant, this.place.take)) return;
      return this.#carryOut(await PLANNERS[type](this, command));
    });
    this.#turn = done.then(
      () => {},
      () => {},
    );
    const pinned = await done.finally(() => this.#underWay.delete(command));
    await Promise.all([pinned?.(), this.releaseFiles()]);
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(
    key,
    value,
    label = key.replace(/^(correctors|params)\.|_(m|s|deg)$/g, "").replace(/[._]/g, " "),
  ) {
    return this.run({ type: "edit", label, edit: { set: { [key]: value } } });
  }

  /** Frees the memory of the files that are not on screen, once they are stored. */
  async releaseFiles() {
    await this.#storing;
    const { busy, hasPanicked } = this.#status;
    if (this.#underWay.size === 0 && !busy && !hasPanicked && this.#session)
      this.files.release(filesIn(this.#session.setup));
  }

  /**
   * Builds the review aside first, so that a failure leaves all as it is.
   * @param {Plan | null} plan
   * @returns {Promise<(() => Promise<void>) | undefined>} What is left to wait for.
   */
  async #carryOut(plan) {
    if (!plan) return;
    const { setup = this.place.setup, take = this.place.take } = plan.place ?? {};
    const isNew = setup !== this.place.setup || plan.reopens || plan.checkpoint || !this.#session;
    let [review, frame] = [/** @type {Review | null} */ (null), 0];
    try {
      if (isNew) ({ review, frame = 0 } = await this.#load(setup, take, plan));
    } catch (error) {
      if (!plan.otherwise || isFinal(error)) throw error;
      return this.#carryOut({ ...plan, otherwise: undefined, ...plan.otherwise(error) });
    }
    if (plan.needsNewSetup && (!review || review.setupId() === this.session.setupId))
      return void review?.free();
    const staysPut = plan.staysPut ?? (isOneTake(take, this.place.take) && !this.place.problem);
    if (!plan.keepsNotice) this.#status.notice = null;
    const before = this.place;
    this.place = { ...before, ...plan.place };
    const pinned = review
      ? this.#swap(review, staysPut, Boolean(plan.checkpoint), frame)
      : undefined;
    if (this.place.problem) this.transport.pause();
    this.#apply(plan, before);
    return pinned;
  }

  /**
   * Files what `plan` changes, and makes a step of it.
   * @param {Plan | null} plan
   */
  #apply(plan, before = this.place) {
    if (!plan) return;
    const [{ label, gesture }, after] = [plan, this.place];
    const changes = this.corrections.changesBy(plan.filings ?? []);
    if (changes.length > 0) this.corrections.make(changes);
    const patch = plan.flags && this.flags.change(...plan.flags);
    if (label && (patch || changes.length > 0 || !isSame(before, after)))
      this.history.push({ label, gesture, before, after, changes, patches: patch ? [patch] : [] });
    if (plan.place || changes.length > 0) this.reportHiddenEdits();
    this.#status.notify(plan.notice ?? this.#status.notice);
  }

  /** A flag's setup or the command line's lacks the reviewer's edits, and so does one that another tab has edited. */
  reportHiddenEdits() {
    const { take, setup, problem } = this.place;
    const isEdited = !problem && this.corrections.ofFile(ownerOf(take.file)).length > 0;
    const hides = isEdited && this.consult((own) => own.hidesEdits(take, setup)).result;
    const action = { label: "Show my edits", run: () => this.run({ type: "restoreEdits" }) };
    const text = "Some of your edits to this take are not on screen.";
    this.#status.report("edits", hides ? { kind: "info", text, action } : null);
  }

  /**
   * Each step goes back to the take that it was made on, so that none works unseen.
   * @param {"undo" | "redo"} way
   */
  async #travel(way) {
    const step = this.history[way === "undo" ? "done" : "undone"].at(-1);
    if (!step) return;
    const { before, after, changes, patches } = way === "undo" ? reversed(step) : step;
    const text = `${way === "undo" ? "Undid" : "Redid"} the ${step.label}, on ${after.take.file.name}.`;
    const place = this.given.latest(after);
    const pinned = await this.#carryOut({
      place,
      needs: this.filesFor(place.take.file, undefined, this.queuedAt(place)),
      // The same setup may now be read with other side files.
      reopens: mayHaveSideFiles(place.take.file.name) && place.dropped !== this.place.dropped,
      filings: this.corrections.stillOpen(changes),
      notice: isOneTake(before.take, this.place.take) ? undefined : { kind: "info", text },
      // A take that has since been overwritten must not block the history.
      otherwise: (error) => ({ place: {}, notice: { kind: "error", text: messageOf(error) } }),
    });
    this.history.move(step, way);
    this.flags.write(patches.map(({ forward }) => ({ kind: "patch", patch: forward })));
    this.#status.changed();
    return pinned;
  }

  /**
   * @param {string} setup
   * @param {TakeId} take
   * @param {Plan} plan
   */
  async #load(setup, take, { needs = [], checkpoint, check }) {
    const isNewTake = !this.#session || !isOneTake(take, this.place.take);
    const before = { known: this.#session?.labels, isNewTake };
    const { review, frame } = await loadReview(setup, needs, this.files, before, this.#status);
    try {
      check?.(review);
      if (checkpoint) review.restore(checkpoint.name, checkpoint.bytes);
    } catch (error) {
      review.free();
      throw error;
    }
    return { review, frame: checkpoint ? 0 : frame };
  }

  /**
   * @param {Review} review
   * @param {boolean} staysPut Whether to stay at this moment, with this camera.
   * @param {boolean} isRestored Whether it stands on a checkpoint's frame.
   * @param {number} start The frame to go to otherwise.
   */
  #swap(review, staysPut, isRestored, start) {
    const [old, status] = [this.#session, this.#status];
    const kept = staysPut && old ? old : undefined;
    const session = new Session(review, () => status.moved(), kept);
    const { transport } = session;
    const frame = kept && !isRestored ? session.frameAt(kept.transport.target, kept) : start;
    const playsOn = !isRestored && old?.transport.playing;
    transport.speed = old?.transport.speed ?? 1;
    old?.stop();
    this.#session = session;
    this.#storing = this.files
      .store([session.setup])
      .then(() => null, Object)
      .then((failure) => status.report("files", storageTrouble(failure)));
    const pinned = frame > 0 && transport.seek(frame);
    for (const watch of this.watchers) watch(session, old, Boolean(kept));
    old?.review.free();
    if (kept?.origin && !isRestored)
      status.add(
        "This is the run from frame 0 again, and no longer the checkpoint's continuation.",
      );
    return async () => {
      await pinned;
      if (playsOn && this.#session === session && transport.frame === frame) transport.play();
    };
  }
}
