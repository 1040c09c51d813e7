//! Persistence diagrams and barcodes.

use lamph_persistence::{Bar, Diagram};

use crate::Figure;
use crate::axis::Axis;
use crate::canvas::{Anchor, GUIDE};
use crate::chart::{Chart, Key, SIDE, marker_radius};
use crate::palette::Style;

/// The axis of births and deaths, with a place beyond its finite values for each infinity in use.
struct Timeline {
    axis: Axis,
    finite: Axis,
    infinities: Vec<(f64, &'static str)>,
}

impl Timeline {
    fn of(diagram: &Diagram) -> Self {
        let ends = || diagram.bars().flat_map(|(_, bar)| [bar.birth, bar.death]);
        let mut infinities = vec![(f64::NEG_INFINITY, "−∞"), (f64::INFINITY, "∞")];
        let [below, above] = [0, 1].map(|side| ends().any(|end| end == infinities[side].0));
        infinities.retain(|&(end, _)| if end < 0.0 { below } else { above });
        let room = |infinite| if infinite { 0.15 } else { 0.04 };
        let finite = Axis::over(ends());
        Self { axis: finite.padded(room(below), room(above)), finite, infinities }
    }

    /// The value at which `end` is drawn.
    fn at(&self, end: f64) -> f64 {
        let reach = self.finite.padded(0.11, 0.11);
        end.clamp(reach.low, reach.high)
    }

    /// `ticks`, with those of `shown` that are in use in place of any within `gap` pixels of them.
    fn ticks(
        &self,
        mut ticks: Vec<(f64, String)>,
        shown: &[f64],
        gap: f64,
        pixel: impl Fn(f64) -> f64,
    ) -> Vec<(f64, String)> {
        for &(end, label) in self.infinities.iter().filter(|(end, _)| shown.contains(end)) {
            let at = pixel(self.at(end));
            ticks.retain(|(tick, _)| (tick - at).abs() > gap);
            ticks.push((at, label.to_owned()));
        }
        ticks
    }
}

fn count(bars: usize) -> String {
    if bars == 1 { "1 bar".to_owned() } else { format!("{bars} bars") }
}

fn homology(dim: usize) -> String {
    let subscript = |digit| char::from_u32('₀' as u32 + u32::from(digit - b'0'));
    ['H'].into_iter().chain(dim.to_string().bytes().filter_map(subscript)).collect()
}

/// The bars as points (birth, death) above the diagonal. Infinite deaths lie on a dashed line.
pub fn diagram(diagram: &Diagram) -> Figure {
    let time = Timeline::of(diagram);
    let mut chart = Chart::new(time.axis, time.axis, [SIDE; 2]);
    let place = chart.place();
    let at = |bar: Bar| place([time.at(bar.birth), time.at(bar.death)]);
    chart.canvas.lines([[[0.0, SIDE], [SIDE, 0.0]]], GUIDE, 0.8, "none");
    let guides = time.infinities.iter().map(|&(end, _)| match at(Bar::new(end, end)) {
        [x, y] if end < 0.0 => [[x, 0.0], [x, y]],
        [x, y] => [[0.0, y], [x, y]],
    });
    chart.canvas.lines(guides, GUIDE, 0.8, "4 3");

    let mut legend = Vec::new();
    let radius = marker_radius(diagram.bars().count());
    for (dim, bars) in diagram.dimensions().enumerate() {
        let style = Style::of(dim);
        // Long bars are what a reader looks for, so only those near the diagonal shrink in a crowd.
        let size = |bar: &Bar| {
            let [x, y] = at(*bar);
            ((SIDE - x - y) / SIDE * 24.0).round().min(8.0)
        };
        for bars in bars.chunk_by(|a, b| size(a) == size(b)).rev() {
            let radius = radius + (radius.max(2.8) - radius) * size(&bars[0]) / 8.0;
            chart.canvas.markers(bars.iter().copied().map(at), style.marker, style.colour, radius);
        }
        legend.push((Key::Marker, style, format!("{}, {}", homology(dim), count(bars.len()))));
    }
    chart.frame();
    let births = time.ticks(chart.x_ticks(), &[f64::NEG_INFINITY], 26.0, |t| place([t; 2])[0]);
    let deaths = time.ticks(chart.y_ticks(), &[f64::INFINITY], 14.0, |t| place([t; 2])[1]);
    chart.bottom_axis(births, "Birth");
    chart.left_axis(deaths, "Death");
    chart.legend(&legend);
    chart.finish()
}

/// The bars as lines, longest first: at most 60 of each dimension. Infinite ends have arrowheads.
pub fn barcode(diagram: &Diagram) -> Figure {
    const SHOWN: usize = 60;
    const WIDTH: f64 = 420.0;
    const GAP: f64 = 8.0;
    let time = Timeline::of(diagram);
    let mut chart = Chart::new(time.axis, time.axis, [WIDTH, 0.0]);
    let x = |end: f64| time.axis.share(time.at(end)) * WIDTH;
    let top_dim = diagram.bars().map(|(dim, _)| dim).max().unwrap_or(0);
    let panels = diagram
        .dimensions()
        .enumerate()
        .filter(|(dim, bars)| !bars.is_empty() || *dim <= top_dim.clamp(1, 3));
    for (dim, all) in panels.take(12) {
        let bars = &all[..all.len().min(SHOWN)];
        let top = chart.height;
        let pitch = (180.0 / bars.len() as f64).min(10.0);
        let height = (pitch * bars.len() as f64 + 2.0 * GAP).max(36.0);
        let first = top + (height - pitch * (bars.len() as f64 - 1.0)) / 2.0;
        let rows = bars.iter().zip(0..).map(|(bar, row)| (bar, first + pitch * f64::from(row)));
        let colour = Style::of(dim).colour;
        let lines = rows.clone().map(|(bar, y)| {
            let start = x(bar.birth);
            [[start, y], [x(bar.death).max(start + 0.5), y]]
        });
        chart.canvas.lines(lines, colour, (0.65 * pitch).min(3.0), "none");
        let ends = rows.flat_map(|(bar, y)| [(bar.birth, y), (bar.death, y)]);
        let arrowheads = ends.filter(|(end, _)| end.is_infinite()).map(|(end, y)| {
            let tip = x(end);
            let back = x(end) - 6.0 * end.signum();
            [[back, y - 3.5], [tip, y], [back, y + 3.5]]
        });
        chart.canvas.lines(arrowheads, colour, 1.6, "none");

        let middle = top + height / 2.0;
        let note = match all.len() {
            ..=SHOWN => count(all.len()),
            len => format!("longest {SHOWN} of {len}"),
        };
        chart.canvas.text([-8.0, middle], Anchor::End, 1.1, &homology(dim));
        chart.canvas.text([WIDTH + 8.0, middle], Anchor::Start, 1.0, &note);
        chart.canvas.lines([[[0.0, top], [WIDTH, top]]], GUIDE, 0.6, "none");
        chart.height += height;
    }
    chart.frame();
    chart.bottom_axis(
        time.ticks(chart.x_ticks(), &[f64::NEG_INFINITY, f64::INFINITY], 26.0, x),
        "Filtration value",
    );
    chart.finish()
}
