//! How many bars as long chance would give. All that is calibrated is here.
//!
//! A bar is judged by its ratio π = death / birth, which has neither scale nor shape (Bobrowski and
//! Skraba, "A universal null-distribution for topological data analysis", 2023). Three things can
//! explain it away:
//!
//! - Independent points give some bars that long: [`Law`].
//! - Clusters act as single points, which undoes the smoothing over k neighbours. The cloud's own
//!   lesser bars show how far that goes, and it goes no further than Rips: [`expected`].
//! - The wall is uneven: it has a gap that its own density does not explain, or is a chain of clusters.
//!   Smoothing then mends no accident, and again Rips is the judge: [`with_wall`].
//!
//! Every number of bars here is a natural logarithm.

use libm::{log, log1p, pow};

/// The least p-value that simulation has confirmed.
pub(super) const LEAST_P: f64 = 1e-3;

/// The bars of uniform points in a square, whose tail is heavier than in more dimensions.
#[derive(Clone, Copy)]
pub(super) struct Law {
    /// The neighbours of the distance to measure.
    pub(super) k: usize,
    /// The unit of π − 1.
    spread: f64,
    /// How much the edge of a small cloud cuts its bars short.
    edge: f64,
}

/// The filtrations that are searched. Few neighbours see a ring of few points, and many see through
/// noise. `benches/loops/calibrate.py` fits the numbers.
pub(super) const LAWS: [Law; 4] = [
    Law { k: 4, spread: 0.308, edge: 14.1 },
    Law { k: 8, spread: 0.249, edge: 15.4 },
    Law { k: 16, spread: 0.204, edge: 19.4 },
    Law { k: 32, spread: 0.163, edge: 28.7 },
];

const RIPS: Law = Law { k: 1, spread: 0.570, edge: 9.1 };

/// So many lesser bars show a cloud's own tail. Fewer are noisy, and more reach down to the bars within
/// single clusters.
const LESSER: usize = 16;

/// A loop is judged at its clearest so many k. Chance loops that are clear at one k seldom are at others.
const AVERAGED: usize = 3;

/// Over this range of a wall's [`crowding`], chance bars are taken to be ever more common, up to
/// [`CHAINS`] times. Soft clusters form such walls, and are too few in a cloud for its own tail to show.
const UNEVEN: [f64; 2] = [0.9, 1.2];
const CHAINS: f64 = 90.0;

/// Over this range the wall has a gap that its density does not explain, and Rips takes over.
const BROKEN: [f64; 2] = [1.0, 2.0];

/// How many of [`LAWS`] suit `n` points. A loop needs several neighbourhoods.
pub(super) fn scales(n: usize) -> usize {
    LAWS.partition_point(|law| 4 * law.k <= n).max(usize::from(n > LAWS[0].k))
}

impl Law {
    /// The bars of at least this ratio among `n` points.
    fn bars(self, ratio: f64, n: usize) -> f64 {
        let n = n as f64;
        let excess = (ratio - 1.0) / self.spread * (1.0 + self.edge / pow(n, 0.7));
        log(n) - 3.0 - pow(excess, 1.5)
    }

    /// The same, for bars that are to be [`combined`], which makes them rarer.
    fn shared_bars(self, ratio: f64, n: usize) -> f64 {
        self.bars(ratio, n) - log(scales(n).min(AVERAGED) as f64)
    }
}

/// For the first of the descending `ratios`, how many bars as long chance would give, as far as that is
/// under one.
///
/// A bar that stands out vouches for all above it. So a run of true loops cannot hide itself.
pub(super) fn expected(ratios: &[f64], law: Law, n: usize) -> Vec<f64> {
    let unusual = ratios.partition_point(|&ratio| law.shared_bars(ratio, n) < 0.0);
    let mut bars = Vec::from_fn(unusual, |at| {
        let clustered = own_tail(&ratios[at..]).min(RIPS.bars(ratios[at], n));
        law.shared_bars(ratios[at], n).max(clustered)
    });
    for at in (1..unusual).rev() {
        bars[at - 1] = bars[at - 1].min(bars[at]);
    }
    bars.retain(|&bars| bars < 0.0);
    bars
}

/// The bars as long as the first, if those after it are an exponential tail of unknown mean.
fn own_tail(ratios: &[f64]) -> f64 {
    let ratio = |at: usize| ratios.get(at).copied().unwrap_or(1.0);
    let base = ratio(LESSER + 1);
    let excesses: f64 = (1..=LESSER).map(|at| ratio(at) - base).sum();
    let count = LESSER as f64;
    log(count) - count * log1p((ratio(0) - base) / excesses.max(f64::MIN_POSITIVE))
}

/// More points than this make no difference to [`crowding`].
pub(super) const MOST_AROUND: usize = 8 * LAWS[LAWS.len() - 1].k;

/// The points within the birth of a typical point of a wall, over those beside a hole in uniform points.
/// Above 1, most of the wall is denser than the place that decided the birth.
pub(super) fn crowding(around: f64, law: Law) -> f64 {
    around / (3 * law.k + 17) as f64
}

/// Whether independent points of one density could have made a wall.
pub(super) fn is_even(crowding: f64) -> bool {
    crowding < UNEVEN[1]
}

/// The [`expected`] number of `bars` of a ratio, in view of the wall.
pub(super) fn with_wall(bars: f64, ratio: f64, crowding: f64, law: Law, n: usize) -> f64 {
    let share = |[from, to]: [f64; 2]| ((crowding - from) / (to - from)).clamp(0.0, 1.0);
    let rips = RIPS.bars(ratio, n);
    let as_a_chain = rips.min(bars + share(UNEVEN) * log(CHAINS));
    as_a_chain.max((1.0 - share(BROKEN)) * law.shared_bars(ratio, n) + share(BROKEN) * rips)
}

/// One number for a loop, from that of each filtration.
pub(super) fn combined(mut bars: Vec<f64>) -> f64 {
    bars.sort_by(f64::total_cmp);
    bars.truncate(AVERAGED);
    bars.iter().sum::<f64>() / bars.len() as f64
}

/// The chance of any such bar is at most their number. It is rounded up to one digit.
pub(super) fn p_value(bars: f64) -> f64 {
    let p = libm::exp(bars).clamp(LEAST_P, 1.0);
    let unit = [1000.0, 100.0].into_iter().find(|unit| p * unit < 10.0).unwrap_or(10.0);
    (p * unit).ceil() / unit
}
