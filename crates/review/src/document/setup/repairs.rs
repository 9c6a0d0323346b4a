//! The repairs that a setup lists.

use stillpoint_motion::Rate;
use stillpoint_solver::Repair;

use super::Take;
use crate::document::{BadValue, Joint};

impl Take {
    /// Those that are switched on, each with its place in the list.
    pub(crate) fn enabled_repairs(&self) -> impl Iterator<Item = (usize, &Repair)> {
        self.repairs.iter().enumerate().filter(|(_, repair)| repair.enabled && !self.repairs_off)
    }

    /// Ties the frames of each to their moments at `rate`, unless it names a rate of its own.
    pub(crate) fn pin_repairs_to(&mut self, rate: Rate) {
        self.repairs.iter_mut().for_each(|repair| _ = repair.fps.get_or_insert(rate));
    }

    /// Refuses what could repair no take.
    pub(super) fn check_repairs(&self) -> Result<(), BadValue> {
        for (index, repair) in self.repairs.iter().enumerate() {
            let unknown = repair.joint.as_deref().and_then(|name| Joint::known(name).err());
            if let Some((field, cause)) =
                unknown.map(|why| ("joint", why.to_string())).or(repair.flaw())
            {
                return Err(BadValue::new(format!("take.repairs[{index}].{field}"), cause));
            }
        }
        Ok(())
    }
}
