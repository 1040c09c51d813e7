//! The persistence of the alpha filtration.

use lamph_filtrations::SimplicialComplex;
use lamph_geometry::Delaunay;
use lamph_runtime::Context;

use crate::plane::{Plane, Rule};
use crate::{Diagram, Error, Field, Generator, reduction};

/// The diagram of the alpha filtration, in dimensions 0 to `max_dim`.
///
/// It is that of balls which grow around the points, and its values are their diameters, so that H0
/// is that of Rips. Nothing in the plane or in space has torsion, so it is the same over every field.
///
/// ```
/// use lamph_persistence::geometry::{Delaunay, PointCloud};
/// use lamph_persistence::{Bar, Context, alpha_diagram};
///
/// let context = Context::default();
/// let cube = PointCloud::from_rows((0..8).map(|i| [i & 1, i >> 1 & 1, i >> 2].map(f64::from)))?;
/// let diagram = alpha_diagram(&Delaunay::new(&cube, &context)?, 2, &context)?;
/// assert_eq!(diagram[2], [Bar::new(2.0_f64.sqrt(), 3.0_f64.sqrt())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`Error::MaxDim`] if `max_dim` is beyond [`MAX_DIM`](crate::MAX_DIM), and [`Error::Halt`] if the work
/// is cancelled or does not fit in memory.
pub fn alpha_diagram(
    delaunay: &Delaunay,
    max_dim: usize,
    context: &Context,
) -> Result<Diagram, Error> {
    if delaunay.dim() < 3 {
        return Ok(Plane::new(delaunay, Rule::Alpha, max_dim, context)?.diagram()?);
    }
    let complex = SimplicialComplex::alpha(delaunay, context)?;
    reduction::diagram(&complex, max_dim, Field::default(), context)
}

/// For each dimension, the generators of the bars of [`alpha_diagram`], in their order.
///
/// # Errors
///
/// As for [`alpha_diagram`].
pub fn alpha_generators(
    delaunay: &Delaunay,
    max_dim: usize,
    context: &Context,
) -> Result<Vec<Vec<Generator>>, Error> {
    if delaunay.dim() < 3 {
        return Ok(Plane::new(delaunay, Rule::Alpha, max_dim, context)?.generators()?);
    }
    reduction::generators(delaunay, max_dim, context)
}
