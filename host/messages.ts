// What a run's supervisor and its worker tell each other. The core writes the request, and reads the header.

/** Steps of one kind. Times are in frames. */
export interface Stretch {
  /** With none, to the end of the module's duration. */
  count: number | null;
  /** The dt of the base stages, and of the others. */
  base: number;
  others: number;
  /** How far the wall clock moves on before each. */
  wall: number;
  is_kept: boolean;
}

export interface Request {
  fps: number;
  params: Record<string, unknown>;
  /** Switches by name. `all` stands for each stage that is neither named nor a base. */
  stages: Record<string, boolean>;
  /** The stages that are made to keep true time, whatever the plan. */
  mended: string[];
  plan: Stretch[];
  /** Whether it is the run on screen, which has a pose for each pass, channels, and a console. */
  is_main: boolean;
  seed: number;
  most_frames: number;
  most_bytes: number;
}

export interface Job {
  /** The bundle. `url` is where it can be imported from. */
  bundle: { name: string; url: string; bytes: Uint8Array };
  request: Request;
  /** From this step on, it says which stage it is about to call. */
  carefulFrom: number | null;
}

/** Why a run ended early. */
export interface Stop {
  kind: "shape" | "exception" | "nan" | "endless" | "full";
  /** In words, such as "stage `look`". */
  culprit: string;
  /** None before the first. */
  frame: number | null;
  is_paused: boolean;
  cause: string;
  place?: string;
}

export type Where = Pick<Stop, "culprit" | "frame" | "is_paused">;

/** Each message of the worker has some of these. */
export interface News {
  /** More of the run's header. */
  header?: Record<string, unknown>;
  /** The changes of whole steps, and how many steps are now done of how many. */
  chunk?: { tape: Float64Array; steps: number; total: number };
  at?: Where;
  load?: string;
  log?: string;
  isDone?: boolean;
}

/** The answer to a `load`. */
export type Loaded = { bytes: ArrayBuffer } | { error: string };
