//! The facade that the page and the command line both call: setups, reviews, checks and flags.
//!
//! It knows no file system. A [`Host`] supplies bytes, and inputs are known by their SHA-256.
//!
//! Each folder imports only those before it: `document`, `session`, `checks`, `diagnose`, and then
//! `scene` and `export`. This file only forwards to them.

mod checks;
mod diagnose;
mod document;
mod export;
#[doc(hidden)]
pub mod page;
mod released;
mod scene;
mod session;

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};
use serde_json::{Map, Value};
pub use stillpoint_formats::{BvhStream, check_size};
#[doc(hidden)]
pub use stillpoint_formats::{Format, Writer, has_ending};
use stillpoint_motion::{Body, Capsule, Hull, Lineup, Pose};
pub use stillpoint_motion::{ClipId, KeyEdit, Part, Role};
pub use stillpoint_solver::{
    Audit, Contacts, CorrectorCheck, Layers, Player, Registry, Replayed, SOLVER_VERSION,
};

#[doc(hidden)]
pub use self::document::{Job, Run, Runner, is_module};
#[doc(hidden)]
pub use self::export::bake::{BakeOptions, Baked, BakedClip, Cycle, RootMotion, each_clip};
#[doc(hidden)]
pub use self::scene::{Captions, Label, LabelKind, Legend};
pub use self::{
    checks::Metrics,
    diagnose::{Activity, CheckStatus, Citation, Experiment, Fate, Rematch},
    document::{
        ByLayer, Camera, Checkpoint, Edit, EngineFile, Error, File, FileHasher, Flag, FlagsFile,
        Frame, GhostPlace, Host, Input, Layer, MemoryHost, NewFlag, Origin, Overlays,
        PlaybackState, Reply, Setting, Setup, Status, Verdict, file_name, setup::RetargetMethod,
    },
    export::{
        HandsReport, Inspection, Overview, PoseLine, Reduction, Samples, SolveOptions, count_clips,
        count_frames, sample,
    },
    released::{
        Answers, BakeFormat, Check, CheckResult, Comparison, CorrectorName, CurveTarget, Evidence,
        Explanation, Finding, Outcome, Scan, ScanReport, ScanTable, ScannedTake,
    },
    scene::{CurveChoice, CurveEditor, Framing, Picked, Plot, Scenery, SlideCache, Viewpoint},
    session::{Labels, OtherReading, TreeStatus},
};
use self::{export::bake::Bake, session::Session};

/// Scans, explanations and comparisons, over every check.
///
/// The types of the same names at the crate's root are views of these, which keep to the checks of [`Check`].
pub mod diagnosis {
    pub use crate::{
        diagnose::{
            Answers, CheckResult, Comparison, Evidence, Explanation, Fix, FixChange, JointMeasures,
            Outcome, Remedy, Scan,
        },
        document::{CheckId, Finding},
        export::{ScanReport, ScanTable, ScannedTake},
    };
    #[doc(hidden)]
    pub use crate::{
        diagnose::{FixTarget, ModuleAudit, Phases, StageCheck},
        session::{Reads, Stage},
    };
}

/// One line of CSV, with its line end. Texts are quoted where need be, and none can run as a formula.
#[doc(hidden)]
pub fn csv_line<'a>(cells: impl IntoIterator<Item = &'a Value>) -> String {
    export::text::csv_line(cells)
}

/// A setup brought to life: its actors playing through their solvers.
///
/// Time and the hash are of them all. Everything else is of the chosen one.
pub struct Review(Session);

impl Review {
    /// Loads the inputs, guesses what the setup leaves open, and stands at frame 0.
    pub fn open(asked: &Setup, host: &dyn Host) -> Result<Self, Error> {
        Ok(Self(Session::open(asked, host)?))
    }

