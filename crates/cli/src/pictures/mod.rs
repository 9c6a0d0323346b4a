//! Frames and filmstrips as PNG.

mod lettering;
mod view;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, UVec2};
use stillpoint_render::{ContactSheet, Orbit, Studio};
use stillpoint_review::{
    Camera, Flag, FlagsFile, Framing, GhostPlace, Host, LabelKind, Layer, Overlays, Review,
    Scenery, SlideCache, Viewpoint,
};

pub(crate) use self::view::View;

const MOST_PIXELS: u64 = 100_000_000;

/// What to draw.
#[derive(Clone)]
pub(crate) struct Shot<'a> {
    /// One for a picture, and several for a filmstrip.
    pub(crate) frames: Vec<u64>,
    pub(crate) view: &'a View,
    pub(crate) flag: Option<&'a Flag>,
    /// Whether the source, the ghost and other actors are left out. By default the flag
    /// says, and else they are left out of a filmstrip and a close-up.
    pub(crate) alone: Option<bool>,
    /// Of each picture, in pixels.
    pub(crate) size: Option<[u32; 2]>,
}

impl Shot<'_> {
    /// The flag's camera, if that is the one to use, and the frame that it is of.
    fn own_camera(&self) -> Option<(&Camera, u64)> {
        let flag = self.flag.filter(|_| self.view.camera.is_none() && self.view.joint.is_none())?;
        Some((flag.camera.as_ref().filter(|camera| camera.distance_m > 0.0)?, pictured_frame(flag)))
    }

    /// What is switched on, and whether the other actors are left out.
    fn overlays(&self) -> (Overlays, bool) {
        let seen = self.flag.and_then(|flag| flag.overlays.clone());
        let usual = seen.is_none().then(|| self.frames.len() > 1 || self.view.is_of_one_figure());
        let (alone, mut overlays) = (self.alone.or(usual), seen.unwrap_or_default());
        if let Some(alone) = alone {
            overlays.source = !alone;
            overlays.ghost = if alone { GhostPlace::Hidden } else { GhostPlace::Beside };
        }
        overlays.ghost = self.view.ghost_at.unwrap_or(overlays.ghost);
        overlays.selected = self.flag.and_then(|flag| flag.joint.clone()).or(overlays.selected);
        (overlays, alone == Some(true))
    }
}

/// The frame that a flag's camera and drawing are of.
pub(crate) fn pictured_frame(flag: &Flag) -> u64 {
    flag.drawing_frame.unwrap_or(flag.frame).0
}

/// At most `count` frames, spread evenly from `first` to `last`.
pub(crate) fn spread(first: u64, last: u64, count: u64) -> Vec<u64> {
    let gaps = (count.max(1) - 1).min(last - first);
    (0..=gaps).map(|index| first + (last - first) * index / gaps.max(1)).collect()
}

/// Mesa's layer for choosing a device looks for a desktop, and prints an error where there is none.
///
/// Only the environment switches it off, and a running program cannot safely change its own.
pub(crate) fn start_again_if_headless() {
    #[cfg(target_os = "linux")]
    if ["XDG_RUNTIME_DIR", "NODEVICE_SELECT"].iter().all(|name| std::env::var_os(name).is_none())
        && let Ok(program) = std::env::current_exe()
    {
        use std::os::unix::process::CommandExt;
        let mut again = std::process::Command::new(program);
        _ = again.args(std::env::args_os().skip(1)).env("NODEVICE_SELECT", "1").exec();
    }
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
        shot.view.check()?;
        let is_of_source = shot.view.layer() == Layer::Source;
        let mut bare = if is_of_source { review.on_own_body()? } else { None };
        // A body of another size travels another way, and would leave the flag's camera.
        let flag = shot.flag.cloned().map(|mut flag| {
            flag.camera.take_if(|_| bare.is_some());
            flag
        });
        let review = bare.as_mut().unwrap_or(review);
        let framing = dress(&mut self.studio, review);
        shoot(&mut self.studio, review, &framing, &Shot { flag: flag.as_ref(), ..shot.clone() })
    }

    /// What the reviewer saw, without the drawing: a page of flags lays that over the picture.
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
        let mut flag = flag.clone();
        flag.drawing.clear();
        let shot = Shot {
            frames: vec![pictured_frame(&flag)],
            view: &View::default(),
            flag: Some(&flag),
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
    let (overlays, hides_others) = shot.overlays();
    let has_sides = overlays.source || overlays.ghost == GhostPlace::Beside;
    let alone = !has_sides && (hides_others || framing.name_tags(review).is_empty());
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

    let (view, own) = (shot.view, shot.own_camera());
    let joint = view.joint.as_deref().map(|joint| review.joint_named(joint)).transpose()?;
    let viewpoint = view.camera.or_else(|| own?.0.viewpoint.as_ref()?.parse().ok());
    let named = |review: &Review| {
        let camera = framing.camera(review, viewpoint.unwrap_or(Viewpoint::Front), !has_sides);
        match joint {
            Some(node) => {
                let mut close = framing.close_up(review, node, view.layer());
                close.distance_m /= Orbit::extra_height(f64::from(size[0]) / f64::from(size[1]));
                if viewpoint.is_some() {
                    (close.yaw_deg, close.pitch_deg) = (camera.yaw_deg, camera.pitch_deg);
                }
                close
            }
            None if hides_others || view.is_close() => camera,
            None => framing.widened(review, camera),
        }
    };
    // One heading serves the whole strip, so that a turn shows as a turn.
    review.player_mut().seek(own.map_or(shot.frames[shot.frames.len() / 2], |(_, frame)| frame));
    let followed_from = DVec3::from(named(review).target_m);
    let start = view.moved(own.map_or_else(|| named(review), |(camera, _)| camera.clone()));
    let drawn_on = own.filter(|(camera, _)| **camera == start).map(|(_, frame)| frame);
    let Camera { target_m, yaw_deg, pitch_deg, distance_m, follow, .. } = start;

    let mut sheet = ContactSheet::new(size, count, (1440 / size[0]).max(1));
    let (size, mut slides) = (UVec2::from(size).as_dvec2(), SlideCache::default());
    for &frame in &shot.frames {
        review.check_frame(frame)?;
        review.player_mut().seek(frame);
        review.check_pose()?;
        let travel = (DVec3::from(named(review).target_m) - followed_from) * f64::from(follow);
        let camera =
            Orbit { target_m: DVec3::from(target_m) + travel, yaw_deg, pitch_deg, distance_m };
        let mut scenery = Scenery::of_layer(
            review,
            framing,
            &overlays,
            view.layer(),
            frame,
            distance_m,
            &mut slides,
        );
        scenery.look_from(camera.eye_m(), camera.target_m);
        if hides_others {
            scenery.hide_others();
        }
        let lineup = scenery.lineup(review, framing, camera.right());
        studio.draw(&lineup, &camera, &view.title(frame), &mut sheet)?;

        let mut captions =
            scenery.captions(review, framing, camera.right(), &|point| camera.project(point, size));
        if alone && shot.flag.is_none() {
            captions.labels.clear();
        }
        // A close-up cuts off the head, but must still say which pass it shows.
        for label in &mut captions.labels {
            if label.kind == LabelKind::Solved && overlays.pass.is_some() {
                label.at = size.min(label.at.into()).max(DVec2::ZERO).into();
            }
        }
        let mut cell = sheet.last_cell();
        if let Some(flag) = shot.flag.filter(|_| drawn_on == Some(frame)) {
            lettering::strokes(&mut cell, &flag.drawing);
        }
        lettering::captions(&mut cell, &captions);
    }
    Ok(sheet.to_png()?)
}
