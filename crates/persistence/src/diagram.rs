//! Bars, and diagrams of them.

use std::cmp::Ordering;
use std::ops::Index;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The life of one homology class: it exists at the values `birth <= t < death`.
///
/// A slice of bars has the layout of a row-major `k x 2` array of `f64`. In JSON and other formats
/// meant for people, an infinite end is the string `"inf"` or `"-inf"`.
///
/// ```
/// use lamph_persistence::Bar;
///
/// let bar = Bar::from((0.5, f64::INFINITY));
/// assert_eq!(serde_json::to_string(&bar)?, r#"{"birth":0.5,"death":"inf"}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Bar {
    /// The value at which the class appears.
    #[serde(with = "lamph_geometry::internal::real")]
    pub birth: f64,
    /// The value at which it vanishes; infinite if it never does.
    #[serde(with = "lamph_geometry::internal::real")]
    pub death: f64,
}

/// What is wrong with a pair of numbers that is not a bar.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BarFault {
    /// An end is NaN.
    #[error("({}, {}) holds NaN; remove the bar, or use inf if it never dies", .0.birth, .0.death)]
    NotANumber(Bar),
    /// The ends are the wrong way round.
    #[error("({}, {}) has its death before its birth; give bars as (birth, death)", .0.birth, .0.death)]
    DeathBeforeBirth(Bar),
}

impl Bar {
    /// The bar from `birth` to `death`.
    pub const fn new(birth: f64, death: f64) -> Self {
        Self { birth, death }
    }

    /// The length of the bar.
    pub fn persistence(self) -> f64 {
        self.death - self.birth
    }

    /// Checks that `birth <= death`. Either end may be infinite.
    ///
    /// # Errors
    ///
    /// If an end is NaN, or the death is before the birth.
    #[inline]
    pub fn validate(self) -> Result<(), BarFault> {
        match self.birth.partial_cmp(&self.death) {
            None => Err(BarFault::NotANumber(self)),
            Some(Ordering::Greater) => Err(BarFault::DeathBeforeBirth(self)),
            Some(_) => Ok(()),
        }
    }

    /// The order of bars in a diagram: longest first, then by birth, then by death.
    pub(crate) fn longest_first(&self, other: &Self) -> Ordering {
        (other.persistence().total_cmp(&self.persistence()))
            .then_with(|| self.birth.total_cmp(&other.birth))
            .then_with(|| self.death.total_cmp(&other.death))
    }
}

impl From<(f64, f64)> for Bar {
    fn from((birth, death): (f64, f64)) -> Self {
        Self { birth, death }
    }
}

impl From<[f64; 2]> for Bar {
    fn from([birth, death]: [f64; 2]) -> Self {
        Self { birth, death }
    }
}

/// A persistence diagram: the bars of each homology dimension from 0 to [`max_dim`](Self::max_dim).
///
/// Every bar has `birth < death`, and bars come longest first, then by birth. `diagram[1]` is the
/// slice of loops. Like any index it panics if that dimension was not computed, where
/// [`get`](Self::get) gives `None`.
///
/// ```
/// use lamph_persistence::{Bar, Diagram};
///
/// let loops = [(1.0, 2.0), (3.0, 3.0), (0.5, 4.0)].map(Bar::from);
/// let diagram = Diagram::new(vec![vec![], loops.to_vec()])?;
/// assert_eq!(diagram[1], [Bar::new(0.5, 4.0), Bar::new(1.0, 2.0)]);
/// assert_eq!(diagram.get(2), None);
/// # Ok::<(), lamph_persistence::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Bar>>", into = "Vec<Vec<Bar>>")]
pub struct Diagram {
    dimensions: Vec<Vec<Bar>>,
}

impl Diagram {
    /// The diagram with `dimensions[d]` as its bars in dimension `d`, sorted, less those of length
    /// zero. It always has dimension 0, if only an empty one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidBar`], if a bar holds NaN or dies before it is born.
    pub fn new(dimensions: Vec<Vec<Bar>>) -> Result<Self, Error> {
        for (dim, bars) in dimensions.iter().enumerate() {
            for (index, bar) in bars.iter().enumerate() {
                bar.validate().map_err(|fault| Error::InvalidBar { dim, index, fault })?;
            }
        }
        Ok(Self::from_valid(dimensions))
    }

    pub(crate) fn from_valid(mut dimensions: Vec<Vec<Bar>>) -> Self {
        dimensions.resize(dimensions.len().max(1), Vec::new());
        for bars in &mut dimensions {
            bars.retain(|bar| bar.birth < bar.death);
            bars.sort_unstable_by(Bar::longest_first);
        }
        Self { dimensions }
    }

    /// The highest dimension that was computed.
    pub fn max_dim(&self) -> usize {
        self.dimensions.len() - 1
    }

    /// The bars of dimension `dim`, or `None` if that dimension was not computed.
    pub fn get(&self, dim: usize) -> Option<&[Bar]> {
        self.dimensions.get(dim).map(Vec::as_slice)
    }

    /// The bars of each dimension in turn.
    pub fn dimensions(&self) -> impl ExactSizeIterator<Item = &[Bar]> {
        self.dimensions.iter().map(Vec::as_slice)
    }

    /// Every bar, with its dimension.
    pub fn bars(&self) -> impl Iterator<Item = (usize, Bar)> {
        self.dimensions().enumerate().flat_map(|(dim, bars)| bars.iter().map(move |&b| (dim, b)))
    }
}

impl Index<usize> for Diagram {
    type Output = [Bar];

    /// The bars of dimension `dim`.
    ///
    /// # Panics
    ///
    /// If `dim` is beyond [`max_dim`](Self::max_dim).
    #[track_caller]
    fn index(&self, dim: usize) -> &[Bar] {
        let Some(bars) = self.get(dim) else {
            panic!(
                "dimension {dim} was not computed: this diagram has max_dim = {}",
                self.max_dim()
            )
        };
        bars
    }
}

impl TryFrom<Vec<Vec<Bar>>> for Diagram {
    type Error = Error;

    fn try_from(dimensions: Vec<Vec<Bar>>) -> Result<Self, Error> {
        Self::new(dimensions)
    }
}

impl From<Diagram> for Vec<Vec<Bar>> {
    fn from(diagram: Diagram) -> Self {
        diagram.dimensions
    }
}
