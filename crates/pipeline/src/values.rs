//! What a flag filtration comes to on some distances: the values of its edges, and its function.

use lamph_filtrations::{EdgeValues, FilterFunction};
use lamph_geometry::{Dissimilarity, PointCloud};
use lamph_kernels::GaussianKernel;
use lamph_runtime::Context;

use crate::filter::{Construction, FlagRule, Weighting};
use crate::{Error, Filter, InputKind};

impl FlagRule {
    /// Whether the input's values are used as they are.
    pub(crate) fn is_plain(&self) -> bool {
        self.lambda.is_none() && self.weighting == Weighting::None
    }

    /// Whether this is Λ at finite η, whose distances are stored and are no metric.
    pub(crate) fn is_soft(&self) -> bool {
        self.lambda.is_some_and(|lambda| lambda.eta.is_some_and(f64::is_finite))
    }

    /// Landmarks within r of every point give a diagram within this many times r of the exact one.
    pub(crate) fn landmark_factor(&self) -> Option<f64> {
        match self.weighting {
            _ if self.is_soft() => None,
            Weighting::None => Some(2.0),
            Weighting::Dtm { .. } => Some(4.0),
            Weighting::Cknn { .. } | Weighting::Gaussian { .. } => None,
        }
    }

    pub(crate) fn unweighted(
        &self,
        base: impl Dissimilarity + 'static,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        Ok(match &self.lambda {
            Some(lambda) => EdgeValues::lambda(&base, lambda, context)?,
            None => EdgeValues::new(base),
        })
    }

    /// Applies the weights of all the points to the given rows, or to all.
    pub(crate) fn weigh(
        &self,
        values: EdgeValues,
        rows: Option<&[usize]>,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        Ok(match self.weighting {
            Weighting::None => values.restrict(rows, context)?,
            Weighting::Dtm { k } => values.with_dtm_at(rows, k, context)?,
            Weighting::Cknn { k } => values.with_cknn_at(rows, k, context)?,
            Weighting::Gaussian { sigma } => {
                let kernel = gaussian(sigma, &values, context)?;
                values.restrict(rows, context)?.with_gaussian(kernel)?
            }
        })
    }
}

impl Filter {
    pub(crate) fn flag_rule(self, n: usize, input: InputKind) -> Result<FlagRule, Error> {
        match self.construction(n)? {
            Construction::Flag(rule) => Ok(rule),
            Construction::Alpha => Err(Error::NoFlag(self.name())),
            Construction::Cubical(..) | Construction::Explicit => Err(self.unsuited(input)),
        }
    }

    /// The vertex and edge values on a point cloud, or on any other dissimilarity.
    ///
    /// # Errors
    ///
    /// If this is no flag filtration, a parameter does not fit the input, or the work is halted.
    pub fn values(
        &self,
        base: impl Dissimilarity + 'static,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        let rule = self.flag_rule(base.len(), InputKind::Dissimilarity)?;
        let _vertices = EdgeValues::reserve(base.len(), context)?;
        rule.weigh(rule.unweighted(base, context)?, None, context)
    }

    /// The filter function of a point cloud, which can be evaluated anywhere in its space.
    ///
    /// # Errors
    ///
    /// As [`values`](Self::values).
    pub fn function(
        &self,
        points: &PointCloud,
        context: &Context,
    ) -> Result<FilterFunction, Error> {
        // The balls of the alpha filtration are the sublevel sets that Rips stands for.
        let filter = if *self == Self::Alpha { Self::Rips } else { *self };
        let rule = filter.flag_rule(points.len(), InputKind::Points)?;
        let _vertices = EdgeValues::reserve(points.len(), context)?;
        let kernel = rule.lambda.map(|lambda| lambda.fit(points, context)).transpose()?;
        let own = points.clone();
        Ok(match (kernel, rule.weighting) {
            (None, Weighting::None) => FilterFunction::rips(own),
            (None, Weighting::Dtm { k }) => FilterFunction::dtm(own, k)?,
            (None, Weighting::Cknn { k }) => FilterFunction::cknn(own, k, context)?,
            (None, Weighting::Gaussian { sigma }) => {
                FilterFunction::gaussian(own, gaussian(sigma, points, context)?)
            }
            (Some(kernel), Weighting::None) => FilterFunction::lambda(own, kernel, None)?,
            (Some(kernel), Weighting::Dtm { k }) => FilterFunction::lambda(own, kernel, Some(k))?,
            (Some(_), Weighting::Cknn { .. } | Weighting::Gaussian { .. }) => {
                return Err(Error::Unsuited { filter: self.name(), input: "filter functions" });
            }
        })
    }
}

pub(crate) fn gaussian(
    sigma: Option<f64>,
    base: &dyn Dissimilarity,
    context: &Context,
) -> Result<GaussianKernel, Error> {
    Ok(sigma.map_or_else(|| GaussianKernel::fit(base, context), GaussianKernel::new)?)
}
