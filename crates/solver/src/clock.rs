use stillpoint_motion::Rate;

/// The length of one solver step. It is always above zero, so dividing by it is safe.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    seconds: f64,
}

impl Step {
    pub fn at(rate: Rate) -> Self {
        Self { seconds: rate.seconds_at(1) }
    }

    pub fn seconds(self) -> f64 {
        self.seconds
    }
}

/// How the solver is evaluated. There is no step of length zero: frozen time changes no state.
#[derive(Clone, Copy)]
pub(crate) enum Time {
    Frozen,
    Advance(Step),
}
