//! How much denser the points are all along a closed curve than inside it.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector, DVectorView};

use super::curve::{Curve, NODES, nearest};

/// Half-widths of the band along the curve, in radii.
const WIDTHS: [f64; 3] = [0.1, 0.2, 0.35];
/// The inside starts this many half-widths in.
const MARGIN: f64 = 1.3;
/// The depth in radii of the collar: the part of the inside that a nested loop leaves empty.
const COLLAR: f64 = 0.4;
/// A band must be this many times denser than the inside to count at all. It absorbs the error in
/// their areas, which would otherwise become significant in a large cloud.
const LEAST_RATIO: f64 = 1.25;
/// The log-likelihood ratio at which a stretch of the band is taken to be a gap.
const GAP: f64 = 10.0;
const SECTORS: usize = 12;

/// A curve, flattened into the plane of its first harmonic.
#[derive(Debug, Clone)]
pub(super) struct Disc {
    pub(super) centre: DVector<f64>,
    plane: DMatrix<f64>,
    /// The nodes in the plane, and the normals there that point inwards.
    axes: [[f64; NODES]; 2],
    normals: [[f64; 2]; NODES],
    perimeter: f64,
    area: f64,
    /// How far from the plane a point may be and still lie on the curve.
    thickness: f64,
}

/// Log-likelihood ratios of a denser band against an even density; 0 if there is no loop.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Contrast {
    /// The best over all widths, against the whole inside or its collar.
    pub(super) best: f64,
    /// The best against the collar.
    pub(super) collar: f64,
}

impl Disc {
    pub(super) fn new(curve: &Curve) -> Option<Self> {
        let [cosine, sine] = curve.harmonic(1);
        let centre = curve.centre();
        let first = cosine.try_normalize(0.0)?;
        let second = (&sine - &first * first.dot(&sine)).try_normalize(1e-6 * cosine.norm())?;
        let plane = DMatrix::from_columns(&[first, second]);
        let (axes, normals) = ([[0.0; NODES]; 2], [[0.0; 2]; NODES]);
        let mut disc =
            Self { centre, plane, axes, normals, perimeter: 0.0, area: 0.0, thickness: 0.0 };
        for (node, point) in curve.nodes.as_slice().chunks_exact(curve.nodes.nrows()).enumerate() {
            let ([x, y], height) = disc.project(point);
            (disc.axes[0][node], disc.axes[1][node], disc.thickness) =
                (x, y, disc.thickness.max(height));
        }
        let [xs, ys] = disc.axes;
        for node in 0..NODES {
            let (before, after) = ((node + NODES - 1) % NODES, (node + 1) % NODES);
            let (dx, dy) = (xs[after] - xs[before], ys[after] - ys[before]);
            let length = (dx * dx + dy * dy).sqrt();
            disc.normals[node] = [-dy / length, dx / length];
            disc.perimeter += length / 2.0;
            disc.area += (xs[node] * dy - ys[node] * dx) / 4.0;
        }
        disc.thickness += 0.35 * disc.radius();
        // A curve that crosses itself, or nearly collapses, has no inside to speak of.
        (4.0 * PI * disc.area > 0.4 * disc.perimeter.powi(2)).then_some(disc)
    }

    /// The radius of a circle with the same ratio of area to perimeter.
    pub(super) fn radius(&self) -> f64 {
        2.0 * self.area / self.perimeter
    }

    /// A point's place in the plane, and its distance from the plane.
    fn project(&self, point: &[f64]) -> ([f64; 2], f64) {
        let (mut place, mut square) = ([0.0; 2], 0.0);
        for (axis, offset) in DVectorView::from(point)
            .iter()
            .zip(&self.centre)
            .map(|(x, centre)| x - centre)
            .enumerate()
        {
            place = [
                place[0] + offset * self.plane[(axis, 0)],
                place[1] + offset * self.plane[(axis, 1)],
            ];
            square += offset * offset;
        }
        (place, (square - place[0] * place[0] - place[1] * place[1]).max(0.0).sqrt())
    }

