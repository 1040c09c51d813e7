//! Points in the plane, with the Delaunay edges alone.

mod flood;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lamph_geometry::internal::{Cell, Cells, Stars, Walker};
use lamph_geometry::{Delaunay, PointCloud};
use lamph_persistence::{Bar, planar_loops};
use lamph_pipeline::Error;
use lamph_runtime::{BudgetVec, Context, Halt, Reservation, grain};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::flood::Flood;
use super::SEARCH;
use super::chance::{LAWS, MOST_AROUND, crowding, is_even};
use super::search::{Candidate, Found, LOCAL, Space, median, ratio, search, typical};

/// From 8 neighbours to 32 the distance to measure doubles in a sheet, and along a line it quadruples.
/// Where it grows by more than this, a wall is outlined as a thin line, perhaps in noise.
const THIN: f64 = 2.2;

/// A sheet does not reach this by chance, so tissue is spared a second round.
const SURELY_THIN: f64 = 2.4;

/// A wall around a gap is a wall of its own if the points beside the gap are so much sparser. Those of
/// an even sheet are, by up to a quarter, just for having lost neighbours.
const APART: f64 = 1.3;

/// The densest share of such a wall, which must not touch the gap.
const UNTOUCHED: f64 = 0.15;

/// The loops among distinct points with two coordinates.
pub(super) fn loops(all: &PointCloud, level: f64, context: &Context) -> Result<Vec<Found>, Error> {
    let space_of = |rows: &[usize]| {
        let _copy = context.reserve_each(rows.len(), size_of::<[f64; 2]>(), SEARCH)?;
        Plane::new(&all.select(rows.iter().copied())?, context)
    };
    search(all.len(), space_of, level, context)
}

struct Plane<'a> {
    delaunay: Delaunay,
    stars: Stars,
    /// Those of the vertices, for each of [`LAWS`].
    values: Vec<BudgetVec<f64>>,
    context: &'a Context,
}

/// Where a hole is.
struct Place {
    /// The triangle that is filled last.
    deepest: usize,
    /// The triangles of the hole, out to its wall.
    core: BudgetVec<u32>,
    _cycle: Reservation,
}

impl<'a> Plane<'a> {
    fn new(points: &PointCloud, context: &'a Context) -> Result<Option<Self>, Error> {
        let delaunay = Delaunay::new(points, context)?;
        let Cells::Triangles(triangles) = delaunay.cells() else { return Ok(None) };
        let stars = Stars::new(delaunay.points().len(), triangles, context)?;
        let mut this = Self { delaunay, stars, values: Vec::new(), context };
        this.values = this.measure()?;
        Ok(Some(this))
    }

    fn triangles(&self) -> &[Cell<3>] {
        match self.delaunay.cells() {
            Cells::Triangles(triangles) => triangles,
            Cells::Path | Cells::Tetrahedra(_) => &[],
        }
    }

