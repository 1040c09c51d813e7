//! The alpha filtration, as values on the simplices of the Delaunay triangulation.

use lamph_geometry::Delaunay;
use lamph_geometry::internal::{Cell, Cells, Side, enclosing_square};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::{Layer, SIMPLICES, SimplicialComplex};
use crate::Error;

impl SimplicialComplex {
    /// The Delaunay simplices, each at the diameter of the smallest ball around it.
    ///
    /// This is the Delaunay-Čech filtration. Bauer and Edelsbrunner (2017) proved that it has the
    /// diagram of the alpha and Čech filtrations, and unlike alpha's own values, these move no more
    /// than the points do. The vertices are rows of the cloud.
    ///
    /// ```
    /// use lamph_filtrations::geometry::{Delaunay, PointCloud};
    /// use lamph_filtrations::{Context, SimplicialComplex};
    ///
    /// let context = Context::default();
    /// let points = PointCloud::from_rows([[-4.0, 0.0], [4.0, 0.0], [0.0, 8.0]])?;
    /// let alpha = SimplicialComplex::alpha(&Delaunay::new(&points, &context)?, &context)?;
    /// assert_eq!(alpha.simplices(2).collect::<Vec<_>>(), [(vec![0, 1, 2], 10.0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or does not fit in memory.
    pub fn alpha(delaunay: &Delaunay, context: &Context) -> Result<Self, Error> {
        let n = delaunay.points().len();
        let mut builder = Builder { delaunay, layers: Vec::new(), context };
        builder.layers.push(Layer {
            values: BudgetVec::zeroed(n, SIMPLICES, context)?,
            faces: BudgetVec::new(SIMPLICES, context),
        });
        match delaunay.cells() {
            Cells::Path => {
                let ends = (1..n as u32).flat_map(|vertex| [vertex, vertex - 1]);
                builder.add_edges(BudgetVec::collect(ends, SIMPLICES, context)?)
            }
            Cells::Triangles(cells) => {
                let corners = cells.iter().flat_map(|cell| ascending(cell).vertices);
                builder.add_triangles(BudgetVec::collect(corners, SIMPLICES, context)?)
            }
            Cells::Tetrahedra(cells) => builder.add_tetrahedra(cells),
        }?;
        let mut layers = builder.layers;
        for value in layers.iter_mut().flat_map(|layer| layer.values.iter_mut()) {
            *value = delaunay.length(*value);
        }
        let rows = delaunay.rows().iter().map(|&row| row as usize);
        Ok(Self { labels: BudgetVec::collect(rows, SIMPLICES, context)?, layers })
    }
}

/// The cell with its vertices ascending, each still with the side opposite.
#[inline]
fn ascending<const N: usize>(cell: &Cell<N>) -> Cell<N> {
    let mut sorted = *cell;
    for (&vertex, &side) in cell.vertices.iter().zip(&cell.across) {
        let place = place_of(vertex, cell);
        sorted.vertices[place] = vertex;
        sorted.across[place] = side;
    }
    sorted
}

#[inline]
fn place_of<const N: usize>(vertex: u32, cell: &Cell<N>) -> usize {
    cell.vertices.iter().filter(|&&other| other < vertex).count()
}

/// Each step finds the faces of its simplices, has those added, and then adds its own layer.
struct Builder<'a> {
    delaunay: &'a Delaunay,
    /// With squared and scaled values.
    layers: Vec<Layer>,
    context: &'a Context,
}

