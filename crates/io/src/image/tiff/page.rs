//! One page of a TIFF: what its samples mean, and where its strips or tiles belong.

use lamph_runtime::Context;
use tiff::tags::Tag;

use super::chunk::{Encoding, Extent, SAVE_AGAIN};
use super::damaged;
use super::directory::{Directory, Field};
use crate::Cause;
use crate::image::pixels::{Band, Painter, Sample, product};
use crate::image::unsupported;

// The values of PhotometricInterpretation.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const PALETTE: usize = 3;
const YCBCR: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Page<'a> {
    /// Rows and columns.
    pub(super) shape: [usize; 2],
    pub(super) bands: &'static [Band],
    /// Whether each band has chunks of its own.
    pub(super) is_planar: bool,
    directory: Directory<'a>,
    encoding: Encoding<'a>,
    chunk: Extent,
    offsets: Field<'a>,
    lengths: Option<Field<'a>>,
    /// What to add to the offsets: see [`following`](Self::following).
    shift: usize,
    palette: Option<Field<'a>>,
}

impl<'a> Page<'a> {
    pub(super) fn new(directory: Directory<'a>) -> Result<Self, Cause> {
        const IMAGE_DEPTH: Tag = Tag::Unknown(32997);
        if directory.number(IMAGE_DEPTH)? > Some(1) {
            return Err(unsupported("a TIFF with a volume in one page", "save a page a slice"));
        }
        let shape = [directory.size(Tag::ImageLength)?, directory.size(Tag::ImageWidth)?];
        let encoding = Encoding::new(directory)?;
        let model = directory.number(Tag::PhotometricInterpretation)?.unwrap_or(BLACK_IS_ZERO);
        let bands = bands(directory, model, &encoding)?;
        let is_planar = bands.len() > 1 && directory.number(Tag::PlanarConfiguration)? == Some(2);
        let is_tiled = directory.field(Tag::TileWidth)?.is_some();
        let [rows, columns] = if is_tiled {
            [directory.size(Tag::TileLength)?, directory.size(Tag::TileWidth)?]
        } else {
            let rows = directory.number(Tag::RowsPerStrip)?.filter(|&rows| rows > 0);
            [rows.unwrap_or(shape[0]), shape[1]]
        };
        let [offsets, lengths] = match is_tiled {
            true => [Tag::TileOffsets, Tag::TileByteCounts],
            false => [Tag::StripOffsets, Tag::StripByteCounts],
        };
        Ok(Self {
            shape,
            bands,
            is_planar,
            directory,
            encoding,
            chunk: Extent { rows, columns, samples: if is_planar { 1 } else { bands.len() } },
            offsets: directory.field(offsets)?.ok_or_else(|| damaged("a page has no pixels"))?,
            lengths: directory.field(lengths)?,
            shift: 0,
            palette: directory.field(Tag::ColorMap)?.filter(|_| model == PALETTE),
        })
    }

    /// The bytes of the page, if it is in uncompressed strips.
    fn plain_bytes(&self) -> Option<usize> {
        let planes = self.bands.len() / self.chunk.samples;
        let is_plain = !self.encoding.is_compressed() && self.chunk.columns == self.shape[1];
        is_plain.then(|| product([planes, self.shape[0], self.encoding.row_bytes(self.chunk)]))
    }

    /// Whether the file has room for `count` such pages, one right after the other. ImageJ and tifffile
    /// may write a stack so, with a directory for the first alone.
    pub(super) fn can_repeat(&self, count: usize) -> bool {
        self.plain_bytes().zip(self.offsets.get(0)).is_some_and(|(bytes, start)| {
            self.directory.file.slice(start, bytes.saturating_mul(count)).is_ok()
        })
    }

    /// The page that is `steps` further on, in a stack for which [`can_repeat`](Self::can_repeat) holds.
    pub(super) fn following(self, steps: usize) -> Self {
        Self { shift: steps * self.plain_bytes().unwrap_or(0), ..self }
    }

