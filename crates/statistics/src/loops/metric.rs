//! Any distances, with an edge for every pair.

use lamph_filtrations::{EdgeValues, Filtration};
use lamph_geometry::Dissimilarity;
use lamph_persistence::{Bar, FlagLoops};
use lamph_pipeline::Error;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::SEARCH;
use super::chance::{LAWS, crowding};
use super::search::{Candidate, Found, Space, ratio, search, typical};

/// The loops among distinct points.
pub(super) fn loops(all: &EdgeValues, level: f64, context: &Context) -> Result<Vec<Found>, Error> {
    let space_of = |rows: &[usize]| {
        let _vertices = EdgeValues::reserve(LAWS.len() * rows.len(), context)?;
        let lengths = if rows.len() < all.len() { all.select(rows, context)? } else { all.clone() };
        let weighted =
            LAWS.iter().map(|law| lengths.clone().with_dtm(law.k.min(rows.len()), context));
        Ok(Some(Metric { filtrations: weighted.collect::<Result<_, _>>()?, context }))
    };
    search(all.len(), space_of, level, context)
}

struct Metric<'a> {
    filtrations: Vec<EdgeValues>,
    context: &'a Context,
}

impl Metric<'_> {
    /// The points within a radius, but no more than a sheet with this distance to measure would have. In
    /// more dimensions they grow faster with the radius, and that is no unevenness.
    fn around(&self, scale: usize, vertex: usize, radius: f64) -> f64 {
        let values = &self.filtrations[scale];
        let count = self.rows().filter(|&other| values.base().get(vertex, other) <= radius).count();
        let in_a_sheet =
            2.0 * (LAWS[scale].k - 1) as f64 * (radius / values.vertices()[vertex]).powi(2);
        in_a_sheet.min(count as f64)
    }
}

impl Space for Metric<'_> {
    type Place = ();

    fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        0..self.filtrations[0].len()
    }

    fn values(&self, scale: usize) -> &[f64] {
        self.filtrations[scale].vertices()
    }

    fn candidates(
        &self,
        scale: usize,
        judge: impl FnOnce(&[f64]) -> Vec<f64>,
    ) -> Result<Vec<Candidate<()>>, Error> {
        let values = &self.filtrations[scale];
        let filtration = Filtration::new(values.clone(), None, self.context)?;
        let loops = FlagLoops::new(&filtration, ratio, self.context)?;
        let judged = judge(&BudgetVec::collect(loops.bars().map(ratio), SEARCH, self.context)?);
        let cycles = loops.cycles(judged.len(), self.context)?;
        let candidate = |((bar, by_chance), cycle): ((Bar, _), Vec<usize>)| {
            let around = typical(&cycle, |vertex| self.around(scale, vertex, bar.birth));
            Candidate {
                scale,
                bar,
                by_chance,
                cycle,
                crowding: crowding(around, LAWS[scale]),
                place: (),
            }
        };
        Ok(loops.bars().zip(judged).zip(cycles).map(candidate).collect())
    }

    /// Cycles far apart may be one loop, as around a cylinder. What this joins wrongly is found in the
    /// next round.
    fn groups(&self, candidates: &[Candidate<()>]) -> Vec<usize> {
        vec![0; candidates.len()]
    }

    fn is_an_echo(&self, one: &Candidate<()>, is_bereft: &[bool]) -> Result<bool, Halt> {
        Ok(one.cycle.iter().any(|&vertex| is_bereft[vertex]))
    }

    fn describe(&self, loops: &[Candidate<()>]) -> Result<Vec<Found>, Halt> {
        let describe = |&Candidate { scale, bar, by_chance, ref cycle, .. }| Found {
            bar,
            k: LAWS[scale].k,
            by_chance,
            rows: cycle.clone(),
            room: None,
        };
        Ok(loops.iter().map(describe).collect())
    }

    /// A wall is all that is joined to the cycle halfway through its bar. Any less, and the rest of a
    /// cylinder would give the same loop again.
    fn beyond(&self, loops: &[Candidate<()>]) -> Result<BudgetVec<usize>, Halt> {
        let mut left = BudgetVec::collect(self.rows(), SEARCH, self.context)?;
        for one in loops {
            let values = &self.filtrations[one.scale];
            let level = one.bar.birth * ratio(one.bar).sqrt();
            let mut reached = one.cycle.clone();
            while let Some(vertex) = reached.pop() {
                let is_joined = |other: &mut usize| values.get(vertex, *other) <= level;
                left.edit(0, |left| reached.extend(left.extract_if(.., is_joined)))?;
                self.context.check()?;
            }
        }
        Ok(left)
    }
}
