//! Finds the origin of a fault among passes that are not ours: a module's stages, or an engine's recordings.

use super::{
    Inquiry,
    origin::{Blame, Change, cures},
};
use crate::{
    checks::{Measurements, Meter, Reading},
    document::Origin,
    session::Variant,
};

impl Inquiry<'_> {
    /// `inherited` is the origin of a `fault` that the ghost has too.
    pub(super) fn trace_among_own_passes(
        &self,
        inherited: Option<Origin>,
        fault: &Reading,
    ) -> Blame {
        let mut blame = Blame {
            origin: Origin::Unclear,
            experiments: Vec::new(),
            is_tuned: false,
            is_edited_in: false,
        };
        if let Some(origin) = inherited {
            return Blame { origin, ..blame };
        }
        let tried = self.stages_tried_off();
        blame
            .experiments
            .extend(tried.iter().map(|(name, own)| self.judged(Change::Off(name), own, fault)));
        blame.origin = match cures(&blame.experiments)[..] {
            [name] => Origin::Solver(name),
            // The others that are needed only set the scene.
            ref needed => {
                let may_be_it = |name: &&str| {
                    needed.contains(name)
                        || needed.is_empty() && tried.iter().all(|(own, _)| own != name)
                };
                self.pass_that_brings(fault)
                    .filter(may_be_it)
                    .map_or(Origin::Unclear, Origin::Solver)
            }
        };
        if self.comes_with_edits(fault) {
            (blame.origin, blame.is_edited_in) = (Origin::Source, true);
        }
        blame
    }

    /// Each stage without which the module runs. A recording cannot be played again, so it has none.
    fn stages_tried_off(&self) -> &[(&'static str, Measurements)] {
        self.stages_tried.get_or_init(|| {
            let (session, mut tried) = (self.session, Vec::new());
            let names = Vec::from_iter(session.player().correctors());
            let variants = Vec::from_iter(names.iter().map(|name| Variant::Off(name)));
            session.play_variants(&variants, [0, session.last_frame()], |index, player| {
                let mut meter = Meter::new(&self.subjects.solved);
                player
                    .replay(0..=player.last_frame(), |frame, layers, _| meter.read(frame, layers));
                tried.push((names[index], meter.finish()));
            });
            tried
        })
    }

    /// The first pass from which on every pose has `fault`. An earlier one's may have been put right since.
    fn pass_that_brings(&self, fault: &Reading) -> Option<&'static str> {
        let player = self.session.player();
        let passes = Vec::from_iter(player.correctors());
        let clean = (0..passes.len().checked_sub(1)?).rfind(|&pass| !self.shows_after(pass, fault));
        Some(passes[clean.map_or(0, |pass| pass + 1)])
    }
}
