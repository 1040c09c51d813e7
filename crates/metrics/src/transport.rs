//! Optimal transport between summaries that lie on a grid.

use lamph_persistence::Bar;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose};
use lamph_vectorization::{HistogramGrid, Layout};
use nalgebra::DMatrix;

use crate::barcode::Barcode;
use crate::error::{Error, MOST_BARS, Operand};
use crate::grid::{self, Grid};
use crate::metric::{Kind, Metric};
use crate::wasserstein::Wasserstein;
use crate::{matrix, memory};

/// The highest order on a real-valued grid. The flow has integer costs, relative to the longest
/// move, and at high orders those of short moves would round to nothing.
const HIGHEST_ORDER: f64 = 2.0;

const SNAPPED: Purpose =
    Purpose { what: "the bars of a histogram", remedy: "drop the shortest bars" };

const MASSES: Purpose = Purpose {
    what: "the masses of the grids",
    remedy: "use a coarser grid, or compare fewer at once",
};

/// The cost of moving the mass of one grid into the shape of another.
///
/// Between *histograms* the diagonal takes or gives any number of bars, so the result is the
/// distance between the diagrams with each bar snapped to the centre of its cell. The count in the
/// diagonal cell does not matter.
///
/// *Real-valued grids*, such as persistence images, are each scaled to a total of 1, and all of it
/// moves. The order is from 1 to 2, and the result is exact whatever the tolerance.
/// A grid of zeros is infinitely far from all but another such.
///
/// ```
/// use lamph_metrics::persistence::Bar;
/// use lamph_metrics::vectorization::{Histogram, Vectorizer};
/// use lamph_metrics::{Context, Metric, Transport};
///
/// let context = Context::default();
/// let diagrams = [vec![Bar::new(0.2, 7.9)], vec![Bar::new(2.4, 6.1), Bar::new(3.3, 4.6)]];
/// let range = Some([0.0, 10.0]);
/// let settings = Histogram {
///     resolution: [10, 10],
///     birth_range: range,
///     death_range: range,
///     ..Histogram::default()
/// };
/// let vectorizer = Vectorizer::fit(settings, &diagrams)?;
/// let histograms = vectorizer.transform(&diagrams, &context)?;
/// let transport = Transport::new(Metric::default(), vectorizer.layout())?;
/// // (0.5, 7.5) moves to (2.5, 6.5), and (3.5, 4.5) comes from the diagonal.
/// assert_eq!(transport.pairwise(&histograms, &context)?[(0, 1)], 2.5);
///
/// let row = Transport::on_grid(Metric::default(), [3, 1], [1.0, 1.0])?;
/// assert_eq!(row.distance(&[7.0, 0.0, 0.0], &[0.0, 1.0, 1.0], &context)?, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Transport {
    metric: Metric,
    cells: Cells,
}

#[derive(Debug, Clone, PartialEq)]
enum Cells {
    Histogram(HistogramGrid),
    Real(Grid),
}

/// The values of one grid, checked and ready for a solver.
enum Masses<'a> {
    Bars(Barcode),
    Real(&'a Grid, Vec<i64>),
}

impl Transport {
    /// Transport between the histograms or the persistence images of one vectorizer.
    ///
    /// # Errors
    ///
    /// [`Error::NotAGrid`] for any other summary, and for images as [`on_grid`](Self::on_grid).
    pub fn new(metric: Metric, layout: Layout<'_>) -> Result<Self, Error> {
        match layout {
            Layout::Histogram(grid) => Ok(Self { metric, cells: Cells::Histogram(grid.clone()) }),
            Layout::Image { birth: x, persistence: y } => {
                Self::on_grid(metric, [x.count(), y.count()], [x.width(), y.width()])
            }
            Layout::Curves { .. } | Layout::Scalar => Err(Error::NotAGrid),
        }
    }

    /// Transport between real-valued grids in which value `j * shape[0] + i` is at the point
    /// `(i * spacing[0], j * spacing[1])`.
    ///
    /// # Errors
    ///
    /// If a spacing is not positive and finite, or `metric` is not a Wasserstein distance of an
    /// order from 1 to 2.
    pub fn on_grid(metric: Metric, shape: [usize; 2], spacing: [f64; 2]) -> Result<Self, Error> {
        if !spacing.iter().all(|&step| step > 0.0 && step.is_finite()) {
            return Err(Error::InvalidSpacing(spacing));
        }
        let (order, ground) = match metric.kind {
            Kind::Wasserstein(Wasserstein { order, ground, .. }) => (order, ground),
            Kind::Bottleneck(_) => return Err(Error::InvalidGridOrder(f64::INFINITY)),
        };
        (order <= HIGHEST_ORDER).ok_or(Error::InvalidGridOrder(order))?;
        Ok(Self { metric, cells: Cells::Real(Grid { shape, spacing, order, ground }) })
    }

