// A command says what the reviewer asked for. Its planner says what that changes, and changes nothing.
import type { NamedFile } from "#types";
import type { Review } from "../../core/index.js";
import type { CheckpointFile } from "../checkpoints.js";
import type { Filed } from "../corrections.js";
import type { Place } from "../place.js";
import type { Notice } from "../status.js";
import type { Store } from "../store.js";
import type { FLAG_COMMANDS } from "./flags.js";
import type { SETUP_COMMANDS } from "./setups.js";
import type { TAKE_COMMANDS } from "./takes.js";

type Planners = typeof FLAG_COMMANDS & typeof SETUP_COMMANDS & typeof TAKE_COMMANDS;
type Fields<Planner> = Planner extends (store: Store, command: infer Given) => unknown
  ? Given
  : never;

/** Each has the `type` of its planner, and the fields that the planner takes. */
export type Command =
  | { [Type in keyof Planners]: { type: Type } & Fields<Planners[Type]> }[keyof Planners]
  | { type: "undo" | "redo" };

/** All of it happens, or none. */
export interface Plan {
  /** What undo calls it. With none, it is no step of the history. */
  label?: string;
  /** Commands in a row with the same one are one step. */
  gesture?: string;
  place?: Partial<Place>;
  filings?: Filed[];
  /** The text of the flags file, or of the part that changes: before and after. */
  flags?: [string, string];
  /** Files that the setup needs, and may not name. */
  needs?: NamedFile[];
  /** One whose frame to stand on. */
  checkpoint?: CheckpointFile;
  /** Whether the review is built anew even from the same setup. */
  reopens?: boolean;
  /** Whether the moment and the camera are kept. By default they are on the same take. */
  staysPut?: boolean;
  /** Whether all is dropped if the setup, spelled out, stays the same. */
  needsNewSetup?: boolean;
  /** Throws where the review that has been built must not replace the one on screen. */
  check?: (review: Review) => void;
  /** What to do in its place if the setup cannot be opened. */
  otherwise?: (error: unknown) => Plan;
  notice?: Notice;
  /** Whether what was last said still holds, since the reviewer has done nothing. */
  keepsNotice?: boolean;
}
