import { sha256OfText } from "../core/contents.js";
import { isCancellation, isPanic, messageOf, Unasked } from "../core/errors.js";
import { isModule } from "../core/index.js";
import { actorOf } from "../core/setups.js";
import { FileStore } from "../platform/flag-stores.js";
import { Server } from "../platform/server.js";
import { isSame } from "./corrections.js";
import { StoppedEarly, tellingChanges } from "./reloads.js";

/** @import { Launch, ServerState } from "#types" */
/** @import { Parts } from "./reloads.js" */

const POLL_MS = 700;
/** Someone who saves a solver module is waiting to see it. */
const MODULE_POLL_MS = 80;

/**
 * What the command line puts under every take, and in the queue.
 * @param {ServerState} state
 */
function givenBy({ launch: { setup, inputs }, folder }) {
  const { input } = actorOf(JSON.parse(setup)).take;
  const own = JSON.parse(setup).inputs[input];
  const queue = folder ?? inputs.filter(({ sha256 }) => sha256 === own?.sha256);
  return { base: setup, inputs, queue };
}

/**
 * Its options: without hashes, which an export changes, or the take that happens to be a folder's first.
 * @param {ServerState} state
 */
function optionsOf({ launch, folder }) {
  const setup = JSON.parse(launch.setup);
  if (folder) setup.inputs[actorOf(setup).take.input] = null;
  return JSON.stringify(setup, (key, value) => (key === "sha256" ? undefined : value));
}

/**
 * A folder is opened by its first take, which may be gone since.
 * @param {ServerState} state
 */
function errorOf({ error, launch, folder }) {
  const first = launch.inputs[Number(actorOf(JSON.parse(launch.setup)).take.input)];
  return folder?.length && !folder.some(({ key }) => key === first?.key) ? null : error;
}

/** The page's tie to `stillpoint open`, where that serves it: its files, its flags file, and news of both. */
export class Served {
  /** @type {ServerState | null} None on a static site. */
  state = null;
  /** @type {Server | null} */
  #server = null;
  #store;
  #status;
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#store = parts.store;
    this.#status = parts.status;
  }

  /**
   * Returns the store of its flags file.
   * @param {string} token
   * @param {{launch?: Launch, reviewer?: string}} known What the page had before a reload.
   */
  async connect(token, known) {
    const { files, given } = this.#store;
    this.#server = new Server(token, files);
    const state = await this.#server.state();
    this.state = { ...state, launch: known.launch ?? state.launch };
    given.update(givenBy(this.state));
    given.reviewer =
      known.reviewer ?? `reviewer/${sha256OfText(state.flags.key + optionsOf(state))}`;
    return new FileStore(this.#server, state.flags);
  }

  /**
   * Opens just what the command line asked for, as its files now are.
   * @param {{label?: string, staysPut?: boolean}} [how]
   */
  async openLatest(how) {
    if (!this.state) return;
    this.checkMayRun();
    const { setup, inputs: needs } = this.state.launch;
    await this.#store.run({ type: "visit", setup, needs, ...how });
  }

  /** Throws the question to ask, where what was opened names code that the command line has not asked to run. */
  checkMayRun() {
    const [server, unasked] = [this.#server, this.state?.launch.unasked ?? []];
    if (!server || unasked.length === 0) return;
    throw new Unasked(unasked, async () => {
      await server.ask("permit", { method: "POST" });
      this.state = await server.state();
      this.#store.given.update(givenBy(this.state));
    });
  }

  /** Keeps up with the files from now on. */
  async follow() {
    for (let isFirst = true; this.#server; isFirst = false) {
      const trouble = await this.#catchUp(this.#server, isFirst).then(
        () => this.state && errorOf(this.state),
        messageOf,
      );
      this.#status.report("server", trouble ? { text: trouble } : null);
      const isEdited = this.state?.launch.inputs.some(({ name, key }) => key && isModule(name));
      await new Promise((resolve) => setTimeout(resolve, isEdited ? MODULE_POLL_MS : POLL_MS));
    }
  }

  /**
   * @param {Server} server
   * @param {boolean} isFirst
   */
  async #catchUp(server, isFirst) {
    const [store, state] = [this.#store, await server.state()];
    const old = this.state ?? state;
    this.state = state;
    if (state.flags.stamp !== old.flags.stamp || !store.flags.isSaved) await store.flags.sync();
    // The first time, a take may have been exported anew while the page reloaded.
    if (!isFirst && isSame([old.launch, old.folder], [state.launch, state.folder])) return;
    const hasNewOptions = optionsOf(old) !== optionsOf(state);
    const serve = () => store.run({ type: "serve", now: givenBy(state), hasNewOptions });
    await tellingChanges(this.#parts, serve).then(
      () => this.#status.report("module", null),
      (error) => this.#fail(error),
    );
  }

  /** @param {unknown} error Why the files, as they now are, are not on screen. */
  #fail(error) {
    const [store, status] = [this.#store, this.#status];
    if (!store.session.inspection.module || isCancellation(error) || isPanic(error)) {
      status.fail(error);
      return status.changed();
    }
    /** @param {boolean} isUnedited */
    const show = async (isUnedited) => {
      const { take } = store.given.latest(store.place);
      const { filings } = store.consult((own) => isUnedited && own.forget(take));
      await store.run({
        type: "show",
        ...take,
        filings,
        label: isUnedited ? "removal of your edits" : undefined,
      });
      status.report("module", null);
    };
    const cause = messageOf(error);
    const action =
      error instanceof StoppedEarly
        ? { label: "Review the frames before that", run: () => show(false) }
        : /: (params|stages)\./.test(cause)
          ? { label: "Forget my edits", run: () => show(true) }
          : undefined;
    status.notice = null;
    status.report("module", {
      text: `${cause.replace(/\.?$/, ".")} The last good version is on screen.`,
      action,
    });
  }
}
