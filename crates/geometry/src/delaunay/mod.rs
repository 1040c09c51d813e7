//! The Delaunay triangulation of points on a line, in the plane or in space.

mod cell;
mod double;
mod hilbert;
mod mesh;
mod predicates;
mod ridges;
mod rim;
mod walk;

use lamph_runtime::{BudgetVec, Context, Halt, Purpose};

pub use self::cell::{Cell, Side};
use self::mesh::{facet_slot, triangulate};
use self::predicates::{are_collinear, orientation};
pub use self::rim::rim;
pub use self::walk::{Stars, Walker};
use crate::internal::scale_to;
use crate::{Error, PointCloud};

const TRIANGULATION: Purpose =
    Purpose { what: "the Delaunay triangulation", remedy: "subsample the points" };

/// The predicates are exact unless a product of five differences overflows or vanishes. So the largest
/// coordinate is scaled to near 2 to this power, and all are made multiples of [`GRID`].
const SCALED_EXPONENT: i32 = 190;

/// 2⁻²⁰⁰. Only a coordinate under 1e-101 of the largest can be moved by rounding to it.
const GRID: f64 = f64::from_bits((1023 - 200) << 52);

/// Scaled coordinates. Those that are the same for all points are left out, and zeros fill the rest.
pub type Point = [f64; 3];

