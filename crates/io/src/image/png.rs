//! PNG images.

use std::io::Cursor;

use lamph_runtime::{BudgetVec, Context};
use png::{BitDepth, ColorType, DecodingError};

use super::pixels::{Band, Painter, Sample, array, blank, check_size};
use super::unsupported;
use crate::limits::CONTENTS;
use crate::{Array, Cause};

pub(super) fn read(bytes: &[u8], context: &Context) -> Result<Array, Cause> {
    /// The decoder's own rows: those it unfilters, in a vector that doubles, and one it expands.
    const WORKING_ROWS: usize = 10;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    // These would be inflated outside the budget.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(explain)?;
    let info = reader.info();
    if let Some(frames @ 2..) = info.animation_control.map(|animation| animation.num_frames) {
        let found = format!("an animated PNG of {frames} frames");
        return Err(unsupported(found, "save the frames as the pages of a TIFF"));
    }
    // Expansion stretches a grey of few bits over 0 to 255.
    let stretch = match (info.color_type, info.bit_depth as u8) {
        (ColorType::Grayscale, bits @ ..8) => 255 / ((1 << bits) - 1),
        _ => 1_u8,
    };
    let shape = [info.height as usize, info.width as usize];
    let mut grey = blank(&shape, bytes.len(), context)?;
    check_size(grey.len().saturating_mul(info.bits_per_pixel()), bytes.len())?;

    let size = reader.output_buffer_size().unwrap_or(usize::MAX);
    let mut samples = BudgetVec::zeroed(size, CONTENTS, context)?;
    let _working = context.reserve((size / shape[0]).saturating_mul(WORKING_ROWS), CONTENTS)?;
    let frame = reader.next_frame(&mut samples).map_err(explain)?;
    if [frame.height as usize, frame.width as usize] != shape {
        return Err(Cause::damaged("PNG", "its frame is smaller than the image"));
    }
    let sample = if frame.bit_depth == BitDepth::Sixteen { Sample::Packed(16) } else { Sample::U8 };
    Painter::default().paint(
        &mut grey,
        &samples,
        sample,
        Band::usual(frame.color_type.samples()),
    )?;
    if stretch > 1 {
        grey.iter_mut().for_each(|value| *value /= f64::from(stretch));
    }
    Ok(array(&shape, grey))
}

fn explain(error: DecodingError) -> Cause {
    match error {
        DecodingError::LimitsExceeded => {
            unsupported("a PNG with a row or a note of over 64 MiB", "save it as a TIFF")
        }
        _ => Cause::damaged("PNG", error),
    }
}
