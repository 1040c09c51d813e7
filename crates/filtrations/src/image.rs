//! Images as filtrations of cubical complexes.

use std::borrow::Cow;

use lamph_runtime::{SimdLevel, dispatch};

use crate::{Error, LevelSets, Pixels};

/// A signal, picture or volume, and the way in which it filters a cubical complex.
///
/// Values may be infinite but not NaN. A pixel that would enter at `inf` never does, so it masks
/// a hole.
///
/// ```
/// use lamph_filtrations::{Image, LevelSets};
///
/// let image = Image::new(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], &[2, 3])?;
/// assert_eq!(image.with_level_sets(LevelSets::Superlevel).shape(), [2, 3]);
/// # Ok::<(), lamph_filtrations::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Image<'a> {
    values: Cow<'a, [f64]>,
    shape: Vec<usize>,
    pixels: Pixels,
    level_sets: LevelSets,
}

impl<'a> Image<'a> {
    /// The most pixels that an image can hold.
    pub const MAX_LEN: usize = 1 << 30;

    /// The image of one to three axes with these values, owned or borrowed, the last axis varying
    /// fastest. It has sublevel sets, and pixels as top cells.
    ///
    /// # Errors
    ///
    /// If the shape has no axes or more than three, no pixels or more than
    /// [`MAX_LEN`](Self::MAX_LEN), or not one for each value; or if a value is NaN.
    pub fn new(values: impl Into<Cow<'a, [f64]>>, shape: &[usize]) -> Result<Self, Error> {
        let values = values.into();
        let shape = shape.to_vec();
        let len = shape.iter().fold(1, |len: usize, &side| len.saturating_mul(side));
        if !(1..=3).contains(&shape.len()) {
            return Err(Error::ImageAxes { shape });
        }
        if !(1..=Self::MAX_LEN).contains(&len) {
            return Err(Error::ImageSize { shape });
        }
        if len != values.len() {
            return Err(Error::ImageShape { shape, len: values.len() });
        }
        // Without an early exit the common case is a vector loop.
        let has_nan = dispatch!(SimdLevel::default(), _ => {
            values.iter().fold(0, |found, value| found | u64::from(value.is_nan())) != 0
        });
        if has_nan {
            let mut index = values.iter().take_while(|value| !value.is_nan()).count();
            let mut position = vec![0; shape.len()];
            for (coordinate, side) in position.iter_mut().zip(&shape).rev() {
                *coordinate = index % side;
                index /= side;
            }
            return Err(Error::NanPixel { position });
        }
        Ok(Self { values, shape, pixels: Pixels::default(), level_sets: LevelSets::default() })
    }

    /// The same image with its values on the given cells.
    #[must_use]
    pub fn with_pixels(self, pixels: Pixels) -> Self {
        Self { pixels, ..self }
    }

    /// The same image with its pixels entering in the given order.
    #[must_use]
    pub fn with_level_sets(self, level_sets: LevelSets) -> Self {
        Self { level_sets, ..self }
    }

    /// The values as they were given.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Which cells carry the values.
    pub fn pixels(&self) -> Pixels {
        self.pixels
    }

    /// The order in which pixels enter.
    pub fn level_sets(&self) -> LevelSets {
        self.level_sets
    }
}

/// A shape or position, for messages.
pub(crate) fn tuple(numbers: &[usize]) -> String {
    format!("({})", numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
}
