//! Filter functions, whose sublevel sets the filtrations stand for, at any points of the space.

use lamph_geometry::internal::map_distances;
use lamph_geometry::{PointCloud, nearest_distances_from};
use lamph_kernels::{GaussianKernel, LambdaKernel};
use lamph_runtime::{Context, grain};
use rayon::prelude::*;

use crate::Error;
use crate::scales::{check_neighbours, radii, root_mean_square};

/// A function on the space of a cloud that is low near its points, as in Table 2 of the Λ paper.
///
/// | Function | f(x), with y ranging over the cloud |
/// |---|---|
/// | Rips | 2 min ℓ(x, y) |
/// | DTM | the root mean square of the k least ℓ(x, y) |
/// | CkNN | min ℓ(x, y) / 2r(y) |
/// | Gaussian, Λ | 4 min (1 − κ(x, y)) |
/// | Λ-DTM | the root mean square of the k least 1 − κ̂(x, y) |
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
    pub fn dtm(points: PointCloud, k: usize) -> Result<Self, Error> {
        check_neighbours(k, points.len(), points.len())?;
        Ok(Self { points, rule: Rule::Dtm(k) })
    }

    /// The paper's approximation of CkNN, with radii to the `k`-th other point.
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
    pub fn lambda(
        points: PointCloud,
        kernel: LambdaKernel,
        k: Option<usize>,
    ) -> Result<Self, Error> {
        check_neighbours(k.unwrap_or(1), points.len(), points.len())?;
        Ok(Self { points, rule: Rule::Lambda(kernel, k) })
    }

    /// The function's value at each of `queries`.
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
                        lengths
                            .iter()
                            .zip(diameters)
                            .map(|(length, diameter)| (length / diameter).to_bits()),
                    );
                    // The bits of numbers that are not negative have their order.
                    f64::from_bits(ratios.iter().copied().fold(u64::MAX, u64::min))
                })?
            }
            Rule::Lambda(kernel, k) => self.evaluate_lambda(kernel, *k, queries, context)?,
        })
    }

    /// Takes the queries in blocks, which are large enough to pay for mapping the cloud again.
    fn evaluate_lambda(
        &self,
        kernel: &LambdaKernel,
        k: Option<usize>,
        queries: &PointCloud,
        context: &Context,
    ) -> Result<Vec<f64>, Error> {
        let (n, mut values) = (self.points.len(), Vec::with_capacity(queries.len()));
        let block = ((1 << 22) / n).clamp(256, 4096);
        let stage = context.stage("filter function", queries.len());
        for first in (0..queries.len()).step_by(block) {
            let queries = queries.select(first..queries.len().min(first + block))?;
            let mut similarities =
                kernel.similarities(&self.points, &queries, &context.silent())?;
            let columns = similarities.as_mut_slice().par_chunks_mut(n).with_min_len(grain(n));
            values.par_extend(columns.map(|column| {
                column.iter_mut().for_each(|value| *value = 1.0 - *value);
                let Some(k) = k else {
                    return 4.0
                        * f64::from_bits(
                            column.iter().fold(u64::MAX, |least, value| least.min(value.to_bits())),
                        );
                };
                column.select_nth_unstable_by_key(k - 1, |value| value.to_bits());
                root_mean_square(&column[..k])
            }));
            stage.advance(queries.len())?;
        }
        Ok(values)
    }
}
