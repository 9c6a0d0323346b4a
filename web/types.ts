// The shapes of the JSON that the Rust core hands over.

/** A decimal string above 2^53 - 1. */
export type Frame = number | string;

export interface RigSummary {
  name: string;
  has_mesh: boolean;
  is_humanoid: boolean;
  roles: Record<string, string>;
  node_names: string[];
}

export type EngineFile = "against" | "ghost" | "channels";

export interface NamedFile {
  name: string;
  sha256: string;
}

export interface Prop {
  /** Its place in the setup. */
  index: number;
  from: number[];
  to: number[];
  radius_m: number;
}

export type StoredProp = Omit<Prop, "index"> & { space?: string; joint?: string; actor?: string };

export interface ContactOverride {
  joint: string;
  start: number;
  end: number;
  contact: boolean;
}

/** What the checks say of one clip. All but `clip` is left out until it is known. */
export interface Surveyed {
  clip: number;
  name?: string | null;
  duration?: number;
  findings?: number;
  /** The check with the worst finding. */
  worst?: string;
  severity?: number;
  error?: string;
}

export type Decision = "approved" | "retake";

export interface Verdict {
  take: string;
  sha256: string;
  clip: number;
  decision: Decision | null;
}

export interface Overlays {
  ghost: "beside" | "over" | "hidden";
  source: boolean;
  /** The corrector after which the pose is shown. */
  pass: string | null;
  trails: boolean;
  onion: boolean;
  markers: boolean;
  capsules: boolean;
  axes: boolean;
  heat: boolean;
  stretch: boolean;
}

type Roles = Record<string, number | null>;

export interface Setting {
  key: string;
  value: number | string | boolean;
  unit: string;
  description: string;
  min: number | null;
  max: number | null;
}

export interface Channel {
  name: string;
  unit: string;
  labels?: string[];
}

export interface Inspection extends RigSummary {
  clips: { index: number; name: string | null; duration: number }[];
  whips: boolean;
  clip: number | null;
  actor: string;
  actors: { id: string; take: string; plays: string; character: string | null }[];
  fps: number;
  frames: Frame;
  character: RigSummary | null;
  against: RigSummary | null;
  ghost: RigSummary | null;
  channels: string | null;
  contacts: Record<string, [Frame, Frame][]>;
  floor_velocity_mps: number[];
  props: Prop[];
  settings: Setting[];
  correctors: string[];
  telemetry: Channel[];
  warnings: string[];
}

export interface Camera {
  target_m: number[];
  yaw_deg: number;
  pitch_deg: number;
  distance_m: number;
  follow: boolean;
}

export interface Flag {
  id: string;
  setup: string;
  actor: string | null;
  frame: Frame;
  end: Frame | null;
  joint: string | null;
  note: string;
  author: string | null;
  drawing?: number[][][];
  status: "open" | "resolved";
  camera: Camera | null;
  overlays?: Overlays;
  hash: string | null;
  replies: { author?: string; text?: string }[];
}

export interface Setup {
  inputs?: { path: string; sha256?: string }[];
  fps?: string | null;
  props?: StoredProp[];
  actors?: Actor[];
  /** The id of the chosen one. */
  actor?: string;
}

export interface Actor {
  id?: string;
  take?: {
    kind?: "clip" | "tree";
    input?: number | string;
    clip?: number;
    space?: unknown;
    tree?: Tree;
    duration_s?: number;
    align_rotations?: boolean;
  };
  playback?: { time: number; speed: number; loop: boolean; laps: number };
  placement?: Record<"x_m" | "z_m" | "yaw_deg", number>;
  against?: unknown;
  contacts?: { overrides: ContactOverride[] };
  roles?: Roles;
  character?: { input?: number | string; roles?: Roles } | null;
}

export interface Parameter {
  name: string;
  value: number;
  min: number;
  max: number;
  max_rate: number | null;
  keys: number[][];
}

export interface State {
  name: string;
  clip?: string;
  blend?: { parameter: string; clips: { clip: string; threshold: number }[] };
  speed: number;
  loop: boolean;
}

