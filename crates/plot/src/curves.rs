//! Functions of one variable.

use crate::axis::Axis;
use crate::canvas::Point;
use crate::chart::{Chart, Key};
use crate::error::check_count;
use crate::palette::Style;
use crate::{Error, Figure};

pub(crate) const SIZE: Point = [400.0, 260.0];

impl Chart {
    /// Draws a line through the points of each curve, and lists the curves if they have names.
    pub(crate) fn curves(&mut self, curves: &[(String, Vec<Point>)]) {
        let place = self.place();
        let mut legend = Vec::new();
        for (series, (name, points)) in curves.iter().enumerate() {
            let style = Style::of(series);
            let points: Vec<_> = points
                .iter()
                .copied()
                .filter(|p| p.iter().all(|v| v.is_finite()))
                .map(place)
                .collect();
            // Within one column of pixels only the extremes can be seen.
            let columns = points.chunk_by(|a, b| a[0].round() == b[0].round());
            let visible = columns.flat_map(|column| {
                let order = |a: &&Point, b: &&Point| a[1].total_cmp(&b[1]);
                let extremes = [column.iter().min_by(order), column.iter().max_by(order)];
                let middle = extremes.into_iter().filter(|_| column.len() > 2);
                [column.first()].into_iter().chain(middle).chain([column.last()]).flatten().copied()
            });
            self.canvas.lines([visible], style.colour, 1.8, style.dashes);
            if let [point] = points[..] {
                self.canvas.markers([point], style.marker, style.colour, 3.4);
            }
            legend.push((Key::Line, style, name.clone()));
        }
        if legend.iter().any(|(.., name)| !name.is_empty()) {
            self.legend(&legend);
        }
    }
}

/// Recall@k against k, for each named summary. A curve has one value for each of `ks`.
///
/// # Errors
///
/// If a curve has another length.
pub fn recall_curves<'a>(
    ks: &[usize],
    curves: impl IntoIterator<Item = (&'a str, &'a [f64])>,
) -> Result<Figure, Error> {
    let count = ks.len();
    let ks = || ks.iter().map(|&k| k as f64);
    let x = Axis::over(ks()).padded(0.02, 0.02).of_counts();
    let mut chart = Chart::new(x, Axis::over([0.0, 1.0]).padded(0.02, 0.02), SIZE);
    let curve = |(name, values): (&str, &[f64])| {
        check_count("values in a curve", values.len(), count)?;
        Ok((name.to_owned(), ks().zip(values).map(|(k, &recall)| [k, recall]).collect()))
    };
    chart.curves(&curves.into_iter().map(curve).collect::<Result<Vec<_>, Error>>()?);
    chart.axes("Neighbours retrieved, k", "Recall@k");
    Ok(chart.finish())
}
