//! How often `explain` names the right origin, for flags that are made as a person would make them.

use fastrand::Rng;
use rayon::prelude::*;
use stillpoint_motion::Role;
use stillpoint_review::{FlagsFile, NewFlag, Origin, Review, diagnosis::Answers};

use crate::{
    Plan, bugs,
    case::{Case, Shelf, between, draw, part_of, pick},
    corpus::{FEMALE, header, setup_of},
    retarget,
    source::KINDS,
    takes::Take,
};

const TARGET_RIGHT: f64 = 0.9;
const TARGET_WRONG: f64 = 0.02;

type Plant = for<'a> fn(u64, &Take, &Shelf<'a>, &mut Rng) -> Option<Case<'a>>;

/// Each with its cases, as a multiple of the plan's.
const GROUPS: [(&str, u64, Plant); 4] = [
    ("In the source", 3, in_source),
    ("In the retarget", 1, |case, take, shelf, random| {
        retarget::plant(case % 2 == 0, &take.file, shelf, random)
    }),
    ("A bug in a corrector", 2, |case, take, shelf, random| {
        bugs::plant(case as usize % bugs::BUGS, take, shelf, random)
    }),
    ("A note about something else", 1, beside_the_point),
];

/// At its everyday size, and one time in three on a character.
fn in_source<'a>(case: u64, take: &Take, shelf: &Shelf<'a>, random: &mut Rng) -> Option<Case<'a>> {
    let kind = &KINDS[case as usize % KINDS.len()];
    let (file, sighting) = kind.plant(take, kind.sizes[3], random)?;
    let character = shelf.corpus.and_then(|_| pick(random, &[None, None, Some(FEMALE)]));
    Some(Case {
        name: format!("{} {character:?} {}", take.file.path, kind.name),
        origin: Origin::Source,
        setting: None,
        note: kind.note,
        setup: setup_of(&file.path, character, &[]),
        shelf: Shelf { made: vec![file], ..*shelf },
        sighting,
    })
}

/// A flag that is made next to a fault, about something that no check measures. The right answer names no origin.
fn beside_the_point<'a>(
    case: u64,
    take: &Take,
    shelf: &Shelf<'a>,
    random: &mut Rng,
) -> Option<Case<'a>> {
    let notes = [
        "the arms feel floaty and late",
        "the head should lead the turn",
        "legs look too heavy and slow",
        "needs more anticipation",
    ];
    let planted = in_source(case, take, shelf, random)?;
    // These are in words that Stillpoint does not know, and of a part that has no planted fault.
    let is_in_arm = part_of(&planted.sighting.joint.to_string())
        .is_some_and(|top| top.parent() != Some(Role::Hips));
    let others = match is_in_arm {
        true => ["the legs look like noodles", "his knees are too polite"],
        false => ["the arms look like noodles", "her hands say nothing"],
    };
    let is_in_limb = part_of(&planted.sighting.joint.to_string()).is_some();
    let note =
        if is_in_limb && random.bool() { pick(random, &others) } else { pick(random, &notes) };
    Some(Case { origin: Origin::None, note, ..planted })
}

struct Score {
    is_right: bool,
    is_confidently_wrong: bool,
    /// Only where one setting accounts for the fault.
    names_setting: Option<bool>,
}

/// Prints the table, and returns the targets that are missed.
pub(crate) fn run(takes: &[Take], shelf: &Shelf, plan: &Plan) -> Vec<String> {
    header(&["Fault", "Flags", "Right origin", "Confidently wrong", "Setting named"]);
    let row = |name: &str, scores: &[Score]| {
        let count = |test: fn(&Score) -> bool| scores.iter().filter(|score| test(score)).count();
        let shares = [count(|score| score.is_right), count(|score| score.is_confidently_wrong)]
            .map(|count| count as f64 / scores.len() as f64);
        let [named, nameable] = [
            count(|score| score.names_setting == Some(true)),
            count(|score| score.names_setting.is_some()),
        ];
        let settings = if nameable > 0 { format!("{named} of {nameable}") } else { String::new() };
        println!(
            "| {name} | {} | {:.1}% | {:.1}% | {settings} |",
            scores.len(),
            100.0 * shares[0],
            100.0 * shares[1]
        );
        shares
    };
    let mut faults = Vec::new();
    let mut missed = Vec::new();
    let mut hold = |name: &str, [right, wrong]: [f64; 2]| {
        missed.extend((right < TARGET_RIGHT).then(|| {
            format!("{name}: the origin is right under {}% of the time", 100.0 * TARGET_RIGHT)
        }));
        missed.extend((wrong >= TARGET_WRONG).then(|| {
            format!("{name}: it is confidently wrong {}% of the time or more", 100.0 * TARGET_WRONG)
        }));
    };
    for (index, &(name, share, plant)) in
        GROUPS.iter().enumerate().filter(|(_, group)| plan.wants(group.0))
    {
        let case = |case: u64| {
            let random = &mut plan.random([100 + index as u64, 0, case]);
            let (_, planted) =
                draw(takes, random, |take, random| plant(case, take, shelf, random))?;
            Some(judge(&planted, random))
        };
        let scores: Vec<_> = (0..share * plan.cases).into_par_iter().filter_map(case).collect();
        // Notes that have no fault behind them are held to the targets apart, or they would pad the rest.
        match (!scores.is_empty()).then(|| row(name, &scores)) {
            Some(shares) if index == GROUPS.len() - 1 => hold(name, shares),
            _ => faults.extend(scores),
        }
    }
    if !faults.is_empty() {
        hold("All faults", row("All faults", &faults));
    }
    missed
}

/// The flag is up to 0.3 s off. Half name the joint, and half say only that it looks wrong.
fn judge(case: &Case, random: &mut Rng) -> Score {
    let mut review = Review::open(&case.setup, &case.shelf).expect("it opened before");
    let (fps, [start, end], is_fault) =
        (review.inspect().fps, case.sighting.frames, case.origin != Origin::None);
    let frame = between(random, start as f64, end as f64) + between(random, -0.3, 0.3) * fps;
    let frame = review.last_frame().min(frame.round() as u64);
    review.player_mut().seek(frame);
    let joint = (is_fault && random.bool())
        .then(|| case.sighting.joint.to_string())
        .filter(|joint| review.joint_named(joint).is_ok());
    let note = if is_fault && random.bool() { "looks wrong" } else { case.note };
    let new = NewFlag {
        id: "planted".into(),
        note: note.into(),
        joint: joint.clone(),
        ..NewFlag::default()
    };
    let flags = FlagsFile::of_live_frame(&review, new).expect("the pose is finite");
    let answer = Answers::of(&flags, None, &case.shelf).expect("the flag is there").flags.remove(0);
    let is_confident = ![Origin::Unclear, Origin::None].contains(&answer.origin);
    let is_right = if is_fault { answer.origin == case.origin } else { !is_confident };
    let names_setting = case.setting.as_ref().map(|setting| answer.summary.contains(setting));
    if !is_right || names_setting == Some(false) {
        let verdict = if is_right {
            "no setting"
        } else if is_confident {
            "WRONG"
        } else {
            "unsure"
        };
        eprintln!(
            "{verdict}: {}, {} {start}..{end}, flagged {frame} {joint:?} {note:?}: {}: {}",
            case.name, case.sighting.joint, answer.origin, answer.summary
        );
    }
    Score { is_right, is_confidently_wrong: is_confident && !is_right, names_setting }
}
