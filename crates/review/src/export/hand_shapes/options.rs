use serde_json::Value;
use stillpoint_motion::{HandPose, HandShapes};

use crate::document::{Error, Failure, json};

pub struct SolveOptions {
    pub shapes: HandShapes,
    /// Without it seams tear, which shows what welding is for.
    pub welds: bool,
    pub most_iterations: usize,
    /// Whether to write only a bump on a palm, which proves the path on a new body.
    pub is_selftest: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            shapes: HandShapes::usual().clone(),
            welds: true,
            most_iterations: 3000,
            is_selftest: false,
        }
    }
}

impl SolveOptions {
    /// Takes the angles that a file gives in place of the usual ones.
    pub fn read_shapes(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        fn merge(own: &mut Value, given: Value) {
            match (own, given) {
                (Value::Object(own), Value::Object(given)) => given
                    .into_iter()
                    .for_each(|(key, value)| merge(own.entry(key).or_insert(Value::Null), value)),
                (own, given) => *own = given,
            }
        }
        let mut shapes = json::to_value(&self.shapes);
        merge(&mut shapes, json::parse(file, bytes)?);
        let shapes: HandShapes = json::typed(file, "", &shapes)?;
        for pose in HandPose::ALL {
            shapes.of(pose).check().map_err(|cause| Failure::at(file, pose, cause))?;
        }
        self.shapes = shapes;
        Ok(())
    }
}
