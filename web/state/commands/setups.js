// Commands that change the setup of the take on screen.
import { isPanic, messageOf } from "../../core/errors.js";
import { isModule, withActor } from "../../core/index.js";
import { actorOf, filesIn } from "../../core/setups.js";
import { isSame } from "../corrections.js";
import { inScreenWords } from "../screen-words.js";

/** @import { Workspace } from "#core" */
/** @import { Edited, NamedFile, SetupEdit } from "#types" */
/** @import { Store } from "../store.js" */
/** @import { Plan } from "./plan.js" */

const HAND_POSES = ["flat", "relaxed", "fist", "grip"];

/**
 * @param {Store} store
 * @param {string} label
 * @param {NamedFile[]} needs
 * @param {(workspace: Workspace) => Edited} work
 * @returns {Promise<Plan>}
 */
async function planEdit(store, label, needs, work) {
  /** @type {(error: unknown) => never} */
  const refuse = (error) => {
    if (isPanic(error)) throw error;
    const cause = inScreenWords(messageOf(error));
    throw new Error(
      `${label[0].toUpperCase()}${label.slice(1)}: ${cause.slice(cause.startsWith(`${label}: `) ? label.length + 2 : 0)}`,
    );
  };
  await store.files.recall(needs);
  try {
    const { result, filings } = store.consult(work);
    // A flag's setup, or the command line's, can be on screen without the take's earlier edits.
    const isOverEarlier = filings.some(({ owner, key, value, seen }) => {
      const held = store.corrections.all[owner]?.[key];
      return held !== undefined && !isSame(held, seen) && !isSame(held, value);
    });
    const text =
      "This replaces an earlier edit of yours that was not on screen. Undo brings it back.";
    const notice = isOverEarlier ? /** @type {const} */ ({ kind: "info", text }) : undefined;
    return {
      label,
      place: { ...result, problem: null },
      filings,
      needs,
      notice,
      otherwise: refuse,
    };
  } catch (error) {
    refuse(error);
  }
}

export const SETUP_COMMANDS = {
  /**
   * Solves again with an edited setup, and shows the true pose at the same moment.
   * @param {Store} store
   * @param {{label: string, edit: SetupEdit, gesture?: string}} command
   * @returns {Promise<Plan>}
   */
  async edit(store, { label, edit, gesture }) {
    const { take, setup, problem } = store.place;
    if (problem) throw new Error("This take cannot be opened, so there is nothing to change.");
    const given = typeof edit === "object" ? edit : {};
    const isValue = "set" in given && !("take.kind" in Object(given.set));
    const other = "take" in given ? /** @type {typeof take} */ (given.take) : take;
    const needs = [
      ...(isValue && !isModule(take.file.name) ? [] : store.filesFor(other.file)),
      ...filesIn(edit),
    ];
    const plan = await planEdit(store, label, needs, (own) =>
      own.edit(store.session.review, setup, take, edit),
    );
    const retimes =
      "set" in given &&
      Object.keys(Object(given.set)).some((key) => /^playback\.(time|speed)/.test(key));
    if (retimes && actorOf(store.session.setup).contacts.overrides?.length)
      plan.notice ??= {
        kind: "info",
        text: "The contacts that you set stay on their frames, over other motion now.",
      };
    return { ...plan, gesture, needsNewSetup: true };
  },

  /**
   * One that names a take opens that take. Any other lends its settings to the one on screen.
   * @param {Store} store
   * @param {{setup: string, gesture?: string}} command
   * @returns {Promise<Plan>}
   */
  async loadSetup(store, { setup, gesture }) {
    const { take, setup: asked, problem } = store.place;
    const named = filesIn(JSON.parse(setup));
    if (problem && named.length === 0)
      throw new Error("This take cannot be opened, so there is nothing to change.");
    const needs = [take.file, ...named].flatMap((file) => store.filesFor(file));
    const plan = await planEdit(store, "setup file", needs, (own) =>
      own.loadSetup(setup, asked, take),
    );
    return { ...plan, gesture };
  },

  /**
   * Goes on to the next pose, and after the last back to the take's own hands.
   * @param {Store} store
   * @param {{sides: ("left" | "right")[]}} command
   * @returns {Promise<Plan>}
   */
  poseHands(store, { sides }) {
    const { session } = store;
    if (!session.handPoser)
      throw new Error(
        "The hands cannot be posed: the hand corrector is off, or the character has neither hand morphs nor finger joints.",
      );
    const { pose, blend } = session.handShape(sides[0]);
    const next = HAND_POSES[blend > 0 ? HAND_POSES.indexOf(pose) + 1 : 0];
    const held = next ? { pose: next, blend: blend || 1 } : {};
    const set = Object.fromEntries(
      sides.map((side) => [`correctors.${session.handPoser}.${side}`, held]),
    );
    return SETUP_COMMANDS.edit(store, { label: "hand pose", edit: { set } });
  },

  /**
   * It changes no pose, and so is no step of the history.
   * @param {Store} store
   * @param {{id: string}} command
   * @returns {Plan}
   */
  chooseActor: ({ place }, { id }) => ({ place: { setup: withActor(place.setup, id) } }),

  /**
   * Gives the solver's settings and the limits on screen to every take.
   * @param {Store} store
   * @param {{gesture?: string}} command
   * @returns {Plan}
   */
  shareSettings: (store, { gesture }) => ({
    label: "settings for all takes",
    gesture,
    filings: store.consult((own) => own.share(store.place.take, store.place.setup)).filings,
    notice: {
      kind: "info",
      text: "Every take now has these settings, but for those that you changed on it.",
    },
  }),
};
