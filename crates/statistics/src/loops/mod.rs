//! Which loops are real, and where.
//!
//! The [`search`] takes the bars of DTM at a few k, and [`chance`] judges them by death over birth. In
//! the [`plane`] the filtration is on the Delaunay edges, and in any other [`metric`] on all pairs. In many
//! dimensions the search is also made on the [`axes`] that are more than noise.

mod axes;
mod chance;
mod cloud;
mod labels;
mod matrix;
mod metric;
mod plane;
mod polygon;
mod search;

use lamph_filtrations::EdgeValues;
use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud};
use lamph_pipeline::{Error, random_rows};
use lamph_runtime::{BudgetVec, Context, Purpose};
use serde::{Deserialize, Serialize};

use self::cloud::Cloud;
use self::polygon::Census;
use self::search::Found;

const SEARCH: Purpose = Purpose { what: "the search for loops", remedy: "subsample the points" };

/// The settings of [`loops`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoopOptions {
    /// Loops are reported up to this p-value, which is at least 0.001.
    pub level: f64,
    /// Decides which points are the landmarks. Nothing else is random.
    pub seed: u64,
    /// Off the plane, the most points to search, by default [`LANDMARKS`](Self::LANDMARKS). In the plane
    /// all are.
    pub landmarks: Option<usize>,
}

impl Default for LoopOptions {
    fn default() -> Self {
        Self { level: 0.05, seed: 0, landmarks: None }
    }
}

impl LoopOptions {
    /// So many points take seconds.
    pub const LANDMARKS: usize = 6000;

    fn validate(&self) -> Result<(), Error> {
        if !(chance::LEAST_P..1.0).contains(&self.level) {
            return Err(Error::Level { level: self.level, least: chance::LEAST_P });
        }
        Ok((self.landmarks != Some(0)).ok_or(lamph_geometry::Error::NoLandmarks)?)
    }

    /// Thins `rows` at random, which leaves chance as it is. Returns their number, if any were dropped.
    fn thin(&self, rows: &mut Vec<usize>) -> Option<usize> {
        let count = Some(self.landmarks.unwrap_or(Self::LANDMARKS)).filter(|&m| m < rows.len())?;
        let mut chosen = random_rows(rows.len(), count, self.seed, 0);
        chosen.sort_unstable();
        *rows = chosen.into_iter().map(|at| rows[at]).collect();
        Some(count)
    }
}

/// A loop that chance does not explain.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loop {
    /// The birth of its bar in DTM: the length at which its wall closes.
    pub birth: f64,
    /// The death of that bar: about the width of the hole.
    pub death: f64,
    /// The neighbours of that DTM.
    pub k: usize,
    /// The chance that points with no loop show one as clear, anywhere and at any k. It is rounded up to
    /// one digit, and to 0.001.
    pub p_value: f64,
    /// The centre of the outline; empty for a matrix.
    pub centre: Vec<f64>,
    /// The outline: rows of the input, in turn around the loop.
    pub rows: Vec<usize>,
    /// In the plane, the area within the outline.
    pub area: Option<f64>,
    /// In the plane, the distinct points inside the outline.
    pub found: Option<usize>,
    /// In the plane, how many there would be at the density around it; or from [`loops_among`], with
    /// the labels shuffled.
    pub expected: Option<f64>,
    /// From [`loops_among`], the other points inside the outline.
    pub others: Option<usize>,
}

impl Loop {
    fn new(one: &Found, rows: &[usize]) -> Self {
        Self {
            birth: one.bar.birth,
            death: one.bar.death,
            k: one.k,
            p_value: chance::p_value(one.by_chance),
            centre: Vec::new(),
            rows: one.rows.iter().map(|&at| rows[at]).collect(),
            area: None,
            found: None,
            expected: None,
            others: None,
        }
    }
}

/// What [`loops`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loops {
    /// The significant loops, clearest first.
    pub loops: Vec<Loop>,
    /// The number of points that were searched, unless that is all of them.
    pub landmarks: Option<usize>,
}

/// The significant loops of a cloud, each once, with no parameter to tune.
///
/// # Errors
///
/// If the level is not from 0.001 to below 1, or the work is halted.
pub fn loops(
    points: &PointCloud,
    options: &LoopOptions,
    context: &Context,
) -> Result<Loops, Error> {
    options.validate()?;
    let cloud = Cloud::new(points, options, context)?;
    let found = if cloud.is_planar() {
        plane::loops(&cloud.points, options.level, context)?
    } else if cloud.points.dim() > axes::MOST + 1 {
        with_and_without_noise(&cloud.distances(context)?, options.level, context)?
    } else {
        metric::loops(&EdgeValues::new(cloud.points.clone()), options.level, context)?
    };
    Ok(Loops {
        loops: cloud.describe(&clearest_first(found), context)?,
        landmarks: cloud.landmarks,
    })
}

