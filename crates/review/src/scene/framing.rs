//! Where the three figures stand on screen. None of it changes a pose.

use std::str::FromStr;

use glam::{DAffine3, DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;
use stillpoint_motion::{Capsule, Figure, Limb, Lineup, Part, Pose, Role, Side, math::horizontal};
use stillpoint_solver::Layers;

use super::sides::{Eye, moved_aside};
use crate::{
    document::Camera,
    session::{Actor, Session},
};

const SIDE_OFFSET_M: f64 = 1.5;

/// One of the seven cameras. The first five look at the character's own front, back and so on.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Viewpoint {
    Front,
    Back,
    Left,
    Right,
    Top,
    Feet,
    Hands,
}

impl FromStr for Viewpoint {
    type Err = serde_json::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into())
    }
}

/// The measures of a review that a picture of it needs.
pub struct Framing {
    /// The character's height, or its length where that is more.
    pub size_m: f64,
    /// The source's nodes that make up its stick figure, in order.
    source_joints: Vec<usize>,
    /// The character's nodes that a reviewer can select, in order.
    pub joints: Vec<usize>,
    /// From the anchor to the middle of the figure, on frame 0.
    to_centre: DVec3,
    hips: Option<usize>,
    source_scale: f64,
    origin: DVec3,
}

impl Framing {
    /// `parts` are the review's own.
    pub(crate) fn of(session: &Session, parts: &[Part]) -> Self {
        let model = stillpoint_motion::Model {
            parts: parts.to_vec(),
            ..session.played().source.model.clone()
        };
        let rest = session.setup().actor().placement.rest_pose(session.played());
        let live = session.check_pose().map_or(&rest, |()| &session.player().layers().ghost);
        let pose = session.body().map_or(live, |body| body.t_pose());
        let (low, high) = model.bounds(pose);
        let size_m = if session.body().is_some() { high.y } else { (high - low).max_element() };
        let mut framing = Self {
            size_m: if size_m.is_normal() && size_m > 0.0 { size_m } else { 1.0 },
            source_joints: session.actor().take.figure_joints(),
            joints: session.played().figure_joints(),
            to_centre: DVec3::ZERO,
            hips: session.body().and_then(|body| body.roles().get(Role::Hips)),
            source_scale: session.retarget_scale(),
            origin: session.setup().actor().placement.origin(),
        };
        let offset = low.midpoint(high) - framing.anchor(pose);
        framing.to_centre =
            if framing.hips.is_some() { DVec3::Y * 0.52 * framing.size_m } else { offset };
        framing
    }

    /// A point that travels with the figure: under a humanoid, and off the floor only in a climb.
    fn anchor(&self, pose: &Pose) -> DVec3 {
        match self.hips.map(|hips| pose.position(hips)) {
            Some(hips) => hips.with_y((hips.y - 0.65 * self.size_m).max(0.0)),
            None => horizontal(
                self.joints.iter().map(|&node| pose.position(node)).sum::<DVec3>()
                    / self.joints.len() as f64,
            ),
        }
    }

    /// What a following camera looks at.
    pub fn centre(&self, ghost: &Pose) -> DVec3 {
        self.anchor(ghost) + self.to_centre
    }

    /// 1.5 m, or more for a character too large for that.
    fn side_offset_m(&self) -> f64 {
        SIDE_OFFSET_M.max(self.size_m * if self.hips.is_some() { 0.75 } else { 1.1 })
    }

    /// How far off a camera must be to take in all three figures.
    pub fn distance_m(&self) -> f64 {
        2.35 * (self.side_offset_m() + 0.45 * self.size_m)
    }

