//! The vectors of fitted summaries.

use lamph_vectorization::{Bins, Layout, Vectorizer};

use crate::axis::Axis;
use crate::canvas::{Anchor, GUIDE};
use crate::chart::{Chart, SIDE};
use crate::error::check_count;
use crate::heat::Field;
use crate::memory::{admit, admit_marks};
use crate::palette::Style;
use crate::{Error, Figure, curves};

/// One `vector` that `vectorizer` made: curves, a heat map or a single bar, as suits the summary.
///
/// # Errors
///
/// If the vector does not have the length that the vectorizer gives.
pub fn summary(vectorizer: &Vectorizer, vector: &[f64]) -> Result<Figure, Error> {
    check_count("values in the vector", vector.len(), vectorizer.features())?;
    admit_marks(vector.len(), 1)?;
    // A curve's points are listed, and one curve's again as pixels. A histogram is copied.
    admit(4 * size_of_val(vector))?;
    let scale = Axis::over(vector.iter().copied().chain([0.0]));
    let kind = vectorizer.settings();
    let name = kind.title();
    let chart = match vectorizer.layout() {
        Layout::Curves { grid, .. } => {
            let scale = if kind.is_count() { scale.of_counts() } else { scale };
            let is_layered = kind.parameters().layers.is_some();
            let layers = vector.chunks(grid.values().len()).zip(1..).map(|(layer, number)| {
                let points = grid.values().iter().zip(layer).map(|(&t, &value)| [t, value]);
                let legend = if is_layered { format!("Layer {number}") } else { String::new() };
                (legend, points.collect())
            });
            let mut chart =
                Chart::new(Axis::over(grid.range()), scale.padded(0.03, 0.05), curves::SIZE);
            chart.axes("Filtration value", name);
            chart.curves(&layers.take(Style::DISTINCT).collect::<Vec<_>>());
            chart
        }
        Layout::Image { birth, persistence } => {
            let mut chart = heat_map([birth, persistence], vector, scale, name);
            chart.axes("Birth", "Persistence");
            chart
        }
        Layout::Histogram(grid) => {
            let (cells, diagonal) = vector.split_at(grid.diagonal());
            // Blank cells show that they are empty better than the darkest colour would.
            let cells: Vec<_> =
                cells.iter().map(|&n| if n == 0.0 { f64::NAN } else { n }).collect();
            let scale = Axis::over(cells.iter().copied().chain([0.0])).of_counts();
            let mut chart = heat_map([grid.birth(), grid.death()], &cells, scale, name);
            let (low, high) = (chart.x.low.max(chart.y.low), chart.x.high.min(chart.y.high));
            let line = (low < high).then(|| [[low; 2], [high; 2]].map(chart.place()));
            chart.canvas.lines(line, GUIDE, 0.8, "none");
            let note = format!("Diagonal cell: {}", diagonal[0]);
            chart.canvas.text([SIDE - 8.0, SIDE - 14.0], Anchor::End, 1.0, &note);
            chart.axes("Birth", "Death");
            chart
        }
        Layout::Scalar => {
            let mut chart = Chart::new(scale.padded(0.0, 0.1), Axis::over([]), [SIDE, 40.0]);
            let bar = [[0.0, 0.25], [vector[0], 0.75]].map(chart.place());
            chart.canvas.boxes(vector[0].is_finite().then_some(bar), Style::of(0).colour);
            chart.canvas.text([SIDE + 8.0, 20.0], Anchor::Start, 1.0, &format!("{:.4}", vector[0]));
            chart.frame();
            chart.bottom_axis(chart.x_ticks(), name);
            chart
        }
    };
    Ok(chart.finish())
}

fn heat_map(bins: [&Bins; 2], values: &[f64], scale: Axis, name: &str) -> Chart {
    let extent = bins.map(Bins::range);
    let mut chart = Chart::new(Axis::over(extent[0]), Axis::over(extent[1]), [SIDE; 2]);
    chart.paint(&Field { values, shape: bins.map(Bins::count), extent }, scale);
    chart.colour_bar(scale, name);
    chart
}