    /// As [`Self::open`], but quicker wherever `known`, which are another review's, still hold.
    pub fn open_labelled(asked: &Setup, host: &dyn Host, known: &Labels) -> Result<Self, Error> {
        Ok(Self(Session::open_labelled(asked, host, known)?))
    }

    /// For [`Self::open_labelled`].
    pub fn labels(&self) -> Labels {
        self.0.labels()
    }

    /// With every value spelled out, guesses included.
    pub fn setup(&self) -> &Setup {
        self.0.setup()
    }

    /// The key in `setups` of flags that are made on this review.
    pub fn setup_id(&self) -> String {
        self.0.setup().id()
    }

    /// The bytes of each of the setup's inputs.
    pub fn files(&self) -> &[File] {
        self.0.files()
    }

    /// What was odd about the inputs, and what could not be applied to them.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    pub fn inspect(&self) -> Inspection {
        export::inspect(&self.0)
    }

    /// As [`Self::inspect`], with how the take is retargeted and what else its guesses may be.
    pub fn overview(&self) -> Overview {
        Overview::of(&self.0)
    }
}

/// Edits in the page.
#[doc(hidden)]
impl Review {
    /// Makes `edit` to `asked`, which this review was opened from as `take`, and files it in `workspace`.
    pub fn edit(
        &self,
        asked: Setup,
        take: page::TakeId,
        edit: page::SetupEdit,
        workspace: &mut page::Workspace,
    ) -> Result<(page::TakeId, Setup), Error> {
        let before = self.0.pinned(asked);
        let after = self.0.edited(before.clone(), edit, workspace)?;
        workspace.record(take, &before, after)
    }

    pub fn sliders(&self) -> Vec<page::Slider> {
        self.0.sliders()
    }
}

/// Time.
impl Review {
    pub fn player(&self) -> &Player {
        self.0.player()
    }

    pub fn player_mut(&mut self) -> &mut Player {
        self.0.player_mut()
    }

    pub fn into_player(self) -> Player {
        self.0.into_player()
    }

    /// Of the chosen actor's own take. The clock runs on while another's is longer.
    pub fn last_frame(&self) -> u64 {
        self.0.last_frame()
    }

    /// Refuses a frame that the clock does not have.
    pub fn check_frame(&self, frame: u64) -> Result<u64, Error> {
        Ok(self.0.check_frame(frame)?)
    }

    /// Refuses where a solver module has stopped before its end.
    #[doc(hidden)]
    pub fn check_is_whole(&self) -> Result<(), Error> {
        Ok(self.0.check_runs_are_whole()?)
    }

    /// What is wrong with a solver module's own time. None unless the chosen actor plays one.
    #[doc(hidden)]
    pub fn audit_module(&self) -> Option<Result<diagnosis::ModuleAudit, Error>> {
        Some(diagnose::audit(&self.0)?.map_err(Into::into))
    }

    /// The id of each actor whose solved layer is a recording or a module's, which [`Player::audit`] says nothing of.
    #[doc(hidden)]
    pub fn actors_solved_elsewhere(&self) -> Vec<&str> {
        self.0.actors_solved_elsewhere()
    }

    /// The file's own frame number at frame 0, and how much it gains in a frame.
    ///
    /// Under a tree or playback settings there is no such clock, and it is the solver's.
    pub fn source_clock(&self) -> [f64; 2] {
        self.0.source_clock()
    }

    /// Keys a parameter of the tree on the next frame, and drops its later keys, without opening
    /// the setup again. Checks and the lists of contacts need that to be done afterwards.
    pub fn record(&mut self, parameter: &str, value: f64) -> Result<(), Error> {
        Ok(self.0.record(parameter, value)?)
    }

    /// Of the live frame.
    pub fn checkpoint(&self) -> Result<Checkpoint, Error> {
        Ok(self.0.checkpoint()?)
    }

    /// Stands on the checkpoint's frame. All of it is checked first, and an error changes nothing.
    pub fn restore(&mut self, saved: &Checkpoint) -> Result<(), Error> {
        Ok(self.0.restore(saved)?)
    }

