//! The search, in any space.
//!
//! ```text
//! repeat
//!     for each k: take the bars of DTM that chance seldom gives, and a cycle for each
//!     group those that may be one loop
//!     in each group: judge the clearest of every k together, then the second clearest, and so on
//!     take away the walls of the loops that were found
//! until none is found
//! ```
//!
//! The repetition finds a loop around another. As long as the inner wall is there, the outer loop's bar
//! ends where the two meet, and is hardly longer than those of chance.

use std::collections::BTreeMap;

use lamph_persistence::Bar;
use lamph_pipeline::Error;
use lamph_runtime::{BudgetVec, Context, Halt, grain};
use rayon::prelude::*;

use super::SEARCH;
use super::chance::{self, LAWS, Law};

/// A wall is measured at no more of its points than this.
const SAMPLED: usize = 64;

/// The filtration whose vertex values show which points lost a neighbour with a wall: that of 8.
pub(super) const LOCAL: usize = 1;

pub(super) fn ratio(bar: Bar) -> f64 {
    bar.death / bar.birth
}

/// The median of a measure of the vertices of a cycle.
pub(super) fn typical(cycle: &[usize], measure: impl FnMut(usize) -> f64) -> f64 {
    let sample = cycle.iter().copied().step_by(cycle.len().div_ceil(SAMPLED));
    median(&mut Vec::from_iter(sample.map(measure)))
}

/// There must be a value.
pub(super) fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// A bar that may be a loop.
pub(super) struct Candidate<Place> {
    /// Its filtration, as an index of [`LAWS`].
    pub(super) scale: usize,
    pub(super) bar: Bar,
    /// The logarithm of the number of bars as clear that chance would give.
    pub(super) by_chance: f64,
    /// The vertices of its wall at the birth.
    pub(super) cycle: Vec<usize>,
    /// See [`chance::crowding`].
    pub(super) crowding: f64,
    pub(super) place: Place,
}

/// A loop, in the terms of the cloud that the search was given.
pub(super) struct Found {
    pub(super) bar: Bar,
    pub(super) k: usize,
    pub(super) by_chance: f64,
    pub(super) rows: Vec<usize>,
    /// In the plane, the area that a point has to itself around the outline.
    pub(super) room: Option<f64>,
}

/// Distinct points, with the filtration of each of [`LAWS`] that suits their number.
pub(super) trait Space: Sync {
    /// What the space notes of a candidate, to tell it from others.
    type Place: Send;

    /// For each vertex, its place among the points that the space was made from.
    fn rows(&self) -> impl ExactSizeIterator<Item = usize>;

    /// The values of the vertices in a filtration: twice their distance to measure.
    fn values(&self, scale: usize) -> &[f64];

    /// The bars with the greatest ratios. `judge` is given all the ratios, descending, and returns
    /// `by_chance` for as many as it wants.
    fn candidates(
        &self,
        scale: usize,
        judge: impl FnOnce(&[f64]) -> Vec<f64>,
    ) -> Result<Vec<Candidate<Self::Place>>, Error>;

    /// A label for each, which is the same for any that may be one loop.
    fn groups(&self, candidates: &[Candidate<Self::Place>]) -> Vec<usize>;

    /// Whether a loop only goes around the gap that was left by taking away a wall. `is_bereft` says
    /// which vertices lost a neighbour with it.
    fn is_an_echo(&self, one: &Candidate<Self::Place>, is_bereft: &[bool]) -> Result<bool, Halt>;

    /// The loops with their outlines, whose rows are vertices.
    fn describe(&self, loops: &[Candidate<Self::Place>]) -> Result<Vec<Found>, Halt>;

    /// The vertices that are left without the walls of these loops; or none, if these hide nothing.
    fn beyond(&self, loops: &[Candidate<Self::Place>]) -> Result<BudgetVec<usize>, Halt>;
}

