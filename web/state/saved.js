// What a reload brings back beside flags and corrections, and how the released page's storage is read.
import { ownerOf } from "../core/index.js";
import { filesIn } from "../core/setups.js";
import { checkpointIn } from "./checkpoints.js";

/** @import { Place } from "./place.js" */
/** @import { Store } from "./store.js" */
/** @typedef {Record<string, any>} Stored */

/** The released page's queue has none, and holds whole setups. */
const VERSION = 2;

/**
 * The store's part of `stillpoint.place`, and of `stillpoint.queue`.
 * @param {Store} store
 */
export function savedBy({ place: { dropped, showsServed, ...place }, session, given }) {
  return {
    place: { ...place, origin: session.origin, inputs: session.setup.inputs },
    queue: { version: VERSION, source: given.reviewer, files: dropped, showsServed },
  };
}

/**
 * Files the edited setups of a queue that the released page stored. Returns those that cannot be read.
 * @param {Store} store
 * @param {Stored} queue
 * @param {Stored} place What it had on screen, whose character is the reviewer's.
 */
export function adoptReleasedEdits(store, { setups = {} }, place) {
  if (place.setup && !place.take) {
    try {
      const { filings } = store.consult(
        (own) => own.character() ?? own.adoptCharacter(place.setup),
      );
      store.corrections.make(store.corrections.changesBy(filings));
    } catch {
      // Opening that setup says what is wrong with it.
    }
  }
  // The fullest first, so that what it says of its file counts for the file.
  const all = Object.entries(/** @type {Record<string, string>} */ (setups)).sort(
    (a, b) => b[1].length - a[1].length,
  );
  const unread = all.filter(([key, setup]) => {
    try {
      const { filings } = store.consult((own) =>
        own.adoptStored(setup, Number(key.split(" ").at(-1))),
      );
      // What has been corrected here since is newer.
      const changes = store.corrections.changesBy(filings).filter(({ from }) => from === undefined);
      store.corrections.make(changes);
      return false;
    } catch {
      return true;
    }
  });
  return Object.fromEntries(unread);
}

/**
 * Corrections of a served file that were filed under its bytes move to its place on disk.
 * @param {Store} store
 */
export function adoptEditsOfServed({ corrections, given }) {
  const names = new Set(Object.keys(corrections.all).map((owner) => owner.split("/")[0]));
  for (const file of given.served.filter(({ name }) => names.has(name.split("/").at(-1) ?? ""))) {
    const [from, to] = [{ ...file, key: undefined }, file].map(ownerOf);
    if (corrections.ofFile(to).length > 0) continue;
    const dropped = corrections.copied(from, from).map(({ owner, key }) => ({ owner, key }));
    corrections.make(corrections.changesBy([...corrections.copied(from, to), ...dropped]));
  }
}

/**
 * Opens what was on screen.
 * @param {Store} store
 * @param {{place: Stored, queue: Stored}} saved
 */
export async function resume(store, { place: { take, setup, problem, origin, inputs }, queue }) {
  const wasDropped = queue.version ? !queue.showsServed : !queue.source && queue.files?.length > 0;
  /** @type {Partial<Place>} */
  const place = {
    setup,
    take,
    problem: problem ?? null,
    dropped: queue.version || wasDropped ? queue.files : [],
    showsServed: !wasDropped,
  };
  const needs = filesIn(inputs);
  if (!take) {
    await store.files.recall(needs);
    place.take = store.consult((own) => own.takeOf(setup)).result;
  }
  await store.run({ type: "resume", place, needs, checkpoint: origin && checkpointIn(origin) });
}
