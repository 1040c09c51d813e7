//! Plain references and generators that the tests share.

use lamph_metrics::{Ground, Metric, Pair};
use lamph_persistence::Bar;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

pub(crate) fn close(x: f64, y: f64) -> bool {
    x == y || (x - y).abs() <= 1e-11 * x.abs().min(y.abs())
}

/// A metric, by its definition.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain {
    pub(crate) order: f64,
    pub(crate) ground: Ground,
}

impl Plain {
    pub(crate) fn metric(self) -> Metric {
        Metric::wasserstein(self.order).unwrap().with_ground(self.ground)
    }

    pub(crate) fn length(self, dx: f64, dy: f64) -> f64 {
        match self.ground {
            Ground::Chebyshev => dx.abs().max(dy.abs()),
            Ground::Euclidean => dx.hypot(dy),
            other => panic!("no reference for {other}"),
        }
    }

    fn pair_length(self, a: Option<Bar>, b: Option<Bar>) -> f64 {
        let gap = |x: f64, y: f64| if x == y { 0.0 } else { x - y };
        match (a, b) {
            (Some(a), Some(b)) => self.length(gap(a.birth, b.birth), gap(a.death, b.death)),
            (Some(bar), None) | (None, Some(bar)) => {
                let half = gap(bar.death, bar.birth) / 2.0;
                self.length(half, half)
            }
            (None, None) => 0.0,
        }
    }

    /// The distance that `pairs` give.
    pub(crate) fn value(self, a: &[Bar], b: &[Bar], pairs: &[Pair]) -> f64 {
        let length = |&(i, j): &Pair| self.pair_length(i.map(|i| a[i]), j.map(|j| b[j]));
        let longest = pairs.iter().map(length).fold(0.0, f64::max);
        if self.order.is_infinite() || longest == 0.0 || longest.is_infinite() {
            return longest;
        }
        let sum: f64 = pairs.iter().map(|pair| (length(pair) / longest).powf(self.order)).sum();
        longest * sum.powf(1.0 / self.order)
    }

    /// The least value of all matchings, each tried in turn.
    pub(crate) fn brute_force(self, a: &[Bar], b: &[Bar]) -> f64 {
        self.best_completion(a, b, &mut Vec::new())
    }

    fn best_completion(self, a: &[Bar], b: &[Bar], pairs: &mut Vec<Pair>) -> f64 {
        let unused = (0..b.len()).map(Some).filter(|&j| pairs.iter().all(|pair| pair.1 != j));
        let unused: Vec<_> = unused.collect();
        if pairs.len() == a.len() {
            let all: Vec<_> =
                pairs.iter().copied().chain(unused.iter().map(|&j| (None, j))).collect();
            return self.value(a, b, &all);
        }
        unused.into_iter().chain([None]).fold(f64::INFINITY, |best, j| {
            pairs.push((Some(pairs.len()), j));
            let value = self.best_completion(a, b, pairs);
            pairs.pop();
            best.min(value)
        })
    }

    /// The distance between finite bars, from the square table in which each bar has a copy of the
    /// diagonal to go to.
    pub(crate) fn textbook(self, a: &[Bar], b: &[Bar]) -> f64 {
        let size = a.len() + b.len();
        let row =
            |i| (0..size).map(move |j| self.pair_length(a.get(i).copied(), b.get(j).copied()));
        if self.order.is_finite() {
            let power = |length: f64| length.powf(self.order);
            let costs: Vec<Vec<f64>> = (0..size).map(|i| row(i).map(power).collect()).collect();
            return hungarian(&costs).powf(1.0 / self.order);
        }
        let mut radii: Vec<f64> = (0..size).flat_map(row).chain([0.0]).collect();
        radii.sort_by(f64::total_cmp);
        radii.dedup();
        radii[radii.partition_point(|&radius| {
            let too_far = |i| row(i).map(|length| f64::from(length > radius)).collect();
            hungarian(&(0..size).map(too_far).collect::<Vec<_>>()) > 0.0
        })]
    }
}

/// The least cost of a perfect matching in a square table.
pub(crate) fn hungarian(costs: &[Vec<f64>]) -> f64 {
    let size = costs.len();
    let (mut prices, mut owners) = (vec![0.0; size], vec![None::<usize>; size]);
    for root in 0..size {
        let mut distances: Vec<f64> = (0..size).map(|j| costs[root][j] - prices[j]).collect();
        let (mut before, mut open) = (vec![None; size], (0..size).collect::<Vec<_>>());
        let mut settled = Vec::new();
        let mut end = loop {
            let key = |at: usize| (distances[open[at]], owners[open[at]].is_some());
            let nearest = (0..open.len()).min_by(|&x, &y| key(x).partial_cmp(&key(y)).unwrap());
            let column = open.swap_remove(nearest.unwrap());
            let Some(row) = owners[column] else { break column };
            settled.push(column);
            let offset = distances[column] - (costs[row][column] - prices[column]);
            for &j in &open {
                if offset + costs[row][j] - prices[j] < distances[j] {
                    (distances[j], before[j]) = (offset + costs[row][j] - prices[j], Some(column));
                }
            }
        };
        settled.iter().for_each(|&j| prices[j] -= distances[end] - distances[j]);
        while let Some(column) = before[end] {
            (owners[end], end) = (owners[column], column);
        }
        owners[end] = Some(root);
    }
    owners.iter().enumerate().map(|(j, row)| costs[row.unwrap()][j]).sum()
}

pub(crate) fn metrics(orders: &'static [f64]) -> impl Strategy<Value = Plain> {
    let grounds = prop_oneof![Just(Ground::Chebyshev), Just(Ground::Euclidean)];
    (prop::sample::select(orders), grounds).prop_map(|(order, ground)| Plain { order, ground })
}

/// Finite bars of one of several kinds: spread out, near the diagonal, on a lattice (with repeats
/// and bars of length zero), born together, and born together on a lattice.
pub(crate) fn bar(kind: usize) -> impl Strategy<Value = Bar> {
    (0.0..1.0f64, 0.0..1.0f64).prop_map(move |(x, y)| match kind {
        0 => Bar::new(x.min(y), x.max(y)),
        1 => Bar::new(x - 0.5, x - 0.5 + 0.2 * y.powi(4)),
        2 => Bar::new((8.0 * x).floor(), (8.0 * x).floor() + (6.0 * y).floor()),
        3 => Bar::new(0.5, 0.5 + x * y),
        _ => Bar::new(0.0, (10.0 * x).floor()),
    })
}

/// `count` diagrams of one kind.
pub(crate) fn diagrams(
    count: usize,
    bars: std::ops::Range<usize>,
) -> impl Strategy<Value = Vec<Vec<Bar>>> {
    let of_kind =
        move |kind| prop::collection::vec(prop::collection::vec(bar(kind), bars.clone()), count);
    (0..5usize).prop_flat_map(of_kind)
}
