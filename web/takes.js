// What a setup plays. Both the page and its workers use this.
import { withCharacter, withFiles, withSetting } from "#core";

/** @import { Library } from "#core" */
/** @import { Actor, Inspection, Layer, Setup } from "./types.js" */

/** @param {string} path */
export const bareName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * The one that settings, checks and flags are about.
 * @param {Setup} setup
 * @returns {Actor}
 */
export const actorOf = ({ actors, actor }) =>
  actors?.find(({ id }) => id === actor) ?? actors?.[0] ?? {};

/**
 * Whether two setups have chosen the same actor: by its id, or by its place if it has been renamed.
 * @param {Setup} then
 * @param {Setup} now
 */
export function isSameActor(then, now) {
  const ids = (now.actors ?? []).map(({ id }) => id);
  const [was, is] = [then, now].map(actorOf);
  const isNew = then.actors?.every(({ id }) => id !== is.id);
  const isRenamed =
    isNew && !ids.includes(was.id) && then.actors?.indexOf(was) === ids.indexOf(is.id);
  return was.id === is.id || Boolean(isRenamed);
}

/**
 * The entry of `inputs` that the chosen actor's take or character is.
 * @param {Setup} setup
 * @param {"take" | "character"} which
 */
export function inputOf(setup, which) {
  const input = actorOf(setup)[which]?.input;
  return typeof input === "number" ? setup.inputs?.[input] : undefined;
}

/**
 * The file that a setup plays, and its clip or "tree".
 * @param {Setup} setup
 */
export function takeOf(setup) {
  const { input = 0, clip, kind } = actorOf(setup).take ?? {};
  const file = typeof input === "number" ? setup.inputs?.[input] : { path: input, sha256: "" };
  return {
    name: bareName(file?.path ?? ""),
    sha256: file?.sha256,
    clip: kind === "tree" ? kind : clip,
  };
}

/**
 * The source of a bare motion file is judged, and else the solved layer.
 * @param {Inspection} inspection
 * @returns {Layer}
 */
export const usualLayer = ({ character, against, props }) =>
  character || against || props.length > 0 ? "solved" : "source";

/**
 * Contacts that were edited on one clip mean nothing on another.
 * @param {string} setup
 * @param {number} clip
 */
export const withClip = (setup, clip) =>
  withSetting(withSetting(setup, "take.clip", clip), "contacts.overrides", []);

/**
 * @typedef {object} Succession What the next take of a queue inherits.
 * @property {string} asked The present setup.
 * @property {boolean} isHumanoid Whether its take is.
 * @property {string} [given] The setup of `open FOLDER`, whose options hold for every take.
 */

/**
 * @param {Succession} from
 * @param {string} name Of a file in `library`.
 * @param {Library} library
 */
export function withNextTake({ asked, isHumanoid, given }, name, library) {
  const setup = withFiles(asked, [name], isHumanoid, library);
  if (!given) return setup;
  const [next, first] = [setup, given].map((text) => JSON.parse(text));
  const [actor, { character, take }] = [actorOf(next), actorOf(first)];
  if (!actor.character && typeof character?.input === "number")
    actor.character = { ...character, input: next.inputs.push(first.inputs[character.input]) - 1 };
  next.fps = first.fps;
  actor.take = { ...actor.take, space: take?.space };
  return JSON.stringify(next);
}

/**
 * An edited setup, with the export of its take and the character that `fresh` has.
 * @param {string} edited
 * @param {string} fresh
 * @param {Library} library
 */
export function withFilesOf(edited, fresh, library) {
  const [setup, other] = [edited, fresh].map((text) => JSON.parse(text));
  const [was, now] = [setup, other].map((setup) => inputOf(setup, "character"));
  setup.inputs[actorOf(setup).take?.input ?? 0] = inputOf(other, "take");
  const text = JSON.stringify(setup);
  return now && now.path !== was?.path ? withCharacter(text, [now.path], library) : text;
}

/**
 * Flags on an identical copy of a take have the same id, a hyphen and more.
 * @param {{setup: string}} flag
 * @param {string} setupId
 */
export const isOfSetup = (flag, setupId) => flag.setup.split("-")[0] === setupId;
