//! Persistence of images.
//!
//! 1. Every image becomes a [`Lattice`] with values on vertices. Pixels as top cells are the same
//!    problem by Alexander duality (Bleile, Garin, Heiss, Maggs and Robins, 2022).
//! 2. A discrete [`Gradient`] pairs off the cells that enter together and change nothing, leaving
//!    few critical ones (Robins, Wood and Sheppard, 2011).
//! 3. The elder rule pairs the critical vertices, and on the dual grid the critical top cells.
//! 4. In a volume, the edges and squares left over are paired by reducing their Morse boundary.

mod basins;
mod bits;
mod chains;
mod elder;
mod exits;
mod flow;
mod gradient;
mod lattice;
mod order;
mod roots;
mod tunnels;

use lamph_filtrations::{Image, Pixels};
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, grain};

use self::basins::{Basins, Side};
use self::elder::{Graph, Times};
use self::gradient::Gradient;
use self::lattice::{Cell, Lattice};
use self::tunnels::tunnels;
use crate::{Bar, Diagram, Error, Field, MAX_DIM};

const CELLS: Purpose =
    Purpose { what: "the cells of the image", remedy: "crop the image or lower its resolution" };

/// Runs both, side by side if a job of `items` pixels or cells is worth a second thread.
fn both<A: Send, B: Send>(
    items: usize,
    first: impl FnOnce() -> Result<A, Halt> + Send,
    second: impl FnOnce() -> Result<B, Halt> + Send,
) -> Result<(A, B), Halt> {
    if items < grain(5) {
        return Ok((first()?, second()?));
    }
    let (first, second) = rayon::join(first, second);
    Ok((first?, second?))
}

/// Mirrors bars about zero.
fn reverse_time(bars: &mut [Bar]) {
    // Subtracting from zero, unlike negating, never gives -0.
    for bar in bars {
        *bar = Bar::new(0.0 - bar.death, 0.0 - bar.birth);
    }
}

