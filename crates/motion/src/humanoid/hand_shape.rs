use std::{fmt, sync::LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HandPose {
    Flat,
    #[default]
    Relaxed,
    Fist,
    Grip,
}

impl HandPose {
    pub const ALL: [Self; 4] = [Self::Flat, Self::Relaxed, Self::Fist, Self::Grip];

    /// Of its morph target, as in `hand_fist_l`.
    pub fn target_name(self, side: Side) -> String {
        format!("hand_{self}_{}", if side == Side::Left { 'l' } else { 'r' })
    }
}

impl fmt::Display for HandPose {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// One pose of a hand, as angles about its joints.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandShape {
    /// At 1 the angles count from a straight hand, and at 0 from the hand as it is modelled.
    pub straighten: f64,
    /// Of each finger's three joints, from the knuckle out.
    pub curl_deg: [f64; 3],
    /// How much more each finger curls than the one nearer the thumb.
    pub cascade_deg: f64,
    /// Between one finger and the next.
    pub spread_deg: f64,
    pub thumb: ThumbShape,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ThumbShape {
    /// Of its first bone, from the line of the hand.
    pub spread_deg: f64,
    /// How far that bone swings round that line: 0 is beside the palm, and 90 in front of it.
    pub opposition_deg: f64,
    /// Of its two outer joints, across the palm.
    pub curl_deg: [f64; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HandShapes {
    flat: HandShape,
    relaxed: HandShape,
    fist: HandShape,
    grip: HandShape,
}

impl HandShape {
    /// An error says which number is out of range.
    pub fn check(&self) -> Result<(), &'static str> {
        let ThumbShape { spread_deg, opposition_deg, curl_deg } = self.thumb;
        let others = [self.cascade_deg, self.spread_deg, spread_deg, opposition_deg];
        match self
            .curl_deg
            .into_iter()
            .chain(curl_deg)
            .chain(others)
            .all(|angle| angle.abs() <= 180.0)
        {
            _ if !(0.0..=1.0).contains(&self.straighten) => Err("`straighten` must be from 0 to 1"),
            false => Err("an angle is outside the range -180 to 180"),
            true => Ok(()),
        }
    }
}

impl HandShapes {
    /// Those that are built in.
    pub fn usual() -> &'static Self {
        static USUAL: LazyLock<HandShapes> = LazyLock::new(|| {
            serde_json::from_str(include_str!("hand-shapes.json")).expect("the file is sound")
        });
        &USUAL
    }

    pub fn of(&self, pose: HandPose) -> &HandShape {
        [&self.flat, &self.relaxed, &self.fist, &self.grip][pose as usize]
    }
}