impl Builder<'_> {
    fn add_tetrahedra(&mut self, cells: &[Cell<4>]) -> Result<(), Halt> {
        let on_hull = cells.iter().flat_map(|cell| cell.across).filter(|&s| s == Side::OUTSIDE);
        let triangles = 2 * cells.len() + on_hull.count() / 2;
        let mut corners = BudgetVec::with_capacity(3 * triangles, SIMPLICES, self.context)?;
        let mut faces = BudgetVec::<u32>::with_capacity(4 * cells.len(), SIMPLICES, self.context)?;
        for (index, cell) in cells.iter().enumerate() {
            let Cell { vertices, across } = ascending(cell);
            // The earlier of the two cells on a triangle makes it.
            for (place, side) in across.into_iter().enumerate() {
                if side.cell() < index {
                    let other = &cells[side.cell()];
                    faces.push(
                        faces[4 * side.cell() + place_of(other.vertices[side.slot()], other)],
                    )?;
                } else {
                    faces.push((corners.len() / 3) as u32)?;
                    corners.extend((0..3).map(|k| vertices[k + usize::from(k >= place)]))?;
                }
            }
            self.context.check()?;
        }
        self.add_triangles(corners)?;
        let value = |(cell, faces): (&Cell<4>, &[u32; 4])| {
            let square =
                |i: usize, j: usize| self.delaunay.square([cell.vertices[i], cell.vertices[j]]);
            let facets = faces.map(|face| self.layers[2].values[face as usize]);
            enclosing_square::<4>(square, facets.into_iter().fold(0.0, f64::max))
        };
        let values = cells.iter().zip(faces.as_chunks().0).map(value);
        let values = BudgetVec::collect(values, SIMPLICES, self.context)?;
        self.layers.push(Layer { values, faces });
        self.context.check()
    }

    /// From three ascending vertices for each.
    fn add_triangles(&mut self, corners: BudgetVec<u32>) -> Result<(), Halt> {
        let (faces, ends) = self.find_edges(corners.as_chunks().0)?;
        drop(corners);
        self.add_edges(ends)?;
        let value = |faces: &[u32; 3]| {
            let squares = faces.map(|face| self.layers[1].values[face as usize]);
            enclosing_square::<3>(
                |i, j| squares[3 - i - j],
                squares.into_iter().fold(0.0, f64::max),
            )
        };
        let values =
            BudgetVec::collect(faces.as_chunks().0.iter().map(value), SIMPLICES, self.context)?;
        self.layers.push(Layer { values, faces });
        self.context.check()
    }

    /// The faces of the triangles, and those of their distinct edges.
    fn find_edges(&self, triangles: &[[u32; 3]]) -> Result<(BudgetVec<u32>, BudgetVec<u32>), Halt> {
        let n = self.delaunay.points().len();
        let zeros = |len| BudgetVec::<u32>::zeroed(len, SIMPLICES, self.context);
        if 3 * triangles.len() > u32::MAX as usize {
            let needed = size_of_val(triangles);
            return Err(Halt::OutOfMemory { purpose: SIMPLICES, needed, available: None });
        }
        let edges = || triangles.iter().flat_map(|&[a, b, c]| [[b, c], [a, c], [a, b]]);
        // A counting sort of the places in `faces` by the lower end of their edge. Until an edge has its
        // index, its place holds its higher end.
        let mut faces = zeros(3 * triangles.len())?;
        let mut places = zeros(faces.len())?;
        let mut cursors = zeros(n + 1)?;
        edges().for_each(|[low, _]| cursors[low as usize + 1] += 1);
        (0..n).for_each(|vertex| cursors[vertex + 1] += cursors[vertex]);
        edges().enumerate().for_each(|(place, [low, high])| {
            faces[place] = high;
            places[cursors[low as usize] as usize] = place as u32;
            cursors[low as usize] += 1;
        });
        let mut ends = BudgetVec::new(SIMPLICES, self.context);
        // For each higher end, one more than the index of its latest edge.
        let mut latest = zeros(n)?;
        let mut start = 0;
        for (low, &end) in (0..).zip(&cursors[..n]) {
            let first = (ends.len() / 2) as u32;
            for &place in &places[start..end as usize] {
                let high = faces[place as usize];
                if latest[high as usize] <= first {
                    ends.extend([high, low])?;
                    latest[high as usize] = (ends.len() / 2) as u32;
                }
                faces[place as usize] = latest[high as usize] - 1;
            }
            start = end as usize;
            self.context.check()?;
        }
        Ok((faces, ends))
    }

    /// From the higher and the lower end of each.
    fn add_edges(&mut self, faces: BudgetVec<u32>) -> Result<(), Halt> {
        let values = faces.as_chunks().0.iter().map(|&ends| self.delaunay.square(ends));
        let values = BudgetVec::collect(values, SIMPLICES, self.context)?;
        self.layers.push(Layer { values, faces });
        Ok(())
    }
}
