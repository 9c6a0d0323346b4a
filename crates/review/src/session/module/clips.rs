//! Turns the changes of a module's objects into clips of its figure.

use std::{collections::BTreeMap, sync::Arc};

use glam::DAffine3;
use stillpoint_motion::{Clip, Curve, Interpolation, KeyGrid, Property, Rate, Track, Transform};

use super::{
    figure::{Figure, transform_of},
    tape::{Changes, Slot, Tape},
    twins,
};
use crate::document::Failure;

const PROPERTIES: [Property; 4] =
    [Property::Translation, Property::Rotation, Property::Scale, Property::MorphWeights];
const MORPHS: usize = 3;

/// What moves. Any other slot stays as `create` left it.
pub(super) type Motion<'a> = BTreeMap<Slot, &'a Changes>;

impl Tape {
    /// The pose after each pass of a main run. What only a later pass writes is as in the `ghost`, and not as the frame before left it.
    pub(super) fn after_each_pass<'a>(&'a self, ghost: &'a Tape) -> Vec<Motion<'a>> {
        let after = |pass: usize| {
            let (done, later) = self.parts.split_at(pass + 1);
            let waiting = later.iter().flat_map(BTreeMap::keys);
            let unwritten = waiting.filter_map(|slot| ghost.parts[0].get_key_value(slot));
            unwritten.chain(done.iter().flatten()).map(|(&slot, changes)| (slot, changes)).collect()
        };
        (1..self.parts.len()).map(after).collect()
    }

    /// The pose after all its stages.
    pub(super) fn motion(&self) -> Motion<'_> {
        self.parts.iter().flatten().map(|(&slot, changes)| (slot, changes)).collect()
    }
}

/// Makes clips in which each row is a frame. They share the curves that they have in common.
pub(super) struct Clips<'a> {
    figure: &'a Figure,
    tape: &'a Tape,
    grid: KeyGrid,
    /// The frame of the first row. Before it, that row's pose is held.
    first_frame: usize,
    /// Of the keys of a value that changes on every row.
    every_row_s: Arc<[f64]>,
    curves: BTreeMap<*const Changes, Curve>,
}

impl<'a> Clips<'a> {
    pub(super) fn new(
        figure: &'a Figure,
        tape: &'a Tape,
        rate: Rate,
        [first, last]: [u64; 2],
    ) -> Self {
        let grid =
            KeyGrid { rate, start_s: 0.0, step_s: rate.seconds_at(1), keys: last as usize + 1 };
        let first_frame = first as usize;
        let every_row_s = grid.times_s()[first_frame..].into();
        Self { figure, tape, grid, first_frame, every_row_s, curves: BTreeMap::new() }
    }

    /// `motion` is of this tape, or of one with the same objects.
    pub(super) fn of(&mut self, motion: &Motion<'a>) -> Result<Arc<Clip>, Failure> {
        let (figure, objects, mut tracks) = (self.figure, self.tape.objects(), Vec::new());
        for (node, twin) in figure.twins.iter().enumerate() {
            let Some(twin) = *twin else { continue };
            let curves = match self.worked_out(node, twin, motion) {
                Some(changes) => changes.each_ref().map(|own| self.curve(own)),
                None => [0, 1, 2].map(|property| self.curve_of((twin, property), motion)),
            };
            let count = figure.model.skeleton.nodes()[node].morph_weights.len();
            let holder = (count > 0).then(|| twins::morph_holder(objects, twin, count)).flatten();
            let morphs = holder.map(|holder| self.curve_of((holder, MORPHS), motion));
            for (curve, property) in curves.into_iter().chain(morphs).zip(PROPERTIES) {
                tracks.push(Track { node, property, curve: curve? });
            }
        }
        Ok(Arc::new(Clip { name: None, tracks, grid: Some(self.grid) }))
    }

    fn curve(&self, Changes { rows, values }: &Changes) -> Result<Curve, Failure> {
        let time_s = |&row: &usize| (self.first_frame + row) as f64 * self.grid.step_s;
        let times_s =
            match rows.len() == self.every_row_s.len() && rows.last() == Some(&(rows.len() - 1)) {
                true => self.every_row_s.clone(),
                false => rows.iter().map(time_s).collect(),
            };
        Curve::new(times_s, values.clone(), values.len() / rows.len().max(1), Interpolation::Step)
            .map_err(|_| Failure::BadTape)
    }

    fn curve_of(&mut self, slot: Slot, motion: &Motion<'a>) -> Result<Curve, Failure> {
        let Some(&changes) = motion.get(&slot) else {
            let values = self.tape.objects()[slot.0].values[slot.1].clone();
            return self.curve(&Changes { rows: vec![0], values });
        };
        let key = std::ptr::from_ref(changes);
        let curve = self.curves.get(&key).cloned().map_or_else(|| self.curve(changes), Ok)?;
        self.curves.insert(key, curve.clone());
        Ok(curve)
    }

    /// The transform of `node`, where that is not just its object's: more lies between that and its parent's, or less.
    fn worked_out(&self, node: usize, twin: usize, motion: &Motion) -> Option<[Changes; 3]> {
        let (Figure { model, twins, model_from_scene, .. }, objects) =
            (self.figure, self.tape.objects());
        let above = || model.skeleton.lineage(node).skip(1);
        let anchor = above().find_map(|own| twins[own]);
        // Nodes that have no object stay at rest.
        let idle = above().take_while(|&own| twins[own].is_none());
        let idle = idle.map(|own| model.skeleton.nodes()[own].rest.to_affine());
        let mut outer = idle.fold(DAffine3::IDENTITY, |below, own| own * below).inverse();
        if anchor.is_none() {
            outer *= model_from_scene.to_affine();
        }
        let path = |end: Option<usize>| {
            Vec::from_iter(end.into_iter().flat_map(|end| twins::lineage(objects, end)))
        };
        let (mut down, mut up) = (path(Some(twin)), path(anchor));
        while down.last().is_some_and(|top| up.last() == Some(top)) {
            _ = (down.pop(), up.pop());
        }
        let changes = |object: usize| (0..3).filter_map(move |own| motion.get(&(object, own)));
        let counts = |object: &usize| {
            *object == twin
                || changes(*object).next().is_some()
                || objects[*object].rest() != Transform::IDENTITY
        };
        [&mut down, &mut up].into_iter().for_each(|path| path.retain(counts));
        if down == [twin] && up.is_empty() && outer == DAffine3::IDENTITY {
            return None;
        }

        let world = |path: &[usize], row: usize| {
            let local = |&object: &usize| {
                let value = |own: usize| {
                    motion
                        .get(&(object, own))
                        .map_or(&objects[object].values[own][..], |changes| changes.at(row))
                };
                transform_of([0, 1, 2].map(value)).to_affine()
            };
            path.iter().map(local).fold(DAffine3::IDENTITY, |below, own| own * below)
        };
        let is_still =
            down.iter().chain(&up).flat_map(|&own| changes(own)).all(|own| own.rows.len() == 1);
        let (mut all, mut local) = (<[Changes; 3]>::default(), model.skeleton.nodes()[node].rest);
        for row in 0..if is_still { 1 } else { self.every_row_s.len() } {
            let affine = outer * world(&up, row).inverse() * world(&down, row);
            // Under a parent of no size, a node has no place of its own.
            if affine.is_finite() {
                local = Transform::from_affine(affine);
            }
            all[0].note(row, &local.translation.to_array());
            all[1].note(row, &local.rotation.to_array());
            all[2].note(row, &local.scale.to_array());
        }
        Some(all)
    }
}