/// The loops among `n` points whose p-value is at most `level`. `space_of` takes some of the rows, and
/// returns nothing if they can have no loop.
pub(super) fn search<S: Space>(
    n: usize,
    space_of: impl Fn(&[usize]) -> Result<Option<S>, Error>,
    level: f64,
    context: &Context,
) -> Result<Vec<Found>, Error> {
    let mut found = Vec::new();
    let mut left = BudgetVec::collect(0..n, SEARCH, context)?;
    // For each row, its value in the round before.
    let mut before = BudgetVec::filled(n, f64::INFINITY, SEARCH, context)?;
    while chance::scales(left.len()) > 0 {
        let Some(space) = space_of(&left)? else { break };
        let rows = BudgetVec::collect(space.rows().map(|at| left[at]), SEARCH, context)?;
        let has_risen =
            |(&row, &value): (&usize, &f64)| value > std::mem::replace(&mut before[row], value);
        let is_bereft = rows.iter().zip(space.values(LOCAL)).map(has_risen);
        let is_bereft = BudgetVec::collect(is_bereft, SEARCH, context)?;
        let mut loops = Vec::new();
        for one in significant(&space, level)? {
            if found.is_empty() || !space.is_an_echo(&one, &is_bereft)? {
                loops.push(one);
            }
        }
        if loops.is_empty() {
            break;
        }
        for mut one in space.describe(&loops)? {
            one.rows.iter_mut().for_each(|vertex| *vertex = rows[*vertex]);
            found.push(one);
        }
        left = space.beyond(&loops)?;
        left.iter_mut().for_each(|vertex| *vertex = rows[*vertex]);
        left.sort_unstable();
    }
    Ok(found)
}

fn significant<S: Space>(space: &S, level: f64) -> Result<Vec<Candidate<S::Place>>, Error> {
    let n = space.rows().len();
    let scales = chance::scales(n);
    let of_scale = |(scale, &law): (usize, &Law)| {
        let mut candidates = space.candidates(scale, |ratios| chance::expected(ratios, law, n))?;
        for one in &mut candidates {
            one.by_chance = chance::with_wall(one.by_chance, ratio(one.bar), one.crowding, law, n);
        }
        candidates.retain(|one| one.by_chance < 0.0);
        candidates.sort_by(|x, y| x.by_chance.total_cmp(&y.by_chance));
        Ok(candidates)
    };
    let each = LAWS[..scales].par_iter().enumerate().with_min_len(grain(300 * n)).map(of_scale);
    let candidates = Vec::from_iter(each.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten());
    let mut groups = BTreeMap::new();
    for (label, one) in space.groups(&candidates).into_iter().zip(candidates) {
        groups.entry(label).or_insert_with(|| Vec::from_fn(scales, |_| Vec::new()))[one.scale]
            .push(one);
    }
    Ok(groups.into_values().flat_map(|group| verdict(group, level)).collect())
}

/// The loops of a group, from its candidates at each scale, clearest first. Bars of one filtration are
/// different loops, so all come from one: that in which the faintest is clearest.
fn verdict<P>(group: Vec<Vec<Candidate<P>>>, level: f64) -> Vec<Candidate<P>> {
    let by_chance = |scale: &[Candidate<P>], rank| {
        scale.get(rank).map_or(0.0, |one: &Candidate<P>| one.by_chance)
    };
    let combined =
        |rank| chance::combined(group.iter().map(|scale| by_chance(scale, rank)).collect());
    let passed = (0..).map(combined).take_while(|&bars| chance::p_value(bars) <= level);
    let passed = Vec::from_iter(passed);
    let Some(last) = passed.len().checked_sub(1) else { return Vec::new() };
    let best = group.into_iter().min_by(|x, y| by_chance(x, last).total_cmp(&by_chance(y, last)));
    let judged = |(one, by_chance)| Candidate { by_chance, ..one };
    best.into_iter().flatten().zip(passed).map(judged).collect()
}