    /// Where each of the other actors stands, as seen from the chosen one. It goes by their
    /// placements, which unlike their poses hold still.
    fn neighbours<'a>(&self, session: &'a Session) -> impl Iterator<Item = DVec3> + use<'a> {
        let origin = self.origin;
        session
            .others()
            .map(move |(index, _)| session.setup().actors[index].placement.origin() - origin)
    }

    /// How far the source and the ghost stand from the solved figure: clear of the other actors.
    pub(crate) fn asides_in(&self, session: &Session, right: DVec3) -> [DVec3; 2] {
        [-right, right].map(|way| {
            let farthest_m =
                self.neighbours(session).map(|place| place.dot(way)).fold(0.0, f64::max);
            way * (self.side_offset_m() + farthest_m)
        })
    }

    /// Where the source and the ghost are shown. An `eye` sees them as it sees the solved figure.
    pub(crate) fn sides_in(
        &self,
        session: &Session,
        layers: &Layers,
        right: DVec3,
        eye: Option<Eye>,
    ) -> [DAffine3; 2] {
        let centre_m = self.centre(&layers.ghost);
        self.asides_in(session, right).map(|aside_m| moved_aside(aside_m, centre_m, eye))
    }

    /// `camera`, moved to take in the other actors too.
    pub(crate) fn widened_in(&self, session: &Session, mut camera: Camera) -> Camera {
        let bounds = |(low, high): (DVec3, DVec3), place| (low.min(place), high.max(place));
        let (low, high) = self.neighbours(session).fold(Default::default(), bounds);
        camera.target_m = (DVec3::from(camera.target_m) + low.midpoint(high)).into();
        camera.distance_m += 1.1 * low.distance(high);
        camera
    }

    /// As [`Self::camera_in`], for the page: it is wider than a capture's tile, and shows every actor.
    pub(crate) fn wide_camera_in(
        &self,
        session: &Session,
        viewpoint: Viewpoint,
        alone: bool,
    ) -> Camera {
        let mut camera = self.camera_in(session, viewpoint, alone);
        if matches!(viewpoint, Viewpoint::Feet | Viewpoint::Hands) {
            return camera;
        }
        camera.distance_m *= if alone { 1.55 } else { 1.0 };
        self.widened_in(session, camera)
    }

    /// Each other actor's id, and a point over its head on the live frame.
    pub(crate) fn name_tags_in<'a>(&self, session: &'a Session) -> Vec<(&'a str, DVec3)> {
        let poses =
            Vec::from_iter(session.player().actors().map(|(_, _, layers, _)| &layers.ghost));
        let tag = |(index, actor): (usize, &Actor)| {
            (session.setup().actors[index].id.as_str(), self.over_head(actor, poses[index]))
        };
        session.others().map(tag).collect()
    }

    /// Where the name of an actor in this `pose` goes.
    pub(super) fn over_head(&self, actor: &Actor, pose: &Pose) -> DVec3 {
        let rig = actor.played();
        let middle = || pose.positions().sum::<DVec3>() / pose.locals().len() as f64;
        let under = rig.roles.get(Role::Hips).map_or_else(middle, |hips| pose.position(hips));
        under.with_y(1.1 * rig.body.as_ref().map_or(self.size_m, |body| 1.8 * body.bulk()))
    }

    /// The figures of `layers`, and the solved poses of the other actors. The side ones stand
    /// where [`Self::sides_in`] says.
    pub(crate) fn lineup_in<'a>(
        &'a self,
        session: &'a Session,
        layers: &'a Layers,
        others: &'a [Pose],
        [left, aside]: [DAffine3; 2],
        source: bool,
        ghost: bool,
    ) -> Lineup<'a> {
        let moved = |prop: Capsule, place: DAffine3| Capsule {
            ends: prop.ends.map(|end| place.transform_point3(end)),
            ..prop
        };
        let figure = |pose, shown_from_world| Figure { pose, shown_from_world };
        // At the character's scale, the source keeps pace without sliding.
        let scaled = left
            * DAffine3::from_translation(self.origin * (1.0 - self.source_scale))
            * DAffine3::from_scale(DVec3::splat(self.source_scale));
        let own = session.actor();
        let mut props = Vec::from_iter(own.props_with(&layers.solved));
        props.extend(session.props().iter().filter(|_| source).map(|&prop| moved(prop, left)));
        props
            .extend(own.props_with(&layers.ghost).filter(|_| ghost).map(|prop| moved(prop, aside)));
        props.extend(
            session.others().zip(others).flat_map(|((_, actor), pose)| actor.props_with(pose)),
        );
        Lineup {
            solved: figure(&layers.solved, DAffine3::IDENTITY),
            ghost: ghost.then(|| figure(&layers.ghost, aside)),
            source: source.then(|| (figure(&layers.source, scaled), &self.source_joints[..])),
            veils: Vec::new(),
            heat_against: None,
            stretch: None,
            marks: Vec::new(),
            occluders: [(&layers.solved, DAffine3::IDENTITY)]
                .into_iter()
                .chain(ghost.then_some((&layers.ghost, aside)))
                .flat_map(|(pose, place)| self.occluders(session, pose, place))
                .collect(),
            others: others.iter().map(|pose| figure(pose, DAffine3::IDENTITY)).collect(),
            props,
            centre_m: self.centre(&layers.ghost),
            size_m: self.size_m,
        }
    }

    /// The joint at `pixel`, or else the joint that turns the limb there.
    pub fn pick(
        &self,
        pose: &Pose,
        pixel: DVec2,
        project: impl Fn(DVec3) -> Option<DVec2>,
    ) -> Option<usize> {
        const ON_JOINT_PX: f64 = 8.0;
        let at = |node: usize| project(pose.position(node));
        let gaps = |&node: &usize| {
            let end = at(node)?;
            let parent = pose.skeleton().parent(node).filter(|parent| self.joints.contains(parent));
            let on_bone = parent.and_then(|parent| {
                let start = at(parent)?;
                let share = ((pixel - start).dot(end - start)
                    / start.distance_squared(end).max(1e-9))
                .clamp(0.0, 1.0);
                Some((parent, pixel.distance(start.lerp(end, share))))
            });
            Some([(node, pixel.distance(end) - ON_JOINT_PX)].into_iter().chain(on_bone))
        };
        let (node, gap) =
            self.joints.iter().filter_map(gaps).flatten().min_by(|a, b| a.1.total_cmp(&b.1))?;
        // About the half width of a trunk, at any zoom.
        let beside = |axis: DVec3| {
            Some(project(pose.position(node) + axis * 0.08 * self.size_m)?.distance(at(node)?))
        };
        (gap <= DVec3::AXES.into_iter().filter_map(beside).fold(2.0 * ON_JOINT_PX, f64::max))
            .then_some(node)
    }

    /// Balls in the feet, the hips and the head, which are what meets the floor.
    fn occluders(&self, session: &Session, pose: &Pose, place: DAffine3) -> Vec<(DVec3, f64)> {
        let Some(body) = session.body() else { return Vec::new() };
        let radius_m = 0.035 * self.size_m;
        let soles = Side::BOTH
            .into_iter()
            .filter_map(|side| body.sole(side))
            .flat_map(|sole| sole.points(pose));
        let trunk = [Role::Hips, Role::Head].into_iter().filter_map(|role| body.roles().get(role));
        soles
            .map(|point| (point + DVec3::Y * 0.8 * radius_m, radius_m))
            .chain(trunk.map(|node| (pose.position(node), 2.5 * radius_m)))
            .map(|(centre, radius_m)| (place.transform_point3(centre), radius_m))
            .collect()
    }

    /// The way that the hips face on the live frame. It is level, and of any length.
    pub(super) fn facing(&self, session: &Session) -> DVec3 {
        let ghost = &session.player().layers().ghost;
        session.body().zip(self.hips).map_or(DVec3::Z, |(body, hips)| {
            (ghost.rotation(hips) * body.joint_from_body(Role::Hips) * DVec3::X).cross(DVec3::Y)
        })
    }

    /// For the live frame. It takes in all three figures, unless the solved one is `alone`.
    pub(crate) fn camera_in(&self, session: &Session, viewpoint: Viewpoint, alone: bool) -> Camera {
        let ghost = &session.player().layers().ghost;
        let facing = self.facing(session);
        let (turn_deg, pitch_deg, limb) = match viewpoint {
            Viewpoint::Front => (0.0, 8.0, None),
            Viewpoint::Back => (180.0, 8.0, None),
            Viewpoint::Left => (90.0, 8.0, None),
            Viewpoint::Right => (-90.0, 8.0, None),
            Viewpoint::Top => (0.0, 89.0, None),
            Viewpoint::Feet => (50.0, 15.0, Some(Limb::Leg)),
            Viewpoint::Hands => (25.0, 15.0, Some(Limb::Arm)),
        };
        let ends = session
            .body()
            .zip(limb)
            .map(|(body, limb)| Side::BOTH.map(|side| body.limb_end(limb, side, ghost)));
        let (target_m, distance_m) = match ends {
            Some([left, right]) => (left.midpoint(right), 0.7 * self.size_m + left.distance(right)),
            None if alone => (self.centre(ghost), 1.65 * self.size_m),
            None => (self.centre(ghost), self.distance_m()),
        };
        let yaw_deg = libm::atan2(facing.x, facing.z).to_degrees() + turn_deg;
        Camera::following(target_m.into(), yaw_deg, pitch_deg, distance_m)
    }
}