/// The squared distance, rounded as [`PointCloud`] rounds it.
#[inline(always)]
pub fn squared_distance(a: &Point, b: &Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

/// The cells of a triangulation, by the dimension that the points span.
#[derive(Debug)]
pub enum Cells {
    /// Each vertex is joined to the next.
    Path,
    /// The points lie in one plane, which may be tilted in space.
    Triangles(BudgetVec<Cell<3>>),
    /// They do not.
    Tetrahedra(BudgetVec<Cell<4>>),
}

/// The Delaunay triangulation of a cloud: no point is inside the circumsphere of any simplex.
///
/// The predicates are exact. Repeated points count once, as their first row. Points that lie on a line
/// or in a plane get edges or triangles. Where several lie on one empty sphere, as in a lattice, one of
/// their triangulations is chosen, the same for any order of the rows.
///
/// It takes about n log n time. Points along curves in space can have up to n² simplices.
///
/// ```
/// use lamph_geometry::{Context, Delaunay, PointCloud};
///
/// let kite = PointCloud::from_rows([[0.0, 0.0], [3.0, 1.0], [3.0, -1.0], [6.0, 0.0], [3.0, 1.0]])?;
/// let delaunay = Delaunay::new(&kite, &Context::default())?;
/// let mut triangles: Vec<_> = delaunay.simplices().collect();
/// triangles.sort();
/// assert_eq!(triangles, [[0, 1, 2], [1, 2, 3]]);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
#[derive(Debug)]
pub struct Delaunay {
    /// The distinct points, along a Hilbert curve, or along their line if they have one.
    points: BudgetVec<Point>,
    /// The first row of each.
    rows: BudgetVec<u32>,
    cells: Cells,
    /// The power of two that undoes the scaling.
    unit: f64,
    is_rounded: bool,
}

impl Delaunay {
    /// The most coordinates that points may have.
    pub const MAX_DIM: usize = 3;

    /// Triangulates `cloud`.
    ///
    /// # Errors
    ///
    /// If the points vary in more than three coordinates, or the work is halted.
    pub fn new(cloud: &PointCloud, context: &Context) -> Result<Self, Error> {
        let axes = Vec::from_iter(cloud.varying_axes());
        if axes.len() > Self::MAX_DIM {
            return Err(Error::TooManyAxes(axes.len()));
        }
        let ranges = axes.iter().map(|&axis| cloud.range(0..cloud.len(), axis));
        let largest = ranges.fold(0.0, |largest, (low, high)| high.max(-low).max(largest));
        let scale = scale_to(largest, SCALED_EXPONENT);
        let mut scaled = BudgetVec::<Point>::zeroed(cloud.len(), TRIANGULATION, context)?;
        let mut is_rounded = false;
        for (point, given) in scaled.iter_mut().zip(cloud.iter()) {
            for (x, &axis) in point.iter_mut().zip(&axes) {
                *x = on_grid(given[axis] * scale);
                is_rounded |= *x * scale.recip() != given[axis];
            }
        }
        let is_in_space = axes.len() == 3;
        let order = if is_in_space { hilbert::order::<3> } else { hilbert::order::<2> };
        let rows = order(&scaled, context)?;
        // There is room for the apex of a tilted plane.
        let mut points = BudgetVec::with_capacity(rows.len() + 1, TRIANGULATION, context)?;
        points.extend(rows.iter().map(|&row| scaled[row as usize]))?;
        drop(scaled);
        let mut this = Self { points, rows, cells: Cells::Path, unit: scale.recip(), is_rounded };
        this.cells = this.connect(is_in_space, context)?;
        Ok(this)
    }

    fn connect(&mut self, is_in_space: bool, context: &Context) -> Result<Cells, Halt> {
        let order = insertion_order(self.points.len(), context)?;
        let corner = |vertex: u32| &self.points[vertex as usize];
        let triangle = order.split_first_chunk().and_then(|(&[a, b], rest)| {
            let mut triangles = rest.iter().map(|&c| [a, b, c]);
            triangles.find(|triangle| !are_collinear(triangle.map(corner)))
        });
        let Some([a, b, c]) = triangle else {
            self.sort_along_line(context)?;
            return Ok(Cells::Path);
        };
        if !is_in_space {
            return triangulate(&self.points, [a, b, c], &order, context).map(Cells::Triangles);
        }
        let mut tetrahedra = order.iter().map(|&d| [a, b, c, d]);
        match tetrahedra.find(|tetrahedron| orientation(tetrahedron.map(corner)) != 0.0) {
            Some(first) => triangulate(&self.points, first, &order, context).map(Cells::Tetrahedra),
            None => self.tilted_plane([a, b, c], &order, context).map(Cells::Triangles),
        }
    }

    fn sort_along_line(&mut self, context: &Context) -> Result<(), Halt> {
        let pairs = self.points.iter().copied().zip(self.rows.iter().copied());
        let mut pairs = BudgetVec::collect(pairs, TRIANGULATION, context)?;
        pairs.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the coordinates are finite"));
        for (vertex, &(point, row)) in pairs.iter().enumerate() {
            self.points[vertex] = point;
            self.rows[vertex] = row;
        }
        Ok(())
    }

    /// To project the points onto their plane would round them. But with one more point off the plane,
    /// the tetrahedra are the cones over the triangles, as a sphere cuts the plane in a circle.
    fn tilted_plane(
        &mut self,
        [a, b, c]: [u32; 3],
        order: &[u32],
        context: &Context,
    ) -> Result<BudgetVec<Cell<3>>, Halt> {
        let [p, q, r] = [a, b, c].map(|vertex| self.points[vertex as usize]);
        let beyond_all = 2.0_f64.powi(SCALED_EXPONENT + 1);
        let moved = |axis| std::array::from_fn(|k| if k == axis { beyond_all } else { p[k] });
        let height = |point: &Point| orientation([&p, &q, &r, point]).abs();
        let highest = (0..3).map(moved).max_by(|x, y| height(x).total_cmp(&height(y)));
        let apex = self.points.len() as u32;
        self.points.extend(highest)?;
        let cones = triangulate(&self.points, [a, b, c, apex], order, context)?;
        self.points.pop();
        let base_slots = |cone: &Cell<4>| -> [usize; 3] {
            let slot = cone.slot_of(apex).expect("no cell is flat");
            std::array::from_fn(|k| facet_slot::<4>(slot, k))
        };
        let base_side = |side: Side| {
            let Some(cone) = cones.get(side.cell()) else { return Side::OUTSIDE };
            let slot = base_slots(cone).iter().position(|&slot| slot == side.slot());
            Side::new(side.cell(), slot.expect("the apex has the outside opposite it"))
        };
        let base = |cone: &Cell<4>| Cell {
            vertices: base_slots(cone).map(|slot| cone.vertices[slot]),
            across: base_slots(cone).map(|slot| base_side(cone.across[slot])),
        };
        BudgetVec::collect(cones.iter().map(base), TRIANGULATION, context)
    }

    /// The dimension that the points span, from 0 to 3.
    pub fn dim(&self) -> usize {
        match self.cells {
            Cells::Path => usize::from(self.points.len() > 1),
            Cells::Triangles(_) => 2,
            Cells::Tetrahedra(_) => 3,
        }
    }

    /// The simplices of that dimension, each as ascending rows of the cloud.
    pub fn simplices(&self) -> impl ExactSizeIterator<Item = Vec<usize>> {
        let count = match &self.cells {
            Cells::Path => self.points.len() - self.dim(),
            Cells::Triangles(cells) => cells.len(),
            Cells::Tetrahedra(cells) => cells.len(),
        };
        (0..count).map(|at| match &self.cells {
            Cells::Path => self.sorted_rows(&[at as u32, at as u32 + 1][..=self.dim()]),
            Cells::Triangles(cells) => self.sorted_rows(&cells[at].vertices),
            Cells::Tetrahedra(cells) => self.sorted_rows(&cells[at].vertices),
        })
    }
}

/// The triangulation as the layers above work on it. It may change in any release.
#[doc(hidden)]
impl Delaunay {
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// Whether a coordinate was so small beside the largest that it had to be rounded.
    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    /// The [`squared_distance`] between two vertices.
    #[inline(always)]
    pub fn square(&self, [a, b]: [u32; 2]) -> f64 {
        squared_distance(&self.points[a as usize], &self.points[b as usize])
    }

    /// The length, in the cloud's units, that has this scaled square.
    #[inline(always)]
    pub fn length(&self, square: f64) -> f64 {
        square.sqrt() * self.unit
    }

    pub fn sorted_rows(&self, vertices: &[u32]) -> Vec<usize> {
        let mut rows = Vec::from_iter(vertices.iter().map(|&v| self.rows[v as usize] as usize));
        rows.sort_unstable();
        rows
    }
}

#[inline(always)]
fn on_grid(x: f64) -> f64 {
    // A larger number is a multiple already, and dividing it could overflow.
    if x.abs() < GRID / f64::EPSILON { (x / GRID).round() * GRID } else { x }
}

/// Amenta, Choi and Rote's biased randomized order: rounds that grow eightfold, each along the curve.
/// Chance keeps the cavities small, and the curve keeps the walks short.
fn insertion_order(n: usize, context: &Context) -> Result<BudgetVec<u32>, Halt> {
    let first_round = n.ilog2() / 3;
    let round = |vertex: u32| {
        // The finalizer of SplitMix64, which needs no seed and has no pattern that a lattice shares.
        let bits = u64::from(vertex + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits.leading_zeros() / 3).min(first_round)
    };
    let mut order = BudgetVec::with_capacity(n, TRIANGULATION, context)?;
    for current in (0..=first_round).rev() {
        order.extend((0..n as u32).filter(|&vertex| round(vertex) == current))?;
    }
    Ok(order)
}
