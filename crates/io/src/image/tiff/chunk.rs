//! Decompressing one strip or tile.

use std::io::Cursor;

use lamph_runtime::{BudgetVec, Context};
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{Tag, Type};

use super::damaged;
use super::directory::Directory;
use crate::Cause;
use crate::image::jpeg::{self, Colours};
use crate::image::pixels::{Sample, check_size, product};
use crate::image::unsupported;
use crate::limits::CONTENTS;

/// The remedy for an encoding that cannot be read.
pub(super) const SAVE_AGAIN: &str =
    "save it again with LZW, Deflate or no compression, as Fiji and tifffile can";

const UNCOMPRESSED: usize = 1;
const JPEG: usize = 7;

/// How the samples of a page are stored.
#[derive(Clone, Copy)]
pub(super) struct Encoding<'a> {
    pub(super) sample: Sample,
    bits: usize,
    /// The values of the tags of these names.
    sample_format: usize,
    compression: usize,
    predictor: usize,
    jpeg_tables: &'a [u8],
    is_big_endian: bool,
    file_bytes: usize,
}

/// The size of a chunk, less any rows that are below the image.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Samples a pixel.
    pub(super) samples: usize,
}

impl<'a> Encoding<'a> {
    pub(super) fn new(directory: Directory<'a>) -> Result<Self, Cause> {
        let refuse = |feature: &str| Err(unsupported(format!("a TIFF with {feature}"), SAVE_AGAIN));
        // These tags have a value for each sample of a pixel.
        let shared = |tag| match directory.field(tag)? {
            Some(field) if field.numbers().any(|value| Some(value) != field.get(0)) => {
                Err(unsupported("a TIFF whose colours differ in type", "save it as grey or RGB"))
            }
            field => Ok(field.and_then(|field| field.get(0)).unwrap_or(1)),
        };
        let bits = shared(Tag::BitsPerSample)?;
        let sample_format = shared(Tag::SampleFormat)?;
        let sample = sample(sample_format, bits)?;
        let compression = directory.number(Tag::Compression)?.unwrap_or(UNCOMPRESSED);
        let predictor = directory.number(Tag::Predictor)?.unwrap_or(1);
        match compression {
            // LZW, Deflate under its two numbers, and PackBits.
            UNCOMPRESSED | 5 | 8 | 32946 | 32773 => {}
            JPEG if matches!(sample, Sample::U8) => {}
            JPEG => return refuse(&format!("JPEG compression of {bits} bits")),
            2..=4 => return refuse("fax (CCITT) compression"),
            6 => return refuse("old-style JPEG compression"),
            33003..=33005 | 34712 => return refuse("JPEG 2000 compression"),
            34925 => return refuse("LZMA compression"),
            34926 | 50000 => return refuse("Zstandard compression"),
            34927 | 50001 => return refuse("WebP compression"),
            other => return refuse(&format!("compression {other}")),
        }
        match (predictor, sample) {
            (1, _) | (3, Sample::F16 | Sample::F32 | Sample::F64) => {}
            (2, _) if !matches!(sample, Sample::Packed(_)) => {}
            _ => return refuse(&format!("predictor {predictor} on samples of {bits} bits")),
        }
        if directory.number(Tag::FillOrder)? == Some(2) {
            return refuse("its bits in reverse order (FillOrder 2)");
        }
        Ok(Self {
            sample,
            bits,
            sample_format,
            compression,
            predictor,
            jpeg_tables: directory.field(Tag::JPEGTables)?.map_or_default(|field| field.bytes),
            is_big_endian: directory.file.is_big_endian,
            file_bytes: directory.file.bytes.len(),
        })
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.compression != UNCOMPRESSED
    }

    pub(super) fn is_jpeg(&self) -> bool {
        self.compression == JPEG
    }

    /// Each row starts on a byte.
    pub(super) fn row_bytes(&self, extent: Extent) -> usize {
        product([extent.columns, extent.samples, self.bits]).div_ceil(8)
    }

