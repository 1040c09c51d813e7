//! Validated settings, and the way from one diagram to its vector.

use fearless_simd::Simd;
use lamph_persistence::Bar;
use lamph_runtime::Context;

use crate::bars::{LANES, clean};
use crate::image::Canvas;
use crate::{Bins, Error, Grid, HistogramGrid, InfiniteBars, Layout, Summary};
use crate::{MAX_FEATURES, MAX_VALUE, curves, entropy};

/// A summary with every setting present and valid, and its grids laid out.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Plan {
    BettiCurve(Grid),
    Landscape { grid: Grid, layers: usize },
    Silhouette { grid: Grid, power: f64 },
    Entropy { range: [f64; 2] },
    Image(Canvas),
    Histogram(HistogramGrid),
}

/// Working space, kept from one diagram to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    bars: Vec<Bar>,
    steps: Vec<i64>,
    blocks: Vec<[f64; LANES]>,
}

fn at_least(least: usize, setting: &'static str, value: usize) -> Result<(), Error> {
    if value < least { Err(Error::TooFew { setting, value, least }) } else { Ok(()) }
}

fn check_size(columns: usize, rows: usize) -> Result<(), Error> {
    let features = columns as u128 * rows as u128;
    if features > MAX_FEATURES as u128 { Err(Error::TooManyFeatures { features }) } else { Ok(()) }
}

fn check_resolution([columns, rows]: [usize; 2]) -> Result<(), Error> {
    at_least(1, "the resolution", columns.min(rows))?;
    check_size(columns, rows)
}

fn valid_range(setting: &'static str, range: Option<[f64; 2]>) -> Result<[f64; 2], Error> {
    // Fitted ranges reach somewhat beyond the bars.
    const LIMIT: f64 = 8.0 * MAX_VALUE;
    let [low, high] = range.ok_or(Error::NotFitted)?;
    let valid = -LIMIT <= low && low < high && high <= LIMIT;
    valid.then_some([low, high]).ok_or(Error::InvalidRange { setting, low, high })
}

pub(crate) fn curve_grid(
    range: Option<[f64; 2]>,
    samples: usize,
    layers: usize,
) -> Result<Grid, Error> {
    at_least(2, "the number of samples", samples)?;
    at_least(1, "the number of layers", layers)?;
    check_size(samples, layers)?;
    Ok(Grid::new(valid_range("range", range)?, samples))
}

impl Plan {
    pub(crate) fn new(summary: Summary) -> Result<Self, Error> {
        Ok(match summary {
            Summary::BettiCurve(s) => Self::BettiCurve(curve_grid(s.range, s.samples, 1)?),
            Summary::Landscape(s) => Self::Landscape {
                grid: curve_grid(s.range, s.samples, s.layers)?,
                layers: s.layers,
            },
            Summary::Silhouette(s) => {
                if !(s.power >= 0.0 && s.power.is_finite()) {
                    return Err(Error::InvalidPower(s.power));
                }
                Self::Silhouette { grid: curve_grid(s.range, s.samples, 1)?, power: s.power }
            }
            Summary::Entropy(s) => Self::Entropy { range: valid_range("range", s.range)? },
            Summary::PersistenceImage(s) => {
                check_resolution(s.resolution)?;
                let persistence = valid_range("persistence range", s.persistence_range)?;
                if persistence[1] <= 0.0 {
                    return Err(Error::NoPositivePersistence(persistence[1]));
                }
                let bandwidth = s.bandwidth.ok_or(Error::NotFitted)?;
                if !(bandwidth > 0.0 && bandwidth <= MAX_VALUE) {
                    return Err(Error::InvalidBandwidth(bandwidth));
                }
                Self::Image(Canvas {
                    birth: Bins::new(valid_range("birth range", s.birth_range)?, s.resolution[0]),
                    persistence: Bins::new(persistence, s.resolution[1]),
                    bandwidth,
                })
            }
            Summary::Histogram(s) => {
                check_resolution(s.resolution)?;
                Self::Histogram(HistogramGrid::new(
                    Bins::new(valid_range("birth range", s.birth_range)?, s.resolution[0]),
                    Bins::new(valid_range("death range", s.death_range)?, s.resolution[1]),
                ))
            }
        })
    }

    pub(crate) fn layout(&self) -> Layout<'_> {
        match self {
            Self::BettiCurve(grid) | Self::Silhouette { grid, .. } => {
                Layout::Curves { layers: 1, grid }
            }
            Self::Landscape { grid, layers } => Layout::Curves { layers: *layers, grid },
            Self::Entropy { .. } => Layout::Scalar,
            Self::Image(Canvas { birth, persistence, .. }) => Layout::Image { birth, persistence },
            Self::Histogram(grid) => Layout::Histogram(grid),
        }
    }

    /// What stands for an infinite bar under [`InfiniteBars::Clamp`], if anything is left of it.
    fn clamp(&self, bar: Bar) -> Option<Bar> {
        let [bottom, top] = match self {
            // These two take infinite ends as they are.
            Self::BettiCurve(_) | Self::Histogram(_) => return Some(bar),
            Self::Landscape { grid, .. } | Self::Silhouette { grid, .. } => grid.range(),
            Self::Entropy { range } => *range,
            Self::Image(canvas) => [canvas.birth.range()[0], f64::INFINITY],
        };
        let birth = if bar.birth.is_finite() { bar.birth } else { bottom };
        let death = if bar.death.is_finite() { bar.death } else { top };
        (birth < death).then_some(Bar { birth, death })
    }

    /// Overwrites `vector` with the summary of `bars`, which errors call diagram number `diagram`.
    #[inline(always)]
    pub(crate) fn write<S: Simd>(
        &self,
        simd: S,
        (diagram, bars): (usize, &[Bar]),
        infinite: InfiniteBars,
        scratch: &mut Scratch,
        vector: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let Scratch { bars: kept, steps, blocks } = scratch;
        let replace = |bar| self.clamp(bar).filter(|_| infinite == InfiniteBars::Clamp);
        let bars = clean(simd, bars, diagram, replace, kept)?;
        match self {
            Self::BettiCurve(grid) => curves::betti(bars, grid, steps, vector),
            Self::Landscape { grid, .. } => {
                curves::landscape(simd, bars, grid, blocks, vector, context)?;
            }
            Self::Silhouette { grid, power } => {
                curves::silhouette(simd, bars, grid, *power, blocks, vector, context)?;
            }
            Self::Entropy { .. } => vector[0] = entropy::entropy(simd, bars),
            Self::Image(canvas) => canvas.paint(simd, bars, blocks, vector, context)?,
            Self::Histogram(grid) => grid.count(bars, vector),
        }
        Ok(())
    }
}