    /// Gives the live frame another number past the end, as on a clock that has run for that long.
    pub fn renumber(&mut self, frame: u64) -> Result<(), Error> {
        Ok(self.0.renumber(frame)?)
    }
}

/// The live frame.
impl Review {
    /// As 32 hex digits.
    pub fn hash(&self) -> Result<String, Error> {
        Ok(self.0.hash()?)
    }

    /// Refuses a live frame on which a pose cannot be evaluated, and says why.
    pub fn check_pose(&self) -> Result<(), Error> {
        Ok(self.0.check_pose()?)
    }

    /// `all_joints` adds the nodes that have no role, and rotations.
    pub fn pose_line(&self, all_joints: bool) -> Result<PoseLine, Error> {
        Ok(export::pose_line(&self.0, all_joints)?)
    }

    /// In the file's own numbering, or in the solver's where the file has no rate.
    pub fn source_frame(&self) -> u64 {
        self.0.source_frame()
    }

    /// As [`Self::source_frame`], which gives 0 for a frame before the file's frame 0.
    #[doc(hidden)]
    pub fn signed_source_frame(&self) -> i64 {
        self.0.signed_source_frame()
    }

    pub fn playback(&self) -> PlaybackState {
        self.0.playback()
    }

    /// None for a take that is no tree.
    pub fn tree_status(&self) -> Option<TreeStatus> {
        self.0.tree_status()
    }

    /// Where `clip` is on its file's timeline, if it is playing.
    pub fn time_in(&self, clip: ClipId) -> Option<f64> {
        self.0.time_in(clip)
    }

    /// The indices of the channels that have one of `names`, or start with one and a dot. All, for none.
    pub fn channels_named(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        Ok(export::telemetry::channels_named(&self.0, names)?)
    }

    /// `frame`, `seconds`, and the channels `chosen` by name. A choice is given as its label.
    pub fn telemetry_row(&self, chosen: &[usize]) -> Map<String, Value> {
        export::telemetry::telemetry_row(&self.0, chosen)
    }
}

/// The character, and what stands round it.
impl Review {
    /// The character, where it is a humanoid.
    pub fn body(&self) -> Option<&Body> {
        self.0.body()
    }

    /// The same take with no character, so that its source can be drawn with a skin. None where it has none as it is.
    #[doc(hidden)]
    pub fn on_own_body(&self) -> Result<Option<Self>, Error> {
        Ok(self.0.on_own_body()?.map(Self))
    }

    /// The capsules fitted to the character, where it is a humanoid.
    pub fn hull(&self) -> Option<&Hull> {
        self.0.hull()
    }

    /// The character's joint `node`: by its role, or as `node:INDEX` where it has none.
    pub fn joint_name(&self, node: usize) -> String {
        self.0.joint_name(node)
    }

    pub fn joint_named(&self, name: &str) -> Result<usize, Error> {
        Ok(self.0.joint_named(name)?)
    }

    /// The character's meshes. A mannequin is generated here, which takes a moment.
    pub fn parts(&self) -> Vec<Part> {
        self.0.parts()
    }

    /// The meshes of the chosen actor, and then of each of the others. Those of one body share them.
    pub fn cast(&self) -> Vec<Vec<Part>> {
        self.0.cast()
    }

    /// The other actors' solved poses on any frame.
    pub fn others_at(&self, frame: u64) -> Vec<Pose> {
        self.0.others_at(frame)
    }

    /// Those that stand still, in the world of the ghost and solved poses.
    pub fn props(&self) -> &[Capsule] {
        self.0.props()
    }

    /// A point of the solved pose's world, in the units and axes of the take's file.
    pub fn in_take_space(&self, point: DVec3) -> DVec3 {
        self.0.in_take_space(point)
    }
}

