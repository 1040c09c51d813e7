//! Points in the plane.

use std::collections::BTreeMap;

use lamph_geometry::PointCloud;
use lamph_runtime::Context;

use crate::axis::Axis;
use crate::canvas::Anchor;
use crate::chart::{Chart, Key, marker_radius};
use crate::error::check_count;
use crate::heat::Field;
use crate::palette::{Marker, Style};
use crate::{Error, Figure, admit_marks};

/// The nodes along each side of the grid behind the points: one for every two or three pixels.
const SAMPLES: usize = 160;
/// How far that grid reaches beyond the points, as a share of their greatest extent.
const GRID_MARGIN: f64 = 0.1;

/// The first two coordinates of a cloud, at one scale on both axes.
///
/// ```
/// use lamph_plot::geometry::PointCloud;
/// use lamph_plot::{Outline, Scatter};
///
/// let points = PointCloud::from_rows([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?;
/// let outlines = [Outline { name: "Loop 1".into(), rows: vec![0, 1, 2] }];
/// let figure = Scatter { outlines: &outlines, ..Scatter::new(&points) }.draw()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Scatter<'a> {
    /// The points.
    pub points: &'a PointCloud,
    /// The names of the horizontal and the vertical axis.
    pub axes: [&'a str; 2],
    /// A label for each point, which gives it its colour and marker; or none at all.
    pub labels: &'a [String],
    /// Lines to draw over the points.
    pub outlines: &'a [Outline],
    /// Whether each of those has its number, from 1, written above it.
    pub numbered: bool,
}

/// A closed line through points of a [`Scatter`], such as the cycle of a loop.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outline {
    /// Its entry in the legend.
    pub name: String,
    /// Its rows in turn.
    pub rows: Vec<usize>,
}

impl<'a> Scatter<'a> {
    /// The points alone, on axes called x and y.
    pub fn new(points: &'a PointCloud) -> Self {
        Self { points, axes: ["x", "y"], labels: &[], outlines: &[], numbered: false }
    }

    /// Draws the figure.
    ///
    /// # Errors
    ///
    /// If the labels are not one for each point, or an outline has a row that is not there.
    pub fn draw(&self) -> Result<Figure, Error> {
        self.validate()?;
        Ok(self.paint(None))
    }

    /// The nodes at which [`draw_over`](Self::draw_over) needs the values of a function.
    ///
    /// # Errors
    ///
    /// If the points are not in the plane.
    pub fn grid(&self) -> Result<PointCloud, Error> {
        (self.points.dim() == 2).ok_or(Error::NotPlanar(self.points.dim()))?;
        let mut axes = self.points.axes(SAMPLES);
        for (axis, frame) in axes.iter_mut().zip(self.frame(GRID_MARGIN)) {
            (axis.low, axis.high) = (frame.low, frame.high);
        }
        Ok(PointCloud::grid(&axes, &Context::default())?)
    }

    /// Draws the figure over a heat map of a function called `name`, such as the points' filter
    /// function, from its `values` on the [`grid`](Self::grid).
    ///
    /// # Errors
    ///
    /// As [`draw`](Self::draw), and if the values are not one for each node.
    pub fn draw_over(&self, values: &[f64], name: &str) -> Result<Figure, Error> {
        self.validate()?;
        check_count("values of the function", values.len(), SAMPLES * SAMPLES)?;
        // The grid comes column by column.
        let by_row = Vec::from_fn(values.len(), |at| values[at % SAMPLES * SAMPLES + at / SAMPLES]);
        // Each node is the middle of its cell.
        let half_cell = 0.5 / (SAMPLES - 1) as f64;
        let frame = self.frame(GRID_MARGIN).map(|axis| axis.padded(half_cell, half_cell));
        let extent = frame.map(|axis| [axis.low, axis.high]);
        Ok(self.paint(Some((Field { values: &by_row, shape: [SAMPLES; 2], extent }, name))))
    }

