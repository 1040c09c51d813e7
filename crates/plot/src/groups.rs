//! How groups of clouds differ.

use lamph_geometry::PointCloud;
use lamph_statistics::{Curve, Verdict};

use crate::axis::Axis;
use crate::canvas::{Anchor, Canvas, INK};
use crate::chart::{Chart, Key, marker_radius};
use crate::error::check_count;
use crate::palette::Style;
use crate::{Error, Figure, admit_marks};

const PANEL: [f64; 2] = [300.0, 220.0];
/// From the corner of one panel to that of the next.
const STEP: [f64; 2] = [390.0, 290.0];

/// Each group's mean curves in their bands, with a bar over the scales at which the groups part; and the
/// map of the clouds.
///
/// # Errors
///
/// If the parts of the verdict do not fit each other, as can only be if it was edited.
pub fn groups(verdict: &Verdict) -> Result<Figure, Error> {
    let samples: usize = verdict.curves.iter().map(|curve| curve.scales.len()).sum();
    admit_marks(verdict.map.len() + 3 * samples * verdict.groups.len(), verdict.groups.len())?;
    let mut panels = verdict.curves.iter().map(curves).collect::<Result<Vec<_>, _>>()?;
    panels.push(map(verdict)?);
    let key = |(at, group): (usize, &lamph_statistics::Group)| {
        (Style::of(at), format!("{} (n = {})", group.label, group.clouds))
    };
    let keys =
        verdict.groups.iter().enumerate().map(key).map(|(style, name)| (Key::Both, style, name));
    let keys = Vec::from_iter(keys);
    let mut canvas = Canvas::default();
    for ((at, mut panel), letter) in panels.into_iter().enumerate().zip(('a'..='z').cycle()) {
        panel.canvas.text([-46.0, -12.0], Anchor::Start, 1.3, &letter.to_string());
        if at == 1 {
            panel.legend(&keys);
        }
        canvas.insert(&panel.canvas, [(at % 2) as f64 * STEP[0], (at / 2) as f64 * STEP[1]]);
    }
    let figure = Figure { canvas, middle: PANEL[0].midpoint(STEP[0]) };
    Ok(figure.with_caption(&verdict.headline()))
}

fn curves(curve: &Curve) -> Result<Chart, Error> {
    let highest = curve.bands.iter().flat_map(|band| &band.high).copied().chain([0.0]);
    let x = Axis::over(curve.scales.iter().copied());
    let mut chart = Chart::new(x, Axis::over(highest).padded(0.02, 0.1), PANEL);
    let place = chart.place();
    let line = |values: &[f64]| {
        check_count("values in a curve", values.len(), curve.scales.len())?;
        Ok::<_, Error>(Vec::from_iter(
            curve.scales.iter().zip(values).map(|(&x, &y)| place([x, y])),
        ))
    };
    for (series, band) in curve.bands.iter().enumerate() {
        let around = line(&band.low)?.into_iter().chain(line(&band.high)?.into_iter().rev());
        chart.canvas.shade(around, Style::of(series).colour);
    }
    for (series, band) in curve.bands.iter().enumerate() {
        let Style { colour, dashes, .. } = Style::of(series);
        chart.canvas.lines([line(&band.mean)?], colour, 1.6, dashes);
    }
    // Each sample stands for half a step on either side.
    let half = PANEL[0] / curve.scales.len().max(2) as f64 / 2.0;
    let bar = |ends: &[f64; 2]| {
        let [from, to] = ends.map(|scale| place([scale, 0.0])[0]);
        [[(from - half).max(0.0), 4.0], [(to + half).min(PANEL[0]), 8.0]]
    };
    chart.canvas.boxes(curve.ranges.iter().map(bar), INK);
    chart.canvas.text([PANEL[0] / 2.0, -12.0], Anchor::Middle, 1.0, &curve.title());
    chart.axes("Scale", if curve.summary == "betti" { "Number" } else { "Height" });
    Ok(chart)
}

fn map(verdict: &Verdict) -> Result<Chart, Error> {
    let points = PointCloud::from_rows(verdict.map.iter().map(|cloud| cloud.position))?;
    let extents = [0, 1].map(|axis| Axis::over(points.iter().map(|point| point[axis])));
    // One scale for both axes, so that distances are true.
    let a_pixel = 1.1 * (extents[0].radius() / PANEL[0]).max(extents[1].radius() / PANEL[1]);
    let [x, y] = [0, 1].map(|at| {
        Axis::over([-1.0, 1.0].map(|side| extents[at].middle() + side * a_pixel * PANEL[at]))
    });
    let mut chart = Chart::new(x, y, PANEL);
    let place = chart.place();
    for (series, group) in verdict.groups.iter().enumerate() {
        let own = verdict.map.iter().filter(|cloud| cloud.label == group.label);
        let Style { marker, colour, .. } = Style::of(series);
        chart.canvas.markers(
            own.map(|cloud| place(cloud.position)),
            marker,
            colour,
            marker_radius(points.len()),
        );
    }
    let title =
        verdict.size.map_or("The diagrams".into(), |size| format!("The clouds, at {size} points"));
    chart.canvas.text([PANEL[0] / 2.0, -12.0], Anchor::Middle, 1.0, &title);
    chart.axes("MDS 1", "MDS 2");
    Ok(chart)
}
