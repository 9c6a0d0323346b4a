//! Frames and filmstrips as PNG.

use anyhow::{Result, ensure};
use glam::DVec3;
use stillpoint_render::{ContactSheet, Orbit, Studio};
use stillpoint_review::{Camera, Flag, FlagsFile, Framing, Host, Review, Viewpoint};

const MOST_PIXELS: u64 = 100_000_000;

/// What to draw.
pub(crate) struct Shot<'a> {
    /// One for a picture, and several for a filmstrip.
    pub(crate) frames: Vec<u64>,
    /// With none, the flag's own camera, or else the front.
    pub(crate) viewpoint: Option<Viewpoint>,
    pub(crate) flag: Option<&'a Flag>,
    /// Whether the source, the ghost and other actors are left out. By default they are, from a filmstrip.
    pub(crate) alone: Option<bool>,
    /// Of each picture, in pixels.
    pub(crate) size: Option<[u32; 2]>,
}

/// At most `count` frames, spread evenly from `first` to `last`.
pub(crate) fn spread(first: u64, last: u64, count: u64) -> Vec<u64> {
    let gaps = (count.max(1) - 1).min(last - first);
    (0..=gaps).map(|index| first + (last - first) * index / gaps.max(1)).collect()
}

pub(crate) struct Photographer {
    studio: Studio,
    /// The review of the last flag, and its setup's key.
    last: Option<(String, Review, Framing)>,
}

impl Photographer {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { studio: Studio::new()?, last: None })
    }

    pub(crate) fn take(&mut self, review: &mut Review, shot: &Shot) -> Result<Vec<u8>> {
        let framing = dress(&mut self.studio, review);
        shoot(&mut self.studio, review, &framing, shot)
    }

    /// What the reviewer saw.
    pub(crate) fn of_flag(
        &mut self,
        flags: &FlagsFile,
        flag: &Flag,
        host: &dyn Host,
    ) -> Result<Vec<u8>> {
        let last = match self.last.take().filter(|(setup, ..)| *setup == flag.setup) {
            Some(last) => last,
            None => {
                let review = Review::open(&flags.setup_of(flag)?, host)?;
                let framing = dress(&mut self.studio, &review);
                (flag.setup.clone(), review, framing)
            }
        };
        let (_, review, framing) = self.last.insert(last);
        let shot = Shot {
            frames: vec![flag.frame.0],
            viewpoint: None,
            flag: Some(flag),
            alone: None,
            size: None,
        };
        shoot(&mut self.studio, review, framing, &shot)
    }
}

fn dress(studio: &mut Studio, review: &Review) -> Framing {
    let cast = review.cast();
    let framing = Framing::new(review, &cast[0]);
    studio.set_cast(cast).iter().for_each(|warning| say!("warning: {warning}"));
    framing
}

fn shoot(
    studio: &mut Studio,
    review: &mut Review,
    framing: &Framing,
    shot: &Shot,
) -> Result<Vec<u8>> {
    let (count, is_strip) = (shot.frames.len() as u32, shot.frames.len() > 1);
    let is_close = matches!(shot.viewpoint, Some(Viewpoint::Feet | Viewpoint::Hands));
    let alone = shot.alone.unwrap_or(is_strip || is_close);
    let size = shot.size.unwrap_or(match (is_strip, alone) {
        (true, true) => [360, 360],
        (true, false) => [560, 320],
        (false, _) => [960, 600],
    });
    let pixels = u64::from(size[0]) * u64::from(size[1]) * u64::from(count);
    ensure!(
        pixels <= MOST_PIXELS,
        "the image would have {pixels} pixels, and the most is {MOST_PIXELS}"
    );

    // One heading serves the whole strip, so that a turn shows as a turn.
    let own = shot.flag.filter(|_| shot.viewpoint.is_none()).and_then(|flag| {
        Some((flag.frame.0, flag.camera.clone().filter(|camera| camera.distance_m > 0.0)?))
    });
    let named = |review: &Review| {
        let camera = framing.camera(review, shot.viewpoint.unwrap_or(Viewpoint::Front), alone);
        if alone || is_close { camera } else { framing.widened(review, camera) }
    };
    let frame = own.as_ref().map_or(shot.frames[shot.frames.len() / 2], |(frame, _)| *frame);
    review.player_mut().seek(frame);
    let followed_from = DVec3::from(named(review).target_m);
    let Camera { target_m, yaw_deg, pitch_deg, distance_m, follow, .. } =
        own.map_or_else(|| named(review), |(_, camera)| camera);

    let mut sheet = ContactSheet::new(size, count, (1440 / size[0]).max(1));
    for &frame in &shot.frames {
        review.check_frame(frame)?;
        review.player_mut().seek(frame);
        review.check_pose()?;
        let others = if alone { Vec::new() } else { review.others_at(frame) };
        let travel = (DVec3::from(named(review).target_m) - followed_from) * f64::from(follow);
        let camera =
            Orbit { target_m: DVec3::from(target_m) + travel, yaw_deg, pitch_deg, distance_m };
        let lineup = framing.lineup(
            review,
            review.player().layers(),
            &others,
            camera.right(),
            !alone,
            !alone,
        );
        studio.draw(&lineup, &camera, &frame.to_string(), &mut sheet)?;
    }
    Ok(sheet.to_png()?)
}