/// The loops of `points` in the plane that are holes in them alone, and not in the `others` too.
///
/// A loop must also be one that shuffling the labels does not explain, and has the greater of the two
/// p-values. So a tear in a tissue, or bare glass, is no exclusion of one kind of cell.
///
/// ```
/// use lamph_statistics::geometry::PointCloud;
/// use lamph_statistics::{Context, LoopOptions, loops_among};
///
/// let cells = (0..900).map(|i| [f64::from(i / 30), f64::from(i % 30)]);
/// let (nest, stroma): (Vec<_>, Vec<_>) = cells.partition(|&[x, y]| (x - 15.0).hypot(y - 15.0) < 6.0);
/// let [nest, stroma] = [PointCloud::from_rows(nest)?, PointCloud::from_rows(stroma)?];
/// let found = loops_among(&stroma, &nest, &LoopOptions::default(), &Context::default())?.loops;
/// assert!(found[0].found == Some(0) && found[0].others > Some(100));
/// # Ok::<(), lamph_statistics::Error>(())
/// ```
///
/// # Errors
///
/// As [`loops`], and if the points vary in more than two coordinates, or the others have more or fewer.
pub fn loops_among(
    points: &PointCloud,
    others: &PointCloud,
    options: &LoopOptions,
    context: &Context,
) -> Result<Loops, Error> {
    let flat = cloud::flattener(points, others)?;
    let mut result = loops(points, options, context)?;
    if result.loops.is_empty() {
        return Ok(result);
    }
    let holes = inside(points, &result.loops, others, context)?;
    let ours = cloud::distinct(points, context)?;
    let all = ours.iter().map(|&row| points.point(row)).chain(others.iter()).flat_map(flat);
    let (all, _memory) = BudgetVec::collect(all, SEARCH, context)?.into_parts();
    let by_chance = labels::by_chance(&PointCloud::new(all, 2)?, ours.len(), &holes, context)?;
    let share = ours.len() as f64 / (ours.len() + others.len()) as f64;
    for ((one, hole), by_chance) in result.loops.iter_mut().zip(&holes).zip(by_chance) {
        one.p_value = one.p_value.max(chance::p_value(by_chance));
        one.others = Some(hole.len());
        one.expected = one.found.map(|found| share * (found + hole.len()) as f64);
    }
    result.loops.retain(|one| one.p_value <= options.level);
    result.loops.sort_by(|x, y| x.p_value.total_cmp(&y.p_value));
    Ok(result)
}

/// How many of `others` lie inside each of the `loops` of `points` in the plane.
///
/// # Errors
///
/// As [`loops_among`], and if a loop has a row that the points lack.
pub fn count_inside(
    points: &PointCloud,
    loops: &[Loop],
    others: &PointCloud,
    context: &Context,
) -> Result<Vec<usize>, Error> {
    Ok(inside(points, loops, others, context)?.iter().map(|rows| rows.len()).collect())
}

fn inside(
    points: &PointCloud,
    loops: &[Loop],
    others: &PointCloud,
    context: &Context,
) -> Result<Vec<BudgetVec<usize>>, Error> {
    let flat = cloud::flattener(points, others)?;
    let census = Census::new(others.iter().map(flat), context)?;
    let inside = |one: &Loop| {
        let outline = points.select(one.rows.iter().copied())?;
        Ok(census.inside(&Vec::from_iter(outline.iter().map(flat)))?)
    };
    loops.iter().map(inside).collect()
}

/// The significant loops among points of which only the distances are known.
///
/// # Errors
///
/// As [`loops`], and if the distances do not behave as lengths: one is negative or infinite, or far
/// longer than a detour, as squared distances are.
pub fn loops_from_matrix(
    matrix: &DistanceMatrix,
    options: &LoopOptions,
    context: &Context,
) -> Result<Loops, Error> {
    options.validate()?;
    let mut rows = matrix::distinct(matrix, context)?;
    let landmarks = options.thin(&mut rows);
    matrix::check_lengths(matrix, &rows, context)?;
    let unit = matrix.bounds().1.max(f64::MIN_POSITIVE);
    let scale = lamph_geometry::internal::scale_to(unit, 0);
    let lower = (0..rows.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut chosen = BudgetVec::with_capacity(rows.len() * (rows.len() - 1) / 2, SEARCH, context)?;
    chosen.extend(lower.map(|(a, b)| scale * matrix.get(rows[a], rows[b])))?;
    let found =
        with_and_without_noise(&DistanceMatrix::from_counted(chosen)?, options.level, context)?;
    let describe = |one: &Found| Loop {
        birth: one.bar.birth / scale,
        death: one.bar.death / scale,
        ..Loop::new(one, &rows)
    };
    Ok(Loops { loops: clearest_first(found).iter().map(describe).collect(), landmarks })
}

/// Whichever finds more: the search on the axes that are more than noise, or that on the distances as
/// they are. A small loop may lie across those axes. Where there is much to leave out, the second has next
/// to no chance bars, so the two need no allowance.
fn with_and_without_noise(
    distances: &DistanceMatrix,
    level: f64,
    context: &Context,
) -> Result<Vec<Found>, Error> {
    let as_they_are = || metric::loops(&EdgeValues::new(distances.clone()), level, context);
    let Some(axes::Projection { points, is_whole }) = axes::project(distances, context)? else {
        return as_they_are();
    };
    let rows = cloud::distinct(&points, context)?;
    let points = points.select(rows.iter().copied())?;
    let mut projected = match points.dim() {
        2 => plane::loops(&points, level, context)?,
        _ => metric::loops(&EdgeValues::new(points), level, context)?,
    };
    projected.iter_mut().flat_map(|one| &mut one.rows).for_each(|row| *row = rows[*row]);
    if is_whole {
        return Ok(projected);
    }
    Ok(std::cmp::max_by_key(as_they_are()?, projected, Vec::len))
}

fn clearest_first(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by(|x, y| x.by_chance.total_cmp(&y.by_chance));
    found
}
