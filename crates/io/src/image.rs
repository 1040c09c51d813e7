//! Images and volumes, as arrays of grey values.

use std::io::Cursor;

use lamph_runtime::{BudgetVec, Context};
use tiff::decoder::DecodingResult;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::limits::CONTENTS;
use crate::{Array, Cause, Content, Error, Source, TableOptions, limits, npy, table};

/// Reads a PNG, JPEG or TIFF image, a `.npy` array or a text table as an array of grey values.
///
/// An image has the shape `[rows, columns]`, and a TIFF of several pages `[pages, rows, columns]`.
/// Values keep their stored range. Colour becomes luma: 0.299 R + 0.587 G + 0.114 B.
///
/// # Errors
///
/// If the file is damaged, has no single grey value a pixel (CMYK, transparent parts, channels as
/// pages), or is beyond the memory budget or the [`limits`].
///
/// ```
/// use lamph_io::{Source, TableOptions, read_image};
///
/// let image = read_image(&Source::new("ring.txt", "5 5 5\n5 9 5\n"), &TableOptions::default())?;
/// assert_eq!(image.shape, [2, 3]);
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_image(source: &Source, options: &TableOptions) -> Result<Array, Error> {
    source.parse(|context| {
        let bytes = source.bytes();
        let mut pixels =
            Pixels { values: BudgetVec::new(CONTENTS, context), file_bytes: bytes.len() };
        let shape = match source.content() {
            Content::Png => read_png(bytes, &mut pixels, context)?,
            Content::Jpeg => read_jpeg(bytes, &mut pixels, context)?,
            Content::Tiff => read_tiff(bytes, &mut pixels, context)?,
            Content::Npy => return Ok(npy::parse(bytes, context)?),
            _ => return table::read_pixels(source, options, context),
        };
        Ok(Array { shape, values: pixels.values.into_vec() })
    })
}

/// The grey values read so far.
struct Pixels {
    values: BudgetVec<f64>,
    file_bytes: usize,
}

impl Pixels {
    /// Makes room for a page, before anything is decoded.
    fn expect(&mut self, rows: usize, columns: usize) -> Result<(), Cause> {
        /// Deflate and LZW pack at most about 1,400 bytes into one, and a byte holds 8 pixels.
        const PIXELS_PER_BYTE: usize = 12_000;
        let page = rows.saturating_mul(columns);
        let total = self.values.len().saturating_add(page);
        if total > limits::PIXELS {
            return Err(Cause::TooLarge { limit: limits::PIXELS, unit: "pixels" });
        } else if page == 0 || total / PIXELS_PER_BYTE > self.file_bytes {
            let reason = format!("{} bytes cannot hold {columns} x {rows} pixels", self.file_bytes);
            return Err(Cause::damaged("image", reason));
        }
        Ok(self.values.reserve(page)?)
    }

    /// Appends pixels of 1 to 4 `channels`: grey, grey and alpha, RGB or RGBA.
    fn extend<T: Copy>(
        &mut self,
        samples: &[T],
        channels: usize,
        value: impl Fn(T) -> f64,
    ) -> Result<(), Cause> {
        let pixels = samples.chunks_exact(channels);
        let alpha = |pixel: &[T]| value(pixel[channels - 1]);
        if channels.is_multiple_of(2) && pixels.clone().any(|p| alpha(p) != alpha(samples)) {
            let found = "an image with transparent parts".into();
            return Err(Cause::Unsupported { found, remedy: "flatten it onto a background" });
        }
        self.values.extend(pixels.map(|pixel| match *pixel {
            // Whole weights keep a grey that was saved as RGB exact.
            [r, g, b, ..] => (299.0 * value(r) + 587.0 * value(g) + 114.0 * value(b)) / 1000.0,
            _ => value(pixel[0]),
        }))?;
        Ok(())
    }
}

fn read_png(bytes: &[u8], pixels: &mut Pixels, context: &Context) -> Result<Vec<usize>, Cause> {
    let damaged = |error| Cause::damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (columns, rows) = reader.info().size();
    pixels.expect(rows as usize, columns as usize)?;
    let mut samples =
        BudgetVec::zeroed(reader.output_buffer_size().unwrap_or(0), CONTENTS, context)?;
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let samples = &samples[..frame.buffer_size()];
    let channels = frame.color_type.samples();
    if frame.bit_depth == png::BitDepth::Sixteen {
        pixels.extend(samples.as_chunks().0, channels, |pair| u16::from_be_bytes(pair).into())?;
    } else {
        pixels.extend(samples, channels, f64::from)?;
    }
    Ok(vec![frame.height as usize, frame.width as usize])
}

