//! What the repairs make of the faults of a take. The source and the ghost keep them all.

use stillpoint_solver::{Repair, Stack};

use super::Inquiry;
use crate::{
    checks::{Measurements, Meter, Reading, Subject},
    document::Layer,
};

impl Inquiry<'_> {
    /// Of the motion that the correctors follow: the ghost, with its repairs.
    pub(super) fn followed(&self) -> &Measurements {
        let Some(repairing) = self.session.player().stack().repairing() else {
            return &self.measured.ghost;
        };
        if self.session.player().correctors().count() == 1 {
            return &self.measured.solved;
        }
        self.repaired.get_or_init(|| {
            let stack = Stack::default().after_repairs(repairing.clone());
            let player = self.session.player().with_stack(stack);
            let subject = Subject::played_by(self.session, &player, player.contacts());
            let mut meter = Meter::new(&subject);
            player.replay(meter.frames(), |frame, layers, _| meter.read(frame, layers));
            meter.finish()
        })
    }

    /// Whether the ghost has a fault like `fault`, and the repairs bring that within its limit.
    pub(super) fn is_repaired(&self, fault: &Reading) -> bool {
        let is_over = |echo: &Reading| echo.ratio() > 1.0;
        self.conduct.active.contains(&Repair::PASS)
            && self.echoes(self.measured.of(Layer::Ghost), fault).any(is_over)
            && !self.echoes(self.followed(), fault).any(is_over)
    }
}
