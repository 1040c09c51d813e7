//! SVG elements in pixels, with y downward, and the box that holds them.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::palette::Marker;

pub(crate) const FONT_SIZE: f64 = 12.0;
pub(crate) const INK: &str = "#222";
pub(crate) const GUIDE: &str = "#888";

pub(crate) type Point = [f64; 2];

/// The part of a text that is at its position.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// Elements are put around the origin wherever they belong, and the page is then cut to fit, so
/// that nothing has to work out margins.
#[derive(Debug, Clone, Default)]
pub(crate) struct Canvas {
    elements: String,
    bounds: [f64; 4],
}

/// A distance in pixels, to the precision that can be seen.
fn px(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// About how wide `text` is at the usual size, erring on the wide side.
pub(crate) fn text_width(text: &str) -> f64 {
    let ems = text.chars().map(|c| match c {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ' ' | ':' | '/' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '\u{2e80}'.. => 1.0,
        'A'..='Z' | '−' | '+' | '=' | '<' | '>' | '&' | '#' => 0.8,
        _ => 0.64,
    });
    ems.sum::<f64>() * FONT_SIZE
}

/// `text`, without its middle if it has more than `limit` characters: names differ at their ends.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let len = text.chars().count();
    if len <= limit {
        return text.to_owned();
    }
    let start = text.chars().take(limit / 2);
    start.chain(['…']).chain(text.chars().skip(len + 1 - limit.div_ceil(2))).collect()
}

impl Canvas {
    pub(crate) fn elements(&self) -> &str {
        &self.elements
    }

    /// Left, top, right and bottom.
    pub(crate) fn bounds(&self) -> [f64; 4] {
        self.bounds
    }

    fn include(&mut self, [x, y]: Point) {
        let [left, top, right, bottom] = self.bounds;
        self.bounds = [left.min(x), top.min(y), right.max(x), bottom.max(y)];
    }

    /// Adds a line of text, centred vertically on `at`, at `scale` times the usual size.
    pub(crate) fn text(&mut self, at: Point, anchor: Anchor, scale: f64, text: &str) {
        self.label(at, anchor, scale, false, text);
    }

    /// Adds a line of text that reads upward.
    pub(crate) fn upright_text(&mut self, at: Point, anchor: Anchor, scale: f64, text: &str) {
        self.label(at, anchor, scale, true, text);
    }

