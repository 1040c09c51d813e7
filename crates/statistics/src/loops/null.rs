//! The greatest contrast that the same search finds in a featureless cloud.

use std::f64::consts::{EULER_GAMMA, PI};

use lamph_geometry::PointCloud;
use lamph_pipeline::{Error, batch};
use lamph_runtime::Context;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::candidates::{candidates, psis};

/// Clouds simulated in each dimension.
const DRAWS: usize = 12;
/// The search tries no more bars on a larger cloud, so its greatest contrast stops growing.
const MOST_POINTS: usize = 2000;
const MOST_DIMENSIONS: usize = 10;

/// Gumbel laws for the greatest contrast, as (location, scale): one for each simulated dimension.
pub(super) struct Null(Vec<(f64, f64)>);

impl Null {
    /// Points in many dimensions may lie near a plane, where chance loops are clearest, so the
    /// plane is always among the nulls.
    pub(super) fn simulate(
        n: usize,
        dim: usize,
        seed: u64,
        context: &Context,
    ) -> Result<Self, Error> {
        let n = n.min(MOST_POINTS);
        let mut dims = vec![2, dim.min(MOST_DIMENSIONS)];
        dims.dedup();
        let draws: Vec<_> = dims.into_iter().flat_map(|dim| [dim; DRAWS]).zip(1..).collect();
        let greatest = batch(&draws, context, |&(dim, stream), context| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(stream);
            let points = PointCloud::new((0..n * dim).map(|_| random.random()).collect(), dim)?;
            psis(n).into_iter().try_fold(0.0, |greatest: f64, psi| {
                let found = candidates(&points, psi, seed, None, context)?;
                Ok(found.iter().fold(greatest, |greatest, one| greatest.max(one.contrast.best)))
            })
        });
        let greatest = greatest.into_iter().collect::<Result<Vec<f64>, Error>>()?;
        Ok(Self(greatest.chunks(DRAWS).map(fit).collect()))
    }

    /// The chance that a featureless cloud shows as much contrast anywhere, at any ψ.
    pub(super) fn p_value(&self, contrast: f64) -> f64 {
        let tail = |&(location, scale): &(f64, f64)| {
            -libm::expm1(-libm::exp((location - contrast) / scale))
        };
        if contrast > 0.0 { self.0.iter().map(tail).fold(0.0, f64::max) } else { 1.0 }
    }
}

/// By moments, erring on the safe side: the location is raised by a standard error, and the scale
/// is never below 1, which is that of the tail of any log-likelihood ratio.
fn fit(maxima: &[f64]) -> (f64, f64) {
    let count = maxima.len() as f64;
    let mean = maxima.iter().sum::<f64>() / count;
    let deviation =
        (maxima.iter().map(|maximum| (maximum - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    let scale = deviation * 6.0_f64.sqrt() / PI;
    (mean - EULER_GAMMA * scale + deviation / count.sqrt(), scale.max(1.0))
}
