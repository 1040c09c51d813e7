//! The parameters of all the summaries, under the names that they share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, by_name};

/// What a summary does with a bar that has an infinite end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InfiniteBars {
    /// An infinite death moves to the top of the range, and an infinite birth to its bottom. In a
    /// persistence image, a bar that never dies has the top of the persistence range as its length.
    #[default]
    Clamp,
    /// The bar is left out, in fitting too.
    Drop,
}

impl InfiniteBars {
    fn name(&self) -> &'static str {
        match self {
            Self::Clamp => "clamp",
            Self::Drop => "drop",
        }
    }
}

impl fmt::Display for InfiniteBars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for InfiniteBars {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name("rule for infinite bars", name, [Self::Clamp, Self::Drop], Self::name)
    }
}

/// Parameters for [`Summary::with`](crate::Summary::with), as a command line or a file gives them.
///
/// `None` leaves a setting as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SummaryParameters {
    /// How many values along a Betti curve, a landscape or a silhouette.
    pub samples: Option<usize>,
    /// How many layers of a landscape.
    pub layers: Option<usize>,
    /// The power of a bar's length that weights it in a silhouette.
    pub power: Option<f64>,
    /// Cells of an image or a histogram, across and up.
    pub resolution: Option<[usize; 2]>,
    /// The standard deviation of an image's Gaussians.
    pub bandwidth: Option<f64>,
    /// The range of filtration values. In an image or a histogram it is that of both axes, unless
    /// `y_range` is given.
    pub range: Option<[f64; 2]>,
    /// The vertical range: of persistence in an image, of deaths in a histogram.
    pub y_range: Option<[f64; 2]>,
    /// What to do with infinite bars, in all but a Betti curve.
    pub infinite: Option<InfiniteBars>,
}

impl SummaryParameters {
    /// The name of the first field that is not `None`.
    pub fn first_given(&self) -> Option<&'static str> {
        let Self { samples, layers, power, resolution, bandwidth, range, y_range, infinite } = self;
        let fields = [
            ("samples", samples.is_some()),
            ("layers", layers.is_some()),
            ("power", power.is_some()),
            ("resolution", resolution.is_some()),
            ("bandwidth", bandwidth.is_some()),
            ("range", range.is_some()),
            ("y_range", y_range.is_some()),
            ("infinite", infinite.is_some()),
        ];
        fields.into_iter().find_map(|(name, given)| given.then_some(name))
    }

    /// Removes the horizontal and the vertical range of a summary that has two axes.
    pub(crate) fn take_ranges(&mut self) -> [Option<[f64; 2]>; 2] {
        let range = self.range.take();
        [range, self.y_range.take().or(range)]
    }
}
