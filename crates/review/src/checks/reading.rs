use stillpoint_motion::Limb;

use crate::document::{CheckId, Joint};

/// What a check measured on one joint, over a few frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) check: CheckId,
    pub(crate) joint: Joint,
    pub(crate) start: u64,
    /// Included.
    pub(crate) end: u64,
    /// The frame on which it is worst.
    pub(crate) peak: u64,
    /// In the check's unit, on the body that was measured.
    pub(crate) value: f64,
    pub(crate) limit: f64,
    /// As the ratio to the limit, but it also tells a violent shake from a faint one.
    pub(crate) severity: f64,
    pub(crate) detail: Detail,
}

/// What a value alone does not say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    None,
    /// How a joint is out of range, or what it is inside of.
    Words(&'static str),
    /// A whole clause, for what is wrong with a joint in any pose.
    Excess(&'static str),
    /// How far a seam of the skin opens, in metres. It has no ratio, and its value only ranks it.
    Gap(f64),
    /// With the joint's turn in degrees, and whether it shows most as that.
    Jump(Jump, f64, bool),
    /// How the motion is held up. Its value is a time.
    Held(&'static str),
    /// About how many of the file's frames are missing.
    Missing(f64),
    /// How many swings a second.
    Hertz(f64),
    /// Of a shaking joint, in metres.
    Shakes(Swings),
    /// Of one that shakes about its own bone or moves no other, in degrees.
    Rolls(Swings),
    /// Of a bend plane, in degrees a frame.
    Turns(Swings),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Jump {
    Stays,
    /// Within a few frames.
    Returns,
    /// It stays for a while, and then jumps back.
    Sticks,
    FirstFrame,
    LastFrame,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swings {
    pub(crate) range: [f64; 2],
    /// One of the smaller ones, over the least swing that counts.
    pub(crate) strength: f64,
}

impl Detail {
    pub(super) fn severity(self, ratio: f64) -> f64 {
        match self {
            Self::Shakes(swings) | Self::Rolls(swings) | Self::Turns(swings) if ratio > 1.0 => {
                (ratio * swings.strength).sqrt()
            }
            // Thirty frames are worse than one, but not thirty times.
            Self::Held(_) | Self::Missing(_) if ratio > 1.0 => libm::cbrt(ratio),
            _ => ratio,
        }
    }
}

impl Reading {
    /// Above 1, it is a finding.
    pub(crate) fn ratio(&self) -> f64 {
        self.value / self.limit
    }

    /// As the ratio, for telling what share of a fault another reading has. Twice the swing is twice the shake.
    pub(crate) fn magnitude(&self) -> f64 {
        match self.detail {
            Detail::Shakes(swings) | Detail::Rolls(swings) | Detail::Turns(swings) => {
                self.ratio() * swings.strength
            }
            _ => self.severity,
        }
    }

    /// Whether the checks of the first release could not have read it.
    pub(crate) fn is_newly_measured(&self) -> bool {
        let is_of_hand = self.joint.limb().is_some_and(|(limb, side)| {
            limb == Limb::Arm && self.joint >= limb.roles(side)[2].into()
        });
        match self.detail {
            Detail::Jump(jump, _, is_turn) => {
                is_turn || matches!(jump, Jump::FirstFrame | Jump::LastFrame)
            }
            Detail::Rolls(_) => true,
            _ => is_of_hand && !self.check.traits().is_sudden && !self.check.traits().is_of_props,
        }
    }

    /// A body can drift both sideways and up or down, and those are two faults.
    pub(crate) fn is_sideways(&self) -> bool {
        self.detail == Detail::Words("sideways")
    }

    /// Frames between this and `start..=end`; 0 where they overlap.
    pub(crate) fn frames_from(&self, start: u64, end: u64) -> u64 {
        self.start.saturating_sub(end).max(start.saturating_sub(self.end))
    }

    /// Such as "right knee, frames 169-174, bend plane reverses 5 times at 12-26 degrees a frame".
    pub(crate) fn in_words(&self) -> String {
        self.in_words_of(&self.joint.in_words())
    }

    /// The same, with its joint called `name`.
    pub(super) fn in_words_of(&self, name: &str) -> String {
        format!("{name}, {}, {}", self.frames_in_words(), self.fault())
    }

    /// The same, for a morph whose whole weight has counted as `whole_m`.
    pub(super) fn in_words_of_morph(&self, name: &str, whole_m: f64) -> String {
        let fault = match self.detail {
            Detail::Shakes(Swings { range: [low, high], .. }) => {
                format!(
                    "reverses {} times by {:.2}-{:.2}",
                    self.value,
                    low / whole_m,
                    high / whole_m
                )
            }
            _ => format!("jumps by {:.2}", self.value / whole_m),
        };
        format!("{name}, {}, its weight {fault}", self.frames_in_words())
    }

    fn frames_in_words(&self) -> String {
        match self.start == self.end {
            true => format!("frame {}", self.start),
            false => format!("frames {}-{}", self.start, self.end),
        }
    }

    fn fault(&self) -> String {
        let (amount, count) = (self.check.show(self.value), self.value);
        let words = match self.detail {
            Detail::Shakes(swings) => {
                let [low, high] = swings.range.map(|swing| swing * 1000.0);
                return format!("reverses {count} times by {low:.0}-{high:.0} mm");
            }
            Detail::Rolls(Swings { range: [low, high], .. }) => {
                return format!("reverses {count} times by {low:.0}-{high:.0} degrees");
            }
            Detail::Jump(jump, degrees, is_turn) => {
                let size = if is_turn { format!("by {degrees:.0} degrees") } else { amount };
                return match jump {
                    Jump::Stays | Jump::Returns => format!("jumps {size}"),
                    Jump::Sticks => format!("jumps {size}, and stays there until it jumps back"),
                    Jump::FirstFrame => {
                        format!("jumps {size}: the first frame is no part of the motion")
                    }
                    Jump::LastFrame => {
                        format!("jumps {size}: the last frame is no part of the motion")
                    }
                };
            }
            Detail::Missing(frames) => {
                let (count, verb) = if frames < 1.5 { ("frame", "is") } else { ("frames", "are") };
                return format!(
                    "the whole body jumps ahead: about {:.0} {count} ({amount}) {verb} missing",
                    frames.max(1.0)
                );
            }
            Detail::Hertz(hertz) => return format!("wobbles {amount} each way at {hertz:.1} Hz"),
            Detail::Turns(Swings { range: [low, high], .. }) => {
                return format!(
                    "bend plane reverses {count} times at {low:.0}-{high:.0} degrees a frame"
                );
            }
            Detail::Gap(gap_m) => {
                return format!("a seam of the skin opens by {:.1} mm", 1000.0 * gap_m);
            }
            Detail::Excess(words) => return format!("{words} by {amount}"),
            Detail::Words(words) | Detail::Held(words) => words,
            Detail::None => "",
        };
        (self.check.definition().fault)(&amount, words)
    }
}
