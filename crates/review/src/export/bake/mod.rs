//! Takes the solved motion away as a file.

mod armature;
mod character;
mod clip;
mod cycle;
mod memory;
mod mend;
mod options;
mod path;
mod planted;
mod root_motion;
mod seam;
mod stance;

use std::{cell::RefCell, collections::BTreeSet};

use stillpoint_formats::{Play, Saving, Writer};
use stillpoint_motion::Rate;

pub use self::options::{BakeOptions, Baked, BakedClip, Cycle, Reduction, RootMotion, each_clip};
use self::{armature::Armature, clip::Clip};
use crate::{
    document::{Failure, Host, Setup, file_name, setup::TakeKind},
    session::Session,
};

/// A bake that is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Bake<'a> {
    pub(crate) writer: Writer,
    pub(crate) options: &'a BakeOptions,
    /// The takes that follow the first as further clips, and where their files are.
    pub(crate) more: Option<(&'a [Setup], &'a dyn Host)>,
    /// Whether each take is scanned, to warn of what the solver has caused.
    pub(crate) scans: bool,
}

/// What is known of the clips that have been written.
#[derive(Default)]
struct Progress {
    clips: Vec<BakedClip>,
    names: BTreeSet<String>,
    frames: u64,
    warnings: Vec<String>,
}

