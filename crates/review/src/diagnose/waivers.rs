//! Which waiver covers a fault.

use super::{Inquiry, recurrence};
use crate::{
    checks::Reading,
    document::{Joint, Waiver},
    session::Session,
};

/// The chosen actor's, each with its place in the setup.
fn waivers(session: &Session) -> impl Iterator<Item = (usize, &Waiver)> {
    let setup = session.setup();
    setup.checks.waivers.iter().enumerate().filter(|(_, own)| own.is_of(setup.actor_id()))
}

/// A fault may have moved a little in a new export. One that has outgrown the waiver is another.
fn covers(session: &Session, waiver: &Waiver, fault: &Reading) -> bool {
    let rate = session.rate;
    let [start_s, end_s] = [fault.start, fault.end].map(|frame| rate.seconds_at(frame));
    let [from_s, to_s] = waiver.seconds(rate);
    let is_its_joint = |name: &String| Joint::from_name(name) == Some(fault.joint.as_written());
    waiver.check == fault.check
        && (waiver.joint.as_ref().is_none_or(is_its_joint) || fault.check.is_of_whole_body())
        && (from_s - start_s).max(end_s - to_s) <= recurrence::SAME_FAULT_S
        && !recurrence::is_much_longer(end_s - start_s, to_s - from_s)
}

pub(super) fn waiver_of<'a>(session: &'a Session, fault: &Reading) -> Option<(usize, &'a Waiver)> {
    waivers(session).find(|(_, waiver)| covers(session, waiver, fault))
}

impl Inquiry<'_> {
    /// A warning for each waiver that covers no fault, on any layer.
    pub(super) fn idle_waivers(&self) -> Vec<String> {
        let is_idle = |(_, waiver): &(usize, &Waiver)| {
            let own = self.layers_and_checks().filter(|&(_, check)| check == waiver.check);
            let mut faults = own.flat_map(|(layer, check)| self.windows(layer, check, 1.0));
            !faults.any(|fault| covers(self.session, waiver, &fault))
        };
        let take = self.session.setup().take_name();
        let warning = |(index, waiver)| {
            format!("{take}: checks.waivers[{index}], of {waiver}, matches no finding")
        };
        waivers(self.session).filter(is_idle).map(warning).collect()
    }
}