    pub(super) fn read(&self, grey: &mut [f64], context: &Context) -> Result<(), Cause> {
        let [rows, columns] = self.shape;
        let mut painter = Painter::default();
        let mut index = 0;
        for bands in self.bands.chunks(self.chunk.samples) {
            for top in (0..rows).step_by(self.chunk.rows) {
                let extent = Extent { rows: self.chunk.rows.min(rows - top), ..self.chunk };
                for left in (0..columns).step_by(self.chunk.columns) {
                    context.check()?;
                    let decoded = self.encoding.decode(self.stored(index)?, extent, context)?;
                    let sources = decoded.chunks_exact(self.encoding.row_bytes(extent));
                    let targets = grey[top * columns..].chunks_mut(columns).take(extent.rows);
                    for (target, source) in targets.zip(sources) {
                        let target = &mut target[left..][..extent.columns.min(columns - left)];
                        painter.paint(target, source, self.encoding.sample, bands)?;
                    }
                    index += 1;
                }
            }
        }
        Ok(())
    }

    /// The bytes from which a chunk is decoded.
    fn stored(&self, index: usize) -> Result<&'a [u8], Cause> {
        let start = self.offsets.get(index).ok_or_else(|| damaged("it lacks a strip or tile"))?;
        if start == 0 {
            return Err(unsupported("a sparse TIFF, which leaves out blank tiles,", SAVE_AGAIN));
        }
        let start = start.saturating_add(self.shift);
        let file = self.directory.file;
        // Programs get the length of uncompressed data wrong, and it follows from the size anyway.
        let lengths = self.lengths.filter(|_| self.encoding.is_compressed());
        let len = lengths.and_then(|lengths| lengths.get(index));
        file.slice(start, len.unwrap_or(file.bytes.len().saturating_sub(start)))
    }

    /// Turns the numbers of a palette's colours into their greys, from 0 to 255.
    pub(super) fn apply_palette(&self, grey: &mut [f64]) -> Result<(), Cause> {
        let Some(palette) = self.palette else { return Ok(()) };
        // It lists the reds, the greens and the blues in 16 bits, which old programs did not fill.
        let shift = if palette.numbers().all(|value| value < 256) { 0 } else { 8 };
        let colours = palette.numbers().len() / 3;
        let mut painter = Painter::default();
        for pixel in grey.chunks_mut(1) {
            let colour = pixel[0] as usize;
            if colour >= colours {
                return Err(damaged(format!("its palette has no colour {colour}")));
            }
            let rgb = [0, 1, 2].map(|band| palette.get(band * colours + colour).unwrap_or(0));
            painter.paint(
                pixel,
                &rgb.map(|value| (value >> shift) as u8),
                Sample::U8,
                Band::usual(3),
            )?;
        }
        Ok(())
    }
}

fn bands(
    directory: Directory,
    model: usize,
    encoding: &Encoding,
) -> Result<&'static [Band], Cause> {
    let samples = directory.number(Tag::SamplesPerPixel)?.unwrap_or(1);
    let has_alpha = matches!(directory.number(Tag::ExtraSamples)?, Some(1 | 2));
    let colours = match (model, samples) {
        (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE, 1) | (RGB, 3 | 4) => {
            return Ok(Band::usual(samples));
        }
        (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE, 2) if has_alpha => return Ok(Band::usual(2)),
        // Y is the luma. Only JPEG undoes the subsampling of the other two.
        (YCBCR, 3) if encoding.is_jpeg() => return Ok(&[Band::Grey, Band::Ignored, Band::Ignored]),
        (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE | RGB, _) => {
            let found = format!("a TIFF with {samples} channels in each pixel");
            return Err(unsupported(found, "split the channels, and save one"));
        }
        (5, _) => "CMYK colours".into(),
        (YCBCR, _) => "YCbCr colours".into(),
        (8..=10, _) => "Lab colours".into(),
        _ => format!("the colour model {model}"),
    };
    Err(unsupported(format!("an image with {colours}"), "save it as grey or RGB"))
}
