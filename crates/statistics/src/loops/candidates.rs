//! The long bars of Λ-DTM at several ψ, each with its curve and its contrast.

use lamph_geometry::PointCloud;
use lamph_persistence::{Bar, Field, Generator, longest_loops};
use lamph_pipeline::kernels::Lambda;
use lamph_pipeline::{Error, Filter, Flag, Neighbours, Settings};
use lamph_runtime::Context;
use nalgebra::DMatrix;

use super::contrast::{Contrast, Disc};
use super::curve::Curve;

/// Bars only have to be found, not measured, which few partitions can do.
const PARTITIONS: usize = 256;
/// A fit looks at no more points than this.
const FITTED: usize = 600;

#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) bar: Bar,
    pub(super) psi: usize,
    pub(super) curve: Curve,
    pub(super) disc: Disc,
    pub(super) contrast: Contrast,
}

/// A loop needs several seeds of its own, and a seed a dozen points.
pub(super) fn psis(n: usize) -> Vec<usize> {
    let fitting = [8, 16, 32, 64, 128].into_iter().filter(|&psi| psi == 8 || 12 * psi <= n);
    fitting.map(|psi| psi.min(n)).collect()
}

pub(super) fn candidates(
    points: &PointCloud,
    psi: usize,
    seed: u64,
    landmarks: Option<usize>,
    context: &Context,
) -> Result<Vec<Candidate>, Error> {
    let lambda = Lambda { psi: Some(psi), partitions: PARTITIONS, eta: None, seed };
    let settings = Settings { landmarks, ..Filter::LambdaDtm(lambda, Neighbours::Default).into() };
    let flag = Flag::arranged(points, &settings, context)?;
    // The points around a curve, twice, and their places in its disc, in vectors that grow by doubling.
    let _around = context.reserve_each(points.len(), 6 * size_of::<&[f64]>(), super::SEARCH)?;
    let mut found = Vec::new();
    for mut generator in longest_loops(flag.filtration(), psi / 4 + 2, Field::default(), context)? {
        context.check()?;
        if let Some(rows) = flag.rows() {
            generator.renumber(rows);
        }
        found.extend(examine(points, &generator, psi));
    }
    Ok(found)
}

fn examine(points: &PointCloud, generator: &Generator, psi: usize) -> Option<Candidate> {
    let corners = generator.cycle.iter().flat_map(|&row| points.point(row)).copied();
    let rough =
        Curve::through(&DMatrix::from_iterator(points.dim(), generator.cycle.len(), corners))?;
    let near = around(points, &rough, 1.0);
    let curve = rough.fit(near.iter().copied().step_by(near.len().div_ceil(FITTED).max(1)))?;
    let disc = Disc::new(&curve)?;
    let contrast = disc.contrast(around(points, &curve, 0.7).into_iter());
    Some(Candidate { bar: generator.bar, psi, curve, disc, contrast })
}

/// The points of a ball that holds the curve, with `margin` radii to spare.
fn around<'a>(points: &'a PointCloud, curve: &Curve, margin: f64) -> Vec<&'a [f64]> {
    let centre = curve.centre();
    let farthest =
        curve.nodes.column_iter().map(|node| node.metric_distance(&centre)).fold(0.0, f64::max);
    let limit = (farthest + margin * curve.radius()).powi(2);
    let square = |point: &[f64]| {
        point.iter().zip(&centre).map(|(x, centre)| (x - centre) * (x - centre)).sum::<f64>()
    };
    points.iter().filter(|point| square(point) <= limit).collect()
}