    /// A point's nearest node, and its depth inside the curve in radii (negative outside).
    ///
    /// Inside, points count up to a height that grows with their depth, so that a loop drawn on a
    /// curved surface does not seem to be empty.
    pub(super) fn locate(&self, point: &[f64]) -> Option<(usize, f64)> {
        let (place, height) = self.project(point);
        let (node, square) = nearest(&self.axes, &place);
        let across: f64 = (0..2)
            .map(|axis| (place[axis] - self.axes[axis][node]) * self.normals[node][axis])
            .sum();
        // The way to the nearest node also runs along the curve, by at most half a step.
        let beyond = (square - (0.6 * self.perimeter / NODES as f64).powi(2)).max(0.0).sqrt();
        let depth = across.abs().max(beyond).copysign(across);
        (height <= self.thickness + depth.max(0.0)).then_some((node, depth / self.radius()))
    }

    /// The area deeper than `depth` radii, by Steiner's formula.
    fn area_within(&self, depth: f64) -> f64 {
        let depth = depth * self.radius();
        self.area - self.perimeter * depth + PI * depth * depth
    }

    pub(super) fn contrast<'a>(&self, points: impl Iterator<Item = &'a [f64]>) -> Contrast {
        let located: Vec<_> = points
            .filter_map(|point| self.locate(point))
            .filter(|&(_, depth)| depth > -WIDTHS[2])
            .collect();
        let deeper = |least: f64| {
            (
                located.iter().filter(|&&(_, depth)| depth > least).count() as f64,
                self.area_within(least),
            )
        };
        let mut contrast = Contrast::default();
        let core = deeper(COLLAR);
        for width in WIDTHS {
            let mut band = [0.0; NODES];
            located
                .iter()
                .filter(|(_, depth)| depth.abs() <= width)
                .for_each(|&(node, _)| band[node] += 1.0);
            let area = 2.0 * width * self.radius() * self.perimeter;
            let inside = deeper(MARGIN * width);
            contrast.best = contrast.best.max(evidence(&band, area, inside));
            if 1.5 * MARGIN * width < COLLAR {
                contrast.collar = contrast.collar.max(evidence(
                    &band,
                    area,
                    (inside.0 - core.0, inside.1 - core.1),
                ));
            }
        }
        Contrast { best: contrast.best.max(contrast.collar), ..contrast }
    }
}

/// The binomial log-likelihood ratio of the emptier half of the band against the inside, or 0 if
/// the band has a gap. Clusters strung round an empty middle thus show nothing, nor does an open arc.
fn evidence(band: &[f64; NODES], band_area: f64, (inside, inside_area): (f64, f64)) -> f64 {
    let mut sectors: Vec<f64> =
        band.chunks(NODES / SECTORS).map(|sector| sector.iter().sum()).collect();
    sectors.sort_by(f64::total_cmp);
    let weak: f64 = sectors[..SECTORS / 2].iter().sum();
    let total = weak + inside;
    let weighted = LEAST_RATIO * band_area / 2.0;
    let share = weighted / (weighted + inside_area);
    // Expected counts at a node: if the band is as dense as usual, and if it is like the inside.
    let usual = sectors[SECTORS / 2] * SECTORS as f64 / NODES as f64;
    let empty = (inside + 0.5) / inside_area * band_area / NODES as f64;
    if inside_area <= 0.0 || weak <= total * share || has_gap(band, usual, empty) {
        return 0.0;
    }
    let term = |count: f64, share: f64| {
        if count > 0.0 { count * libm::log(count / (total * share)) } else { 0.0 }
    };
    term(weak, share) + term(inside, 1.0 - share)
}

/// Whether a sector or more of the band is far likelier at the rate `empty` than at `usual`.
fn has_gap(band: &[f64; NODES], usual: f64, empty: f64) -> bool {
    let per_point = libm::log(empty / usual);
    (0..NODES).any(|start| {
        let ratios =
            (start..start + NODES / 2).map(|node| band[node % NODES] * per_point + usual - empty);
        let mut sum = 0.0;
        ratios.enumerate().any(|(last, ratio)| {
            sum += ratio;
            last + 1 >= NODES / SECTORS && sum > GAP
        })
    })
}