impl Bake<'_> {
    /// The solved motion of straight playback, one key a frame. The live frame is left alone.
    pub(crate) fn run(self, first: &Session) -> Result<Baked, Failure> {
        first.check_is_replayable("baked")?;
        if first.setup().side_by_side {
            // Its place in the row and the row's clock are no part of the take.
            let alone = first.reopened(&first.setup().out_of_the_row())?;
            let own = |frame| alone.rate.frames_in(first.rate.seconds_at(frame));
            let frames =
                self.options.frames.map(|ends| ends.map(|end| own(end).min(alone.last_frame())));
            return Bake { options: &BakeOptions { frames, ..*self.options }, ..self }.run(&alone);
        }
        match (self.on_body_of(first), self.more) {
            (Err(Failure::OtherSkeleton { .. }), Some((more, host)))
                if first.character().is_none() && first.body().is_some() =>
            {
                let on_mannequin = |setup: &Setup| {
                    let mut setup = setup.clone().with_character(None);
                    setup.set("character.input", "mannequin".into()).map(|()| setup)
                };
                let more = more.iter().map(on_mannequin).collect::<Result<Vec<_>, _>>()?;
                let first = first.reopened(&on_mannequin(first.setup())?)?;
                let mut baked = Bake { more: Some((&more, host)), ..self }.on_body_of(&first)?;
                let warning = "the takes have different skeletons, so all are put on the mannequin. Choose a character to have them on that";
                baked.warnings.insert(0, warning.into());
                Ok(baked)
            }
            (baked, _) => baked,
        }
    }

    fn on_body_of(self, first: &Session) -> Result<Baked, Failure> {
        let (Self { writer, options, .. }, rig) = (self, first.played());
        if writer.is_of_roles && rig.body.is_none() {
            return Err(Failure::OnlyForHumanoid(writer.ending).of(&rig.source.name));
        }
        let (mut armature, mut progress) = (Armature::of(first), Progress::default());
        let extracts = self.root_motion() == RootMotion::Extract;
        if extracts {
            armature = armature.with_root()?;
        } else if options.root_motion == RootMotion::Extract {
            let ending = writer.ending;
            progress.warnings.push(format!("a .{ending} has no root bone, so its readers find the travel and the turn on the hips"));
        }
        // The takes are opened one at a time, as the writer comes to them.
        let progress = RefCell::new(Ok(progress));
        let clips = |visit: &mut dyn FnMut(&str, Rate, &Play)| {
            let added = progress.replace(Ok(Progress::default())).and_then(|mut progress| {
                self.add(first, &armature, &mut progress, visit)?;
                let Some((more, host)) = self.more else { return Ok(progress) };
                for setup in more {
                    let session = Session::open(setup, host)?;
                    if !session.played().has_skeleton_of(rig) {
                        let [first, other] =
                            [first, &session].map(|own| own.played().source.name.clone());
                        return Err(Failure::OtherSkeleton { first, other });
                    }
                    let is_new = |own: &&String| {
                        !first.warnings().contains(own) && !progress.warnings.contains(own)
                    };
                    let warnings =
                        Vec::from_iter(session.warnings().iter().filter(is_new).cloned());
                    progress.warnings.extend(warnings);
                    self.add(&session, &armature, &mut progress, visit)?;
                }
                Ok(progress)
            });
            *progress.borrow_mut() = added;
        };
        let written =
            character::write(first, &armature, (writer, options), &self.name_of(first), &clips);
        let (Progress { clips, frames, warnings, .. }, written) =
            (progress.into_inner()?, written?);
        let reduction =
            |Saving { keys_before, keys_after, bytes_before, worst_error_m }| Reduction {
                keys_before,
                keys_after,
                bytes_before,
                bytes_after: written.bytes.len(),
                worst_error_mm: 1000.0 * worst_error_m,
            };
        let root = armature.root.filter(|_| extracts);
        let name = |node: usize| armature.rest.skeleton().nodes()[node].name.clone();
        Ok(Baked {
            reduction: written.saving.map(reduction),
            root_bone: root.map(|root| name(root).unwrap_or(format!("node:{root}"))),
            warnings: [written.warnings, warnings].concat(),
            bytes: written.bytes,
            frames,
            clips,
        })
    }

    /// With no root bone to write, extracting leaves all as it is.
    fn root_motion(self) -> RootMotion {
        match self.options.root_motion {
            RootMotion::Extract if self.writer.is_of_roles => RootMotion::Keep,
            way => way,
        }
    }

    fn has_many_clips(self) -> bool {
        self.more.is_some_and(|(more, _)| !more.is_empty())
    }

    fn name_of(self, session: &Session) -> String {
        let (actor, source) = (session.actor(), &session.actor().take.source);
        let is_clip = session.setup().actor().take.kind == TakeKind::Clip;
        let own = actor.clip.name.clone().filter(|_| is_clip);
        if !self.has_many_clips() {
            return own.unwrap_or_else(|| source.name.clone());
        }
        let file = file_name(&source.name);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        match session.clip_index().filter(|_| source.model.clips.len() > 1) {
            Some(index) => own.filter(|own| !own.is_empty()).unwrap_or(format!("{stem} {index}")),
            // The only clip of a file is named for the program that wrote it, or a model's for its prompt.
            None => own.filter(|_| source.model.lacks_rate()).unwrap_or(stem.into()),
        }
    }

    /// Hands the take of `session` to `visit`, as the next clip.
    fn add(
        self,
        session: &Session,
        armature: &Armature,
        progress: &mut Progress,
        visit: &mut dyn FnMut(&str, Rate, &Play),
    ) -> Result<(), Failure> {
        let stem = self.name_of(session);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        let name = names.find(|name| progress.names.insert(name.clone())).unwrap_or_default();
        let of_clip = if self.has_many_clips() { format!("`{name}`: ") } else { String::new() };
        let of_take = |failure: Failure| {
            Failure::Reported(format!("{of_clip}{failure}")).of(&session.actor().take.source.name)
        };
        session.check_runs_are_whole()?;
        let mut clip = Clip::of(session, armature, self.options).map_err(of_take)?;
        if self.options.loops {
            match clip.make_loop() {
                // A library may have a single pose among its clips.
                Err(failure) if self.has_many_clips() => clip.warnings.push(failure.to_string()),
                made => made.map_err(of_take)?,
            }
        }
        progress.frames += clip.count();
        memory::check(progress.frames, armature.rest.skeleton(), self.writer, self.options)
            .map_err(of_take)?;
        clip.move_root(self.root_motion());
        visit(&name, session.rate, &|visit| clip.play(visit));
        clip.check_was_sound()?;

        let caused = self.scans.then(|| clip.solver_warning()).flatten();
        let warnings = clip.warnings.iter().chain(&caused);
        progress.warnings.extend(warnings.map(|warning| format!("{of_clip}{warning}")));
        let (first_frame, last_frame) = (clip.frames.start, clip.frames.end - 1);
        progress.clips.push(BakedClip { name, first_frame, last_frame, cycle: clip.cycle });
        Ok(())
    }
}
