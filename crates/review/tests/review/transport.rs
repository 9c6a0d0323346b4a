//! The promise: every route to a frame gives playback's bits.

use std::sync::LazyLock;

use proptest::prelude::*;
use stillpoint_review::{Review, Setup};

use crate::{channel, host, open, playback, seeded};

fn hashes(take: &str) -> Vec<String> {
    playback(open(take, &[]), |review| review.hash().unwrap())
}

#[test]
fn frozen_evaluations_change_nothing_even_in_mid_correction() {
    let (mut root_moving, mut phases) = (0, [0; 4]);
    for (take, stride) in [("walk.bvh", 1), ("demo", 31)] {
        let mut review = open(take, &[]);
        for (frame, expected) in hashes(take).iter().enumerate() {
            if frame % stride == 0 {
                root_moving += usize::from(channel(&review, "root.speed") > 0.01);
                for foot in ["plant.leftFoot.phase", "plant.rightFoot.phase"] {
                    phases[channel(&review, foot) as usize] += 1;
                }
                let layers = review.player().layers().clone();
                for _ in 0..120 {
                    review.player_mut().evaluate_frozen();
                    assert!(review.player().layers() == &layers, "{take}, frame {frame}");
                }
            }
            assert_eq!(&review.hash().unwrap(), expected, "{take}, frame {frame}");
            review.player_mut().step();
        }
    }
    assert!(root_moving > 10 && phases.iter().all(|&count| count > 0), "{root_moving} {phases:?}");
}

#[derive(Clone, Debug)]
enum Move {
    Play(u64),
    Pause,
    StepBack,
    Seek(prop::sample::Index),
    BuildCheckpoints(u32),
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        (1..80u64).prop_map(Move::Play),
        Just(Move::Play(1)),
        Just(Move::Pause),
        Just(Move::StepBack),
        any::<prop::sample::Index>().prop_map(Move::Seek),
        (0..200u32).prop_map(Move::BuildCheckpoints),
    ];
    prop::collection::vec(one, 1..60)
}

static STRAIGHT: LazyLock<[(&str, Vec<String>); 3]> =
    LazyLock::new(|| ["demo", "walk.bvh", "reed.gltf"].map(|take| (take, hashes(take))));

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_route_gives_the_hash_of_straight_playback(take in 0..3usize, moves in moves()) {
        let (take, straight) = &STRAIGHT[take];
        let (mut review, mut frame) = (open(take, &[]), 0);
        for next in moves {
            let player = review.player_mut();
            match next {
                Move::Play(steps) => {
                    frame = (frame + steps).min(straight.len() as u64 - 1);
                    (0..steps).for_each(|_| _ = player.step());
                }
                Move::Pause => player.evaluate_frozen(),
                Move::StepBack => {
                    frame = frame.saturating_sub(1);
                    player.seek(frame);
                }
                Move::Seek(index) => {
                    frame = index.index(straight.len()) as u64;
                    player.seek(frame);
                }
                Move::BuildCheckpoints(steps) => player.build_checkpoints(steps),
            }
            prop_assert_eq!(&review.hash().unwrap(), &straight[frame as usize]);
        }
    }
}

#[test]
fn starting_cold_at_the_target_gives_another_pose() {
    let mut review = open("walk.bvh", &[]);
    review.player_mut().seek(54);
    let foot = review.joint_named("leftFoot").unwrap();
    let cold = open("walk.bvh", &[]).into_player().started_cold_at(54);
    assert!(cold.layers().ghost == review.player().layers().ghost);
    assert!(
        cold.layers()
            .solved
            .position(foot)
            .distance(review.player().layers().solved.position(foot))
            > 0.02
    );
}

#[test]
fn with_every_corrector_off_solved_is_the_ghost() {
    let same = |review: &Review| review.player().layers().solved == review.player().layers().ghost;
    let mut setup = Setup::demo();
    setup.switch_off("all").unwrap();
    assert!(!playback(Review::open(&setup, &host()).unwrap(), same).contains(&false));
    assert!(playback(open("demo", &[]), same).contains(&false));
}

#[test]
fn neither_a_step_nor_a_seek_allocates() {
    for take in ["demo", "walk.bvh", "reed.gltf"] {
        let mut player = open(take, &[]).into_player();
        let counted = allocation_counter::measure(|| {
            while player.step() {}
            player.seek(50);
        });
        assert_eq!(counted.count_total, 0, "{take}");
        assert!(
            allocation_counter::measure(|| _ = player.hash()).count_total > 0,
            "the counter works"
        );
    }
}
