//! What can go wrong in this layer.

use std::fmt;

use lamph_persistence::BarFault;
use lamph_runtime::Halt;

/// The most bars that a histogram may count.
pub(crate) const MOST_BARS: usize = 100_000_000;

/// Which input of a call is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// The first of two.
    First,
    /// The second of two.
    Second,
    /// An item of the collection, which gives the columns of a rectangular matrix.
    Item(usize),
    /// One of the queries, which give the rows of a rectangular matrix.
    Query(usize),
}

impl Operand {
    fn of(self, noun: &str) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::First => write!(f, "the first {noun}"),
            Self::Second => write!(f, "the second {noun}"),
            Self::Item(index) => write!(f, "{noun} {index}"),
            Self::Query(index) => write!(f, "query {noun} {index}"),
        })
    }
}

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the values that each variant's message names")]
pub enum Error {
    /// A bar has a NaN, or dies before its birth.
    #[error("bar {index} of {}: {fault}", diagram.of("diagram"))]
    InvalidBar { diagram: Operand, index: usize, fault: BarFault },
    /// A name is not that of any distance, or of any ground metric.
    #[error("there is no {what} named {name:?}; choose from {}", known.join(", "))]
    UnknownName { what: &'static str, name: String, known: Vec<&'static str> },
    /// A parameter was given to a distance that does not have it.
    #[error("`{parameter}` does not apply to the {metric} distance; leave it out")]
    Unused { parameter: &'static str, metric: &'static str },
    /// An order is below 1, or NaN.
    #[error("the order is {0}; use a number from 1 up, or inf for the maximum")]
    InvalidOrder(f64),
    /// A tolerance is negative or not finite.
    #[error("the tolerance is {0}; use a relative error such as 0.01, or 0 for the exact distance")]
    InvalidTolerance(f64),
    /// The items of a collection differ in their number of homology dimensions.
    #[error(
        "{} has {found} homology dimensions where the others have {expected}; \
         choose the same dimensions from each",
        diagram.of("diagram")
    )]
    UnequalDimensions { diagram: Operand, found: usize, expected: usize },
    /// No neighbours were asked for, or more than there are.
    #[error("k is {k}, with {available} to choose from; k must be at least 1 and at most that")]
    InvalidNeighbourCount { k: usize, available: usize },
    /// Two vectors differ in length.
    #[error("vectors of {0} and {1} values cannot be compared; make both with one fitted summary")]
    UnequalLengths(usize, usize),
    /// A vector has a value that is not finite.
    #[error("value {index} of {} is {value}; values must be finite", vector.of("vector"))]
    InvalidValue { vector: Operand, index: usize, value: f64 },
    /// Two matrices of distances are not square and of one size.
    #[error(
        "the true distances are {} x {} and the estimated ones {} x {}; \
         give two square matrices over the same items",
        truth.0, truth.1, estimate.0, estimate.1
    )]
    UnequalMatrices { truth: (usize, usize), estimate: (usize, usize) },
    /// A matrix of distances has a NaN.
    #[error("row {row}, column {column} of {} is NaN; give a distance", matrix.of("matrix"))]
    InvalidDistance { matrix: Operand, row: usize, column: usize },
    /// Transport was asked for between summaries that are neither histograms nor images.
    #[error("transport needs a histogram or an image; compare other summaries by an Lp distance")]
    NotAGrid,
    /// A side of a grid's cells is not positive and finite.
    #[error("the cells are {} by {}; both sides must be positive and finite", .0[0], .0[1])]
    InvalidSpacing([f64; 2]),
    /// Transport between real-valued grids was asked for at an order above 2.
    #[error("the order is {0}; transport between real-valued grids takes an order from 1 to 2")]
    InvalidGridOrder(f64),
    /// A grid does not have one value for each cell.
    #[error("{} has {found} values where the layout has {expected}", grid.of("grid"))]
    WrongCellCount { grid: Operand, found: usize, expected: usize },
    /// A real-valued grid has a value that is negative or not finite.
    #[error("value {index} of {} is {value}; give a finite mass of 0 or more", grid.of("grid"))]
    InvalidMass { grid: Operand, index: usize, value: f64 },
    /// A histogram has a value that is no count, or too many bars in all.
    #[error(
        "value {index} of {} is {value}; give whole counts, not scaled, of at most {} bars in all",
        grid.of("histogram"), MOST_BARS
    )]
    InvalidCount { grid: Operand, index: usize, value: f64 },
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error);