/// The whole take. The live frame is left alone.
impl Review {
    /// For each span of `stride` frames: the lowest and highest value of each series.
    ///
    /// The series are the telemetry, and then the height (cm), speed (cm/s) and angle (degrees) of
    /// `joint`, each on the source, the ghost and the solved layer. What is not known is NaN.
    pub fn trace(
        &self,
        frames: RangeInclusive<u64>,
        stride: u64,
        joint: Option<&str>,
    ) -> Vec<[f32; 2]> {
        scene::trace(&self.0, frames, stride, joint)
    }

    /// The solved motion, with the takes of `more` as further clips. Each is scanned, to warn of what the solver has caused.
    #[doc(hidden)]
    pub fn bake_with(
        &self,
        writer: Writer,
        options: &BakeOptions,
        more: &[Setup],
        host: &dyn Host,
    ) -> Result<Baked, Error> {
        Ok(Bake { writer, options, more: Some((more, host)), scans: true }.run(&self.0)?)
    }

    /// Above 0 where the take starts with a reference pose, which is no part of its motion.
    #[doc(hidden)]
    pub fn first_true_frame(&self) -> u64 {
        self.0.first_true_frame()
    }

    /// Measures the hand shapes that the character has.
    pub fn verify_hands(&self) -> Result<HandsReport, Error> {
        Ok(export::hand_shapes::verify_hands(&self.0)?)
    }

    /// The character as a GLB with its hand shapes, and what is measured on that file.
    pub fn solve_hands(&self, options: &SolveOptions) -> Result<(Vec<u8>, HandsReport), Error> {
        Ok(export::hand_shapes::solve_hands(&self.0, options)?)
    }
}

impl diagnosis::Scan {
    /// Measures every check on all three layers, and judges `layer`. The live frame is left alone.
    pub fn of(review: &Review, layer: Layer) -> Self {
        diagnose::scan(&review.0, layer)
    }

    /// As [`Self::of`], but refuses where the end of a recording or of a module would go unjudged.
    #[doc(hidden)]
    pub fn of_whole(review: &Review, layer: Layer) -> Result<Self, Error> {
        review.0.check_is_whole(layer)?;
        Ok(Self::of(review, layer))
    }

    /// As [`Self::of_whole`] and then [`Self::to_flags`], in half the time.
    #[doc(hidden)]
    pub fn with_flags(review: &mut Review, layer: Layer) -> Result<(Self, FlagsFile), Error> {
        review.0.check_is_whole(layer)?;
        Ok(diagnose::scan_with_flags(&mut review.0, layer)?)
    }

    /// A flag for each finding. `review` must be the one that was scanned, and its live frame moves.
    ///
    /// Their ids come from what they say, so that scanning again makes no duplicates.
    pub fn to_flags(&self, review: &mut Review) -> Result<FlagsFile, Error> {
        Ok(diagnose::flags_of_scan(&mut review.0, self)?)
    }
}

impl diagnosis::Fix {
    /// Looks for changes to the setup of `review` that remove findings. `layer` is the one that has
    /// been judged so far, and `progress` is told the share of the work that is done.
    #[doc(hidden)]
    pub fn of(
        review: &Review,
        target: diagnosis::FixTarget,
        layer: Layer,
        progress: &dyn Fn(f64),
    ) -> Result<Self, Error> {
        Ok(diagnose::fix(&review.0, target, layer, progress)?)
    }
}

impl diagnosis::Finding {
    /// Each fault of the take once: on the source, else on the solved layer, else on the ghost.
    pub fn all_of(review: &Review) -> Vec<Self> {
        diagnose::findings(&review.0)
    }
}

impl FlagsFile {
    /// A file of one flag, on the live frame of `review`.
    pub fn of_live_frame(review: &Review, new: NewFlag) -> Result<Self, Error> {
        Ok(review.0.flag(new)?)
    }

