//! The summaries of each cloud, as one vector.
//!
//! They are the Betti curve of each dimension, and above dimension 0 the first landscape, which follows a
//! single large hole. `benches/compare/summaries.py` measures them beside others.

use std::ops::Range;

use lamph_persistence::Bar;
use lamph_pipeline::Error;
use lamph_pipeline::vectorization::{BettiCurve, Landscape, Layout, Summary, Vectorizer};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::COMPARISON;

/// Vectors of one length, end to end.
pub(super) struct Vectors {
    values: BudgetVec<f64>,
    pub(super) width: usize,
}

impl Vectors {
    pub(super) fn zeroed(count: usize, width: usize, context: &Context) -> Result<Self, Halt> {
        Ok(Self { values: BudgetVec::zeroed(count * width, COMPARISON, context)?, width })
    }

    pub(super) fn len(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline]
    pub(super) fn row(&self, at: usize) -> &[f64] {
        &self.values[at * self.width..][..self.width]
    }

    pub(super) fn row_mut(&mut self, at: usize) -> &mut [f64] {
        &mut self.values[at * self.width..][..self.width]
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    pub(super) fn mean(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f64> {
        let count = rows.len() as f64;
        let mut sum = vec![0.0; self.width];
        for at in rows {
            sum.iter_mut().zip(self.row(at)).for_each(|(sum, value)| *sum += value);
        }
        sum.into_iter().map(|sum| sum / count).collect()
    }

    /// The mean of each set of rows.
    pub(super) fn means(&self, sets: &[&[usize]], context: &Context) -> Result<Self, Halt> {
        let mut means = Self::zeroed(sets.len(), self.width, context)?;
        for (at, rows) in sets.iter().enumerate() {
            means.row_mut(at).copy_from_slice(&self.mean(rows.iter().copied()));
        }
        Ok(means)
    }

    /// Takes from each run of rows its mean, and then gives each block of columns a sum of squares of 1,
    /// so that all summaries count alike. What is left of a constant column is rounding, and becomes 0.
    pub(super) fn standardize(&mut self, runs: &[Range<usize>], blocks: &[Range<usize>]) {
        const ROUNDING: f64 = 1e-12;
        for run in runs {
            let mean = self.mean(run.clone());
            for at in run.clone() {
                for (value, mean) in self.row_mut(at).iter_mut().zip(&mean) {
                    let deviation = *value - mean;
                    *value = if deviation.abs() > ROUNDING * mean.abs() { deviation } else { 0.0 };
                }
            }
        }
        for block in blocks {
            let values = || (0..self.len()).flat_map(|at| &self.row(at)[block.clone()]);
            // The squares of lengths in any unit must not overflow or vanish.
            let unit = values().fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
            let norm = values().map(|value| (value / unit).powi(2)).sum::<f64>().sqrt().max(1.0);
            for at in 0..self.len() {
                self.row_mut(at)[block.clone()]
                    .iter_mut()
                    .for_each(|value| *value = *value / unit / norm);
            }
        }
    }
}

/// One summary in one dimension.
pub(super) struct Block {
    pub(super) summary: &'static str,
    pub(super) dim: usize,
    pub(super) scales: Vec<f64>,
}

pub(super) struct Curves {
    pub(super) blocks: Vec<Block>,
    /// The columns of each.
    pub(super) columns: Vec<Range<usize>>,
    /// One for each cloud.
    pub(super) vectors: Vectors,
}

impl Curves {
    pub(super) const SAMPLES: usize = 100;

    /// From the bars of each dimension of each diagram. So many `repeats` in a row are of one cloud.
    ///
    /// The grids follow from all the diagrams together, so they know nothing of the labels.
    pub(super) fn new(
        diagrams: &[Vec<&[Bar]>],
        repeats: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let samples = Self::SAMPLES;
        let betti = Summary::from(BettiCurve { samples, range: None });
        let landscape = Summary::from(Landscape { layers: 1, samples, ..Landscape::default() });
        let dims = 0..diagrams[0].len();
        let plan =
            dims.clone().map(|dim| (betti, dim)).chain(dims.skip(1).map(|dim| (landscape, dim)));
        let plan = Vec::from_iter(plan);
        let columns = Vec::from_fn(plan.len(), |at| at * samples..(at + 1) * samples);
        let mut vectors = Vectors::zeroed(diagrams.len() / repeats, plan.len() * samples, context)?;
        let mut blocks = Vec::new();
        for ((summary, dim), columns) in plan.into_iter().zip(&columns) {
            let bars = Vec::from_iter(diagrams.iter().map(|diagram| diagram[dim]));
            let vectorizer = Vectorizer::fit(summary, &bars)?;
            let each = vectorizer.transform(&bars, &context.silent())?;
            for (at, curve) in each.as_slice().chunks_exact(samples).enumerate() {
                let mean = &mut vectors.row_mut(at / repeats)[columns.clone()];
                mean.iter_mut()
                    .zip(curve)
                    .for_each(|(mean, value)| *mean += value / repeats as f64);
            }
            let Layout::Curves { grid, .. } = vectorizer.layout() else {
                unreachable!("both summaries are curves")
            };
            blocks.push(Block { summary: summary.name(), dim, scales: grid.values().to_vec() });
        }
        Ok(Self { blocks, columns, vectors })
    }
}
