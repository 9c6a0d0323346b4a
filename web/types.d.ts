// The shapes of the JSON that the Rust core hands over.

/** A decimal string above 2^53 - 1. */
export type Frame = number | string;

export interface RigSummary {
  name: string;
  has_mesh: boolean;
  is_humanoid: boolean;
  roles: Record<string, string>;
}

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
  contacts: Record<string, [Frame, Frame][]>;
  floor_velocity_mps: number[];
  settings: Setting[];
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
  status: "open" | "resolved";
  camera: Camera | null;
  hash: string | null;
  replies: { author?: string; text?: string }[];
}

export interface Setup {
  inputs?: { path: string; sha256?: string }[];
  actors?: { take?: { input?: number | string; clip?: number } }[];
}

export interface FlagsFile {
  setups: Record<string, Setup>;
  flags: Flag[];
}

/** In CSS pixels. */
export type Anchors = Record<"solved" | "ghost" | "source" | "selected", [number, number] | null>;
