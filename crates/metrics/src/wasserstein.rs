//! The Wasserstein distance: the choice of a scale for the costs, and of a solver.

use lamph_runtime::{Context, Halt, Purpose};

use crate::barcode::{Barcode, Mates, reversed};
use crate::cost::{Cost, LANES};
use crate::{Metric, assignment, bottleneck, flow, line};

/// So few pairs of bars that it does not pay to look for repeats, or to count their memory.
const FEW_PAIRS: usize = 4000;

const TABLE: Purpose = Purpose { what: "the costs of pairs of bars", remedy: "use fewer threads" };

/// A search for the cheapest matching of two sets of finite bars.
pub(crate) struct Problem<'a> {
    pub(crate) a: &'a Barcode,
    pub(crate) b: &'a Barcode,
    pub(crate) cost: Cost,
    /// At least twice what some matching costs in all. Lowering a cost to this changes no optimum,
    /// and keeps one huge bar from drowning the others in rounding error.
    pub(crate) cap: f64,
}

impl Problem<'_> {
    /// The cost of sending a bar to the diagonal.
    #[inline]
    pub(crate) fn toll(&self, height: f64) -> f64 {
        self.cost.of_length(height).min(self.cap)
    }

    /// The scale of the numbers that solvers subtract, and so of their rounding errors.
    fn largest_toll(&self) -> f64 {
        let highest = |barcode: &Barcode| barcode.columns()[2].first().copied().unwrap_or(0.0);
        self.toll(highest(self.a).max(highest(self.b)))
    }
}

/// What the caller needs to know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Distance,
    Matching,
}

/// The total cost of a matching and, at least for [`Goal::Matching`], the partners in it.
pub(crate) type Solution = (f64, Mates);

/// The distance between the finite bars of `a` and `b`, and the partners of those of `a`.
pub(crate) fn solve(
    a: &Barcode,
    b: &Barcode,
    metric: &Metric,
    goal: Goal,
    context: &Context,
) -> Result<Solution, Halt> {
    if metric.order != 1.0 || a.len().saturating_mul(b.len()) <= FEW_PAIRS {
        return solve_all(a, b, metric, goal, context);
    }
    // At order 1, by the triangle inequality, equal bars may as well be matched with each other.
    // Diagrams on a lattice, such as Λ diagrams and histograms, have many.
    let mut mates = a.twins(b);
    let b_mates = reversed(&mates, b.len());
    let (a, b) = (a.filtered(|bar| mates[bar].is_none()), b.filtered(|bar| b_mates[bar].is_none()));
    let (distance, others) = solve_all(&a, &b, metric, goal, context)?;
    for (bar, mate) in others.into_iter().enumerate() {
        mates[a.index(bar)] = mate.map(|mate| b.index(mate as usize) as u32);
    }
    Ok((distance, mates))
}

fn solve_all(
    a: &Barcode,
    b: &Barcode,
    metric: &Metric,
    goal: Goal,
    context: &Context,
) -> Result<Solution, Halt> {
    // Any matching bounds the optimum, and so gives a scale. Pairing by rank is nearly free.
    let ([a_births, a_deaths, a_heights], [b_births, b_deaths, b_heights]) =
        (a.columns(), b.columns());
    let length = |i: usize, j: usize| {
        metric.ground.length(a_births[i] - b_births[j], a_deaths[i] - b_deaths[j])
    };
    let shared = a.len().min(b.len());
    let by_rank = (0..shared).map(|i| length(i, i).min(a_heights[i].max(b_heights[i])));
    let unpaired = a_heights.get(shared).or(b_heights.get(shared)).copied().unwrap_or(0.0);
    let longest = by_rank.fold(unpaired, f64::max);
    if longest == 0.0 {
        return Ok((0.0, (0..shared as u32).map(Some).collect()));
    }
    let scaled_to = |longest: f64| {
        let cost = Cost::new(metric.ground, metric.order, longest);
        Problem { a, b, cost, cap: 2.0 * (a.len() + b.len()) as f64 * cost.of_length(longest) }
    };
    let problem = scaled_to(longest);
    let (total, mates) = cheapest(&problem, metric, goal, context)?;
    if total >= problem.largest_toll() / 65536.0 {
        return Ok((problem.cost.root(total), mates));
    }

    // The optimum is so far below that scale that it may be lost in rounding. The bottleneck
    // distance is a scale that cannot fail: the optimum costs from 1 to the number of bars.
    let (longest, mates) = bottleneck::matching(a, b, metric.ground, context)?;
    if longest == 0.0 {
        return Ok((0.0, mates));
    }
    let problem = scaled_to(longest);
    let (total, mates) = cheapest(&problem, metric, goal, context)?;
    Ok((problem.cost.root(total), mates))
}

