//! Images and volumes, as arrays of grey values.

use std::io::Cursor;

use lamph_runtime::Reservation;
use tiff::decoder::DecodingResult;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Array, Cause, Content, Error, Source, TableOptions, limits, npy, table};

/// Reads a PNG, JPEG or TIFF image, a `.npy` array or a text table as an array of grey values.
///
/// An image has the shape `[rows, columns]`, and a TIFF of several pages `[pages, rows, columns]`.
/// Values keep their stored range. Colour becomes luma: 0.299 R + 0.587 G + 0.114 B.
pub fn read_image(source: &Source, options: &TableOptions) -> Result<Array, Error> {
    source.parse(|memory| {
        let bytes = source.bytes();
        let mut pixels = Pixels { values: Vec::new(), file_bytes: bytes.len(), memory };
        let shape = match source.content() {
            Content::Png => read_png(bytes, &mut pixels)?,
            Content::Jpeg => read_jpeg(bytes, &mut pixels)?,
            Content::Tiff => read_tiff(bytes, &mut pixels)?,
            Content::Npy => return Ok(npy::parse(bytes, memory)?),
            _ => {
                let text = source.text("an image")?;
                let (table, layout) = table::read_plain(&text, &[], options, memory)?;
                if let Some(line) = layout.doubtful_header {
                    return Err(Cause::AmbiguousHeader.at(line));
                }
                let shape = vec![table.rows(), table.columns.len()];
                return Ok(Array { shape, values: table.values });
            }
        };
        Ok(Array { shape, values: pixels.values })
    })
}

/// The grey values read so far.
struct Pixels<'a> {
    values: Vec<f64>,
    file_bytes: usize,
    memory: &'a mut Reservation,
}

impl Pixels<'_> {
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
        // The decoders' own buffers: at most a few samples of a few bytes a pixel.
        self.memory.cover(total.saturating_mul(8).saturating_add(page * 8))?;
        self.values.try_reserve(page).map_err(|_| self.memory.refused().into())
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
        }));
        Ok(())
    }
}

fn read_png(bytes: &[u8], pixels: &mut Pixels) -> Result<Vec<usize>, Cause> {
    let damaged = |error| Cause::damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (columns, rows) = reader.info().size();
    pixels.expect(rows as usize, columns as usize)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let (samples, channels) = (&samples[..frame.buffer_size()], frame.color_type.samples());
    if frame.bit_depth == png::BitDepth::Sixteen {
        pixels.extend(samples.as_chunks().0, channels, |pair| u16::from_be_bytes(pair).into())?;
    } else {
        pixels.extend(samples, channels, f64::from)?;
    }
    Ok(vec![frame.height as usize, frame.width as usize])
}

fn read_jpeg(bytes: &[u8], pixels: &mut Pixels) -> Result<Vec<usize>, Cause> {
    let damaged = |error| Cause::damaged("JPEG", error);
    // A lenient decoder fills the rest of a truncated image with grey.
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (columns, rows) = decoder.dimensions().unwrap_or_default();
    pixels.expect(rows, columns)?;
    let samples = decoder.decode().map_err(damaged)?;
    match samples.len() / (rows * columns) {
        channels @ (1 | 3) => pixels.extend(&samples, channels, f64::from)?,
        _ => return Err(unsupported_colours("CMYK")),
    }
    Ok(vec![rows, columns])
}

fn read_tiff(bytes: &[u8], pixels: &mut Pixels) -> Result<Vec<usize>, Cause> {
    let damaged = |error| Cause::damaged("TIFF", error);
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = decoder.dimensions().map_err(damaged)?;
    let (columns, rows) = (size.0 as usize, size.1 as usize);
    let mut bounds = tiff::decoder::Limits::default();
    bounds.decoding_buffer_size = rows.saturating_mul(columns).saturating_mul(32).max(1 << 24);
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
        let channels = match decoder.colortype().map_err(damaged)? {
            tiff::ColorType::Gray(8..) => 1,
            tiff::ColorType::GrayA(8..) => 2,
            tiff::ColorType::RGB(8..) => 3,
            tiff::ColorType::RGBA(8..) => 4,
            other => return Err(unsupported_colours(&format!("{other:?}"))),
        };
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
