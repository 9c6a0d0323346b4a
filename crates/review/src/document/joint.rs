use std::{fmt, iter::successors};

use stillpoint_motion::{Limb, Role, Side, Skeleton};

use super::Failure;

/// A joint, named so that it is the same one on the source and on the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Joint {
    Role(Role),
    /// One that has no role.
    Node(usize),
    /// A morph target of a node's mesh. It is written as that node.
    Morph(usize, usize),
}

impl From<Role> for Joint {
    fn from(role: Role) -> Self {
        Self::Role(role)
    }
}

fn lineage(role: Role) -> impl Iterator<Item = Role> {
    successors(Some(role), |role| role.parent())
}

impl Joint {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let node = name.strip_prefix("node:").and_then(|index| index.parse().ok());
        node.map(Self::Node).or_else(|| Role::from_name(name).map(Self::Role))
    }

    /// As [`Self::from_name`], with a hint for a name that no rig could have.
    pub(crate) fn known(name: &str) -> Result<Self, Failure> {
        Self::from_name(name).ok_or_else(|| {
            let roles = Role::ALL.map(|role| role.to_string());
            Failure::no_such("joint", name, roles.iter().map(String::as_str))
        })
    }

    /// What [`Self::from_name`] makes of its name.
    pub(crate) fn as_written(self) -> Self {
        if let Self::Morph(node, _) = self { Self::Node(node) } else { self }
    }

    /// Whether `other` is this joint, or hangs from it.
    pub(crate) fn carries(self, other: Self, skeleton: &Skeleton) -> bool {
        match (self, other) {
            (Self::Morph(..), Self::Morph(..)) => self == other,
            (Self::Node(own), Self::Morph(other, _)) => own == other,
            (Self::Role(own), Self::Role(other)) => lineage(other).any(|role| role == own),
            (Self::Node(own), Self::Node(other)) => {
                own.max(other) < skeleton.nodes().len() && skeleton.is_within(other, own)
            }
            _ => false,
        }
    }

    /// Whether one of the two carries the other.
    pub(crate) fn is_in_line_with(self, other: Self, skeleton: &Skeleton) -> bool {
        self.carries(other, skeleton) || other.carries(self, skeleton)
    }

    /// The arm or leg that it is part of.
    pub(crate) fn limb(self) -> Option<(Limb, Side)> {
        let Self::Role(role) = self else { return None };
        Limb::EACH.into_iter().find(|&(limb, side)| {
            let top = if limb == Limb::Arm { Role::LeftShoulder } else { Role::LeftUpperLeg };
            lineage(role).any(|role| role == side.of(top))
        })
    }

    /// As a person would say it, such as "right knee".
    pub(crate) fn in_words(self) -> String {
        let spaced: String = self
            .to_string()
            .chars()
            .flat_map(|letter| {
                let space = letter.is_ascii_uppercase().then_some(' ');
                space.into_iter().chain([letter.to_ascii_lowercase()])
            })
            .collect();
        [("lower leg", "knee"), ("lower arm", "elbow"), ("upper leg", "thigh"), (":", " ")]
            .into_iter()
            .fold(spaced, |words, (bone, joint)| words.replace(bone, joint))
    }
}

impl fmt::Display for Joint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Role(role) => role.fmt(out),
            Self::Node(node) | Self::Morph(node, _) => write!(out, "node:{node}"),
        }
    }
}