fn read_jpeg(bytes: &[u8], pixels: &mut Pixels, context: &Context) -> Result<Vec<usize>, Cause> {
    let damaged = |error| Cause::damaged("JPEG", error);
    // A lenient decoder fills the rest of a truncated image with grey.
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    // The tiff crate decodes from a vector. Doing likewise spares compiling the decoder twice.
    let (copy, _copied) =
        BudgetVec::collect(bytes.iter().copied(), CONTENTS, context)?.into_parts();
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(copy), options);
    decoder.decode_headers().map_err(damaged)?;
    let (columns, rows) = decoder.dimensions().unwrap_or_default();
    pixels.expect(rows, columns)?;
    // The decoder holds a byte a sample, and for a progressive image a coefficient too.
    let sample_count = decoder.output_buffer_size().unwrap_or(0);
    let _decoded = context.reserve(sample_count.saturating_mul(1 + size_of::<i16>()), CONTENTS)?;
    let samples = decoder.decode().map_err(damaged)?;
    match samples.len() / (rows * columns) {
        channels @ (1 | 3) => pixels.extend(&samples, channels, f64::from)?,
        _ => return Err(unsupported_colours("CMYK")),
    }
    Ok(vec![rows, columns])
}

fn read_tiff(bytes: &[u8], pixels: &mut Pixels, context: &Context) -> Result<Vec<usize>, Cause> {
    /// The widest pixel that can be read: RGBA in 64 bits.
    const PIXEL_BYTES: usize = 4 * size_of::<f64>();
    /// The decoder's limit also bounds tags and tiles, which in a small image outweigh the pixels.
    const LEAST_BUFFER: usize = 16 << 20;
    let damaged = |error| Cause::damaged("TIFF", error);
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = decoder.dimensions().map_err(damaged)?;
    let (columns, rows) = (size.0 as usize, size.1 as usize);
    let mut bounds = tiff::decoder::Limits::default();
    bounds.decoding_buffer_size =
        rows.saturating_mul(columns).saturating_mul(PIXEL_BYTES).max(LEAST_BUFFER);
    let mut decoder = decoder.with_limits(bounds);
    let description = decoder.get_tag_ascii_string(tiff::tags::Tag::ImageDescription);
    if description.is_ok_and(|text| text.starts_with("ImageJ") && text.contains("\nchannels=")) {
        let found = "an ImageJ stack of several channels".into();
        return Err(Cause::Unsupported { found, remedy: "split the channels, and save one" });
    }
    for pages in 1.. {
        if decoder.dimensions().map_err(damaged)? != size {
            let found = "a TIFF whose pages differ in size".into();
            return Err(Cause::Unsupported { found, remedy: "save one level of it" });
        }
        pixels.expect(rows, columns)?;
        let (channels, bits) = match decoder.colortype().map_err(damaged)? {
            tiff::ColorType::Gray(bits @ 8..) => (1, bits),
            tiff::ColorType::GrayA(bits @ 8..) => (2, bits),
            tiff::ColorType::RGB(bits @ 8..) => (3, bits),
            tiff::ColorType::RGBA(bits @ 8..) => (4, bits),
            other => return Err(unsupported_colours(&format!("{other:?}"))),
        };
        let pixel_bytes = (channels * usize::from(bits.div_ceil(8))).min(PIXEL_BYTES);
        let _decoded = context.reserve((rows * columns).saturating_mul(pixel_bytes), CONTENTS)?;
        match decoder.read_image().map_err(damaged)? {
            DecodingResult::U8(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::U16(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::U32(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::U64(samples) => pixels.extend(&samples, channels, |v| v as f64),
            DecodingResult::I8(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::I16(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::I32(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::I64(samples) => pixels.extend(&samples, channels, |v| v as f64),
            DecodingResult::F16(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::F32(samples) => pixels.extend(&samples, channels, f64::from),
            DecodingResult::F64(samples) => pixels.extend(&samples, channels, f64::from),
        }?;
        if pixels.values.len() != pages * rows * columns {
            return Err(unsupported_colours("planar"));
        } else if !decoder.more_images() {
            break;
        }
        decoder.next_image().map_err(damaged)?;
    }
    let pages = pixels.values.len() / (rows * columns);
    Ok(if pages == 1 { vec![rows, columns] } else { vec![pages, rows, columns] })
}

fn unsupported_colours(model: &str) -> Cause {
    let found = format!("an image with {model} colours");
    Cause::Unsupported { found, remedy: "save it as 8-bit or 16-bit grey" }
}
