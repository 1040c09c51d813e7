//! Which loops are real, and where.
//!
//! Λ-DTM proposes loops at several ψ ([`candidates`]). The length of a bar cannot judge them, as
//! chance gives bars as long as those of a faint ring. So each cycle is moved onto the ridge of the
//! points ([`curve`]), scored by how much denser that is than its inside ([`contrast`]), and the
//! score is set against the best that the same search finds in featureless clouds ([`null`]).

mod candidates;
mod contrast;
mod curve;
mod null;

use lamph_geometry::internal::scale_to;
use lamph_geometry::{PointCloud, voronoi};
use lamph_pipeline::{Error, batch};
use lamph_runtime::{Context, Purpose};
use serde::{Deserialize, Serialize};

use self::candidates::{Candidate, candidates, psis};
use self::null::Null;

const SEARCH: Purpose = Purpose { what: "the search for loops", remedy: "subsample the points" };

/// The settings of [`loops`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoopOptions {
    /// Loops are reported up to this p-value.
    pub level: f64,
    /// Decides the partitions and the simulated clouds.
    pub seed: u64,
    /// How many landmarks to use. By default none up to 6,000 points, and 2,000 above.
    pub landmarks: Option<usize>,
}

impl Default for LoopOptions {
    fn default() -> Self {
        Self { level: 0.05, seed: 0, landmarks: None }
    }
}

/// A loop that chance does not explain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loop {
    /// The birth of its longest bar in Λ-DTM.
    pub birth: f64,
    /// The death of that bar.
    pub death: f64,
    /// The ψ at which that bar was found.
    pub psi: usize,
    /// The chance that a featureless cloud shows a loop as clear, anywhere and at any ψ.
    pub p_value: f64,
    /// The centre of the outline.
    pub centre: Vec<f64>,
    /// The outline: rows of the input, in turn around the loop.
    pub rows: Vec<usize>,
}

/// What [`loops`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loops {
    /// The significant loops, clearest first.
    pub loops: Vec<Loop>,
    /// The number of landmarks, if any were used.
    pub landmarks: Option<usize>,
}

/// The significant loops of a cloud, each once, with no parameter to tune.
///
/// # Errors
///
/// If the level is not between 0 and 1, or the work is halted.
pub fn loops(
    points: &PointCloud,
    options: &LoopOptions,
    context: &Context,
) -> Result<Loops, Error> {
    if !(options.level > 0.0 && options.level < 1.0) {
        return Err(Error::Level(options.level));
    }
    // Its row and room to sort that, and the distinct copy in a vector that grows by doubling.
    let each = 2 * (size_of::<usize>() + points.dim() * size_of::<f64>());
    let _points = context.reserve_each(points.len(), each, SEARCH)?;
    let (rows, scale, distinct) = distinct(points)?;
    let n = distinct.len();
    let landmarks = options.landmarks.or((n > 6000).then_some(2000)).filter(|&count| count < n);
    let mut found = Vec::new();
    for part in batch(&psis(n), context, |&psi, context| {
        candidates(&distinct, psi, options.seed, landmarks, context)
    }) {
        found.extend(part?.into_iter().filter(|one| one.contrast.best > 0.0));
    }
    if found.is_empty() {
        return Ok(Loops { loops: Vec::new(), landmarks });
    }
    let null = Null::simulate(n, points.dim(), options.seed, context)?;
    let describe = |one: Candidate| {
        let nodes = PointCloud::new(one.curve.nodes.as_slice().to_vec(), points.dim())?;
        let mut outline: Vec<usize> = Vec::new();
        for nearest in voronoi(&nodes, &distinct, &context.silent())? {
            outline.extend(Some(rows[nearest as usize]).filter(|row| !outline.contains(row)));
        }
        let centre = one.disc.centre.iter().map(|x| x / scale).collect();
        let p_value = null.p_value(one.contrast.best);
        Ok(Loop {
            birth: one.bar.birth,
            death: one.bar.death,
            psi: one.psi,
            p_value,
            centre,
            rows: outline,
        })
    };
    let loops =
        merge(found, |contrast| null.p_value(contrast) <= options.level).into_iter().map(describe);
    Ok(Loops { loops: loops.collect::<Result<_, Error>>()?, landmarks })
}

/// The distinct points, scaled by a power of two to about 1, with their rows and that scale. Copies
/// of a point are no further evidence. They are sorted, so the order of the rows changes nothing.
fn distinct(points: &PointCloud) -> Result<(Vec<usize>, f64, PointCloud), Error> {
    let mut rows: Vec<usize> = (0..points.len()).collect();
    rows.sort_by(|&a, &b| {
        points.point(a).partial_cmp(points.point(b)).unwrap_or(std::cmp::Ordering::Equal)
    });
    rows.dedup_by(|a, b| points.point(*a) == points.point(*b));
    let scale =
        scale_to(points.coordinates().iter().fold(0.0, |largest, x| x.abs().max(largest)), 0);
    let coordinates = rows.iter().flat_map(|&row| points.point(row)).map(|x| x * scale).collect();
    Ok((rows, scale, PointCloud::new(coordinates, points.dim())?))
}

/// Keeps the clearest of the candidates that surround one hole, with the longest of their bars.
///
/// A loop within another is a second one only if it lies deep inside all the way round, and the
/// outer one still stands when judged by the collar between them.
fn merge(mut found: Vec<Candidate>, is_significant: impl Fn(f64) -> bool) -> Vec<Candidate> {
    found.retain(|one| is_significant(one.contrast.best));
    found.sort_by(|a, b| b.contrast.best.total_cmp(&a.contrast.best));
    let is_alike = |a: &Candidate, b: &Candidate| {
        (0.65..1.0 / 0.65).contains(&(a.disc.radius() / b.disc.radius()))
    };
    let same_hole = |a: &Candidate, b: &Candidate| {
        let (inner, outer) = if a.disc.radius() < b.disc.radius() { (a, b) } else { (b, a) };
        let deeper =
            |point: &[f64], least| outer.disc.locate(point).is_some_and(|(_, depth)| depth > least);
        let mut nodes = inner.curve.nodes.as_slice().chunks_exact(inner.disc.centre.len());
        deeper(inner.disc.centre.as_slice(), 0.0)
            && !(is_significant(outer.contrast.collar) && nodes.all(|node| deeper(node, 0.35)))
    };
    let mut kept: Vec<Candidate> = Vec::new();
    for one in found {
        match kept.iter_mut().find(|other| same_hole(other, &one)) {
            None => kept.push(one),
            Some(other)
                if is_alike(other, &one) && one.bar.persistence() > other.bar.persistence() =>
            {
                (other.bar, other.psi) = (one.bar, one.psi);
            }
            Some(_) => {}
        }
    }
    kept
}
