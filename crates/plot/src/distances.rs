//! A matrix of distances, as colours or as a map.

use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud, classical_mds, square};
use lamph_runtime::Context;

use crate::axis::Axis;
use crate::canvas::{Anchor, shorten};
use crate::chart::{Chart, TICK};
use crate::error::check_count;
use crate::heat::Field;
use crate::{Error, Figure, Scatter, admit_marks};

/// The items in the plane by classical multidimensional scaling, with one of `labels` each, or none.
///
/// # Errors
///
/// If a distance is infinite, the labels are not one for each item, or the work is halted.
pub fn mds_map(
    distances: &DistanceMatrix,
    labels: &[String],
    context: &Context,
) -> Result<Figure, Error> {
    let map = classical_mds(distances, 2, context)?;
    let points = PointCloud::new(map.transpose().as_slice().to_vec(), 2)?;
    Scatter { axes: ["MDS 1", "MDS 2"], labels, ..Scatter::new(&points) }.draw()
}

/// The `distances` as colours. Infinite ones are left blank.
///
/// `names` has a name for each row, or is empty. A run of rows with one name is marked as a block,
/// so a large matrix is best given the labels of its classes.
///
/// # Errors
///
/// If the names are not one for each row, or the work is halted.
pub fn distance_matrix(
    distances: &DistanceMatrix,
    names: &[String],
    context: &Context,
) -> Result<Figure, Error> {
    const SIDE: f64 = 380.0;
    let n = distances.len();
    let distances = &square(distances, context)?;
    admit_marks(distances.len(), 1)?;
    let whole = Axis::over([0.0, n as f64]).of_counts();
    let mut chart = Chart::new(whole, whole, [SIDE; 2]);
    let scale = Axis::over(distances.iter().copied());
    let extent = [[0.0, n as f64], [n as f64, 0.0]];
    chart.paint(&Field { values: distances, shape: [n, n], extent }, scale);

    let mut marks = Vec::new();
    let pixel = |row: f64| row / n as f64 * SIDE;
    if names.is_empty() {
        let rows = whole.ticks(7.0).into_iter().filter(|&(row, _)| row < n as f64);
        marks.extend(rows.map(|(row, label)| (pixel(row + 0.5), label)));
    } else {
        check_count("names", names.len(), n)?;
        let mut start = 0.0;
        for block in names.chunk_by(|a, b| a == b) {
            let size = pixel(block.len() as f64);
            if marks.last().is_none_or(|(last, _)| start + size / 2.0 - last >= 11.0) {
                marks.push((start + size / 2.0, shorten(&block[0], 36)));
            }
            if block.len() > 1 && size > 8.0 {
                let edges = [start, start + size].into_iter();
                let lines = edges.flat_map(|at| [[[at, 0.0], [at, SIDE]], [[0.0, at], [SIDE, at]]]);
                chart.canvas.lines(lines, "#fff", 0.8, "none");
            }
            start += size;
        }
    }
    let size = if marks.len() > 24 { 0.8 } else { 1.0 };
    for (at, name) in marks {
        chart.canvas.text([-TICK - 2.0, at], Anchor::End, size, &name);
        chart.canvas.upright_text([at, SIDE + TICK + 2.0], Anchor::End, size, &name);
    }
    chart.frame();
    chart.colour_bar(scale, "Distance");
    Ok(chart.finish())
}
