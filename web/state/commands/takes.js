// Commands that change which take is on screen.
import { isPanic, messageOf } from "../../core/errors.js";
import { isModel } from "../../core/formats.js";
import { isModule, ownerOf } from "../../core/index.js";
import { bareName, filesIn, isSameFile } from "../../core/setups.js";
import { LARGE_BYTES } from "../loading.js";
import { isOneFile } from "../place.js";
import { keepsLastGood } from "../reloads.js";
import { inScreenWords } from "../screen-words.js";
import { SETUP_COMMANDS } from "./setups.js";

/** @import { Arrival, Filing, NamedFile, TakeId } from "#types" */
/** @import { CheckpointFile } from "../checkpoints.js" */
/** @import { Filed } from "../corrections.js" */
/** @import { Given } from "../given.js" */
/** @import { Place } from "../place.js" */
/** @import { Notice } from "../status.js" */
/** @import { Store } from "../store.js" */
/** @import { Plan } from "./plan.js" */

/**
 * Where another file of the same name has been edited and this one has not, offers those edits.
 * It may be a new export, or quite another take, so they are never applied unasked.
 * @param {Store} store
 * @param {NamedFile} file
 * @param {NamedFile[]} queued
 * @returns {Notice | undefined}
 */
function offerOtherEdits(store, file, queued) {
  const name = bareName(file.name);
  if (store.corrections.ofFile(ownerOf(file)).length > 0) return;
  const taken = queued.filter((other) => bareName(other.name) === name).map(ownerOf);
  const from = store.corrections
    .ofFile(name)
    .map(([owner]) => owner.split("/", 2).join("/"))
    .findLast((owner) => !taken.includes(owner));
  const action = {
    label: "Restore my edits",
    run: () => store.run({ type: "restoreEdits", from }),
  };
  return from
    ? { kind: "info", text: `You edited another file named ${name}.`, action }
    : undefined;
}

/**
 * Opens a take as the reviewer left it. One that cannot be opened is shown as that, and can get a verdict.
 * @param {Store} store
 * @param {NamedFile} file
 * @param {number} [clip] By default the first that moves.
 * @param {{filings?: Filed[], place?: Partial<Place>}} [also] What the same command changes beside.
 * @returns {Promise<Plan>}
 */
async function planTake(store, file, clip, { filings = [], place = {} } = {}) {
  const corrections = store.corrections.after(filings);
  const queued = store.queuedAt({ ...store.place, ...place });
  const needs = store.filesFor(file, corrections, queued);
  await store.files.recall(needs);
  let take = { file, clip: clip ?? 0 };

  /** @type {(error: unknown) => Plan} */
  const unopened = (error) => ({
    place: { ...place, take, problem: messageOf(error) },
    notice: undefined,
  });
  /** @type {(corrections: typeof store.corrections.all, otherwise: (error: unknown) => Plan) => Plan} */
  const opened = (corrections, otherwise) => {
    try {
      if (clip === undefined) take = store.consult((own) => own.firstTake(file)).result;
      const setup = store.consult((own) => own.setupFor(take, false), corrections).result;
      return { place: { ...place, take, setup, problem: null }, otherwise };
    } catch (error) {
      if (isPanic(error)) throw error;
      return otherwise(error);
    }
  };
  /** @type {(error: unknown) => Plan} */
  const unedited = (error) => {
    const own = `${ownerOf(file)}/`;
    const others = Object.entries(corrections).filter(([owner]) => !`${owner}/`.startsWith(own));
    if (others.length === Object.keys(corrections).length) return unopened(error);
    const text = `Your edits to this take are kept, but no longer fit it: ${inScreenWords(messageOf(error))}`;
    return { notice: { kind: "error", text }, ...opened(Object.fromEntries(others), unopened) };
  };
  const notice = filings.some(({ owner }) => owner.startsWith(ownerOf(file)))
    ? undefined
    : offerOtherEdits(store, file, place.dropped ?? store.queued);
  return { filings, needs, notice, ...opened(corrections, unedited) };
}

/**
 * `plan`, but a take that cannot be opened leaves the review as it is.
 * @param {Plan} plan
 * @returns {Plan}
 */
function orRefused({ otherwise, ...plan }) {
  if (plan.place?.problem) throw new Error(plan.place.problem);
  return { ...plan, otherwise: otherwise && ((error) => orRefused(otherwise(error))) };
}

/**
 * Opens the take on screen again, after `filings`.
 * @param {Store} store
 * @param {string} label
 * @param {Filed[]} filings
 * @returns {Promise<Plan>}
 */
async function planAgain(store, label, filings) {
  const { file, clip } = store.place.take;
  return { ...(await planTake(store, file, clip, { filings })), label };
}

/**
 * Has the core sort dropped models, in a worker where they are large.
 * @param {Store} store
 * @param {NamedFile[]} models
 * @param {NamedFile[]} unread
 * @param {NamedFile[]} sides
 * @param {AbortSignal} [signal]
 * @returns {Promise<{result: Arrival, filings: Filing[]}>}
 */
