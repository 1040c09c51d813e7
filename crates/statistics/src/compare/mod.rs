//! Whether groups of clouds differ, how, and whether that is more than their size.
//!
//! A diagram says far more about the number of points than about their pattern. So the clouds are thinned
//! to one size, and each is summed up by a few [`curves`]. The [`design`] says which labels can be
//! exchanged, and a [`permutation`] test does so.

mod bands;
mod curves;
mod design;
mod permutation;
mod study;
mod verdict;
mod words;

use lamph_geometry::PointCloud;
use lamph_pipeline::{Computed, Error, Settings, batch, compute};
use lamph_runtime::{Context, Purpose};
use serde::{Deserialize, Serialize};

pub use self::study::Study;
pub use self::verdict::{Band, Curve, Exchange, Group, Pair, Place, Verdict};

const COMPARISON: Purpose = Purpose { what: "the comparison", remedy: "give fewer clouds" };

/// The chance of a false alarm, for the verdict, the bands and the ranges of scale.
pub(crate) const LEVEL: f64 = 0.05;

/// What is known about a cloud or a diagram.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// What results and messages call it.
    pub name: String,
    /// Its group.
    pub label: String,
    /// The patient, animal or culture that it is from. Without one it is independent of all others.
    pub unit: Option<String>,
}

impl Sample {
    /// One that is independent of all others.
    pub fn new(name: impl ToString, label: impl ToString) -> Self {
        Self { name: name.to_string(), label: label.to_string(), unit: None }
    }
}

/// The settings of [`compare`]. Write it with `..Default::default()`, as it may gain fields.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareOptions {
    /// How the diagrams are computed. Of ready ones, only `max_dim` is used.
    pub settings: Settings,
    /// The points that every cloud is thinned to; smaller clouds are left out. By default it is the size
    /// of the smallest that is no outlier, and at most [`MOST_POINTS`](Self::MOST_POINTS).
    pub size: Option<usize>,
    /// How many times each cloud is thinned.
    pub repeats: usize,
    /// How many times the labels are shuffled.
    pub permutations: usize,
    /// Decides the thinning and the shuffling.
    pub seed: u64,
    /// For ready diagrams: accepts groups whose clouds differ in size.
    pub allow_unequal_sizes: bool,
    /// For ready diagrams: accepts those that were made in different ways.
    pub allow_mixed: bool,
}

impl CompareOptions {
    /// Time grows with the square of the size, so by default that is no more than this.
    pub const MOST_POINTS: usize = 1000;
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            size: None,
            repeats: 8,
            permutations: 999,
            seed: 0,
            allow_unequal_sizes: false,
            allow_mixed: false,
        }
    }
}

/// Tests whether the groups of some clouds differ in pattern, at equal numbers of points.
///
/// ```
/// use lamph_statistics::geometry::PointCloud;
/// use lamph_statistics::{CompareOptions, Context, Sample, compare};
///
/// let arc = |n: u32, turn: f64| {
///     let angles = (0..n).map(|i| turn * f64::from(i) / f64::from(n));
///     PointCloud::from_rows(angles.map(|angle| [angle.cos(), angle.sin()]))
/// };
/// let mut clouds = Vec::new();
/// let mut samples = Vec::new();
/// for (label, turn) in [("rings", 6.28), ("arcs", 3.0)] {
///     for n in 60..66 {
///         clouds.push(arc(n, turn)?);
///         samples.push(Sample::new(format!("{label}/{n}"), label));
///     }
/// }
/// let verdict = compare(&clouds, &samples, &CompareOptions::default(), &Context::default())?;
/// assert!(verdict.p_value < 0.01 && verdict.size == Some(60));
/// # Ok::<(), lamph_statistics::Error>(())
/// ```
///
/// # Errors
///
/// As [`Study::new`], and if a diagram cannot be computed or the work is halted.
pub fn compare(
    clouds: &[PointCloud],
    samples: &[Sample],
    options: &CompareOptions,
    context: &Context,
) -> Result<Verdict, Error> {
    let study = Study::new(clouds, samples, options)?;
    let draws = Vec::from_iter(0..study.draws());
    let diagrams = batch(&draws, context, |&draw, context| {
        compute(study.draw(draw)?, &options.settings, context)
    });
    study.conclude(&diagrams.into_iter().collect::<Result<Vec<_>, _>>()?, context)
}

/// As [`compare`], for diagrams that are ready.
///
/// # Errors
///
/// As [`compare`]; if the diagrams were not made alike; and if the sizes of their clouds differ between
/// the groups or are not known, which alone would make them differ.
pub fn compare_diagrams(
    diagrams: &[Computed],
    samples: &[Sample],
    options: &CompareOptions,
    context: &Context,
) -> Result<Verdict, Error> {
    study::of_diagrams(diagrams, samples, options, context)
}