    /// The distance between two grids.
    ///
    /// # Errors
    ///
    /// If a grid has the wrong number of values, or one that is negative, not finite, or in a
    /// histogram not whole; or [`Error::Halt`].
    pub fn distance(&self, a: &[f64], b: &[f64], context: &Context) -> Result<f64, Error> {
        let a = self.masses(a, Operand::First, context)?;
        let b = self.masses(b, Operand::Second, context)?;
        Ok(self.between(&a, &b, context)?)
    }

    /// The symmetric matrix of the distances between the columns of `grids`, computed in parallel.
    ///
    /// # Errors
    ///
    /// As [`distance`](Self::distance).
    pub fn pairwise(&self, grids: &DMatrix<f64>, context: &Context) -> Result<DMatrix<f64>, Error> {
        let items =
            matrix::items(grids, Operand::Item, |values, grid| self.masses(values, grid, context))?;
        matrix::pairwise(&items, grids.nrows(), context, |a, b| self.between(a, b, context))
    }

    /// The distances between columns: entry (i, j) is from query i to grid j.
    ///
    /// # Errors
    ///
    /// As [`distance`](Self::distance).
    pub fn cross(
        &self,
        queries: &DMatrix<f64>,
        grids: &DMatrix<f64>,
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let masses = |values, grid| self.masses(values, grid, context);
        let items = matrix::items(grids, Operand::Item, masses)?;
        let queries = matrix::items(queries, Operand::Query, masses)?;
        matrix::cross(&queries, &items, grids.nrows(), context, |a, b| self.between(a, b, context))
    }

    fn masses(
        &self,
        values: &[f64],
        grid: Operand,
        context: &Context,
    ) -> Result<Masses<'_>, Error> {
        context.check()?;
        let expected = match &self.cells {
            Cells::Histogram(cells) => cells.diagonal() + 1,
            Cells::Real(cells) => cells.shape[0].saturating_mul(cells.shape[1]),
        };
        if values.len() != expected {
            return Err(Error::WrongCellCount { grid, found: values.len(), expected });
        }
        Ok(match &self.cells {
            Cells::Histogram(cells) => {
                let bars = snapped(cells, values, grid, context)?;
                let _barcode = memory::for_barcodes(1, bars.len(), context)?;
                Masses::Bars(self.metric.barcode(&bars, grid)?)
            }
            Cells::Real(cells) => {
                if let Some(index) =
                    values.iter().position(|value| !(0.0..f64::INFINITY).contains(value))
                {
                    return Err(Error::InvalidMass { grid, index, value: values[index] });
                }
                context.admit(size_of_val(values), MASSES)?;
                Masses::Real(cells, grid::masses(values))
            }
        })
    }

    fn between(&self, a: &Masses, b: &Masses, context: &Context) -> Result<f64, Halt> {
        match (a, b) {
            (Masses::Bars(a), Masses::Bars(b)) => self.metric.between(a, b, f64::INFINITY, context),
            (Masses::Real(grid, a), Masses::Real(_, b)) => {
                let _memory = memory::for_solving(a.len() + b.len(), context)?;
                grid.distance(a, b, context)
            }
            _ => unreachable!("one layout made both"),
        }
    }
}

/// The bars that `counts` stand for, less those on the diagonal.
fn snapped(
    cells: &HistogramGrid,
    counts: &[f64],
    grid: Operand,
    context: &Context,
) -> Result<BudgetVec<Bar>, Error> {
    let mut bars = BudgetVec::new(SNAPPED, context);
    // Most cells are empty, and a run of them is passed over in one test.
    const RUN: usize = 16;
    for (start, run) in (0..).step_by(RUN).zip(counts.chunks(RUN)) {
        if run.iter().fold(0, |bits, value| bits | value.to_bits()) == 0 {
            continue;
        }
        for (index, &value) in (start..).zip(run).filter(|(_, value)| **value != 0.0) {
            let count = value as usize;
            if count as f64 != value || count > MOST_BARS - bars.len() {
                return Err(Error::InvalidCount { grid, index, value });
            }
            if let Some(centre) = cells.centre(index) {
                bars.resize(bars.len() + count, centre)?;
            }
        }
    }
    Ok(bars)
}
