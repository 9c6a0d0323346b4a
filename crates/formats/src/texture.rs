//! A texture's file, in a format that both the renderer and a GLB can take.

use std::{io::Cursor, sync::Arc};

use image::{ColorType, ImageDecoder, codecs::tga::TgaDecoder};

/// 8192 pixels square, with alpha.
const MOST_PIXEL_BYTES: u64 = 1 << 28;
/// Two bytes of a TGA can hold a run of 128 pixels of four bytes.
const BEST_RATIO: u64 = 256;

/// A PNG, JPEG or WebP as it is, and a TGA as a PNG. An error says what else the file is.
pub(crate) fn usable(file: Arc<[u8]>) -> Result<Arc<[u8]>, String> {
    let format = match *file {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, ..] | [b'R', b'I', b'F', b'F', ..] => {
            return Ok(file);
        }
        // A TGA has no signature. These are its kinds of colour map and of image.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => {
            return png_of_tga(&file).map(Arc::from).ok_or("it is a damaged or huge TGA".into());
        }
        [0xab, b'K', b'T', b'X', ..] => "KTX2",
        [b'D', b'D', b'S', b' ', ..] => "DDS",
        [b'B', b'M', ..] => "BMP",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "TIFF",
        [b'8', b'B', b'P', b'S', ..] => "Photoshop's",
        _ => "unknown",
    };
    Err(format!("its format is {format}, and only PNG, JPEG, WebP and TGA are read"))
}

fn png_of_tga(file: &[u8]) -> Option<Vec<u8>> {
    let decoder = TgaDecoder::new(Cursor::new(file)).ok()?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let png_color = match color {
        ColorType::L8 => 0,
        ColorType::Rgb8 => 2,
        ColorType::La8 => 4,
        ColorType::Rgba8 => 6,
        _ => return None,
    };
    let most = MOST_PIXEL_BYTES.min(BEST_RATIO * file.len() as u64);
    let size = Some(decoder.total_bytes()).filter(|size| (1..=most).contains(size))?;
    let mut pixels = vec![0; size as usize];
    decoder.read_image(&mut pixels).ok()?;

    // The `png` crate's encoder would bring two more compressors into the page's download.
    let step = usize::from(color.bytes_per_pixel());
    let mut filtered = Vec::with_capacity(pixels.len() + height as usize);
    for row in pixels.chunks(width as usize * step) {
        // Filter 1 stores each pixel's difference from the one on its left.
        filtered.push(1);
        filtered.extend_from_slice(&row[..step]);
        filtered.extend(row[step..].iter().zip(row).map(|(own, left)| own.wrapping_sub(*left)));
    }
    let header =
        [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, png_color, 0, 0, 0]].concat();
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in
        [(b"IHDR", header), (b"IDAT", fdeflate::compress_to_vec(&filtered)), (b"IEND", Vec::new())]
    {
        png.extend_from_slice(&(data.len() as u32).to_be_bytes());
        let start = png.len();
        png.extend_from_slice(kind);
        png.extend_from_slice(&data);
        png.extend_from_slice(&crc32fast::hash(&png[start..]).to_be_bytes());
    }
    Some(png)
}
