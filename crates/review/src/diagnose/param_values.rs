//! The values that a module's parameters are tried at, and how much one changes the motion.

use glam::DVec3;
use serde_json::Value;
use stillpoint_motion::Pose;

use crate::session::{Module, Param, Variant};

/// Each value costs a run, so only the first parameters are searched.
pub(super) const MOST_PARAMS: usize = 16;

/// How far a search goes.
pub(super) struct Ladder {
    /// Shares of the way from a value to its `max`, and to its `min`.
    shares: [&'static [f64]; 2],
    /// Multiples of a value that has no `max`, and of one that has no `min`.
    multiples: [&'static [f64]; 2],
}

/// Enough to tell whether a parameter has a hand in a fault.
pub(super) const COARSE: Ladder =
    Ladder { shares: [&[0.1, 0.5], &[0.9]], multiples: [&[4.0, 16.0], &[0.1]] };
/// Enough to find a small change.
pub(super) const FINE: Ladder = Ladder {
    shares: [&[0.03, 0.1, 0.25, 0.5, 1.0], &[0.5, 0.9, 1.0]],
    multiples: [&[2.0, 4.0, 16.0, 64.0], &[0.5, 0.25, 0.1]],
};

impl Ladder {
    /// For each parameter: its value in the code where the setup has another, and then the nearest values first.
    pub(super) fn variants<'a>(&self, module: &'a Module) -> Vec<Variant<'a>> {
        let of_param = |param: &'a Param| {
            let values = self.values(param, module.value_of(param));
            values.into_iter().map(|value| Variant::Param(&param.name, value))
        };
        // An author who gives some numbers a range has said which are for tuning.
        let has_range = |param: &Param| param.min.is_some() || param.max.is_some();
        let has_ranges = module.params.iter().any(has_range);
        let is_for_tuning = |own: &&Param| has_range(own) || !has_ranges || !own.value.is_number();
        module.params.iter().filter(is_for_tuning).take(MOST_PARAMS).flat_map(of_param).collect()
    }

    fn values(&self, param: &Param, now: &Value) -> Vec<Value> {
        let mut values = vec![now.clone(), param.value.clone()];
        values.extend(now.as_bool().map(|is_on| Value::from(!is_on)));
        if let Some(now) = now.as_f64() {
            for (way, bound) in [param.max, param.min].into_iter().enumerate() {
                let numbers = match bound {
                    Some(bound) => Vec::from_iter(
                        self.shares[way].iter().map(|share| now + share * (bound - now)),
                    ),
                    None if now == 0.0 => self.multiples[way]
                        .iter()
                        .filter(|_| way == 0)
                        .map(|own| own / 16.0)
                        .collect(),
                    None => self.multiples[way].iter().map(|multiple| multiple * now).collect(),
                };
                values.extend(
                    numbers.into_iter().map(|number| Value::from(tidy(number, now, param))),
                );
            }
        }
        let is_same = |a: &Value, b: &Value| a == b || a.is_number() && a.as_f64() == b.as_f64();
        let is_new =
            |&at: &usize| values[..at].iter().all(|earlier| !is_same(earlier, &values[at]));
        (1..values.len()).filter(is_new).map(|at| values[at].clone()).collect()
    }
}

/// On the parameter's own steps, or else with two digits of its distance from `now`.
fn tidy(number: f64, now: f64, param: &Param) -> f64 {
    let usual = || libm::exp10(libm::log10((number - now).abs().max(1e-12)).floor() - 1.0);
    let (step, start) = param
        .step
        .filter(|step| *step > 0.0)
        .map_or_else(|| (usual(), 0.0), |step| (step, param.min.unwrap_or(0.0)));
    let rounded = start + ((number - start) / step).round() * step;
    let rounded = format!("{rounded:.11e}").parse().unwrap_or(rounded);
    rounded.max(param.min.unwrap_or(f64::MIN)).min(param.max.unwrap_or(f64::MAX))
}

/// In metres, over `joints`. A turn and a morph's whole weight count as they would show 10 cm away.
pub(super) fn distance(one: &Pose, other: &Pose, joints: &[usize]) -> f64 {
    let moved = |&node: &usize| {
        let gap = |offset| one.point_on(node, offset).distance(other.point_on(node, offset));
        gap(0.1 * DVec3::Y).max(gap(0.1 * DVec3::Z))
    };
    let morphs = one.all_morph_weights().iter().zip(other.all_morph_weights());
    joints.iter().map(moved).chain(morphs.map(|(a, b)| 0.1 * (a - b).abs())).sum()
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    fn values(mut declared: Value, now: Value) -> Value {
        (declared["name"], declared["description"]) = (json!("own"), json!(""));
        COARSE.values(&Param::deserialize(declared).unwrap(), &now).into()
    }

    #[test]
    fn values_keep_to_the_range_and_the_step_and_start_with_the_default() {
        assert_eq!(values(json!({ "value": 0, "min": 0, "max": 2 }), json!(0)), json!([0.2, 1.0]));
        let whole = json!({ "value": 3, "min": 1, "max": 8, "step": 1 });
        assert_eq!(values(whole, json!(2)), json!([3, 5.0, 1.0]));
        assert_eq!(values(json!({ "value": 0.5 }), json!(0.5)), json!([2.0, 8.0, 0.05]));
        assert_eq!(values(json!({ "value": true }), json!(true)), json!([false]));
        assert_eq!(values(json!({ "value": "walk" }), json!("run")), json!(["walk"]));
    }
}