async function sort(store, models, unread, sides, signal) {
  const { files, session, surroundings } = store;
  const needs = [...filesIn(session.setup), ...sides, ...models];
  await files.recall(needs);
  /** @type {[NamedFile[], NamedFile[], string, boolean]} */
  const given = [models, unread, store.place.setup, session.inspection.is_humanoid];
  // A lone BVH is read at a steady pace, and the page has to read it anyway.
  const isLoneCapture = models.length === 1 && /\.bvh$/i.test(models[0].name);
  const bytes = models.reduce((sum, { sha256 }) => sum + files.library.size(sha256), 0);
  return isLoneCapture || bytes < LARGE_BYTES
    ? store.consult((own) => own.receive(...given))
    : files.inWorker({ kind: "receive", surroundings, given }, needs, signal);
}

export const TAKE_COMMANDS = {
  /**
   * A change of clip is a step of the history. A move to another file is not.
   * @param {Store} store
   * @param {{file: NamedFile, clip?: number, label?: string, filings?: Filed[]}} command
   * @returns {Promise<Plan>}
   */
  show: async (store, { file, clip, label, filings }) => ({
    ...(await planTake(store, file, clip, { filings })),
    label,
  }),

  /**
   * Opens a setup just as it is, without the reviewer's corrections, and leaves them as they are.
   * @param {Store} store
   * @param {Pick<Plan, "label" | "gesture" | "needs" | "staysPut" | "notice"> & {setup: string, checkpoint?: CheckpointFile}} command
   * @returns {Promise<Plan>}
   */
  async visit(store, { setup, needs = [], ...rest }) {
    await store.files.recall([...needs, ...filesIn(JSON.parse(setup))]);
    const { take: own, setup: asked, problem } = store.place;
    // A take that cannot be opened leaves the last setup in place.
    const found =
      setup === asked && !problem ? own : store.consult((it) => it.takeOf(setup)).result;
    // A flag's setup has only the bare name.
    const file = [own.file, ...store.queued].find(
      (known) => isOneFile(known, found.file) && isSameFile(known, found.file),
    );
    const take = { ...found, file: file ?? found.file };
    return { ...rest, needs, place: { take, setup, problem: null } };
  },

  /**
   * Shows takes in a row, each with its corrections.
   * @param {Store} store
   * @param {{takes: TakeId[]}} command
   * @returns {Promise<Plan>}
   */
  async sideBySide(store, { takes }) {
    const needs = takes.flatMap(({ file }) => store.filesFor(file));
    await store.files.recall(needs);
    const setup = store.consult((own) => own.sideBySide(takes)).result;
    return { label: "comparison", needs, place: { take: takes[0], setup, problem: null } };
  },

  /**
   * Goes back to where the reviewer was before a reload.
   * @param {Store} _
   * @param {Pick<Plan, "needs" | "checkpoint"> & {place: Partial<Place>}} command
   * @returns {Plan}
   */
  resume: (_, { place, needs, checkpoint }) => ({ place, needs, checkpoint }),

  /**
   * Queues models that were dropped, and plays one. A lone one joins a queue of several.
   * @param {Store} store
   * @param {{models: NamedFile[], unread?: NamedFile[], sides?: NamedFile[], gesture?: string, signal?: AbortSignal}} command
   *   Those that are `unread` are taken for takes.
   * @returns {Promise<Plan>}
   */
  async open(store, { models: read, unread = [], sides = [], gesture, signal }) {
    /** @param {NamedFile} file */
    const asServed = (file) => store.given.served.find((own) => isSameFile(own, file)) ?? file;
    const models = read.length + unread.length === 1 ? read.map(asServed) : read;
    const { result, filings } = await sort(store, models, unread, sides, signal);
    // What is read first may all be damaged.
    if (result.takes.length === 0 && !result.body && unread.length > 0) {
      const more = [...read, ...unread.slice(0, read.length)];
      return TAKE_COMMANDS.open(store, {
        models: more,
        unread: unread.slice(read.length),
        sides,
        gesture,
        signal,
      });
    }
    const takes = [...result.takes, ...unread];
    const reasons = result.damaged.map(([, reason]) => reason);
    if (takes.length === 0 && !result.body) throw new Error(reasons.join(" "));
    const text = `${reasons.length === 1 ? "A file" : `${unread.length > 0 ? "At least " : ""}${reasons.length} files`} cannot be read. ${reasons[0]}`;
    const damage = reasons.length > 0 ? /** @type {const} */ ({ kind: "error", text }) : undefined;
    if (result.body && takes.length === 0) {
      const edit = { character: [result.body, ...sides] };
      return {
        ...(await SETUP_COMMANDS.edit(store, { label: "character", edit, gesture })),
        notice: damage,
      };
    }

    const arrived = [...models, ...unread]
      .map((file) => (file.sha256 === result.body?.sha256 ? { ...file, isBody: true } : file))
      .sort((a, b) => a.name.localeCompare(b.name));
    const joins =
      arrived.length === 1 && store.queued.filter(({ name }) => isModel(name)).length > 1;
    const known = joins && store.queued.find((own) => isSameFile(own, arrived[0]));
    const others = store.place.dropped.filter(
      (own) => !sides.some(({ name }) => name === own.name),
    );
    const place = joins
      ? { dropped: [...others, ...sides, ...(known ? [] : arrived)] }
      : { dropped: [...arrived, ...sides], showsServed: false };
    const label = `opening of ${arrived.length === 1 ? arrived[0].name : `${arrived.length} files`}`;
    if (store.session.setup.actors.length > 1 && arrived.length === 1 && !store.place.problem) {
      const edit = { take: store.consult((own) => own.firstTake(arrived[0])).result };
      const plan = await SETUP_COMMANDS.edit(store, { label, edit, gesture });
      const dropped = [
        ...others,
        ...sides,
        ...arrived.filter((file) => !others.some((own) => isSameFile(own, file))),
      ];
      return {
        ...plan,
        place: { ...plan.place, dropped },
        needs: [...sides, ...(plan.needs ?? [])],
      };
    }
    // A folder that is dropped again stays on the take that was on screen.
    const { file: shown, clip } = store.place.take;
    const again = takes.find((file) => file.name === shown.name && isSameFile(file, shown));
    const plan = await planTake(store, again ?? (known || takes[0]), again && clip, {
      filings,
      place,
    });
    const whole = {
      ...plan,
      label,
      gesture,
      reopens: sides.length > 0,
      notice: damage ?? plan.notice,
    };
    return arrived.length === 1 ? orRefused(whole) : whole;
  },

  /**
   * Queues solver modules that were dropped, and plays the first. A new version of the one on screen keeps its files.
   * @param {Store} store
   * @param {{modules: NamedFile[], loaded: NamedFile[], gesture?: string}} command
   * @returns {Promise<Plan>}
   */
  async openModule(store, { modules, loaded, gesture }) {
    const [[file], shown] = [modules, store.place.take.file];
    const isNewVersion = isModule(shown.name) && shown.name === file.name && !shown.key;
    const kept = store.place.dropped.filter(
      (own) => isNewVersion && own.isLoaded && loaded.every(({ name }) => name !== own.name),
    );
    const dropped = [...modules, ...kept, ...loaded.map((own) => ({ ...own, isLoaded: true }))];
    const isEdited = store.corrections.ofFile(ownerOf(file)).length > 0;
    const filings =
      isNewVersion && !isEdited ? store.corrections.copied(ownerOf(shown), ownerOf(file)) : [];
    const plan = await planTake(store, file, 0, {
      filings,
      place: { dropped, showsServed: false },
    });
    const label = `opening of ${file.name}`;
    return orRefused({ ...plan, label, gesture, reopens: true, staysPut: isNewVersion });
  },

  /**
   * Takes the command line's files as they now are, and shows any new export of those on screen.
   * @param {Store} store
   * @param {{now: Parameters<Given["update"]>[0], hasNewOptions: boolean}} command
   * @returns {Promise<Plan>}
   */
  async serve(store, { now, hasNewOptions }) {
    const { given, session } = store;
    const shown = filesIn(session.setup).filter((file) =>
      given.served.some((own) => isSameFile(own, file)),
    );
    given.update(now);
    const place = given.latest(store.place);
    const { file, clip } = place.take;
    if (!file.key || !given.served.some(({ key }) => key === file.key))
      return { keepsNotice: true };
    const gone = shown.filter((old) => !given.served.some((own) => isSameFile(own, old)));
    const isNew = file.sha256 !== store.place.take.file.sha256;
    if (gone.length === 0 && !isNew && !hasNewOptions) return { keepsNotice: true };
    const names = gone.map(({ name }) => bareName(name)).join(", ");
    const notice = /** @type {const} */ ({
      kind: "info",
      text: `Reloaded ${names || (isNew ? file.name : "the setup")}.`,
    });
    if (hasNewOptions && JSON.parse(now.base).actors.length > 1)
      return TAKE_COMMANDS.visit(store, {
        setup: now.base,
        needs: now.inputs,
        staysPut: true,
        notice,
      });
    if (!hasNewOptions && !place.problem)
      return {
        place,
        needs: store.filesFor(file),
        reopens: true,
        notice,
        check: keepsLastGood(session),
      };
    const plan = await planTake(store, file, clip);
    return { ...plan, reopens: true, notice: plan.notice ?? notice };
  },

  /**
   * Opens the take on screen with its corrections, or with those that are filed under `from`.
   * @param {Store} store
   * @param {{from?: string}} command
   */
  restoreEdits: (store, { from }) =>
    planAgain(
      store,
      "return to your edits",
      from ? store.corrections.copied(from, ownerOf(store.place.take.file)) : [],
    ),

  /** @param {Store} store */
  forgetEdits: (store) =>
    planAgain(
      store,
      "removal of your edits",
      store.consult((own) => own.forget(store.place.take)).filings,
    ),

  /** @param {Store} store */
  unshareSettings: (store) =>
    planAgain(store, "return to the usual settings", store.consult((own) => own.unshare()).filings),
};
