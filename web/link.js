import { messageOf } from "./errors.js";
import { asInputs } from "./files.js";
import { FileStore } from "./flag-stores.js";
import { inputOf, takeOf } from "./takes.js";

/** @import { App } from "./app.js" */
/** @import { Launch, NamedFile, ServerState, Setup } from "./types.js" */

const POLL_MS = 700;

/**
 * @param {string} token
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(token, path, options) {
  const response = await fetch(`review/${encodeURIComponent(token)}/${path}`, options).catch(
    () => null,
  );
  if (response?.ok) return response;
  const said = response?.status === 409 && `${await response.text()}.`;
  throw new Error(
    said ||
      "The server has stopped. Run `stillpoint open` again, and use the address that it prints.",
  );
}

/**
 * A setup's text without its hashes, which an export changes and an edit does not.
 * @param {Launch} launch
 */
const settingsOf = ({ setup }) =>
  JSON.stringify(JSON.parse(setup), (key, value) => (key === "sha256" ? undefined : value));

/**
 * @param {ServerState} state
 * @param {string} [sha256]
 */
const serves = ({ files, folder }, sha256) =>
  [...files, ...(folder ?? [])].some((file) => file.sha256 === sha256);

/** The page's tie to `stillpoint open`: its files, its flags file, and news of changes to either. */
export class Link {
  #app;
  #token;
  #state;
  /** @type {string | null} The last trouble that was announced. */
  #trouble = null;

  /**
   * @param {App} app
   * @param {string} token
   * @param {Launch | null} known What the page was showing before a reload.
   */
  static async connect(app, token, known) {
    return new Link(app, token, await (await ask(token, "state.json")).json(), known);
  }

  /**
   * @param {App} app
   * @param {string} token
   * @param {ServerState} state
   * @param {Launch | null} known
   */
  constructor(app, token, state, known) {
    this.#app = app;
    this.#token = token;
    this.#state = state;
    this.launch = known ?? state.launch;
    this.flagsName = state.flags.name;
    this.store = new FileStore(this, state.flags.key);
    app.files.fetch = (sha256) => this.#fetchFile(sha256);
  }

  /** The files of `open FOLDER`. */
  get folder() {
    return this.#state.folder;
  }

  /** Gives the queue what is served. It remembers its place and edits for as long as the options stay. */
  fillQueue() {
    this.#app.queue.fill(this.folder ?? [], this.#state.flags.key + settingsOf(this.launch));
  }

  /**
   * @param {string} path
   * @param {RequestInit} [options]
   */
  ask(path, options) {
    return ask(this.#token, path, options);
  }

  /**
   * Opens what the command line asked for, as its files now are.
   * @param {{keepPlace?: boolean}} [options]
   */
  async openLatest(options) {
    this.launch = this.#state.launch;
    await this.#open(this.launch.setup, options);
    this.#app.checks.judge(this.launch.layer);
  }

  /**
   * Gives the server the inputs of `setups` that were dropped on the page, so that their flags replay.
   * @param {Setup[]} setups
   */
  async handOver(setups) {
    const { files } = this.#state;
    const inputs = setups.flatMap((setup) => setup.inputs ?? []);
    const lacking = inputs.filter(({ sha256 }) => !serves(this.#state, sha256));
    for (const { name, sha256, content } of await this.#app.files.copies([{ inputs: lacking }])) {
      await this.ask(`uploads/${encodeURIComponent(name)}`, {
        method: "POST",
        body: /** @type {BodyInit} */ (content),
      });
      files.push({ name, sha256 });
    }
  }

  /** Keeps up with the files from now on. */
  async follow() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const trouble = await this.#catchUp().then(() => this.#state.error, messageOf);
      if (trouble !== this.#trouble && (trouble || this.#app.notice?.text === this.#trouble))
        this.#app.notify(trouble ? { kind: "error", text: trouble } : null);
      this.#trouble = trouble;
    }
  }

  async #catchUp() {
    const [{ stamp }, listed] = [this.#state.flags, this.folder];
    this.#state = await (await this.ask("state.json")).json();
    if (this.#state.flags.stamp !== stamp || !this.#app.flags.isSaved) await this.#app.flags.sync();
    if (listed && JSON.stringify(listed) !== JSON.stringify(this.folder))
      await this.#app.attempt(() => this.#followFolder(listed));
    const [old, now] = [this.launch, this.#state.launch];
    if (JSON.stringify(old) === JSON.stringify(now)) return;
    this.launch = now;
    await this.#app.attempt(() => this.#reload(old, now));
  }

  /**
   * Shows a new export of the take on screen, at the same frame and camera.
   * @param {NamedFile[]} before
   */
  async #followFolder(before) {
    const app = this.#app;
    const setup = JSON.parse(app.session.asked);
    const input = inputOf(setup, "take");
    const was = before.find(({ name, sha256 }) => sha256 === input?.sha256 && name === input.path);
    const now = this.folder?.find(({ name }) => name === was?.name);
    this.fillQueue();
    if (!now || !input || now.sha256 === input.sha256) return;
    input.sha256 = now.sha256;
    await app.open(JSON.stringify(setup), { keepPlace: true });
  }

  /**
   * Shows new files at the same frame and camera, unless the reviewer has gone on to another take.
   * @param {Launch} old
   * @param {Launch} now
   */
  async #reload(old, now) {
    const { asked, inspection } = this.#app.session;
    if (inspection.name !== takeOf(JSON.parse(old.setup)).name) return;
    // A new export keeps what the reviewer has set in the page; an edited setup replaces it.
    const setup = JSON.parse(asked);
    for (const input of setup.inputs)
      input.sha256 = now.inputs.find(({ name }) => name === input.path)?.sha256 ?? input.sha256;
    const isEdited = settingsOf(old) !== settingsOf(now);
    await this.#open(isEdited || asked === old.setup ? now.setup : JSON.stringify(setup), {
      keepPlace: true,
    });
    const changed = now.inputs.filter(
      ({ sha256 }) => !old.inputs.some((input) => input.sha256 === sha256),
    );
    this.#app.notify({
      kind: "info",
      text: `Reloaded ${changed.map(({ name }) => name).join(", ") || "the setup"}.`,
    });
  }

  /**
   * @param {string} setup
   * @param {{keepPlace?: boolean}} [options]
   */
  async #open(setup, options) {
    await this.#app.files.recall([asInputs(this.launch.inputs)]);
    await this.#app.open(setup, options);
  }

  /** @param {string} sha256 */
  async #fetchFile(sha256) {
    try {
      // The server learns of a flag's inputs as it reads the flags, which may be since it was last asked.
      const isServed =
        serves(this.#state, sha256) || serves(await (await this.ask("state.json")).json(), sha256);
      return isServed ? await (await this.ask(`files/${sha256}`)).blob() : undefined;
    } catch {
      return undefined;
    }
  }
}
