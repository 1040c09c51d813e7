//! What a kind of summary must supply.
//!
//! A kind is a public struct of settings, which implements [`Kind`], and a private [`Plan`] that
//! is made from those once they are complete. Both go in one file under `summaries/`.

use fearless_simd::Simd;
use lamph_persistence::Bar;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose};

use crate::bars::LANES;
use crate::error::Error;
use crate::fit::Extent;
use crate::layout::Layout;
use crate::parameters::SummaryParameters;

/// What the methods of the same names on [`Summary`](crate::Summary) return.
pub(crate) struct Description {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) title: &'static str,
    pub(crate) is_count: bool,
}

/// The settings of one kind of summary.
pub(crate) trait Kind: Default {
    type Plan: Plan;

    fn description(&self) -> Description;

    /// Moves the parameters that this kind uses out of `given`. Any that stay there are refused.
    fn take(&mut self, given: &mut SummaryParameters);

    fn parameters(&self) -> SummaryParameters;

    /// Gives a value to each setting that has none.
    fn fill_in(&mut self, extent: &Extent);

    /// Validates the settings, which must all have values, and lays out their grids.
    fn plan(&self) -> Result<Self::Plan, Error>;
}

/// Valid settings, and the way from one diagram to its vector.
pub(crate) trait Plan {
    fn layout(&self) -> Layout<'_>;

    /// What an entry's name has after that of the summary, such as `_3_7`.
    fn suffix(&self, entry: usize) -> String;

    /// Where an infinite birth and an infinite death are clamped to.
    fn limits(&self) -> [f64; 2];

    /// Overwrites `vector` with the summary of `bars`, which are valid, clamped, and of positive
    /// length. It must be `#[inline(always)]`, to be compiled for the caller's instructions.
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        vector: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt>;
}

/// The [`Plan::limits`] of a summary that takes infinite ends as they are.
pub(crate) const UNCLAMPED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The [`Plan::suffix`] of an entry among rows of `width` entries.
pub(crate) fn row_and_column(entry: usize, width: usize) -> String {
    format!("_{}_{}", entry / width, entry % width)
}

/// Working space, kept from one diagram to the next.
pub(crate) struct Scratch {
    pub(crate) counts: BudgetVec<i64>,
    pub(crate) blocks: BudgetVec<[f64; LANES]>,
}

pub(crate) const SCRATCH: Purpose = Purpose {
    what: "summarizing a diagram",
    remedy: "lower `samples`, `layers` or `resolution`, or use fewer `threads`",
};

impl Scratch {
    pub(crate) fn new(context: &Context) -> Self {
        Self { counts: BudgetVec::new(SCRATCH, context), blocks: BudgetVec::new(SCRATCH, context) }
    }
}
