//! From rows of samples, in any format, to one grey value a pixel.

use lamph_runtime::{BudgetVec, Context};

use super::unsupported;
use crate::limits::{CONTENTS, PIXELS};
use crate::{Array, Cause};

/// What a sample says about its pixel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Band {
    Grey,
    Red,
    Green,
    Blue,
    Alpha,
    Ignored,
}

impl Band {
    /// Grey, grey and alpha, RGB or RGBA, for 1 to 4 samples a pixel.
    pub(super) fn usual(samples: usize) -> &'static [Self] {
        match samples {
            ..=2 => &[Self::Grey, Self::Alpha][..samples],
            _ => &[Self::Red, Self::Green, Self::Blue, Self::Alpha][..samples.min(4)],
        }
    }
}

/// How a number is stored. All but `Packed` are in this machine's byte order.
#[derive(Clone, Copy)]
pub(super) enum Sample {
    /// Unsigned, of so many bits up to 32, the highest first and with no gaps.
    Packed(usize),
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Sample {
    #[inline]
    fn get(self, row: &[u8], index: usize) -> f64 {
        match self {
            Self::Packed(bits) => {
                let (start, end) = (index * bits, (index + 1) * bits);
                let bytes = &row[start / 8..end.div_ceil(8)];
                let window = bytes.iter().fold(0, |high, &low| high << 8 | u64::from(low));
                (window >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)) as f64
            }
            Self::U8 => row[index].into(),
            Self::U16 => u16::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::U32 => u32::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::U64 => u64::from_ne_bytes(row.as_chunks().0[index]) as f64,
            Self::I8 => row[index].cast_signed().into(),
            Self::I16 => i16::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::I32 => i32::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::I64 => i64::from_ne_bytes(row.as_chunks().0[index]) as f64,
            Self::F16 => half::f16::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::F32 => f32::from_ne_bytes(row.as_chunks().0[index]).into(),
            Self::F64 => f64::from_ne_bytes(row.as_chunks().0[index]),
        }
    }
}

/// Turns rows of samples into grey values.
#[derive(Default)]
pub(super) struct Painter {
    /// The first alpha seen, which all the others must equal.
    alpha: Option<f64>,
}

impl Painter {
    /// Fills `grey` from a `row` that has a sample of each of the `bands` for each pixel. Colours that
    /// are stored apart may come in a call each, in the order red, green, blue.
    pub(super) fn paint(
        &mut self,
        grey: &mut [f64],
        row: &[u8],
        sample: Sample,
        bands: &[Band],
    ) -> Result<(), Cause> {
        for (place, band) in bands.iter().enumerate() {
            let values = (0..grey.len()).map(|pixel| sample.get(row, pixel * bands.len() + place));
            let mut pairs = grey.iter_mut().zip(values);
            // Whole weights keep a grey that was saved as RGB exact.
            match band {
                Band::Grey => pairs.for_each(|(grey, value)| *grey = value),
                Band::Red => pairs.for_each(|(grey, value)| *grey = 299.0 * value),
                Band::Green => pairs.for_each(|(grey, value)| *grey += 587.0 * value),
                Band::Blue => pairs.for_each(|(grey, value)| *grey = (*grey + 114.0 * value) / 1e3),
                Band::Alpha
                    if pairs.any(|(_, value)| *self.alpha.get_or_insert(value) != value) =>
                {
                    let remedy = "flatten it onto a background";
                    return Err(unsupported("an image with transparent parts", remedy));
                }
                Band::Alpha | Band::Ignored => {}
            }
        }
        Ok(())
    }
}

/// Room for the grey values of an image, made before anything is decoded.
pub(super) fn blank(
    shape: &[usize],
    file_bytes: usize,
    context: &Context,
) -> Result<BudgetVec<f64>, Cause> {
    let pixels = product(shape.iter().copied());
    if pixels > PIXELS {
        return Err(Cause::TooLarge { limit: PIXELS, unit: "pixels" });
    }
    check_size(pixels, file_bytes)?;
    Ok(BudgetVec::zeroed(pixels, CONTENTS, context)?)
}

/// Refuses to believe in more decoded bits than a file of its size can hold, or in none.
pub(super) fn check_size(bits: usize, file_bytes: usize) -> Result<(), Cause> {
    /// Deflate and LZW pack at most about 1,400 bytes into one.
    const BITS_PER_BYTE: usize = 12_000;
    if bits == 0 || bits / BITS_PER_BYTE > file_bytes {
        let reason = format!("{file_bytes} bytes cannot hold an image of the size that it states");
        return Err(Cause::damaged("image", reason));
    }
    Ok(())
}

/// Saturates, since the sizes come from the file.
pub(super) fn product(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

pub(super) fn array(shape: &[usize], grey: BudgetVec<f64>) -> Array {
    Array { shape: shape.to_vec(), values: grey.into_vec() }
}
