use schemars::JsonSchema;
use serde::Serialize;

/// One number that a corrector reports on every frame.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Channel {
    /// The stack puts the corrector's name in front, as in `plant.leftFoot.error`.
    pub name: String,
    pub unit: &'static str,
    /// For a channel that is a choice: what 0, 1, 2 and so on mean.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
}

impl Channel {
    pub fn new(name: impl Into<String>, unit: &'static str) -> Self {
        Self { name: name.into(), unit, labels: Vec::new() }
    }

    pub fn choice(name: impl Into<String>, labels: &[&str]) -> Self {
        let labels = labels.iter().map(|&label| label.into()).collect();
        Self { name: name.into(), unit: "choice", labels }
    }
}

/// Takes one corrector's numbers for one frame. Nothing can be read back, so it cannot hold state.
pub struct Telemetry<'a> {
    slots: std::slice::IterMut<'a, f64>,
}

impl<'a> Telemetry<'a> {
    pub(crate) fn new(values: &'a mut [f64]) -> Self {
        values.fill(0.0);
        Self { slots: values.iter_mut() }
    }

    /// Fills the next channel. A channel that is left unfilled reads 0.
    pub fn report(&mut self, value: f64) {
        if let Some(slot) = self.slots.next() {
            *slot = value;
        }
    }
}
