//! The Wasserstein distance: the choice of a scale for the costs, and of a solver.

use std::fmt;

use lamph_runtime::{Context, Halt, Purpose, SimdLevel};

use crate::barcode::{Barcode, Mates, reversed};
use crate::cost::Cost;
use crate::distance::{Candidate, Distance};
use crate::ground::Ground;
use crate::lanes::LANES;
use crate::parameters::MetricParameters;
use crate::problem::{Goal, Problem, Solution};
use crate::{assignment, bottleneck, flow, line, screen};

/// So few pairs of bars that it does not pay to look for repeats, or to count their memory. An
/// empirical cross-over, which affects only speed.
const FEW_PAIRS: usize = 4000;

/// A flow takes about as long for each distinct bar as a table does for this many pairs. An
/// empirical cross-over, which affects only speed.
const PAIRS_PER_SITE: usize = 250;

/// The least total that is trusted, as a share of the largest toll. Solvers err by roundings of
/// that toll, so such a total has lost at most 16 of its bits to them.
const LEAST_SHARE: f64 = 1.0 / 65536.0;

/// The most that a flow may cost, in optima, whatever the tolerance. Below twice the optimum, a
/// matching cannot be one that pays a capped toll.
const MOST_EXCESS: f64 = 1.5;

const TABLE: Purpose =
    Purpose { what: "the costs of pairs of bars", remedy: "use fewer `threads`" };

/// The settings of a Wasserstein distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Wasserstein {
    /// Finite, and at least 1.
    pub(crate) order: f64,
    pub(crate) ground: Ground,
    pub(crate) tolerance: f64,
}

impl fmt::Display for Wasserstein {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "W{} distance", self.order)
    }
}

impl Distance for Wasserstein {
    fn name(&self) -> &'static str {
        "wasserstein"
    }

    fn about(&self) -> &'static str {
        "The total cost of the best matching of the bars"
    }

    fn take(&mut self, given: &mut MetricParameters) {
        self.order = given.order.take().unwrap_or(self.order);
        self.ground = given.ground.take().unwrap_or(self.ground);
        self.tolerance = given.tolerance.take().unwrap_or(self.tolerance);
    }

    fn parameters(&self) -> MetricParameters {
        MetricParameters {
            order: Some(self.order),
            ground: Some(self.ground),
            tolerance: Some(self.tolerance),
        }
    }

    fn ground(&self) -> Ground {
        self.ground
    }

    fn order(&self) -> f64 {
        self.order
    }

    fn between(&self, a: &Barcode, b: &Barcode, _: f64, context: &Context) -> Result<f64, Halt> {
        let (distance, _) = self.solve(a, b, Goal::Distance, context)?;
        Ok(distance)
    }

    fn lower_bound(&self, a: &Barcode, b: &Barcode, level: SimdLevel) -> f64 {
        a.height_bound(b, self.order, level)
    }

    fn tighten<'a>(
        &self,
        query: &Barcode,
        candidates: impl Iterator<Item = Candidate<'a>>,
        cutoff: f64,
        context: &Context,
    ) -> Result<(), Halt> {
        screen::tighten(self.order, self.ground, query, candidates.collect(), cutoff, context)
    }
}

impl Wasserstein {
    pub(crate) const DEFAULT: Self = Self { order: 1.0, ground: Ground::Chebyshev, tolerance: 0.0 };

    /// The distance between the finite bars of `a` and `b`, and the partners of those of `a`.
    pub(crate) fn solve(
        &self,
        a: &Barcode,
        b: &Barcode,
        goal: Goal,
        context: &Context,
    ) -> Result<Solution, Halt> {
        if self.order != 1.0 || a.len().saturating_mul(b.len()) <= FEW_PAIRS {
            return self.solve_all(a, b, goal, context);
        }
        // At order 1, by the triangle inequality, equal bars may as well be matched with each other.
        // Diagrams on a lattice, such as Λ diagrams and histograms, have many.
        let mut mates = a.twins(b);
        let b_mates = reversed(&mates, b.len());
        let a = a.filtered(|bar| mates[bar].is_none());
        let b = b.filtered(|bar| b_mates[bar].is_none());
        let (distance, others) = self.solve_all(&a, &b, goal, context)?;
        for (bar, mate) in others.into_iter().enumerate() {
            mates[a.index(bar)] = mate.map(|mate| b.index(mate as usize) as u32);
        }
        Ok((distance, mates))
    }

    fn solve_all(
        &self,
        a: &Barcode,
        b: &Barcode,
        goal: Goal,
        context: &Context,
    ) -> Result<Solution, Halt> {
        // Any matching bounds the optimum, and so gives a scale. Pairing by rank is nearly free.
        let [a_births, a_deaths, a_heights] = a.columns();
        let [b_births, b_deaths, b_heights] = b.columns();
        let length = |i: usize, j: usize| {
            self.ground.length(a_births[i] - b_births[j], a_deaths[i] - b_deaths[j])
        };
        let shared = a.len().min(b.len());
        let by_rank = (0..shared).map(|i| length(i, i).min(a_heights[i].max(b_heights[i])));
        let unpaired = a_heights.get(shared).or(b_heights.get(shared)).copied().unwrap_or(0.0);
        let longest = by_rank.fold(unpaired, f64::max);
        if longest == 0.0 {
            return Ok((0.0, (0..shared as u32).map(Some).collect()));
        }
        let scaled_to = |longest: f64| {
            let cost = Cost::new(self.ground, self.order, longest);
            Problem { a, b, cost, cap: 2.0 * (a.len() + b.len()) as f64 * cost.of_length(longest) }
        };
        let problem = scaled_to(longest);
        let (total, mates) = self.cheapest(&problem, goal, context)?;
        if total >= problem.largest_toll() * LEAST_SHARE {
            return Ok((problem.cost.root(total), mates));
        }

        // The optimum is so far below that scale that it may be lost in rounding. The bottleneck
        // distance is a scale that cannot fail: the optimum costs from 1 to the number of bars.
        let (longest, mates) = bottleneck::matching(a, b, self.ground, context)?;
        if longest == 0.0 {
            return Ok((0.0, mates));
        }
        let problem = scaled_to(longest);
        let (total, mates) = self.cheapest(&problem, goal, context)?;
        Ok((problem.cost.root(total), mates))
    }