    /// The rows of a chunk, as [`sample`](Self::sample) reads them.
    pub(super) fn decode(
        &self,
        stored: &[u8],
        extent: Extent,
        context: &Context,
    ) -> Result<BudgetVec<u8>, Cause> {
        let row_bytes = self.row_bytes(extent);
        check_size(product([extent.rows, row_bytes, 8]), self.file_bytes)?;
        if self.is_jpeg() {
            return self.decode_jpeg(stored, extent, context);
        }
        let mut rows = BudgetVec::zeroed(extent.rows * row_bytes, CONTENTS, context)?;
        // The predictor for floats works on a copy of a row.
        let _working = context.reserve(row_bytes, CONTENTS)?;
        let header = self.header(extent, stored.len())?;
        let decoder = Decoder::new(Cursor::new(&header[..])).map_err(damaged)?;
        let mut decoder = decoder.with_limits(Limits::unlimited());
        // The decoder has read its tags, and will look for its one strip at offset 0.
        *decoder.inner() = Cursor::new(stored);
        decoder.read_image_bytes(&mut rows).map_err(damaged)?;
        Ok(rows)
    }

    /// A TIFF without its data, whose one strip is like this chunk but has no meaning to convert.
    fn header(&self, extent: Extent, stored_bytes: usize) -> Result<Vec<u8>, Cause> {
        const BLACK_IS_ZERO: usize = 1;
        // The decoder takes few sizes of sample, so packed ones pass through it as bytes.
        let (columns, samples, bits) = match self.sample {
            Sample::Packed(_) => (self.row_bytes(extent), 1, 8),
            _ => (extent.columns, extent.samples, self.bits),
        };
        let fields = [
            (Tag::ImageWidth, columns),
            (Tag::ImageLength, extent.rows),
            (Tag::BitsPerSample, bits),
            (Tag::Compression, self.compression),
            (Tag::PhotometricInterpretation, BLACK_IS_ZERO),
            (Tag::StripOffsets, 0),
            (Tag::SamplesPerPixel, samples),
            (Tag::StripByteCounts, stored_bytes),
            (Tag::Predictor, self.predictor),
            (Tag::SampleFormat, self.sample_format),
        ];
        let short = if self.is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let long = if self.is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        let mut header = Vec::from(if self.is_big_endian { b"MM\0*" } else { b"II*\0" });
        header.extend(long(8));
        header.extend(short(fields.len() as u16));
        for (tag, value) in fields {
            let value =
                u32::try_from(value).map_err(|_| damaged("a strip or tile is too large"))?;
            header.extend([tag.to_u16(), Type::LONG.to_u16()].map(short).as_flattened());
            header.extend([1, value].map(long).as_flattened());
        }
        header.extend(long(0));
        Ok(header)
    }

    fn decode_jpeg(
        &self,
        stored: &[u8],
        extent: Extent,
        context: &Context,
    ) -> Result<BudgetVec<u8>, Cause> {
        // Shared tables are a JPEG of their own, whose end marker goes with the chunk's start marker.
        let parts = match (self.jpeg_tables, stored) {
            ([tables @ .., _, _], [_, _, image @ ..]) => [tables, image],
            _ => [&[], stored],
        };
        let mut whole = BudgetVec::new(CONTENTS, context);
        parts.iter().try_for_each(|part| whole.extend_from_slice(part))?;
        let jpeg::Decoded { shape: [rows, columns], samples } =
            jpeg::decode(&whole, Colours::Stored, context)?;
        let fits = rows >= extent.rows
            && columns == extent.columns
            && samples.len() == rows * self.row_bytes(extent);
        if fits {
            Ok(samples)
        } else {
            Err(damaged("a JPEG in it is not of the size that it states"))
        }
    }
}

fn sample(format: usize, bits: usize) -> Result<Sample, Cause> {
    const UNSIGNED: usize = 1;
    const SIGNED: usize = 2;
    const FLOAT: usize = 3;
    Ok(match (format, bits) {
        (UNSIGNED, 8) => Sample::U8,
        (UNSIGNED, 16) => Sample::U16,
        (UNSIGNED, 32) => Sample::U32,
        (UNSIGNED, 64) => Sample::U64,
        (UNSIGNED, 1..16) => Sample::Packed(bits),
        (SIGNED, 8) => Sample::I8,
        (SIGNED, 16) => Sample::I16,
        (SIGNED, 32) => Sample::I32,
        (SIGNED, 64) => Sample::I64,
        (FLOAT, 16) => Sample::F16,
        (FLOAT, 32) => Sample::F32,
        (FLOAT, 64) => Sample::F64,
        _ => {
            let kind = match format {
                UNSIGNED | SIGNED => "integers",
                FLOAT => "floats",
                5 | 6 => "complex numbers",
                _ => "values of no stated type",
            };
            let found = format!("a TIFF of {bits}-bit {kind}");
            return Err(unsupported(found, "save it as 16-bit integers or 32-bit floats"));
        }
    })
}