fn cheapest(
    problem: &Problem,
    metric: &Metric,
    goal: Goal,
    context: &Context,
) -> Result<Solution, Halt> {
    let Problem { a, b, .. } = problem;
    let mut births = a.columns()[0].iter().chain(b.columns()[0]);
    let first = births.next();
    if a.len() == 0 || b.len() == 0 {
        let mates = vec![None; a.len()];
        Ok((total(problem, &mates), mates))
    } else if births.all(|birth| Some(birth) == first) {
        line::solve(problem, goal, context)
    } else if suits_a_table(a, b) {
        let pairs = a.len() * b.len();
        let _memory =
            (pairs > FEW_PAIRS).then(|| context.reserve(16 * pairs, TABLE)).transpose()?;
        Ok(assignment::solve(problem, context.simd()))
    } else {
        // Below twice the optimum, a matching cannot be one that pays a capped toll.
        let excess = (1.0 + metric.tolerance).powf(metric.order).min(1.5);
        let mates = by_flow(problem, excess, context)?;
        Ok((total(problem, &mates), mates))
    }
}

/// A table takes time for each pair of bars, and a flow some hundred times that for each
/// distinct bar.
fn suits_a_table(a: &Barcode, b: &Barcode) -> bool {
    let distinct = |barcode: &Barcode| {
        let [births, deaths, _] = barcode.columns();
        1 + (1..barcode.len())
            .filter(|&i| (births[i], deaths[i]) != (births[i - 1], deaths[i - 1]))
            .count()
    };
    let pairs = a.len().max(LANES).saturating_mul(b.len().max(LANES));
    pairs <= FEW_PAIRS || pairs <= assignment::MOST_PAIRS.min(250 * (distinct(a) + distinct(b)))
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
    let (mut a_dealt, mut b_dealt) = (vec![0; a.len()], vec![0; b.len()]);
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

fn total(problem: &Problem, mates: &[Option<u32>]) -> f64 {
    let ([a_births, a_deaths, a_heights], [b_births, b_deaths, b_heights]) =
        (problem.a.columns(), problem.b.columns());
    let of_a = mates.iter().enumerate().map(|(i, mate)| match mate.map(|j| j as usize) {
        Some(j) => problem.cost.of_move(a_births[i] - b_births[j], a_deaths[i] - b_deaths[j]),
        None => problem.toll(a_heights[i]),
    });
    let b_mates = reversed(mates, problem.b.len());
    let lone = b_mates.iter().zip(b_heights).filter(|(mate, _)| mate.is_none());
    of_a.chain(lone.map(|(_, &height)| problem.toll(height))).sum()
}

#[cfg(test)]
mod tests {
    use lamph_persistence::Bar;
    use lamph_runtime::SimdLevel;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;
    use crate::{Ground, Operand};

    /// The table solver is held to the definition in `tests/`, at sizes that never reach a flow.
    #[test]
    fn flows_cost_what_tables_do_or_keep_their_tolerance() {
        let (mut rng, levels) = (ChaCha8Rng::seed_from_u64(1), SimdLevel::available());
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
                let found = total(&problem, &by_flow(&problem, excess, &context).unwrap()) / least;
                assert!((1.0 - 1e-11..excess + 1e-11).contains(&found), "case {case}: {found}");
            }
        }
    }
}