    /// Scans `review`, and keeps what is found beside the flags of its setup.
    pub fn record_findings(&mut self, review: &Review) {
        self.keep_findings(review.setup(), &diagnose::findings(&review.0));
    }
}

impl CurveEditor {
    #[doc(hidden)]
    pub fn new(review: &Review, choice: &CurveChoice) -> Result<Self, Error> {
        Ok(Self::of(&review.0, choice)?)
    }
}

impl Framing {
    /// `parts` are the review's own.
    pub fn new(review: &Review, parts: &[Part]) -> Self {
        Self::of(&review.0, parts)
    }

    /// How far the source and the ghost stand from the solved figure: clear of the other actors.
    pub fn asides(&self, review: &Review, right: DVec3) -> [DVec3; 2] {
        self.asides_in(&review.0, right)
    }

    /// For the live frame. It takes in all three figures, unless the solved one is `alone`.
    pub fn camera(&self, review: &Review, viewpoint: Viewpoint, alone: bool) -> Camera {
        self.camera_in(&review.0, viewpoint, alone)
    }

    /// As [`Self::camera`], for the page: it is wider than a capture's tile, and shows every actor.
    pub fn wide_camera(&self, review: &Review, viewpoint: Viewpoint, alone: bool) -> Camera {
        self.wide_camera_in(&review.0, viewpoint, alone)
    }

    /// On the joint `node`, as `layer` has it on the live frame.
    #[doc(hidden)]
    pub fn close_up(&self, review: &Review, node: usize, layer: Layer) -> Camera {
        self.close_up_in(&review.0, node, layer)
    }

    /// `camera`, moved to take in the other actors too.
    pub fn widened(&self, review: &Review, camera: Camera) -> Camera {
        self.widened_in(&review.0, camera)
    }

    /// Each other actor's id, and a point over its head on the live frame.
    pub fn name_tags<'a>(&self, review: &'a Review) -> Vec<(&'a str, DVec3)> {
        self.name_tags_in(&review.0)
    }

    /// The figures of `layers`, and the solved poses of the other actors. The side ones stand along the viewer's `right`.
    pub fn lineup<'a>(
        &'a self,
        review: &'a Review,
        layers: &'a Layers,
        others: &'a [Pose],
        right: DVec3,
        source: bool,
        ghost: bool,
    ) -> Lineup<'a> {
        let sides = self.sides_in(&review.0, layers, right, None);
        self.lineup_in(&review.0, layers, others, sides, source, ghost)
    }
}

impl Scenery {
    /// Of `frame`, for a camera that is `distance_m` off.
    pub fn new(
        review: &Review,
        framing: &Framing,
        overlays: &Overlays,
        frame: u64,
        distance_m: f64,
        slides: &mut SlideCache,
    ) -> Self {
        Self::of(&review.0, framing, overlays, Layer::Solved, frame, distance_m, slides)
    }

    /// With `layer` as the middle figure. For the source, `review` must be [`Review::on_own_body`].
    #[doc(hidden)]
    pub fn of_layer(
        review: &Review,
        framing: &Framing,
        overlays: &Overlays,
        layer: Layer,
        frame: u64,
        distance_m: f64,
        slides: &mut SlideCache,
    ) -> Self {
        Self::of(&review.0, framing, overlays, layer, frame, distance_m, slides)
    }

    /// The side figures stand along the viewer's `right`.
    pub fn lineup<'a>(
        &'a self,
        review: &'a Review,
        framing: &'a Framing,
        right: DVec3,
    ) -> Lineup<'a> {
        self.lineup_in(&review.0, framing, right)
    }

    /// For a viewer with this `right`, whose picture has a point of the world where `project` says.
    #[doc(hidden)]
    pub fn captions(
        &self,
        review: &Review,
        framing: &Framing,
        right: DVec3,
        project: &dyn Fn(DVec3) -> Option<DVec2>,
    ) -> Captions {
        self.captions_in(&review.0, framing, right, project)
    }
}