    fn paint(&self, function: Option<(Field, &str)>) -> Figure {
        const LONG_SIDE: f64 = 380.0;
        let [x, y] =
            function.map_or_else(|| self.frame(0.04), |(field, _)| field.extent.map(Axis::over));
        let size =
            [x, y].map(|axis| (axis.radius() / x.radius().max(y.radius()) * LONG_SIDE).round());
        let mut chart = Chart::new(x, y, size);
        let place = chart.place();
        let at = |row: usize| place(self.position(row));
        let radius = marker_radius(self.points.len());
        let all = || (0..self.points.len()).map(at);
        if let Some((field, name)) = &function {
            let scale = Axis::over(field.values.iter().copied());
            chart.paint(field, scale);
            chart.colour_bar(scale, name);
        }

        let mut legend = Vec::new();
        if !self.labels.is_empty() {
            let mut classes = BTreeMap::<&str, Vec<usize>>::new();
            for (row, label) in self.labels.iter().enumerate() {
                classes.entry(label).or_default().push(row);
            }
            legend.extend(
                classes.keys().enumerate().map(|(at, &l)| (Key::Marker, Style::of(at), l.into())),
            );
            // The largest class goes first, so that it does not bury the others.
            let mut classes: Vec<_> = classes.into_values().enumerate().collect();
            classes.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
            for (series, rows) in classes {
                let Style { marker, colour, .. } = Style::of(series);
                chart.canvas.markers(rows.into_iter().map(at), marker, colour, radius);
            }
        } else if function.is_some() {
            chart.canvas.markers(all(), Marker::Disc, "#000", radius * 0.45 + 0.35);
            chart.canvas.markers(all(), Marker::Disc, "#fff", radius * 0.45);
        } else {
            let colour = if self.outlines.is_empty() { Style::of(0).colour } else { "#999" };
            chart.canvas.markers(all(), Marker::Disc, colour, radius);
        }
        for outline in self.outlines {
            let style = Style { dashes: "none", ..Style::of(legend.len()) };
            let rows = outline.rows.iter().chain(outline.rows.first());
            chart.canvas.lines([rows.copied().map(at)], style.colour, 1.8, "none");
            legend.push((Key::Line, style, outline.name.clone()));
        }
        for (number, outline) in (1..).zip(self.outlines).filter(|_| self.numbered) {
            let corners = outline.rows.iter().copied().map(at);
            if let Some([x, y]) = corners.min_by(|a, b| a[1].total_cmp(&b[1])) {
                chart.canvas.text([x, y - 8.0], Anchor::Middle, 1.0, &format!("{number}"));
            }
        }
        chart.axes(self.axes[0], if self.points.dim() > 1 { self.axes[1] } else { "" });
        chart.legend(&legend);
        chart.finish()
    }

    fn validate(&self) -> Result<(), Error> {
        let points = self.points.len();
        if !self.labels.is_empty() {
            check_count("labels", self.labels.len(), points)?;
        }
        let steps: usize = self.outlines.iter().map(|outline| outline.rows.len()).sum();
        // Each label may be a series of its own.
        admit_marks(points + steps + SAMPLES * SAMPLES, 1 + self.labels.len())?;
        let mut rows = self.outlines.iter().flat_map(|outline| &outline.rows);
        rows.find(|&&row| row >= points)
            .map_or(Ok(()), |&row| Err(Error::RowOutOfRange { row, points }))
    }

    fn position(&self, row: usize) -> [f64; 2] {
        let point = self.points.point(row);
        [point[0], point.get(1).copied().unwrap_or(0.0)]
    }

    /// Ranges of the data's own shape, though never a sliver, with a share of the longer to spare.
    fn frame(&self, margin: f64) -> [Axis; 2] {
        let values = |axis: usize| (0..self.points.len()).map(move |row| self.position(row)[axis]);
        let axes = [0, 1].map(|axis| Axis::over(values(axis)));
        let flat = |axis: usize| values(axis).all(|value| value == self.position(0)[axis]);
        // The range that is made up for a single value must not set the scale.
        let radii = [0, 1]
            .map(|axis| if flat(axis) && !flat(1 - axis) { 0.0 } else { axes[axis].radius() });
        let radius = radii[0].max(radii[1]);
        [0, 1].map(|axis| {
            let middle = if flat(axis) { self.position(0)[axis] } else { axes[axis].middle() };
            let reach = radii[axis].max(radius / 3.0) + radius * (2.0 * margin);
            Axis::over([(middle - reach).max(f64::MIN), (middle + reach).min(f64::MAX)])
        })
    }
}