export interface Tree {
  initial: string | null;
  parameters: Parameter[];
  states: State[];
  transitions: {
    from: string;
    to: string;
    conditions: { parameter: string; op: string; value: number }[];
    min_time_s: number;
    crossfade_s: number;
  }[];
  root_motion: boolean;
}

export interface TreeStatus {
  state: string;
  parameters: Record<string, number>;
  clips: { state: string; clip: string; name: string | null; time: number; weight: number }[];
  held_weight: number;
}

export interface CurveKey {
  index: number;
  time: number;
  value: number[];
  /** In and out. */
  tangents: number[][];
  easing: string;
  is_aligned: boolean;
  is_edited: boolean;
}

export interface CurvePlot {
  lanes: number[][][];
  bounds: number[][];
  keys: CurveKey[];
  count: number;
  span_s: number[];
  is_edited: boolean;
}

export type KeyEdit =
  | { kind: "insert"; time: number }
  | { kind: "remove" | "align"; key: number }
  | { kind: "move"; key: number; time: number; lane: number; value: number }
  | { kind: "tilt"; key: number; which: "in" | "out"; lane: number; slope: number; both: boolean }
  | { kind: "ease"; key: number; easing: string };

export interface FlagsFile {
  setups: Record<string, Setup>;
  flags: Flag[];
  verdicts?: Verdict[];
  findings?: Record<string, Finding[]>;
}

export type Edit =
  | { kind: "add"; flags: string }
  | { kind: "remove"; id: string }
  | { kind: "change"; id: string; note?: string; status?: Flag["status"] }
  | { kind: "reply"; id: string; reply: { id: string; text: string } }
  | { kind: "retract"; id: string; reply: string }
  | { kind: "extend"; id: string; end: Frame }
  | { kind: "draw"; id: string; drawing: number[][][] }
  | { kind: "verdict"; verdict: Verdict }
  | { kind: "findings"; setup: string; findings: Finding[] };

export type Layer = "source" | "ghost" | "solved";

export interface Finding {
  check: string;
  layer: Layer;
  start: Frame;
  end: Frame;
  peak: Frame;
  joint: string;
  value: number;
  limit: number;
  origin: string;
  severity: number;
  summary: string;
}

export interface CheckResult {
  id: string;
  status: "pass" | "fail" | "not-applicable";
  reason?: string;
  unit: string;
  limit: number | null;
  worst: Record<Layer, number | null>;
  margin: Record<Layer, number | null>;
  findings: Finding[];
}

export interface Scan {
  layer: Layer;
  checks: CheckResult[];
  mesh_stretch?: StretchFigures & {
    slivers: StretchFigures;
    gap_m: number;
    worst_edge: WorstEdge | null;
    worst_gap: WorstEdge | null;
  };
}

export type StretchFigures = Record<"edges" | "max" | "p999" | "over_2x" | "over_5x", number>;

export interface WorstEdge {
  frame: number;
  ends: number[][];
}

export interface Explanation {
  origin: string;
  summary: string;
  changes: string[];
  /** These are left out where the flag could not be replayed. */
  experiments?: { change: "off" | "defaults"; corrector: string; gone: boolean }[];
  correctors?: {
    corrector: string;
    joint: string | null;
    correction_mm: number;
    saturated: Record<string, number>;
  }[];
  channels?: { channel: string; low: number; high: number; usual: number }[];
  tree?: TreeStatus;
  source?: string;
  checks?: Finding[];
}

/** What `stillpoint open` was asked to open. */
export interface Launch {
  setup: string;
  inputs: NamedFile[];
  layer: Layer;
  flag: string | null;
  /** The text of the file, where that is what was opened. */
  checkpoint: string | null;
}

export interface ServerState {
  launch: Launch;
  /** Why the files, as they now are, cannot be opened. */
  error: string | null;
  files: NamedFile[];
  folder: NamedFile[] | null;
  flags: { name: string; key: string; stamp: string };
}

/** In CSS pixels. */
export type Anchors = Record<"solved" | "ghost" | "source" | "selected", [number, number] | null> &
  Record<"notes" | "actors", [[number, number], string][]>;