    fn cheapest(&self, problem: &Problem, goal: Goal, context: &Context) -> Result<Solution, Halt> {
        let Problem { a, b, .. } = problem;
        let mut births = a.births().iter().chain(b.births());
        let first = births.next();
        if a.len() == 0 || b.len() == 0 {
            let mates = vec![None; a.len()];
            Ok((problem.total(&mates), mates))
        } else if births.all(|birth| Some(birth) == first) {
            line::solve(problem, goal, context)
        } else if suits_a_table(a, b) {
            let pairs = a.len() * b.len();
            let _memory = (pairs > FEW_PAIRS)
                .then(|| context.reserve(assignment::BYTES_PER_PAIR * pairs, TABLE))
                .transpose()?;
            Ok(assignment::solve(problem, context.simd()))
        } else {
            let excess = (1.0 + self.tolerance).powf(self.order).min(MOST_EXCESS);
            let mates = by_flow(problem, excess, context)?;
            Ok((problem.total(&mates), mates))
        }
    }
}

/// A table takes time for each pair of bars, and a flow for each distinct bar.
fn suits_a_table(a: &Barcode, b: &Barcode) -> bool {
    let distinct = |barcode: &Barcode| {
        let [births, deaths, _] = barcode.columns();
        1 + (1..barcode.len())
            .filter(|&i| (births[i], deaths[i]) != (births[i - 1], deaths[i - 1]))
            .count()
    };
    let pairs = a.len().max(LANES).saturating_mul(b.len().max(LANES));
    pairs <= FEW_PAIRS
        || pairs <= assignment::MOST_PAIRS.min(PAIRS_PER_SITE * (distinct(a) + distinct(b)))
}

/// Merges equal bars into masses, and deals the flow between masses out to the bars again.
fn by_flow(problem: &Problem, excess: f64, context: &Context) -> Result<Mates, Halt> {
    let sites = |barcode: &Barcode| {
        let [births, deaths, heights] = barcode.columns();
        let mut sites: Vec<flow::Site> = Vec::new();
        for (id, (&x, &y)) in births.iter().zip(deaths).enumerate() {
            match sites.last_mut() {
                Some(last) if (last.x, last.y) == (x, y) => last.mass += 1,
                _ => sites.push(flow::Site { x, y, mass: 1, toll: problem.toll(heights[id]), id }),
            }
        }
        sites
    };
    let Problem { a, b, cost, .. } = problem;
    let mut mates = vec![None; a.len()];
    let mut a_dealt = vec![0; a.len()];
    let mut b_dealt = vec![0; b.len()];
    for flow::Shipment { from, to, mass } in flow::solve(sites(a), sites(b), cost, excess, context)?
    {
        for _ in 0..mass {
            mates[from + a_dealt[from]] = Some((to + b_dealt[to]) as u32);
            a_dealt[from] += 1;
            b_dealt[to] += 1;
        }
    }
    Ok(mates)
}

#[cfg(test)]
mod tests {
    use lamph_persistence::Bar;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;
    use crate::error::Operand;

    /// The table solver is held to the definition in `tests/`, at sizes that never reach a flow.
    #[test]
    fn flows_cost_what_tables_do_or_keep_their_tolerance() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let levels = SimdLevel::available();
        for case in 0..600 {
            let ground = [Ground::Chebyshev, Ground::Euclidean][case % 2];
            let order = [1.0, 2.0, 3.5][case % 3];
            let steps: f64 = [4.0, 12.0, 50.0, 1e9, 1e9][case % 5];
            let longest = [0.05, 1.0][rng.random_range(0..2usize)];
            let [a, b] = [(); 2].map(|()| {
                let len = rng.random_range(1..200);
                let mut draw = |range: f64| (rng.random::<f64>() * range * steps).ceil() / steps;
                let bars = (0..len).map(|_| (draw(1.0), draw(longest)));
                let bars: Vec<_> =
                    bars.map(|(birth, length)| Bar::new(birth, birth + length)).collect();
                Barcode::new(&bars, ground, Operand::First).unwrap()
            });
            let problem =
                Problem { a: &a, b: &b, cost: Cost::new(ground, order, longest), cap: 1e3 };
            let context = Context::default().with_simd(levels[case / 30 % levels.len()].1);
            let (least, _) = assignment::solve(&problem, context.simd());
            for excess in [1.0, 1.05] {
                let found = problem.total(&by_flow(&problem, excess, &context).unwrap()) / least;
                assert!((1.0 - 1e-11..excess + 1e-11).contains(&found), "case {case}: {found}");
            }
        }
    }
}
