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
mod flow;
mod gradient;
mod lattice;
mod order;
mod roots;
mod tunnels;

use lamph_filtrations::{Image, Pixels};
use lamph_runtime::{Buffer, Context, Halt, Purpose, grain};

use self::basins::Side;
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
    bars.iter_mut().for_each(|bar| *bar = Bar::new(0.0 - bar.death, 0.0 - bar.birth));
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
            dimensions[0].push(Bar::new(minimum, f64::INFINITY));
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
    dimensions.resize(max_dim + 1, Vec::new());
    let count = dimensions.iter().map(Vec::len).sum::<usize>();
    let _bars = context.reserve(count * size_of::<Bar>(), CELLS)?;
    let sort = |dimensions: &mut [Vec<Bar>]| {
        dimensions.iter_mut().try_for_each(|bars| order::sort_bars(bars, context))
    };
    let (components, others) = dimensions.split_at_mut(1);
    both(count, || sort(components), || sort(others))?;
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
) -> Result<Vec<Vec<Bar>>, Halt> {
    let dim = lattice.dim();
    let loops = dim == 3 && wanted(1);
    let (lowest, highest) = (loops || wanted(0), loops || dim > 1 && wanted(dim - 1));
    let gradient = Gradient::new(lattice, &values, context)?;
    let times = |dim| gradient.times(dim, &values, 1.0, &[], context);
    let births = |wanted: bool, side| {
        wanted.then(|| basins::births(&gradient, side, &values, context)).transpose()
    };
    let (edges, (squares, low_births, high_births)) = both(
        lattice.len(),
        || times(1),
        || {
            let squares = (dim == 3).then(|| times(2)).transpose()?;
            Ok((squares, births(lowest, Side::Below)?, births(highest, Side::Above)?))
        },
    )?;
    drop(values);
    let facets = squares.as_ref().unwrap_or(&edges);
    let joins =
        |wanted: bool, side| wanted.then(|| basins::joins(&gradient, side, context)).transpose();
    let (low_joins, high_joins) =
        both(lattice.len(), || joins(lowest, Side::Below), || joins(highest, Side::Above))?;
    let gradient = loops.then_some(gradient);
    let graph = |parts: Option<_>, values, side: Side| {
        let times = Times { values, sign: side.sign() };
        parts.map(|(births, joins)| Graph::new(births, joins, times, context)).transpose()
    };
    let graphs = both(
        lattice.len(),
        || graph(low_births.zip(low_joins), &edges, Side::Below),
        || graph(high_births.zip(high_joins), facets, Side::Above),
    )?;
    let [below, mut above] = elder::merge(graphs.into(), dim == 2, context)?;
    reverse_time(&mut above.bars);
    let mut dimensions = vec![Vec::new(); dim];
    if let Some((gradient, squares)) = gradient.zip(squares) {
        let (edges, squares) = both(
            lattice.len(),
            || unpaired(&gradient, 1, edges, &below.merges, context),
            || unpaired(&gradient, 2, squares, &above.merges, context),
        )?;
        dimensions[1] = tunnels(&gradient, &edges, &squares, field, context)?;
    }
    dimensions[dim - 1] = above.bars;
    dimensions[0] = below.bars;
    Ok(dimensions)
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
