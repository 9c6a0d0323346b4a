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
  from: number[];
  to: number[];
  radius_m: number;
}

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
  clip: number | null;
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
  props?: unknown[];
  actors?: {
    take?: { input?: number | string; clip?: number };
    against?: unknown;
    contacts?: { overrides: ContactOverride[] };
    roles?: Roles;
    character?: { roles?: Roles } | null;
  }[];
}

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
  source?: string;
  checks?: Finding[];
}

/** What `stillpoint open` was asked to open. */
export interface Launch {
  setup: string;
  inputs: NamedFile[];
  layer: Layer;
  flag: string | null;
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
export type Anchors = Record<
  "solved" | "ghost" | "source" | "selected",
  [number, number] | null
> & { notes: [[number, number], string][] };