/// The persistence diagram of an image, in dimensions 0 to `max_dim`.
///
/// The `field` matters only to H1 of a volume.
///
/// ```
/// use lamph_persistence::filtrations::Image;
/// use lamph_persistence::geometry::Context;
/// use lamph_persistence::{Bar, Field, image_diagram};
///
/// let crater = Image::new(vec![1.0, 1.0, 1.0, 1.0, 5.0, 2.0, 1.0, 1.0, 1.0], &[3, 3])?;
/// let diagram = image_diagram(&crater, 1, Field::default(), &Context::default())?;
/// assert_eq!(diagram[1], [Bar::new(2.0, 5.0)]);
/// # Ok::<(), lamph_persistence::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::MaxDim`] if `max_dim` is beyond [`MAX_DIM`], and [`Error::Halt`] if the work is cancelled
/// or does not fit in memory.
pub fn image_diagram(
    image: &Image,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Diagram, Error> {
    if max_dim > MAX_DIM {
        return Err(Error::MaxDim(max_dim));
    }
    let (lattice, values) = Lattice::new(image, context)?;
    let top = lattice.dim() - 1;
    let mut dimensions;
    match image.pixels() {
        Pixels::Vertices => {
            let minimum = values[..lattice.len()].iter().copied().fold(f64::INFINITY, f64::min);
            dimensions = lattice_bars(&lattice, values, |dim| dim <= max_dim, field, context)?;
            dimensions[0].push(Bar::new(minimum, f64::INFINITY))?;
        }
        // The lattice's eldest component is its border, and has no counterpart. The bar that the
        // border encloses becomes the image's own eldest component.
        Pixels::TopCells => {
            dimensions =
                lattice_bars(&lattice, values, |dim| top - dim <= max_dim, field, context)?;
            dimensions.reverse();
            dimensions.iter_mut().for_each(|bars| reverse_time(bars));
        }
    }
    dimensions.truncate(max_dim + 1);
    let count = dimensions.iter().map(|bars| bars.len()).sum();
    let sort = |dimensions: &mut [BudgetVec<Bar>]| {
        dimensions.iter_mut().try_for_each(|bars| order::sort_bars(bars, context))
    };
    let (components, others) = dimensions.split_at_mut(1);
    both(count, || sort(components), || sort(others))?;
    let mut dimensions: Vec<_> = dimensions.into_iter().map(BudgetVec::into_vec).collect();
    dimensions.resize(max_dim + 1, Vec::new());
    Ok(Diagram::from_valid(dimensions))
}

/// The bars of the lattice by dimension, less the eldest component. Dimensions that are not
/// `wanted` may be left empty.
///
/// Fresh memory costs about as much as the work done in it, so each step frees what it can before
/// the next allocates.
fn lattice_bars(
    lattice: &Lattice,
    values: Buffer<f64>,
    wanted: impl Fn(usize) -> bool,
    field: Field,
    context: &Context,
) -> Result<Vec<BudgetVec<Bar>>, Halt> {
    let dim = lattice.dim();
    // H1 of a volume is made of the cells that both graphs leave. A signal has only one graph.
    let wants_tunnels = dim == 3 && wanted(1);
    let below = Basins { side: Side::Below, wanted: wants_tunnels || wanted(0) };
    let above = Basins { side: Side::Above, wanted: wants_tunnels || dim > 1 && wanted(dim - 1) };

    let gradient = Gradient::new(lattice, &values, context)?;
    let CriticalTimes { edges, squares, births_below, births_above } =
        CriticalTimes::new(&gradient, values, &below, &above, context)?;
    let (joins_below, joins_above) = both(
        lattice.len(),
        || below.joins(&gradient, context),
        || above.joins(&gradient, context),
    )?;
    // Nothing else needs the gradient, so without tunnels it is freed here.
    let gradient = wants_tunnels.then_some(gradient);

    let times_below = Times { values: &edges, sign: below.side.sign() };
    let times_above = Times { values: squares.as_ref().unwrap_or(&edges), sign: above.side.sign() };
    let (graph_below, graph_above) = both(
        lattice.len(),
        || Graph::new(births_below, joins_below, times_below, context),
        || Graph::new(births_above, joins_above, times_above, context),
    )?;
    let dual = dim == 2 && below.wanted && above.wanted;
    let (lowest, mut highest) = elder::merge(graph_below, graph_above, dual, context)?;
    reverse_time(&mut highest.bars);

    let mut dimensions = vec![lowest.bars];
    if let Some((gradient, squares)) = gradient.zip(squares) {
        let (edges, squares) = both(
            lattice.len(),
            || unpaired(&gradient, 1, edges, &lowest.merges, context),
            || unpaired(&gradient, 2, squares, &highest.merges, context),
        )?;
        dimensions.push(tunnels(&gradient, &edges, &squares, field, context)?);
    } else if dim == 3 {
        dimensions.push(BudgetVec::new(CELLS, context));
    }
    if dim > 1 {
        dimensions.push(highest.bars);
    }
    Ok(dimensions)
}

/// When the critical cells enter, which is all that is needed of the lattice's values.
struct CriticalTimes {
    edges: Buffer<f64>,
    /// Only in a volume, where they join the basins above. In a picture the edges do.
    squares: Option<Buffer<f64>>,
    births_below: Buffer<f64>,
    births_above: Buffer<f64>,
}

impl CriticalTimes {
    fn new(
        gradient: &Gradient,
        values: Buffer<f64>,
        below: &Basins,
        above: &Basins,
        context: &Context,
    ) -> Result<Self, Halt> {
        let lattice = gradient.lattice;
        let times = |dim| gradient.times(dim, &values, 1.0, &[], context);
        let others = || {
            let squares = (lattice.dim() == 3).then(|| times(2)).transpose()?;
            let births_below = below.births(gradient, &values, context)?;
            let births_above = above.births(gradient, &values, context)?;
            Ok((squares, births_below, births_above))
        };
        let (edges, (squares, births_below, births_above)) =
            both(lattice.len(), || times(1), others)?;
        Ok(Self { edges, squares, births_below, births_above })
    }
}

/// The critical cells of dimension `dim` that are not `paired`.
fn unpaired(
    gradient: &Gradient,
    dim: usize,
    times: Buffer<f64>,
    paired: &[bool],
    context: &Context,
) -> Result<Buffer<Cell>, Halt> {
    let places = gradient.list(dim, |anchor, axes| [anchor as u32, axes as u32], &[], context)?;
    let mut left =
        Buffer::zeroed(paired.iter().filter(|&&paired| !paired).count(), CELLS, context)?;
    let cells = places.iter().zip(times.iter()).zip(paired).filter(|&(_, paired)| !paired);
    for (slot, ((&[anchor, axes], &value), _)) in left.iter_mut().zip(cells) {
        *slot = Cell { value, anchor, axes };
    }
    Ok(left)
}
