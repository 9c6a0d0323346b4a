//! Pictures in rows, as one PNG.

use std::io::Cursor;

use glam::{DVec2, UVec2};
use image::{ImageFormat, Rgb, RgbImage};

use crate::{Cell, StudioError, studio::gpu};

/// One picture, or several in rows.
pub struct ContactSheet {
    image: RgbImage,
    pub(crate) cell: [u32; 2],
    columns: u32,
    filled: u32,
}

impl ContactSheet {
    /// Room for `count` pictures of `cell` pixels each, `columns` to a row.
    pub fn new(cell: [u32; 2], count: u32, columns: u32) -> Self {
        let columns = columns.min(count).max(1);
        let image = RgbImage::new(cell[0] * columns, cell[1] * count.div_ceil(columns));
        Self { image, cell, columns, filled: 0 }
    }

    pub(crate) fn push(&mut self, rgba: &[u8], row_bytes: usize, label: &str) {
        self.filled += 1;
        let mut cell = self.last_cell();
        for (y, row) in (0..).zip(rgba.chunks(row_bytes)) {
            for (x, pixel) in (0..).zip(row.chunks(4)) {
                if let Some(own) = cell.pixel(x, y) {
                    *own = Rgb([pixel[0], pixel[1], pixel[2]]);
                }
            }
        }
        // In a close-up, a pale body may lie under it.
        if !label.is_empty() {
            cell.fill(DVec2::splat(4.0), Cell::text_size(16.0, label) + 8.0, [22, 24, 29, 216]);
        }
        cell.text(DVec2::splat(8.0), 16.0, label, [228, 230, 235, 255]);
    }

    /// The picture that was drawn last, to paint on.
    #[doc(hidden)]
    pub fn last_cell(&mut self) -> Cell<'_> {
        let (index, size) = (self.filled.saturating_sub(1), UVec2::from(self.cell));
        let corner = UVec2::new(index % self.columns, index / self.columns) * size;
        Cell { image: &mut self.image, corner, size }
    }

    pub fn to_png(&self) -> Result<Vec<u8>, StudioError> {
        let mut png = Cursor::new(Vec::new());
        self.image.write_to(&mut png, ImageFormat::Png).map_err(gpu)?;
        Ok(png.into_inner())
    }
}
