//! Reads a joint's name as a side and a body word, whatever its rig's spelling.

use super::Side;
use crate::Node;

/// Words that say which rig a joint belongs to, and nothing of its place in the body.
const FILLER: &[&str] = &[
    "armature",
    "b",
    "base",
    "bend",
    "bind",
    "bip",
    "bn",
    "bone",
    "c",
    "cc",
    "character",
    "def",
    "f",
    "j",
    "jnt",
    "joint",
    "m",
    "mixamorig",
    "skeleton",
];

/// Words that mark a control, a marker or a tip, which no role should go to.
const HELPER: &[&str] = &[
    "control", "ctrl", "effector", "end", "fk", "helper", "ik", "leaf", "mch", "nub", "pole",
    "roll", "share", "site", "slot", "socket", "target", "tip", "twist",
];

/// The standard bones of MikuMikuDance, each before any whose name is a part of its own.
const JAPANESE: &[(&str, &str)] = &[
    ("全ての親", "root"),
    ("つま先", "toe"),
    ("足先", "toe"),
    ("先", "tip"),
    ("捩", "twist"),
    ("ＩＫ", "ik"),
    ("左", "left"),
    ("右", "right"),
    ("下半身", "pelvis"),
    ("上半身", "spine"),
    ("腰キャンセル", "helper"),
    ("腰", "hips"),
    ("手首", "wrist"),
    ("足首", "ankle"),
    ("首", "neck"),
    ("頭", "head"),
    ("目", "eye"),
    ("肩P", "helper"),
    ("肩C", "helper"),
    ("肩", "clavicle"),
    ("腕", "upperarm"),
    ("ひじ", "elbow"),
    ("ひざ", "knee"),
    ("足", "thigh"),
    ("親指", "thumb"),
    ("人指", "index"),
    ("中指", "middle"),
    ("薬指", "ring"),
    ("小指", "little"),
];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Name {
    pub(super) side: Option<Side>,
    /// What is left without side, filler and numbers, in lower case: `upleg`, `handindex`.
    pub(super) word: String,
    pub(super) is_helper: bool,
}

impl Name {
    pub(crate) fn of(node: &Node) -> Self {
        Self::parse(node.name.as_deref().unwrap_or_default())
    }

    fn parse(name: &str) -> Self {
        let mut parsed = Self::default();
        for token in words_of(name) {
            let (side, rest) = split_side(&token);
            parsed.side = side.or(parsed.side);
            parsed.is_helper |= HELPER.contains(&rest);
            if !FILLER.contains(&rest) {
                parsed.word.push_str(rest);
            }
        }
        parsed
    }

    /// Whether the name ends in one of `words`, so that an unknown prefix does no harm.
    pub(crate) fn is(&self, words: &[&str]) -> bool {
        !self.is_helper && words.iter().any(|word| self.word.ends_with(word))
    }
}

/// In lower case and in English, without a namespace.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    if name.is_ascii() {
        return tokens(name);
    }
    // These mark the copies of the legs' bones that carry the skin.
    let name = name.trim_end_matches('D').trim_end_matches("EX");
    let english =
        |name: String, (own, word): &(&str, &str)| name.replace(own, &format!(" {word} "));
    tokens(&JAPANESE.iter().fold(name.into(), english))
}

fn split_side(token: &str) -> (Option<Side>, &str) {
    // The Acclaim format glues one letter to the bone's name.
    const GLUED: &[&str] = &[
        "femur", "tibia", "foot", "toes", "clavicle", "humerus", "radius", "wrist", "hand",
        "thumb", "hip", "knee", "ankle", "shoulder", "elbow",
    ];
    for (side, word, letter) in [(Side::Left, "left", 'l'), (Side::Right, "right", 'r')] {
        let lettered =
            token.strip_prefix(letter).filter(|rest| rest.is_empty() || GLUED.contains(rest));
        if let Some(rest) = token.strip_prefix(word).or(lettered) {
            return (Some(side), rest);
        }
    }
    (None, token)
}

/// Splits at anything that is no letter, and where a capital starts a word.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let lower_at = |index: usize| letters.get(index).is_some_and(|c| c.is_lowercase());
        if letter.is_uppercase() && (lower_at(index.wrapping_sub(1)) || lower_at(index + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::{Side::*, *};

    #[test]
    fn reads_the_common_rigs() {
        for (name, side, word) in [
            ("mixamorig:LeftUpLeg", Some(Left), "upleg"),
            ("DEF-upper_arm.R", Some(Right), "upperarm"),
            ("lShldrBend", Some(Left), "shldr"),
            ("Bip01 R Calf", Some(Right), "calf"),
            ("J_Bip_C_Hips", None, "hips"),
            ("LThumb", Some(Left), "thumb"),
            ("rtibia", Some(Right), "tibia"),
            ("LEFT_KNEE", Some(Left), "knee"),
            ("ring_01_l", Some(Left), "ring"),
            ("右足首D", Some(Right), "ankle"),
            ("左つま先", Some(Left), "toe"),
        ] {
            assert_eq!(Name::parse(name), Name { side, word: word.into(), is_helper: false });
        }
    }

    #[test]
    fn passes_over_helpers() {
        for name in [
            "IK-foot.l",
            "LeftFootCtrl",
            "thigh_twist_01_l",
            "kneeIK.r",
            "Head_end",
            "左腕捩",
            "左足ＩＫ",
        ] {
            assert!(Name::parse(name).is_helper, "{name}");
        }
    }
}
