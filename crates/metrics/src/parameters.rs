//! The parameters of all the distances between diagrams, under the names that they share.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::ground::Ground;

/// Parameters for [`Metric::with`](crate::Metric::with), as a command line or a file gives them.
///
/// `None` leaves a setting as it is. In a text format such as JSON, infinity is the string `"inf"`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MetricParameters {
    /// The order of a Wasserstein distance, from 1 up. Infinity makes it the bottleneck distance.
    #[serde(with = "lamph_geometry::internal::optional_real")]
    pub order: Option<f64>,
    /// The distance between two bars.
    pub ground: Option<Ground>,
    /// The relative error allowed; see [`Metric::with_tolerance`](crate::Metric::with_tolerance).
    #[serde(with = "lamph_geometry::internal::optional_real")]
    pub tolerance: Option<f64>,
}

impl MetricParameters {
    /// The name of the first field that is not `None`.
    pub fn first_given(&self) -> Option<&'static str> {
        let Self { order, ground, tolerance } = self;
        let fields = [
            ("order", order.is_some()),
            ("ground", ground.is_some()),
            ("tolerance", tolerance.is_some()),
        ];
        fields.into_iter().find_map(|(name, given)| given.then_some(name))
    }

    /// Fails if a value is out of its range.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { order, ground: _, tolerance } = *self;
        if let Some(order) = order {
            check_order(order)?;
        }
        if let Some(tolerance) = tolerance {
            (0.0..f64::INFINITY).contains(&tolerance).ok_or(Error::InvalidTolerance(tolerance))?;
        }
        Ok(())
    }
}

pub(crate) fn check_order(order: f64) -> Result<(), Error> {
    (order >= 1.0).ok_or(Error::InvalidOrder(order))
}
