//! Traces a slide or a hover to an earlier layer on which the check does not read it as one.

use glam::DVec3;
use stillpoint_motion::{Limb, Sole};

use super::{
    Inquiry,
    origin::{INHERITED, NEARLY_ALL},
};
use crate::{
    checks::{Reading, SKIM_M, slide_between, soles},
    document::{CheckId, Layer, Origin},
};

impl Inquiry<'_> {
    /// Those of each layer.
    fn soles(&self) -> Option<[[Sole; 2]; 3]> {
        let [source, ghost, solved] = Layer::ALL.map(|layer| soles(self.subjects.of(layer)).ok());
        Some([source?, ghost?, solved?])
    }

    /// Whether `fault` is a creep, and only what the solver has left of far worse slides on `layer`.
    pub(super) fn is_left_of_slides(&self, layer: Layer, fault: &Reading) -> bool {
        let slid_m = |layer| {
            let (check, frames) = (CheckId::named("foot-skate")?, [fault.start, fault.end]);
            let slides =
                self.measured.of(layer).windows_within(check, 1.0, frames, self.subjects.of(layer));
            Some(slides.iter().map(|slide| slide.value).sum::<f64>())
        };
        let crept_m = fault.value * self.session.rate.seconds_at(fault.end - fault.start);
        fault.is_sideways()
            && slid_m(layer).zip(slid_m(Layer::Solved)).is_some_and(|(before_m, after_m)| {
                before_m - after_m > INHERITED * crept_m && after_m < INHERITED * before_m
            })
    }

    /// The first layer whose foot goes as far and as low as in `fault`, if that is a slide of the solved layer.
    ///
    /// Whether a skimming foot bears weight is a close call, which a corrector can tip without moving that foot.
    pub(super) fn origin_of_skim(&self, fault: &Reading) -> Option<Origin> {
        let (_, side) = fault.joint.limb().filter(|_| fault.check.id() == "foot-skate")?;
        let mut paths = Layer::ALL.map(|layer| (layer, Vec::new()));
        let all = self.soles()?;
        self.replay_unchanged(fault.start..=fault.end, &mut |_, layers| {
            for ((layer, path), soles) in paths.iter_mut().zip(all) {
                path.push(soles[side as usize].points(layer.of(layers)));
            }
        });
        // As an adult's.
        let [source, ghost, [solved_slide_m, solved_height_m]] = paths.map(|(layer, path)| {
            let subject = self.subjects.of(layer);
            let steps = path.array_windows().zip(fault.start + 1..);
            let slide: DVec3 =
                steps.filter_map(|(&step, frame)| slide_between(subject, frame, step)).sum();
            let heights_m = path.iter().map(|[heel, ball]| heel.y.min(ball.y).max(0.0));
            [slide.length(), heights_m.sum::<f64>() / path.len() as f64]
                .map(|length_m| length_m / subject.size)
        });
        let is_alike = |[slide_m, height_m]: [f64; 2]| {
            slide_m > NEARLY_ALL * solved_slide_m && height_m < solved_height_m + SKIM_M / 2.0
        };
        // A slide out and back leaves no way to compare.
        let is_one_way = solved_slide_m * self.subjects.solved.size > NEARLY_ALL * fault.value;
        (is_one_way && is_alike(ghost))
            .then(|| if is_alike(source) { Origin::Source } else { Origin::Retarget })
    }

    /// The first layer whose feet stay as high as in `fault`, if that is a hover of the solved layer.
    ///
    /// Whether a body stands on steps is a close call too.
    pub(super) fn origin_of_height(&self, fault: &Reading) -> Option<Origin> {
        fault.joint.limb().filter(|&(limb, _)| limb == Limb::Leg && fault.check.id() == "hover")?;
        let all = self.soles()?;
        let mut sums_m = [0.0; 3];
        self.replay_unchanged(fault.start..=fault.end, &mut |_, layers| {
            for ((sum_m, layer), soles) in sums_m.iter_mut().zip(Layer::ALL).zip(all) {
                let points = soles.into_iter().flat_map(|sole| sole.points(layer.of(layers)));
                *sum_m += points.map(|point| point.y).fold(f64::MAX, f64::min)
                    / self.subjects.of(layer).size;
            }
        });
        let [source, ghost, _] = sums_m.map(|sum_m| sum_m > NEARLY_ALL * sums_m[2]);
        ghost.then_some(if source { Origin::Source } else { Origin::Retarget })
    }
}
