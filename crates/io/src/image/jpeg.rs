//! JPEG images, on their own and as the parts of a TIFF.

use lamph_runtime::{BudgetVec, Context};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::pixels::{Band, Painter, Sample, array, blank, check_size, product};
use super::unsupported;
use crate::limits::CONTENTS;
use crate::{Array, Cause};

const REMEDY: &str = "save it as PNG, or as a TIFF with LZW or no compression";

pub(super) fn read(bytes: &[u8], context: &Context) -> Result<Array, Cause> {
    let Decoded { shape, samples } = decode(bytes, Colours::Rgb, context)?;
    let mut grey = blank(&shape, bytes.len(), context)?;
    let bands = match samples.len() / grey.len() {
        count @ (1 | 3) => Band::usual(count),
        _ => return Err(unsupported("an image with CMYK colours", "save it as grey or RGB")),
    };
    Painter::default().paint(&mut grey, &samples, Sample::U8, bands)?;
    Ok(array(&shape, grey))
}

#[derive(PartialEq)]
pub(super) enum Colours {
    Rgb,
    /// As they were encoded, since a TIFF has its own tag for what they mean.
    Stored,
}

pub(super) struct Decoded {
    /// Rows and columns.
    pub(super) shape: [usize; 2],
    /// A byte for each colour of each pixel.
    pub(super) samples: BudgetVec<u8>,
}

pub(super) fn decode(bytes: &[u8], colours: Colours, context: &Context) -> Result<Decoded, Cause> {
    /// The side of the largest unit of blocks, to which the decoder pads the image.
    const UNIT: usize = 32;
    // A lenient decoder fills the rest of a truncated image with grey.
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    if let (Colours::Stored, Some(stored)) = (colours, decoder.input_colorspace()) {
        decoder.set_options(options.jpeg_set_out_colorspace(stored));
    }
    let info = decoder.info().unwrap_or_default();
    if info.pixel_density != 8 {
        return Err(unsupported(format!("JPEG of {} bits", info.pixel_density), REMEDY));
    }
    let shape = [info.height, info.width].map(usize::from);
    check_size(product(shape), bytes.len())?;
    let mut samples =
        BudgetVec::zeroed(decoder.output_buffer_size().unwrap_or(usize::MAX), CONTENTS, context)?;
    // For a progressive image the decoder holds a coefficient a sample.
    let padded = product(shape.map(|side| side + UNIT));
    let coefficients = product([padded, info.components.into(), size_of::<i16>()]);
    let _working = context.reserve(coefficients, CONTENTS)?;
    decoder.decode_into(&mut samples).map_err(explain)?;
    Ok(Decoded { shape, samples })
}

fn explain(error: DecodeErrors) -> Cause {
    match error {
        DecodeErrors::Unsupported(_) => unsupported("lossless or arithmetic JPEG", REMEDY),
        _ => Cause::damaged("JPEG", error),
    }
}
