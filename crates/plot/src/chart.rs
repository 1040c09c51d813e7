//! A framed plot with two axes and a legend.

use crate::Figure;
use crate::axis::Axis;
use crate::canvas::{Anchor, Canvas, INK, Point, shorten, text_width};
use crate::palette::Style;

pub(crate) const TICK: f64 = 4.0;
/// The side of a square plot, in pixels.
pub(crate) const SIDE: f64 = 320.0;

/// A plot whose top left corner is the origin of its canvas.
pub(crate) struct Chart {
    pub(crate) canvas: Canvas,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

/// How a legend shows a series.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Marker,
    Line,
    Both,
}

impl Chart {
    pub(crate) fn new(x: Axis, y: Axis, [width, height]: Point) -> Self {
        Self { canvas: Canvas::default(), x, y, width, height }
    }

    /// The map from values to pixels.
    pub(crate) fn place(&self) -> impl Fn(Point) -> Point + Copy + use<> {
        let Self { x, y, width, height, .. } = *self;
        move |[a, b]| [x.share(a) * width, (1.0 - y.share(b)) * height]
    }

    pub(crate) fn frame(&mut self) {
        let Self { width, height, .. } = *self;
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]];
        self.canvas.lines([corners], INK, 0.8, "none");
    }

    /// Draws the frame, with round ticks and a name on each axis.
    pub(crate) fn axes(&mut self, x_name: &str, y_name: &str) {
        self.frame();
        self.bottom_axis(self.x_ticks(), x_name);
        self.left_axis(self.y_ticks(), y_name);
    }

    /// Round values along x, in pixels, as many as their labels leave room for.
    pub(crate) fn x_ticks(&self) -> Vec<(f64, String)> {
        let labels = self.x.ticks(self.width / 45.0).into_iter();
        let widest = labels.map(|(_, label)| text_width(&label)).fold(33.0, f64::max);
        let ticks = self.x.ticks(self.width / (widest + 12.0)).into_iter();
        ticks.map(|(value, label)| (self.x.share(value) * self.width, label)).collect()
    }

    pub(crate) fn y_ticks(&self) -> Vec<(f64, String)> {
        let ticks = self.y.ticks(self.height / 45.0).into_iter();
        ticks.map(|(value, label)| ((1.0 - self.y.share(value)) * self.height, label)).collect()
    }

    pub(crate) fn bottom_axis(&mut self, ticks: Vec<(f64, String)>, name: &str) {
        let y = self.height;
        self.canvas.lines(ticks.iter().map(|&(x, _)| [[x, y], [x, y + TICK]]), INK, 0.8, "none");
        for (x, label) in ticks {
            self.canvas.text([x, y + 14.0], Anchor::Middle, 1.0, &label);
        }
        self.canvas.text([self.width / 2.0, y + 34.0], Anchor::Middle, 1.0, &shorten(name, 50));
    }

    pub(crate) fn left_axis(&mut self, ticks: Vec<(f64, String)>, name: &str) {
        self.canvas.lines(ticks.iter().map(|&(y, _)| [[-TICK, y], [0.0, y]]), INK, 0.8, "none");
        let widest = ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        for (y, label) in ticks {
            self.canvas.text([-TICK - 3.0, y], Anchor::End, 1.0, &label);
        }
        let at = [-widest - 22.0, self.height / 2.0];
        self.canvas.upright_text(at, Anchor::Middle, 1.0, &shorten(name, 50));
    }

    /// Lists series to the right of all that is drawn so far.
    pub(crate) fn legend(&mut self, entries: &[(Key, Style, String)]) {
        let left = self.canvas.bounds()[2].max(self.width) + 12.0;
        let indent =
            if entries.iter().all(|entry| matches!(entry.0, Key::Marker)) { 14.0 } else { 28.0 };
        for (row, (key, style, name)) in entries.iter().enumerate() {
            let y = 8.0 + 18.0 * row as f64;
            if row == Style::DISTINCT {
                let rest = format!("and {} more", entries.len() - row);
                return self.canvas.text([left + indent, y], Anchor::Start, 1.0, &rest);
            }
            if let Key::Line | Key::Both = key {
                self.canvas.lines([[[left, y], [left + 22.0, y]]], style.colour, 1.8, style.dashes);
            }
            if let Key::Marker | Key::Both = key {
                let x = left + if let Key::Both = key { 11.0 } else { 4.0 };
                self.canvas.markers([[x, y]], style.marker, style.colour, 3.8);
            }
            self.canvas.text([left + indent, y], Anchor::Start, 1.0, &shorten(name, 40));
        }
    }

    pub(crate) fn finish(self) -> Figure {
        Figure { canvas: self.canvas, middle: self.width / 2.0 }
    }
}

/// The radius of markers that leaves `count` of them mostly apart.
pub(crate) fn marker_radius(count: usize) -> f64 {
    (14.0 / (count as f64).powf(0.29)).clamp(0.7, 3.4)
}
