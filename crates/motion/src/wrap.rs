//! What a texture shows beyond its edges.
//!
//! [`Material`] is released and cannot gain a field. So modes other than the default follow the
//! image's own bytes, where PNG, JPEG and WebP decoders do not look.

use std::sync::Arc;

use crate::Material;

/// Comes after the image, and before a byte for U and one for V.
const MARK: &[u8] = b"stillpoint.wrap";

#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// A [`Material::base_color_image`] of an image's `file`, which wraps so along U and V.
    pub fn attach(file: Arc<[u8]>, wraps: [Self; 2]) -> Arc<[u8]> {
        match wraps {
            [Self::Repeat, Self::Repeat] => file,
            _ => [&file, MARK, &wraps.map(|wrap| wrap as u8)].concat().into(),
        }
    }
}

impl Material {
    /// The file of its base colour image, and how that wraps along U and V.
    #[doc(hidden)]
    pub fn texture(&self) -> Option<(&[u8], [Wrap; 2])> {
        let image = self.base_color_image.as_deref()?;
        let attached = image.split_last_chunk().and_then(|(rest, &[u, v])| {
            let wrap = |byte: u8| [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].get(usize::from(byte));
            Some((rest.strip_suffix(MARK)?, [*wrap(u)?, *wrap(v)?]))
        });
        attached.or(Some((image, [Wrap::Repeat; 2])))
    }
}