    fn walker(&self) -> Result<Walker<'_>, Halt> {
        Walker::new(&self.delaunay, &self.stars, self.context)
    }

    /// The values of the vertices at every scale, from one walk each.
    fn measure(&self) -> Result<Vec<BudgetVec<f64>>, Halt> {
        const NANOSECONDS_A_WALK: usize = 1000;
        let n = self.rows().len();
        let stage = self.context.stage("neighbours", n);
        let mut all = BudgetVec::<[f64; LAWS.len()]>::zeroed(n, SEARCH, self.context)?;
        // Each share pays for a walker, whose memory is linear in all the points.
        let share = n.div_ceil(rayon::current_num_threads()).max(grain(NANOSECONDS_A_WALK).min(n));
        all.par_chunks_mut(share).enumerate().try_for_each(|(index, values)| {
            let mut walker = self.walker()?;
            for (vertex, values) in (index * share..).zip(values) {
                let mut walk = walker.from(vertex as u32);
                let mut sum = 0.0;
                let mut count = 0;
                for (law, value) in LAWS.iter().zip(values) {
                    for (_, square) in walk.by_ref().take(law.k - count) {
                        sum += square;
                        count += 1;
                    }
                    *value = 2.0 * self.delaunay.length(sum / count as f64);
                }
                stage.advance(1)?;
            }
            Ok::<(), Halt>(())
        })?;
        let of_scale = |scale| all.iter().map(move |values| values[scale]);
        (0..LAWS.len())
            .map(|scale| BudgetVec::collect(of_scale(scale), SEARCH, self.context))
            .collect()
    }

    #[inline]
    fn length(&self, ends: [u32; 2]) -> f64 {
        self.delaunay.length(self.delaunay.square(ends))
    }

    /// The value of an edge.
    #[inline]
    fn edge(&self, scale: usize, ends: [u32; 2]) -> f64 {
        let [a, b] = ends.map(|end| self.values[scale][end as usize]);
        lamph_filtrations::dtm(self.length(ends), a, b)
    }

    fn growth(&self, cycle: &[usize]) -> f64 {
        typical(cycle, |vertex| self.values[LAWS.len() - 1][vertex] / self.values[LOCAL][vertex])
    }

    /// The area that a point has to itself, a little way out from an outline. On the outline itself,
    /// half of each neighbourhood is the hole.
    fn room(&self, outline: &[usize], walker: &mut Walker) -> f64 {
        const SCALE: usize = 2;
        const OUTWARDS: usize = 4 * LAWS[SCALE].k;
        let value = typical(outline, |vertex| {
            let farthest = walker.from(vertex as u32).take(OUTWARDS).last();
            self.values[SCALE][farthest.map_or(vertex, |(other, _)| other as usize)]
        });
        // The disc out to the j-th other point has the area of j points, on average.
        std::f64::consts::TAU * (value / 2.0).powi(2) / (LAWS[SCALE].k - 1) as f64
    }
}

