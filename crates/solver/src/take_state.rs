//! What a take remembers where it is a tree or has playback settings, and what it reports of that.

use serde::{Deserialize, Serialize};
use stillpoint_motion::{Rate, Run, RunState};

use crate::{Channel, Contacts, Telemetry, contacts::Footing};

/// What a run was made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunKind {
    /// One clip, with a start, a speed and a loop.
    Playback,
    Tree,
}

impl RunKind {
    /// Its name in telemetry and in an audit.
    pub fn name(self) -> &'static str {
        if self == Self::Tree { "tree" } else { "playback" }
    }

    pub(crate) fn channels(self, run: &Run) -> Vec<Channel> {
        let name = |own: &str| format!("{}.{own}", self.name());
        let mut channels = vec![Channel::new(name("time"), "s"), Channel::new(name("ended"), "")];
        if self == Self::Tree {
            let labels = run.state_names().map(Into::into).collect();
            channels.push(Channel { labels, ..Channel::choice(name("state"), &[]) });
            channels.push(Channel::new(name("time_in_state"), "s"));
            let weights = run.state_names().map(|state| format!("weight.{state}"));
            let parameters = run.parameter_names().map(|dial| format!("parameter.{dial}"));
            channels.extend(weights.chain(parameters).map(|own| Channel::new(name(&own), "")));
        }
        channels
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TakeState {
    pub(crate) run: RunState,
    pub(crate) footing: Footing,
}

impl TakeState {
    /// As playback has it on `frame`.
    pub(crate) fn on(frame: u64, run: &Run, rate: Rate, contacts: &Contacts) -> Self {
        let start = run.start();
        let mut state = Self { footing: contacts.footing(run, &start, 0, rate, None), run: start };
        (1..=frame).for_each(|frame| state.advance(frame, run, rate, contacts));
        state
    }

    pub(crate) fn advance(&mut self, frame: u64, run: &Run, rate: Rate, contacts: &Contacts) {
        run.advance(&mut self.run, frame);
        self.footing = contacts.footing(run, &self.run, frame, rate, Some(self.footing));
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.run.copy_from(&other.run);
        self.footing = other.footing;
    }

    /// In the order of [`RunKind::channels`]. A playback has room for the first two only.
    pub(crate) fn report(&self, run: &Run, rate: Rate, out: &mut Telemetry) {
        let progress = &self.run.progress;
        out.report(rate.seconds_at(1) * run.leading(progress).frame);
        out.report(f64::from(progress.ended));
        out.report(progress.state() as f64);
        out.report(rate.seconds_at(progress.frames_in_state()));
        for state in 0..run.state_names().count() {
            let parts = run.contributions(progress).filter(|part| part.state == state);
            out.report(parts.fold(0.0, |sum, part| sum + part.weight));
        }
        (0..run.parameter_names().count()).for_each(|dial| out.report(progress.parameter(dial)));
    }
}
