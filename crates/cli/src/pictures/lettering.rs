//! Paints captions and a reviewer's drawing on a picture, in the page's colours.

use glam::{DVec2, DVec3};
use stillpoint_render::{Cell, Colour};
use stillpoint_review::{Captions, Label, LabelKind, Legend};

const PLAIN: Colour = [228, 230, 235, 255];
const DIM: Colour = [154, 161, 176, 255];
const SOURCE: Colour = [255, 154, 60, 255];
const GHOST: Colour = [143, 184, 245, 255];
const SELECTED: Colour = [255, 210, 74, 255];
const BACKING: Colour = [22, 24, 29, 216];
const STROKE: Colour = [255, 79, 109, 255];
/// From cold to hot.
const RAMP: [[f64; 3]; 3] = [[74.0, 79.0, 101.0], [231.0, 80.0, 56.0], [255.0, 243.0, 137.0]];

/// Half the height of the frame that a drawing is in: the largest centred one of 1.55:1.
fn unit(cell: &Cell) -> f64 {
    cell.size().y.min(cell.size().x / 1.55) / 2.0
}

pub(super) fn strokes(cell: &mut Cell, drawing: &[Vec<[f64; 2]>]) {
    let (unit, middle) = (unit(cell), cell.size() / 2.0);
    for pair in drawing.iter().flat_map(|stroke| stroke.windows(2)) {
        let [from, to] = [pair[0], pair[1]].map(|point| middle + DVec2::from(point) * unit);
        cell.line(from, to, (0.014 * unit).max(1.5), STROKE);
    }
}

pub(super) fn captions(cell: &mut Cell, captions: &Captions) {
    // The font is 8 dots high, and blurs at sizes between these.
    let height = (4.0 * (unit(cell) / 110.0).round()).max(8.0);
    let mut letterer = Letterer { cell, height, taken: Vec::new() };
    captions.legend.iter().for_each(|legend| letterer.legend(legend));
    // The letters of axes cannot move, so the other words make way for them.
    let (axes, rest): (Vec<_>, _) =
        captions.labels.iter().partition(|label| label.kind == LabelKind::Axis);
    axes.into_iter().chain(rest).for_each(|label| letterer.label(label));
}

struct Letterer<'a, 'b> {
    cell: &'a mut Cell<'b>,
    /// Of the letters, in pixels.
    height: f64,
    /// The corner and the size of each box so far.
    taken: Vec<(DVec2, DVec2)>,
}

impl Letterer<'_, '_> {
    fn label(&mut self, Label { kind, at, text }: &Label) {
        let (at, height) = (DVec2::from(*at), self.height);
        if !(at.cmpge(DVec2::ZERO) & at.cmple(self.cell.size())).all() {
            return;
        }
        let size = Cell::text_size(height, text);
        let centred = at - size / 2.0;
        let (corner, colour) = match kind {
            LabelKind::Source => (centred, SOURCE),
            LabelKind::Solved => (centred, PLAIN),
            LabelKind::Ghost => (centred, GHOST),
            LabelKind::Actor => (centred, DIM),
            LabelKind::Selected => {
                self.cell.ring(at, height, 3.5, BACKING);
                self.cell.ring(at, height, 1.8, SELECTED);
                (centred.with_x(at.x + 2.0 * height), SELECTED)
            }
            LabelKind::SlideLeft => (at + DVec2::new(-2.0 * height - size.x, height), PLAIN),
            LabelKind::SlideRight => (at + DVec2::new(2.0 * height, height), PLAIN),
            // A box would hide the axis.
            LabelKind::Axis => {
                self.taken.push((centred, size));
                self.cell.text(centred + 1.0, height, text, BACKING);
                return self.cell.text(centred, height, text, PLAIN);
            }
        };
        let corner = self.backed(corner, size);
        self.cell.text(corner, height, text, colour);
    }

    /// In the bottom left corner.
    fn legend(&mut self, Legend { low, high }: &Legend) {
        let height = self.height;
        let ramp_x = Cell::text_size(height, low).x + height / 2.0;
        let (ramp_width, high_x) = (6.0 * height, ramp_x + 6.5 * height);
        let size = Cell::text_size(height, high) + DVec2::X * high_x;
        let corner = self.backed(DVec2::new(height, self.cell.size().y - 2.0 * height), size);
        self.cell.text(corner, height, low, PLAIN);
        self.cell.text(corner + DVec2::X * high_x, height, high, PLAIN);
        let [cold, warm, hot] = RAMP.map(DVec3::from);
        for x in (0..ramp_width as u32).map(f64::from) {
            let share = 2.0 * x / ramp_width;
            let colour = cold.lerp(warm, share.min(1.0)).lerp(hot, (share - 1.0).max(0.0));
            let at = (corner + DVec2::X * (ramp_x + x)).round();
            self.cell.fill(
                at,
                DVec2::new(1.0, height),
                colour.extend(255.0).to_array().map(|value| value as u8),
            );
        }
    }

    /// Paints a dark box for words of `size`, near `corner` but inside the picture and clear of
    /// the other boxes. Returns where the words go.
    fn backed(&mut self, corner: DVec2, size: DVec2) -> DVec2 {
        let margin = self.height / 4.0;
        let size = size + 2.0 * margin;
        let inside = |corner: DVec2| corner.min(self.cell.size() - size).max(DVec2::ZERO).round();
        let is_clear = |&own: &DVec2| {
            let overlaps = |&(other, other_size): &(DVec2, DVec2)| {
                (own.cmplt(other + other_size) & other.cmplt(own + size)).all()
            };
            !self.taken.iter().any(overlaps)
        };
        let places = [0.0, 1.0, -1.0, 2.0, -2.0]
            .map(|rows| inside(corner - margin + DVec2::Y * rows * (size.y + 1.0)));
        let corner = places.into_iter().find(is_clear).unwrap_or(places[0]);
        self.cell.fill(corner, size, BACKING);
        self.taken.push((corner, size));
        corner + margin
    }
}
