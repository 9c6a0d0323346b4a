// The packaged core comes in two parts. The second has the readers, the checks and the writers, which the demo's first frame does without.
import init from "#core";

/** @type {Promise<WebAssembly.Module | null> | null} */
let loading = null;

/** The second part's file, or none where the core is whole. The core must have started. */
async function nameOfRest() {
  const shared = Object.keys(await init()).find((name) => name.startsWith("rest-"));
  return shared && `${shared.split(":")[0]}.wasm`;
}

/** @param {WebAssembly.Module | null} rest */
export async function joinRest(rest) {
  if (rest) await WebAssembly.instantiate(rest, { primary: Object(await init()) });
  return rest;
}

async function fetchRest() {
  const name = await nameOfRest();
  if (!name) return null;
  const response = await fetch(name).catch(() => null);
  if (!response?.ok)
    throw new Error("A part of Stillpoint could not be fetched. Try again, or reload the page.");
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Must have ended before the core is given a file or a job. It gives what a worker is to join. */
export function loadRest() {
  loading ??= fetchRest()
    .then(joinRest)
    .catch((error) => {
      loading = null;
      throw error;
    });
  return loading;
}
