//! A bad setting in each corrector.

use fastrand::Rng;
use serde_json::{Value, json};
use stillpoint_motion::{Capsule, Limb, Role, Side};
use stillpoint_review::{Layer, Origin, Review};

use crate::{
    case::{Case, Film, Shelf, Sighting, between, pick},
    corpus::{CLIMB, FEMALE, KNIGHT, ladder_bar, setup_of},
};

pub(crate) const KINDS: [&str; 5] = ["root", "avoid", "plant", "grip", "swivel"];

fn bad_settings(corrector: &str, random: &mut Rng) -> Vec<(&'static str, Value)> {
    let (tiny, huge) = (between(random, 0.001, 0.02), between(random, 0.6, 1.0));
    let choices = match corrector {
        "root" => vec![
            vec![("max_speed_mps", json!(tiny))],
            vec![("max_acceleration_mps2", json!(tiny))],
            vec![("half_life_s", json!(10.0 * huge))],
            vec![
                ("half_life_s", json!(0.001)),
                ("max_speed_mps", json!(100)),
                ("max_acceleration_mps2", json!(1000.0 * huge)),
            ],
        ],
        "avoid" => vec![
            vec![("margin_m", json!(0.5 * huge))],
            vec![("max_speed_mps", json!(tiny))],
            vec![("max_offset_m", json!(tiny))],
        ],
        "plant" => vec![
            vec![("knee_budget", json!(false))],
            vec![("landing_s", json!(tiny))],
            vec![("release_s", json!(tiny))],
        ],
        "grip" => vec![
            vec![("engage_s", json!(tiny))],
            vec![("release_s", json!(tiny))],
            vec![("weight", json!(1.1 - huge))],
        ],
        _ => {
            let unbridled = [
                ("range_deg", json!(180.0 * huge)),
                ("max_speed_dps", json!(3600)),
                ("max_acceleration_dps2", json!(1e6)),
            ];
            vec![
                [&unbridled[..], &[("margin_m", json!(0.5 * huge))]].concat(),
                [&unbridled[..], &[("half_life_s", json!(0.001)), ("margin_m", json!(0.001))]]
                    .concat(),
            ]
        }
    };
    pick(random, &choices)
}

pub(crate) fn plant<'a>(
    corrector: &'static str,
    shelf: &Shelf<'a>,
    random: &mut Rng,
) -> Option<Case<'a>> {
    let mut takes = vec!["demo", CLIMB];
    if ["root", "plant", "swivel"].contains(&corrector) {
        takes.extend([
            "bvh/neural_walk_raw.bvh",
            "bvh/momask_template_metres.bvh",
            "bvh/pymo_walk_inches.bvh",
            "bvh/rokoko_dance.bvh",
        ]);
    }
    let (take, character) =
        (pick(random, &takes), pick(random, &[None, Some(FEMALE), Some(KNIGHT)]));
    let mut faulty = setup_of(
        take,
        character,
        &Vec::from_iter((take == CLIMB).then(|| ("props", ladder_bar()))),
    );
    let (untouched, settings) = (faulty.clone(), bad_settings(corrector, random));
    for (key, value) in &settings {
        faulty
            .set(&format!("correctors.{corrector}.{key}"), value.clone())
            .expect("the setting exists");
    }
    let reviews = [Review::open(&untouched, shelf).ok()?, Review::open(&faulty, shelf).ok()?];
    let [clean, bad] = reviews.each_ref().map(|review| Film::of(review, Layer::Solved));
    let ghost = Film::of(&reviews[0], Layer::Ghost);
    let moved = |film: &Film, frame: usize, role| film.at(frame, role) - ghost.at(frame, role);
    let snap = |film: &Film, frame: usize, role| {
        (moved(film, frame + 1, role) - 2.0 * moved(film, frame, role)
            + moved(film, frame - 1, role))
        .length()
    };
    // A setting is a fault only where it shows, and the defaults do not: as a snap, a gross shift,
    // a lost grip or a prop run through.
    let sighting = (bad
        .worst(0.06, |frame, role| snap(&bad, frame, role) - 3.0 * snap(&clean, frame, role)))
    .or_else(|| {
        bad.worst(0.25, |frame, role| {
            moved(&bad, frame, role).length() - 2.0 * moved(&clean, frame, role).length()
        })
    })
    .or_else(|| at_props(&reviews, &bad))?;
    let settings: Vec<_> =
        settings.iter().map(|(key, value)| format!("{key}={value:.5}")).collect();
    Some(Case {
        kind: corrector,
        name: format!("{take} {character:?} {}", settings.join(" ")),
        origin: Origin::Solver(corrector),
        shelf: shelf.clone(),
        layer: Layer::Solved,
        untouched,
        faulty,
        sighting,
    })
}

/// Where a gripping palm is 3 cm farther from its prop, or a part 3 cm deeper in it, than twice the default.
fn at_props(reviews: &[Review; 2], film: &Film) -> Option<Sighting> {
    let [clean, bad] = reviews.each_ref().map(|review| {
        let (mut frames, Some(prop)) = (Vec::new(), review.props().first()) else {
            return Vec::new();
        };
        review.player().replay(0..=u64::MAX, |frame, layers, _| {
            let mut harm = [0.0; Role::ALL.len()];
            for (role, part) in
                review.hull().into_iter().flat_map(|hull| hull.parts(&layers.solved))
            {
                harm[role as usize] = f64::max(harm[role as usize], -part.distance_to(prop));
            }
            for side in Side::BOTH {
                let holds = review
                    .player()
                    .contacts()
                    .of(Limb::Arm, side)
                    .iter()
                    .any(|c| (c.start..=c.end).contains(&frame));
                let palm = review.body().and_then(|body| body.palm(side)).filter(|_| holds);
                let gap = palm.map(|palm| {
                    Capsule::ball(palm.position(&layers.solved), 0.0).distance_to(prop)
                });
                harm[side.of(Role::LeftHand) as usize] = gap.unwrap_or(0.0).abs();
            }
            frames.push(harm);
        });
        frames
    });
    film.worst(0.03, |frame, role| {
        bad.get(frame).map_or(0.0, |harm| harm[role as usize] - 2.0 * clean[frame][role as usize])
    })
}
