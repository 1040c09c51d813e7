//! Filter functions, whose sublevel sets the filtrations stand for, at any points of the space.

use lamph_geometry::internal::map_distances;
use lamph_geometry::{PointCloud, nearest_distances_from};
use lamph_kernels::{GaussianKernel, LambdaKernel};
use lamph_runtime::{BudgetVec, Context, Purpose, grain};
use rayon::prelude::*;

use crate::Error;
use crate::scales::{check_neighbours, radii, root_mean_square};

/// A block of queries has about this many similarities, 32 MB, within the limits below.
const BLOCK_ENTRIES: usize = 1 << 22;

/// The cloud is mapped again for each block, which fewer queries would not pay for.
const MIN_BLOCK: usize = 256;

/// Progress is reported between blocks, so they are not larger than this.
const MAX_BLOCK: usize = 4096;

/// A function on the space of a cloud that is low near its points, as in Table 2 of the Λ paper.
///
/// | Function | f(x), with y ranging over the cloud |
/// |---|---|
/// | Rips | 2 min ℓ(x, y) |
/// | DTM | the root mean square of the k least ℓ(x, y) |
/// | CkNN | min ℓ(x, y) / 2r(y) |
/// | Gaussian, Λ | 4 min (1 − κ(x, y)) |
/// | Λ-DTM | the root mean square of the k least 1 − κ̂(x, y) |
///
/// ```
/// use lamph_filtrations::geometry::PointCloud;
/// use lamph_filtrations::{Context, FilterFunction};
///
/// let function = FilterFunction::rips(PointCloud::from_rows([[0.0], [10.0]])?);
/// let queries = PointCloud::from_rows([[1.0], [7.0]])?;
/// assert_eq!(function.evaluate(&queries, &Context::default())?, [2.0, 6.0]);
/// # Ok::<(), lamph_filtrations::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct FilterFunction {
    points: PointCloud,
    rule: Rule,
}

#[derive(Debug, Clone)]
enum Rule {
    Rips,
    Dtm(usize),
    /// Twice the radius of each point.
    Cknn(Vec<f64>),
    Gaussian(GaussianKernel),
    /// With the k of DTM weights, if there are any.
    Lambda(LambdaKernel, Option<usize>),
}

impl FilterFunction {
    /// Twice the distance to the cloud.
    pub fn rips(points: PointCloud) -> Self {
        Self { points, rule: Rule::Rips }
    }

    /// The distance to measure, over `k` neighbours.
    ///
    /// # Errors
    ///
    /// If `k` is 0, or more than the number of points.
    pub fn dtm(points: PointCloud, k: usize) -> Result<Self, Error> {
        check_neighbours(k, points.len(), points.len())?;
        Ok(Self { points, rule: Rule::Dtm(k) })
    }

    /// The paper's approximation of CkNN, with radii to the `k`-th other point.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or more than the number of other points, or the work is halted.
    pub fn cknn(points: PointCloud, k: usize, context: &Context) -> Result<Self, Error> {
        let diameters =
            radii(&points, None, k, context)?.iter().map(|radius| 2.0 * radius).collect();
        Ok(Self { points, rule: Rule::Cknn(diameters) })
    }

    /// The Λ-filter with a Gaussian kernel in place of Λ.
    pub fn gaussian(points: PointCloud, kernel: GaussianKernel) -> Self {
        Self { points, rule: Rule::Gaussian(kernel) }
    }

    /// The Λ-filter; or with `k`, the distance to measure in the Λ distance.
    ///
    /// # Errors
    ///
    /// If `k` is 0, or more than the number of points.
    pub fn lambda(
        points: PointCloud,
        kernel: LambdaKernel,
        k: Option<usize>,
    ) -> Result<Self, Error> {
        check_neighbours(k.unwrap_or(1), points.len(), points.len())?;
        Ok(Self { points, rule: Rule::Lambda(kernel, k) })
    }

    /// The function's value at each of `queries`.
    ///
    /// # Errors
    ///
    /// If the queries, the cloud and a Λ-kernel differ in dimension, or the work is halted.
    pub fn evaluate(&self, queries: &PointCloud, context: &Context) -> Result<Vec<f64>, Error> {
        let points = &self.points;
        Ok(match &self.rule {
            Rule::Rips => nearest_distances_from(queries, points, 1, context, |d| 2.0 * d[0])?,
            Rule::Dtm(k) => nearest_distances_from(queries, points, *k, context, root_mean_square)?,
            Rule::Gaussian(kernel) => nearest_distances_from(queries, points, 1, context, |d| {
                4.0 * kernel.distance(d[0])
            })?,
            Rule::Cknn(diameters) => {
                map_distances(queries, points, context, Vec::new, |ratios, lengths| {
                    ratios.clear();
                    ratios.extend(
                        lengths.iter().zip(diameters).map(|(length, diameter)| length / diameter),
                    );
                    least(ratios)
                })?
            }
            Rule::Lambda(kernel, k) => self.evaluate_lambda(kernel, *k, queries, context)?,
        })
    }

    /// Takes the queries in blocks, so that their similarities are never all held.
    fn evaluate_lambda(
        &self,
        kernel: &LambdaKernel,
        k: Option<usize>,
        queries: &PointCloud,
        context: &Context,
    ) -> Result<Vec<f64>, Error> {
        let n = self.points.len();
        const VALUES: Purpose =
            Purpose { what: "the values of the function", remedy: "ask for fewer at a time" };
        let mut values = BudgetVec::with_capacity(queries.len(), VALUES, context)?.into_vec();
        let block = (BLOCK_ENTRIES / n).clamp(MIN_BLOCK, MAX_BLOCK);
        let stage = context.stage("filter function", queries.len());
        for first in (0..queries.len()).step_by(block) {
            let queries = queries.select(first..queries.len().min(first + block))?;
            let mut similarities =
                kernel.similarities(&self.points, &queries, &context.silent())?;
            let columns = similarities.as_mut_slice().par_chunks_mut(n).with_min_len(grain(n));
            values.par_extend(columns.map(|column| {
                for value in column.iter_mut() {
                    *value = 1.0 - *value;
                }
                let Some(k) = k else { return 4.0 * least(column) };
                column.select_nth_unstable_by_key(k - 1, |value| value.to_bits());
                root_mean_square(&column[..k])
            }));
            stage.advance(queries.len())?;
        }
        Ok(values)
    }
}

/// The least of values that are not negative. Their bits have their order, and the compiler may
/// vectorize the minimum of integers.
#[inline]
fn least(values: &[f64]) -> f64 {
    f64::from_bits(values.iter().fold(u64::MAX, |least, value| least.min(value.to_bits())))
}
