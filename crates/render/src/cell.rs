//! Paints words, lines and boxes on one picture of a contact sheet, and never on its neighbours.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{DVec2, UVec2};
use image::{Rgb, RgbImage};

/// sRGB, then opacity.
#[doc(hidden)]
pub type Colour = [u8; 4];

/// Places are in pixels from its top left corner.
#[doc(hidden)]
pub struct Cell<'a> {
    pub(crate) image: &'a mut RgbImage,
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
}

/// The dots of `text`, a byte for each column of eight. Each letter is only as wide as its ink.
fn columns(text: &str) -> Vec<u8> {
    let of_letter = |letter: char| {
        let glyph = (BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)))
            .or_else(|| GREEK_FONTS.get(letter).or_else(|| HIRAGANA_FONTS.get(letter)))
            .or_else(|| BASIC_FONTS.get('?'))
            .unwrap_or_default();
        let column = |x: usize| (0..8).map(|y| (glyph[y] >> x & 1) << y).sum::<u8>();
        let is_inked = |&x: &usize| column(x) != 0;
        let inked = (0..8).find(is_inked).unwrap_or(0)..=(0..8).rfind(is_inked).unwrap_or(2);
        Vec::from_iter(inked.map(column))
    };
    Vec::from_iter(text.chars().map(of_letter)).join(&0)
}

impl Cell<'_> {
    pub fn size(&self) -> DVec2 {
        self.size.as_dvec2()
    }

    pub(crate) fn pixel(&mut self, x: u32, y: u32) -> Option<&mut Rgb<u8>> {
        let is_inside = x < self.size.x && y < self.size.y;
        self.image.get_pixel_mut_checked(self.corner.x + x, self.corner.y + y).filter(|_| is_inside)
    }

    /// `cover` is the share of the pixel with that centre that is painted.
    fn paint(&mut self, [low, high]: [DVec2; 2], colour: Colour, cover: impl Fn(DVec2) -> f64) {
        let (low, high) = (low.floor().as_uvec2(), high.ceil().as_uvec2().min(self.size));
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let share = cover(UVec2::new(x, y).as_dvec2() + 0.5).clamp(0.0, 1.0);
            let share = share * f64::from(colour[3]) / 255.0;
            let Some(Rgb(pixel)) = self.pixel(x, y).filter(|_| share > 0.0) else { continue };
            for (old, new) in pixel.iter_mut().zip(colour) {
                *old = (f64::from(*old) * (1.0 - share) + f64::from(new) * share).round() as u8;
            }
        }
    }

    pub fn fill(&mut self, corner: DVec2, size: DVec2, colour: Colour) {
        self.paint([corner, corner + size], colour, |_| 1.0);
    }

    /// With round ends.
    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour) {
        let (reach, along) = (width / 2.0 + 0.5, to - from);
        self.paint([from.min(to) - reach, from.max(to) + reach], colour, |at| {
            let share = (at - from).dot(along) / along.length_squared().max(1e-9);
            reach - at.distance(from + along * share.clamp(0.0, 1.0))
        });
    }

    pub fn ring(&mut self, centre: DVec2, radius: f64, width: f64, colour: Colour) {
        let reach = width / 2.0 + 0.5;
        self.paint([centre - radius - reach, centre + radius + reach], colour, |at| {
            reach - (at.distance(centre) - radius).abs()
        });
    }

    /// The room that [`Self::text`] takes.
    pub fn text_size(height: f64, text: &str) -> DVec2 {
        DVec2::new(columns(text).len() as f64 / 8.0, 1.0) * height
    }

    /// It is sharpest where `height` is a multiple of 8.
    pub fn text(&mut self, corner: DVec2, height: f64, text: &str, colour: Colour) {
        let (corner, dots) = (corner.round(), columns(text));
        let is_inked = |at: DVec2| {
            let dot = ((at - corner) * 8.0 / height).as_uvec2();
            dot.y < 8 && dots.get(dot.x as usize).is_some_and(|column| column >> dot.y & 1 == 1)
        };
        let samples = [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]].map(DVec2::from);
        self.paint([corner, corner + Self::text_size(height, text)], colour, |at| {
            samples.into_iter().filter(|&sample| is_inked(at + sample)).count() as f64 / 4.0
        });
    }
}