    fn label(&mut self, [x, y]: Point, anchor: Anchor, scale: f64, upright: bool, text: &str) {
        let (width, size) = (text_width(text) * scale, FONT_SIZE * scale);
        let (name, before) = match anchor {
            Anchor::Start => ("start", 0.0),
            Anchor::Middle => ("middle", width / 2.0),
            Anchor::End => ("end", width),
        };
        for (along, across) in [(-before, -0.6 * size), (width - before, 0.6 * size)] {
            self.include(if upright { [x + across, y - along] } else { [x + along, y + across] });
        }
        let svg = &mut self.elements;
        _ = write!(svg, r#"<text x="{}" y="{}" text-anchor="{name}""#, px(x), px(y + 0.35 * size));
        if scale != 1.0 {
            _ = write!(svg, r#" font-size="{}""#, px(size));
        }
        if upright {
            _ = write!(svg, r#" transform="rotate(-90 {} {})""#, px(x), px(y));
        }
        svg.push('>');
        for c in text.chars() {
            match c {
                '&' => svg.push_str("&amp;"),
                '<' => svg.push_str("&lt;"),
                '>' => svg.push_str("&gt;"),
                // XML has no way to hold these.
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => svg.push(' '),
                _ => svg.push(c),
            }
        }
        svg.push_str("</text>\n");
    }

    /// Adds a line through each run of points.
    pub(crate) fn lines<R: IntoIterator<Item = Point>>(
        &mut self,
        runs: impl IntoIterator<Item = R>,
        colour: &str,
        width: f64,
        dashes: &str,
    ) {
        let mut path = String::new();
        for run in runs {
            let mut last = None;
            for point in run.into_iter().map(|point| point.map(px)) {
                if last != Some(point) {
                    self.include(point);
                    let command = if last.is_none() { 'M' } else { 'L' };
                    _ = write!(path, "{command}{} {}", point[0], point[1]);
                }
                last = Some(point);
            }
        }
        let stroke = format!(r#"stroke="{colour}" stroke-width="{}""#, px(width));
        self.path(
            &path,
            &format!(r#"fill="none" {stroke} stroke-linejoin="round" stroke-dasharray="{dashes}""#),
        );
    }

    /// Adds a polygon through which other things show.
    pub(crate) fn shade(&mut self, corners: impl IntoIterator<Item = Point>, colour: &str) {
        let mut path = String::new();
        for corner in corners {
            self.include(corner);
            _ = write!(
                path,
                "{}{} {}",
                if path.is_empty() { 'M' } else { 'L' },
                px(corner[0]),
                px(corner[1])
            );
        }
        self.path(&path, &format!(r#"fill="{colour}" fill-opacity="0.2""#));
    }

    /// Adds all of another canvas, with its origin here.
    pub(crate) fn insert(&mut self, other: &Self, [x, y]: Point) {
        let [left, top, right, bottom] = other.bounds;
        self.include([x + left, y + top]);
        self.include([x + right, y + bottom]);
        _ = write!(self.elements, "<g transform=\"translate({x} {y})\">\n{}</g>\n", other.elements);
    }

    /// Adds rectangles, each given by two opposite corners.
    pub(crate) fn boxes(&mut self, boxes: impl IntoIterator<Item = [Point; 2]>, colour: &str) {
        let mut path = String::new();
        for corners in boxes {
            corners.into_iter().for_each(|corner| self.include(corner));
            let [[left, top], [right, bottom]] = corners.map(|corner| corner.map(px));
            _ = write!(path, "M{left} {top}H{right}V{bottom}H{left}z");
        }
        // Smoothed edges would show as seams between neighbours.
        self.path(&path, &format!(r#"fill="{colour}" shape-rendering="crispEdges""#));
    }

    /// Adds a marker of about the given radius at each point that does not have one already.
    pub(crate) fn markers(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        marker: Marker,
        colour: &str,
        radius: f64,
    ) {
        let [r, wide, long] = [0.9, 1.15, 1.25].map(|factor| px(radius * factor));
        let shape = match marker {
            Marker::Disc => "h.01".to_owned(),
            Marker::Triangle => format!("m0-{long}l{wide} {}h-{}z", px(2.1 * radius), 2.0 * wide),
            Marker::Square => format!("m-{r}-{r}h{0}v{0}h-{0}z", 2.0 * r),
            Marker::Diamond => format!("m0-{long}l{long} {long}-{long} {long}-{long}-{long}z"),
        };
        let paint = match marker {
            Marker::Disc => format!(
                r#"fill="none" stroke="{colour}" stroke-width="{}" stroke-linecap="round""#,
                px(2.0 * radius)
            ),
            _ => format!(r#"fill="{colour}""#),
        };
        let (mut path, mut taken) = (String::new(), FxHashSet::default());
        for point in points {
            if taken.insert(point.map(|at| at.round() as i32)) {
                self.include(point);
                _ = write!(path, "M{:.1} {:.1}{shape}", point[0], point[1]);
                // Renderers slow down on one path that crosses itself too often.
                if taken.len() % 500 == 0 {
                    self.path(&std::mem::take(&mut path), &paint);
                }
            }
        }
        self.path(&path, &paint);
    }

    fn path(&mut self, path: &str, paint: &str) {
        if !path.is_empty() {
            _ = writeln!(self.elements, r#"<path {paint} d="{path}"/>"#);
        }
    }
}
