//! What the English words of a flag's note say: which parts of the body, and what is wrong with them.

use stillpoint_motion::{Limb, Role, Side};

use crate::document::{CheckId, Joint};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Limb(Limb),
    Head,
    Trunk,
}

/// Each word for a part of the body, with the joint that is measured for it. A side's are given as the left's.
const PARTS: [(&str, Role); 9] = [
    ("leg foot feet ankle heel toe", Role::LeftFoot),
    ("knee shin", Role::LeftLowerLeg),
    ("thigh", Role::LeftUpperLeg),
    ("arm hand wrist palm finger thumb fist", Role::LeftHand),
    ("elbow forearm", Role::LeftLowerArm),
    ("shoulder", Role::LeftUpperArm),
    ("head neck face chin", Role::Head),
    ("spine chest torso belly trunk", Role::Spine),
    ("hip pelvi root", Role::Hips),
];
/// The words for motion that comes late, and for how else it feels. No check measures those.
const LAGS: &str = "floaty late lag lags laggy lagging trails delay delayed sluggish";
const FEELINGS: &str = "early slow slowly heavy weightless timing anticipation lead mushy lifeless energy exaggerated should needs";

/// Words that say only that something is wrong.
const VAGUE: &str = "the this that here there around something looks look seems wrong odd off bad weird strange left right his her its are and hmm check see";

pub(super) struct Note {
    /// In lower case, and without the feelings.
    words: Vec<String>,
    pub(super) tells_a_feeling: bool,
    pub(super) tells_of_lag: bool,
}

fn starts_with_any(word: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| word.starts_with(start))
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

fn part_of(joint: Joint) -> Option<Part> {
    match (joint, joint.limb()) {
        (Joint::Node(_) | Joint::Morph(..), _) => None,
        (_, Some((limb, _))) => Some(Part::Limb(limb)),
        (Joint::Role(role), None) => {
            Some(if role >= Role::Neck { Part::Head } else { Part::Trunk })
        }
    }
}

impl Note {
    pub(super) fn read(text: &str) -> Self {
        let words = text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase);
        let is_feeling = |word: &String| is_one_of(word, LAGS) || is_one_of(word, FEELINGS);
        let (feelings, words): (Vec<_>, _) = words.partition(is_feeling);
        let tells_of_lag = feelings.iter().any(|word| is_one_of(word, LAGS));
        Self { words, tells_a_feeling: !feelings.is_empty(), tells_of_lag }
    }

    pub(super) fn says(&self, starts: &str) -> bool {
        self.words.iter().any(|word| starts_with_any(word, starts))
    }

    pub(super) fn names(&self, check: CheckId) -> bool {
        let own = &check.definition().note_words;
        self.says(own.telling)
            || self.says(own.hinting)
            || check.id().split('-').all(|word| self.says(word))
    }

    /// Whether what it complains of is something else than `check` finds.
    pub(super) fn rules_out(&self, check: CheckId) -> bool {
        let told = CheckId::all()
            .map(|other| &other.definition().note_words)
            .filter(|words| self.says(words.telling));
        let told = Vec::from_iter(told.map(|words| words.symptom));
        (self.tells_a_feeling || !told.is_empty())
            && !told.contains(&check.definition().note_words.symptom)
            && !self.names(check)
    }

    /// Whether it says what is wrong in a way that fits `check`, or says nothing of that.
    pub(super) fn describes(&self, check: CheckId) -> bool {
        let symptom = check.definition().note_words.symptom;
        let is_vague = |word: &String| {
            word.len() < 3
                || is_one_of(word, VAGUE)
                || PARTS.iter().any(|(names, _)| is_one_of(word.trim_end_matches('s'), names))
        };
        self.words.iter().all(is_vague)
            || CheckId::all()
                .any(|other| other.definition().note_words.symptom == symptom && self.names(other))
    }

    /// Whether one of its words is a part of `name`, as "hair" is of `J_Sec_Hair1`.
    pub(super) fn is_about(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let is_telling =
            |word: &&String| word.len() > 2 && !is_one_of(word, VAGUE) && *word != "node";
        self.words.iter().filter(is_telling).any(|word| name.contains(word.trim_end_matches('s')))
    }

    pub(super) fn names_side(&self, side: Side) -> bool {
        self.words.iter().any(|word| word == if side == Side::Left { "left" } else { "right" })
    }

    /// Those that it names, on both sides unless it names one.
    pub(super) fn joints(&self) -> Vec<Joint> {
        let is_named = |names: &str| {
            names
                .split(' ')
                .any(|name| self.words.iter().any(|word| word.trim_end_matches('s') == name))
        };
        let is_meant = |side: &Side| {
            self.names_side(*side) || !Side::BOTH.iter().any(|&any| self.names_side(any))
        };
        let mut joints = Vec::new();
        for (_, role) in PARTS.into_iter().filter(|(names, _)| is_named(names)) {
            match role < Role::LeftUpperLeg {
                true => joints.push(role.into()),
                false => joints.extend(
                    Side::BOTH.into_iter().filter(is_meant).map(|side| Joint::Role(side.of(role))),
                ),
            }
        }
        joints
    }

    /// Whether it names an arm, a leg, the head or the trunk, whichever `joint` is part of.
    pub(super) fn names_part_of(&self, joint: Joint) -> bool {
        self.joints().into_iter().any(|named| part_of(named) == part_of(joint))
    }
}
