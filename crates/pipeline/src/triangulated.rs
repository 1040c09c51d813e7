//! The diagrams that come from the Delaunay triangulation of a cloud.

use lamph_geometry::{Delaunay, PointCloud};
use lamph_persistence::{PlanarRips, alpha_diagram, alpha_generators};
use lamph_runtime::Context;

use crate::{Computed, Error, Filter, InputKind, Provenance, Settings};

/// Below this many uniform points in the plane, the table of edges is as quick for Rips.
const WORTH_TRIANGULATING: usize = 20;

/// The result for alpha, and for Rips in the plane. Anything else takes a flag filtration.
pub(crate) fn compute(
    points: &PointCloud,
    settings: &Settings,
    context: &Context,
) -> Result<Option<Computed>, Error> {
    let Settings { filter, max_dim, generators, .. } = *settings;
    let is_alpha = filter == Some(Filter::Alpha);
    let may_be_planar_rips = filter == Some(Filter::Rips)
        && max_dim <= PlanarRips::MAX_DIM
        && settings.landmarks.is_none()
        && points.len() >= WORTH_TRIANGULATING;
    if !is_alpha && !may_be_planar_rips {
        return Ok(None);
    }
    let provenance = Provenance::new(settings, InputKind::Points, points.len())?;
    if let Some(threshold) = settings.threshold.filter(|&threshold| threshold < 0.0) {
        return Err(lamph_filtrations::Error::Threshold(threshold).into());
    }
    let computed = if is_alpha {
        let delaunay = Delaunay::new(points, context)?;
        match generators {
            true => {
                Computed::from_generators(alpha_generators(&delaunay, max_dim, context)?, context)?
            }
            false => alpha_diagram(&delaunay, max_dim, context)?.into(),
        }
    } else {
        let Some(rips) = PlanarRips::new(points, context)? else { return Ok(None) };
        match generators {
            true => Computed::from_generators(rips.generators(max_dim, context)?, context)?,
            false => rips.diagram(max_dim, context)?.into(),
        }
    };
    computed.cut(provenance, context).map(Some)
}
