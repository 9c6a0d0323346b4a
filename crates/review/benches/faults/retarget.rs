//! Characters of bad proportions, and characters whose roles are mapped wrongly.

use fastrand::Rng;
use serde_json::{Value, json};
use stillpoint_motion::{Capsule, Limb, Role, Side, math::horizontal};
use stillpoint_review::{BakeFormat, File, Layer, Origin, Review};

use crate::{
    bvh::Bvh,
    case::{Case, Film, Shelf, Sighting, between, pick},
    corpus::{Corpus, FEMALE, setup_of},
};

pub(crate) fn plant<'a>(
    is_of_roles: bool,
    take: &File,
    shelf: &Shelf<'a>,
    random: &mut Rng,
) -> Option<Case<'a>> {
    let mut shelf = Shelf { made: vec![take.clone()], ..*shelf };
    let untouched = setup_of(&take.path, Some(FEMALE), &[]);
    let clean = Review::open(&untouched, &shelf).ok()?;
    let (name, faulty, sighting) = if is_of_roles {
        let (name, changes) = wrong_roles(&clean, random)?;
        let changes: Vec<_> =
            changes.iter().map(|(key, node)| (key.as_str(), node.clone())).collect();
        let faulty = setup_of(&take.path, Some(FEMALE), &changes);
        let sighting = most_displaced(&clean, &Review::open(&faulty, &shelf).ok()?)?;
        (name, faulty, sighting)
    } else {
        let (name, body) = misshapen(shelf.corpus?, random);
        shelf.made.push(File::new("body.bvh", body));
        let faulty = setup_of(&take.path, Some("body.bvh"), &[]);
        let films = [&clean, &Review::open(&faulty, &shelf).ok()?]
            .map(|review| Film::of(review, Layer::Solved));
        (name, faulty, first_harm(&films, &clean)?)
    };
    let name = format!("{} {name}", take.path);
    Some(Case {
        name,
        origin: Origin::Retarget,
        setting: None,
        note: "looks wrong",
        setup: faulty,
        sighting,
        shelf,
    })
}

/// The skeleton of [`FEMALE`], with some bones scaled.
fn misshapen(corpus: &Corpus, random: &mut Rng) -> (&'static str, Vec<u8>) {
    let female = corpus.open(FEMALE, None, &[]);
    let (mut bvh, roles) =
        (Bvh::parse(&female.bake(BakeFormat::Bvh).expect("it bakes")), female.inspect().take.roles);
    let (long, short) = (between(random, 1.7, 2.4), between(random, 0.05, 0.35));
    let both = |role| Side::BOTH.map(|side| side.of(role)).to_vec();
    let (name, bones, by) = pick(
        random,
        &[
            ("narrow shoulders", both(Role::LeftUpperArm), short),
            ("narrow hips", both(Role::LeftUpperLeg), short),
            ("long arms", [both(Role::LeftLowerArm), both(Role::LeftHand)].concat(), long),
            ("long shins", both(Role::LeftFoot), long),
            ("one long leg", vec![Role::LeftLowerLeg, Role::LeftFoot], long - 0.5),
        ],
    );
    bones.iter().for_each(|role| bvh.scale_bone(&roles[role], by));
    (name, bvh.to_bytes())
}

/// Where a joint goes under the floor, into the trunk or through its twin, or a planted foot slides,
/// as it does not on the well-made character.
fn first_harm([clean, faulty]: &[Film; 2], review: &Review) -> Option<Sighting> {
    let spine_gap = |film: &Film, frame, role| {
        let spine = Capsule {
            ends: [Role::Hips, Role::Neck].map(|end| film.at(frame, end)),
            radius_m: 0.0,
        };
        Capsule::ball(film.at(frame, role), 0.0).distance_to(&spine)
    };
    let twin_gap = |film: &Film, frame| {
        film.at(frame, Role::LeftLowerLeg).distance(film.at(frame, Role::RightLowerLeg))
    };
    let stride = (0.3 * faulty.fps) as usize;
    let slide = |film: &Film, frame: usize, role| {
        horizontal(film.at(frame, role) - film.at(frame - stride, role)).length()
    };
    let harm = |film: &Film, frame: usize, role: Role| match role {
        Role::LeftLowerArm | Role::RightLowerArm => 0.06 / spine_gap(film, frame, role),
        Role::LeftHand | Role::RightHand => film.at(frame, role).y / -0.06,
        Role::LeftLowerLeg => 0.025 / twin_gap(film, frame),
        Role::LeftToes | Role::RightToes => {
            let side = if role == Role::LeftToes { Side::Left } else { Side::Right };
            let spans = |c: &stillpoint_solver::Contact| {
                c.start as usize + stride <= frame && frame <= c.end as usize
            };
            let is_planted = review.player().contacts().of(Limb::Leg, side).iter().any(spans);
            (film.at(frame, role).y / -0.06).max(if is_planted {
                slide(film, frame, role) / 0.12
            } else {
                0.0
            })
        }
        _ => 0.0,
    };
    // Where the take itself throws a limb about, the body is not what anyone would blame.
    let is_glitch = |frame: usize, role: Role| {
        let step_m = |at: usize| clean.at(at, role).distance(clean.at(at + 1, role));
        (frame - stride / 3..frame + stride / 3).any(|at| step_m(at) > 0.2)
    };
    faulty.worst(1.0, |frame, role| {
        let is_new = harm(clean, frame, role) < 0.5 && !is_glitch(frame, role);
        harm(faulty, frame, role) * f64::from(is_new)
    })
}

fn wrong_roles(clean: &Review, random: &mut Rng) -> Option<(&'static str, Vec<(String, Value)>)> {
    let (limb, side) = pick(random, &Limb::EACH);
    let [own, twin] = if side == Side::Left { Side::BOTH } else { [Side::Right, Side::Left] }
        .map(|side| limb.roles(side));
    let beyond = side.of(if limb == Limb::Leg { Role::LeftToes } else { Role::LeftMiddleProximal });
    let (name, pairs): (_, Vec<(Role, Role)>) = match random.u8(..3) {
        0 => (
            "sides swapped",
            own.into_iter().zip(twin).flat_map(|(a, b)| [(a, b), (b, a)]).collect(),
        ),
        1 => ("ends swapped", vec![(own[2], twin[2]), (twin[2], own[2])]),
        _ => ("one joint too low", vec![(own[1], own[2]), (own[2], beyond)]),
    };
    let change = |(role, holder): (Role, Role)| {
        Some((
            format!("character.roles.{role}"),
            json!(clean.joint_named(&holder.to_string()).ok()?),
        ))
    };
    Some((name, pairs.into_iter().map(change).collect::<Option<_>>()?))
}

/// Where the character's own joints are farthest from where the right map puts them.
fn most_displaced(clean: &Review, faulty: &Review) -> Option<Sighting> {
    let roles: Vec<Role> =
        Limb::EACH.into_iter().flat_map(|(limb, side)| limb.roles(side)).collect();
    let nodes: Vec<usize> = roles
        .iter()
        .map(|role| clean.joint_named(&role.to_string()).ok())
        .collect::<Option<_>>()?;
    let [right, wrong] =
        [clean, faulty].map(|review| Film::of_nodes(review, Layer::Solved, roles.clone(), &nodes));
    wrong.worst(0.2, |frame, role| wrong.at(frame, role).distance(right.at(frame, role)))
}
