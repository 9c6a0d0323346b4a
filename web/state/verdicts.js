// A verdict is on one export of a take, and a glTF's keys lie in its buffers.
import { actorOf, bareName, folderOf } from "../core/setups.js";

/** @import { NamedFile, Verdict } from "#types" */
/** @import { Store } from "./store.js" */

/**
 * The hash of each buffer of the take that is being judged, by its URI.
 * @param {Store} store
 * @returns {Verdict["buffers"]}
 */
export function buffersOnScreen({ place, session: { setup } }) {
  const buffers = setup.inputs.flatMap(({ side_file: side, sha256 }) =>
    side?.of === actorOf(setup).take.input && /\.bin$/i.test(side.uri) && sha256
      ? [[side.uri, sha256]]
      : [],
  );
  return place.problem ? undefined : Object.fromEntries(buffers);
}

/**
 * Gives what finds the verdict on a clip of a file as it now is.
 * @param {Store} store
 * @returns {(file: NamedFile, clip: number) => Verdict | undefined}
 */
export function verdictFinder({ flags, queued, given }) {
  const byClip = Map.groupBy(
    flags.file.verdicts ?? [],
    ({ take, sha256, clip }) => `${take} ${sha256} ${clip}`,
  );
  const hashes = new Map([...given.inputs, ...queued].map(({ name, sha256 }) => [name, sha256]));
  return ({ name, sha256 }, clip) => {
    const folder = folderOf(name);
    /** @param {Verdict} verdict */
    const isOfThese = ({ buffers = {} }) =>
      Object.entries(buffers).every(([uri, own]) => (hashes.get(folder + uri) ?? own) === own);
    return byClip.get(`${bareName(name)} ${sha256} ${clip}`)?.findLast(isOfThese);
  };
}