impl Space for Plane<'_> {
    type Place = Place;

    fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        self.delaunay.rows().iter().map(|&row| row as usize)
    }

    fn values(&self, scale: usize) -> &[f64] {
        &self.values[scale]
    }

    fn candidates(
        &self,
        scale: usize,
        judge: impl FnOnce(&[f64]) -> Vec<f64>,
    ) -> Result<Vec<Candidate<Place>>, Error> {
        let context = self.context;
        let mut bars = planar_loops(&self.delaunay, &|ends| self.edge(scale, ends), context)?;
        // Ratios are positive, so their bits ascend with them.
        bars.sort_unstable_by_key(|&(bar, deepest)| (Reverse(ratio(bar).to_bits()), deepest));
        let ratios = BudgetVec::collect(bars.iter().map(|&(bar, _)| ratio(bar)), SEARCH, context)?;
        let mut flood = Flood::new(self)?;
        let mut walker = self.walker()?;
        let candidate = |(&(bar, deepest), by_chance): (&(Bar, usize), f64)| {
            flood.fill(scale, deepest, bar.birth)?;
            let cycle = flood.rim()?;
            flood.fill_to_the_wall(
                scale,
                deepest,
                bar.birth,
                self.growth(&cycle) > THIN,
                |_| false,
            )?;
            let core = BudgetVec::collect(flood.triangles().iter().copied(), SEARCH, context)?;
            let is_near = |&(_, square): &_| self.delaunay.length(square) <= bar.birth;
            let around = typical(&cycle, |vertex| {
                walker.from(vertex as u32).take(MOST_AROUND).take_while(is_near).count() as f64
            });
            let _cycle = context.reserve_each(cycle.capacity(), size_of::<usize>(), SEARCH)?;
            let place = Place { deepest, core, _cycle };
            Ok(Candidate {
                scale,
                bar,
                by_chance,
                cycle,
                crowding: crowding(around, LAWS[scale]),
                place,
            })
        };
        bars.iter().zip(judge(&ratios)).map(candidate).collect()
    }

    /// Two may be one loop if the core of either has the deepest place of the other.
    fn groups(&self, candidates: &[Candidate<Place>]) -> Vec<usize> {
        let owners: FxHashMap<_, _> =
            candidates.iter().map(|one| one.place.deepest as u32).zip(0..).collect();
        let mut groups = UnionFind::new(candidates.len());
        for (index, one) in candidates.iter().enumerate() {
            for &owner in one.place.core.iter().filter_map(|triangle| owners.get(triangle)) {
                groups.union(index, owner);
            }
        }
        groups.into_labeling()
    }

    /// Noise can join a true wall to the gap within it. So an even wall that touches the gap still counts,
    /// if its densest part does not, and it is denser than what lies beside the gap.
    fn is_an_echo(&self, one: &Candidate<Place>, is_bereft: &[bool]) -> Result<bool, Halt> {
        let value = |vertex: usize| self.values[LOCAL][vertex];
        let touching = one.cycle.iter().filter(|&&vertex| is_bereft[vertex]);
        let Some(least) = touching.map(|&vertex| value(vertex)).reduce(f64::min) else {
            return Ok(false);
        };
        let denser = one.cycle.iter().filter(|&&vertex| value(vertex) < least).count();
        if !is_even(one.crowding) || (denser as f64) < UNTOUCHED * one.cycle.len() as f64 {
            return Ok(true);
        }
        let mut flood = Flood::new(self)?;
        flood.fill(one.scale, one.place.deepest, one.bar.birth)?;
        let corners =
            flood.triangles().iter().flat_map(|&at| self.triangles()[at as usize].vertices);
        let bereft = corners.filter(|&vertex| is_bereft[vertex as usize]);
        let mut bereft = BudgetVec::collect(bereft, SEARCH, self.context)?;
        bereft.sort_unstable();
        bereft.edit(0, Vec::dedup)?;
        let beside = bereft.iter().map(|&vertex| value(vertex as usize));
        let beside = median(&mut BudgetVec::collect(beside, SEARCH, self.context)?);
        Ok(beside <= APART * typical(&one.cycle, value))
    }

    fn describe(&self, loops: &[Candidate<Place>]) -> Result<Vec<Found>, Halt> {
        let taken: FxHashSet<_> = loops.iter().map(|one| one.place.deepest).collect();
        let mut flood = Flood::new(self)?;
        let mut walker = self.walker()?;
        let describe = |one: &Candidate<Place>| {
            let Candidate { scale, bar, by_chance, .. } = *one;
            let is_thin = self.growth(&one.cycle) > THIN;
            let is_taken = |triangle| taken.contains(&triangle);
            let level =
                flood.fill_to_the_wall(scale, one.place.deepest, bar.birth, is_thin, is_taken)?;
            if is_thin {
                flood.take_in_strays(scale, level)?;
            }
            let rows = flood.rim()?;
            let room = Some(self.room(&rows, &mut walker));
            Ok(Found { bar, k: LAWS[scale].k, by_chance, rows, room })
        };
        loops.iter().map(describe).collect()
    }

    /// A wall is the points within the birth of its cycle: in the plane, noise joins it to too much else.
    /// Only a thin wall can hide another.
    fn beyond(&self, loops: &[Candidate<Place>]) -> Result<BudgetVec<usize>, Halt> {
        if !loops.iter().any(|one| self.growth(&one.cycle) > SURELY_THIN) {
            return Ok(BudgetVec::new(SEARCH, self.context));
        }
        let n = self.rows().len();
        let mut is_taken = BudgetVec::<bool>::zeroed(n, SEARCH, self.context)?;
        let mut memory = self.context.reserve(0, SEARCH)?;
        // Each entry is a vertex, one of a cycle, and the reach of that; first comes their distance as a
        // share of the reach. All the numbers are in bits, which ascend with them.
        let mut frontier = BinaryHeap::new();
        for one in loops {
            let starts = one.cycle.iter().map(|&vertex| vertex as u32);
            frontier.extend(starts.map(|at| (Reverse(0), at, at, one.bar.birth.to_bits())));
        }
        while let Some(entry @ (_, vertex, start, reach)) = frontier.pop() {
            if std::mem::replace(&mut is_taken[vertex as usize], true) {
                continue;
            }
            for &other in self.stars.of(vertex) {
                let share = self.length([start, other]) / f64::from_bits(reach);
                if share <= 1.0 && !is_taken[other as usize] {
                    frontier.push((Reverse(share.to_bits()), other, start, reach));
                }
            }
            memory.cover(2 * frontier.len() * size_of_val(&entry))?;
            self.context.check()?;
        }
        BudgetVec::collect((0..n).filter(|&vertex| !is_taken[vertex]), SEARCH, self.context)
    }
}
