//! What a kind of distance between diagrams must supply.

use std::fmt;

use lamph_runtime::{Context, Halt, SimdLevel};

use crate::barcode::Barcode;
use crate::ground::Ground;
use crate::parameters::MetricParameters;

/// A candidate in a search, and a value that is not above its distance from the query.
pub(crate) struct Candidate<'a> {
    pub(crate) barcode: &'a Barcode,
    pub(crate) bound: &'a mut f64,
}

/// One kind of distance between the finite bars of two barcodes, with its settings.
///
/// [`Metric`](crate::Metric) does the rest: infinite bars, several dimensions, matrices and search.
/// The kind is displayed in words, such as "W1 distance".
pub(crate) trait Distance: fmt::Display {
    fn name(&self) -> &'static str;

    fn about(&self) -> &'static str;

    /// Moves the parameters that this kind uses out of `given`. Any that stay there are refused.
    fn take(&mut self, given: &mut MetricParameters);

    fn parameters(&self) -> MetricParameters;

    /// How the heights of the barcodes that it is given are to be measured.
    fn ground(&self) -> Ground;

    /// The order of the norm that adds the gaps between infinite bars to the distance.
    fn order(&self) -> f64;

    /// The distance, or some value above `cutoff` if the distance is.
    fn between(
        &self,
        a: &Barcode,
        b: &Barcode,
        cutoff: f64,
        context: &Context,
    ) -> Result<f64, Halt>;

    /// A value that is not above the distance, in linear time. It only makes a search quicker.
    fn lower_bound(&self, _a: &Barcode, _b: &Barcode, _level: SimdLevel) -> f64 {
        0.0
    }

    /// Raises the bounds of many `candidates` at once, in the hope of passing `cutoff`, if that is
    /// quicker than computing their distances from `query`.
    fn tighten<'a>(
        &self,
        _query: &Barcode,
        _candidates: impl Iterator<Item = Candidate<'a>>,
        _cutoff: f64,
        _context: &Context,
    ) -> Result<(), Halt> {
        Ok(())
    }
}
