//! Diagrams of large clouds, from a few of their points.

use lamph_filtrations::{EdgeValues, Filtration};
use lamph_geometry::{PointCloud, farthest_points};
use lamph_persistence::{Diagram, Field, Generator};
use lamph_runtime::Context;

use crate::{Error, Filter, Options};

/// A filtration restricted to landmarks, chosen farthest-first in its unweighted dissimilarity.
///
/// Kernels, weights, radii and σ still come from all the points. Time and memory are linear in
/// their number, but for a default σ and for finite η, which look at every pair.
///
/// ```
/// use lamph::{Context, Filter, Landmarks, Options, PointCloud};
///
/// let (context, options) = (Context::default(), Options::from(Filter::Rips));
/// let angles = (0..10_000).map(|i| f64::from(i) * std::f64::consts::TAU / 10_000.0);
/// let circle = PointCloud::from_rows(angles.map(|angle| [angle.cos(), angle.sin()]))?;
/// let landmarks = Landmarks::choose(&circle, 100, &options, &context)?;
/// let (bar, bound) = (landmarks.diagram(&context)?[1][0], landmarks.bound().unwrap());
/// assert!((bar.death - 3.0_f64.sqrt()).abs() < bound && bound < 0.1);
/// # Ok::<(), lamph::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Landmarks {
    rows: Vec<usize>,
    radius: f64,
    values: EdgeValues,
    options: Options,
}

impl Landmarks {
    /// Chooses `count` landmarks, or fewer if they already leave no point at a positive distance.
    pub fn choose(
        points: &PointCloud,
        count: usize,
        options: &Options,
        context: &Context,
    ) -> Result<Self, Error> {
        Filtration::check_size(count.min(points.len()), options.threshold, context)?;
        let filter = options.filter.unwrap_or_default();
        let base = filter.unweighted(points.clone(), context)?;
        let (rows, radius) = farthest_points(base.base(), count, context)?;
        let values = filter.weigh(base, Some(&rows), context)?;
        Ok(Self { rows, radius, values, options: *options })
    }

    /// The rows of the landmarks, in the order in which they were chosen.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The farthest that a point is from the landmarks, in the unweighted dissimilarity.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// A bound on the bottleneck distance to the diagram of all the points: twice the radius for Rips
    /// and for Λ at η = ∞, and four times with DTM weights. There is none for the filtrations that
    /// are not metrics, nor under a threshold.
    pub fn bound(&self) -> Option<f64> {
        let filter = self.options.filter.unwrap_or_default();
        let factor = match filter {
            _ if filter.is_soft() || self.options.threshold.is_some_and(f64::is_finite) => {
                return None;
            }
            Filter::Rips | Filter::Lambda(_) => 2.0,
            Filter::Dtm(_) | Filter::LambdaDtm(..) => 4.0,
            Filter::Cknn(_) | Filter::Gaussian { .. } => return None,
        };
        Some(factor * self.radius)
    }

    /// The filtration, whose vertices are the landmarks in turn.
    pub fn filtration(&self, context: &Context) -> Result<Filtration, Error> {
        Ok(Filtration::new(self.values.clone(), self.options.threshold, context)?)
    }

    /// The persistence diagram of the landmarks.
    pub fn diagram(&self, context: &Context) -> Result<Diagram, Error> {
        let Options { max_dim, field, .. } = self.options;
        Ok(lamph_persistence::diagram(
            &self.filtration(context)?,
            max_dim,
            Field::new(field)?,
            context,
        )?)
    }

    /// The generators of its bars, in rows of the whole cloud.
    pub fn generators(&self, context: &Context) -> Result<Vec<Vec<Generator>>, Error> {
        let Options { max_dim, field, .. } = self.options;
        let mut found = lamph_persistence::generators(
            &self.filtration(context)?,
            max_dim,
            Field::new(field)?,
            context,
        )?;
        found.iter_mut().flatten().for_each(|generator| generator.renumber(&self.rows));
        Ok(found)
    }
}
