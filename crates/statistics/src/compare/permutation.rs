//! The permutation test.
//!
//! Its statistic is Brown and Forsythe's F, summed over all the entries of the curves, as Anderson, Walsh,
//! Clarke, Gorley and Guerra-Castro (2017) proposed for PERMANOVA. With S the sum of a group's vectors,
//! which are centred, n their number and s² their variance,
//!
//! ```text
//! F = Σ |S|² / n  over  Σ (1 − n/N) s²
//! ```
//!
//! The plain F would mistake a small group that varies more for one that differs. And small clouds do vary
//! more, as thinning them again gives nearly the same points.

use std::collections::BTreeMap;
use std::ops::Range;

use lamph_runtime::{Context, Halt, dispatch, grain};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::curves::Vectors;
use super::design::{Cell, Design};
use super::{COMPARISON, Exchange};

/// Statistics that differ by less than this share are tied, and differ only by the order of their sums.
const TIED: f64 = 1e-9;

/// The observations of a test, and how their labels may be shuffled.
pub(super) struct Test {
    vectors: Vectors,
    /// The group of each, from 0.
    groups: Vec<usize>,
    /// How many each group has.
    counts: Vec<f64>,
    /// The runs of them within which labels are exchanged.
    strata: Vec<Range<usize>>,
}

pub(super) struct Outcome {
    pub(super) p_value: f64,
    pub(super) least_p_value: f64,
    pub(super) r2: f64,
    /// For each entry, the chance that shuffled labels part the groups as well at any entry (Westfall
    /// and Young).
    pub(super) entries: Vec<f64>,
}

/// The two sums of F, for each entry.
struct Sums {
    between: Vec<f64>,
    within: Vec<f64>,
}

impl Sums {
    /// It rises with F, and is never infinite.
    #[inline(always)]
    fn share(between: f64, within: f64) -> f64 {
        between / (between + within).max(f64::MIN_POSITIVE)
    }

    fn whole(&self) -> f64 {
        Self::share(self.between.iter().sum(), self.within.iter().sum())
    }

    fn entries(&self) -> impl Iterator<Item = f64> {
        self.between
            .iter()
            .zip(&self.within)
            .map(|(&between, &within)| Self::share(between, within))
    }
}

impl Test {
    /// Of the `chosen` groups alone, from a vector for each sample that the design keeps.
    pub(super) fn new(
        design: &Design,
        chosen: &[usize],
        vectors: &Vectors,
        blocks: &[Range<usize>],
        context: &Context,
    ) -> Result<Self, Halt> {
        let place = |cell: &Cell| chosen.iter().position(|&group| group == cell.group);
        let cells =
            Vec::from_iter(design.cells.iter().filter_map(|cell| Some((place(cell)?, cell))));
        let mut observations: Vec<(usize, &[usize])> = Vec::new();
        let mut strata = Vec::new();
        if design.exchange == Exchange::WithinUnits {
            for unit in cells.chunk_by(|a, b| a.1.unit == b.1.unit).filter(|unit| unit.len() > 1) {
                let start = observations.len();
                for &(group, cell) in unit {
                    observations.extend(cell.members.chunks(1).map(|one| (group, one)));
                }
                strata.push(start..observations.len());
            }
        } else {
            observations.extend(cells.iter().map(|&(group, cell)| (group, &cell.members[..])));
            strata.push(0..observations.len());
        }
        let (groups, members): (Vec<_>, Vec<_>) = observations.into_iter().unzip();
        let mut vectors = vectors.means(&members, context)?;
        vectors.standardize(&strata, blocks);
        let count = |group| groups.iter().filter(|&&own| own == group).count() as f64;
        Ok(Self { vectors, counts: Vec::from_fn(chosen.len(), count), groups, strata })
    }

    #[inline(always)]
    fn sums(&self, groups: &[usize]) -> Sums {
        let width = self.vectors.width;
        let mut sums = Sums { between: vec![0.0; width], within: vec![0.0; width] };
        let mut firsts = vec![0.0; self.counts.len() * width];
        let mut seconds = firsts.clone();
        for (at, &group) in groups.iter().enumerate() {
            let own = firsts[group * width..].iter_mut().zip(&mut seconds[group * width..]);
            for ((first, second), value) in own.zip(self.vectors.row(at)) {
                *first += value;
                *second += value * value;
            }
        }
        for (group, &n) in self.counts.iter().enumerate().filter(|&(_, &n)| n > 0.0) {
            let weight = (1.0 - n / groups.len() as f64) / (n - 1.0).max(1.0);
            let own = firsts[group * width..].iter().zip(&seconds[group * width..]);
            for ((between, within), (first, second)) in
                sums.between.iter_mut().zip(&mut sums.within).zip(own)
            {
                *between += first * first / n;
                *within += weight * (second - first * first / n).max(0.0);
            }
        }
        sums
    }

    /// The share of all the arrangements of the labels that are this one, up to their names.
    fn least_p_value(&self) -> f64 {
        let log_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
        let mut alike = BTreeMap::<Vec<usize>, usize>::new();
        for group in 0..self.counts.len() {
            let count = |stratum: &Range<usize>| {
                self.groups[stratum.clone()].iter().filter(|&&own| own == group).count()
            };
            *alike.entry(self.strata.iter().map(count).collect()).or_default() += 1;
        }
        let same = alike.iter().map(|(counts, &groups)| {
            log_factorial(groups)
                + groups as f64 * counts.iter().map(|&n| log_factorial(n)).sum::<f64>()
        });
        let all = self.strata.iter().map(|stratum| log_factorial(stratum.len()));
        // Rounded, so that 1 in 20 is not found to pass 0.05.
        (libm::exp(same.sum::<f64>() - all.sum::<f64>()).min(1.0) * 1e12).round() / 1e12
    }

    pub(super) fn run(
        &self,
        permutations: usize,
        seed: u64,
        context: &Context,
    ) -> Result<Outcome, Halt> {
        let _shuffled = context.reserve_each(permutations, 4 * size_of::<f64>(), COMPARISON)?;
        let stage = context.stage("permutations", permutations);
        let shuffled = |stream: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(stream as u64);
            let mut groups = self.groups.clone();
            self.strata.iter().for_each(|stratum| groups[stratum.clone()].shuffle(&mut random));
            let sums = dispatch!(context.simd(), _ => self.sums(&groups));
            stage.advance(1)?;
            Ok((sums.whole(), sums.entries().fold(0.0, f64::max)))
        };
        let each =
            (0..permutations).into_par_iter().with_min_len(grain(self.vectors.values().len()));
        let (mut wholes, mut greatest): (Vec<f64>, Vec<f64>) =
            each.map(shuffled).collect::<Result<_, Halt>>()?;
        wholes.sort_unstable_by(f64::total_cmp);
        greatest.sort_unstable_by(f64::total_cmp);
        let least_p_value = self.least_p_value();
        let p_value = |own: f64, shuffled: &[f64]| {
            let lower = shuffled.partition_point(|&other| other < own * (1.0 - TIED));
            least_p_value.max((1 + permutations - lower) as f64 / (1 + permutations) as f64)
        };
        let own = self.sums(&self.groups);
        let total: f64 = self.vectors.values().iter().map(|value| value * value).sum();
        Ok(Outcome {
            p_value: p_value(own.whole(), &wholes),
            least_p_value,
            r2: own.between.iter().sum::<f64>() / total.max(f64::MIN_POSITIVE),
            entries: own.entries().map(|own| p_value(own, &greatest)).collect(),
        })
    }
}

/// Holm's adjustment for their number.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; order.len()];
    let mut so_far: f64 = 0.0;
    for (rank, &at) in order.iter().enumerate() {
        so_far = so_far.max((order.len() - rank) as f64 * p_values[at]);
        adjusted[at] = so_far.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Sample;

    /// For one number a sample and two groups, F is the square of Welch's t. Here that is taken over
    /// every arrangement of the labels.
    #[test]
    fn the_p_value_is_that_of_welchs_t_over_all_arrangements() {
        let context = Context::default();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let samples = Vec::from_fn(10, |at| Sample::new(at, at < 3));
        let design = Design::new(&samples, |_| true).unwrap();
        for _ in 0..10 {
            let values =
                Vec::from_fn(10, |at| random.random::<f64>() * if at < 3 { 3.0 } else { 1.0 });
            let welch = |mask: u32| {
                let [(a, a_error), (b, b_error)] = [0, 1].map(|side| {
                    let own = Vec::from_iter(
                        (0..10).filter(|at| mask >> at & 1 == side).map(|at| values[at]),
                    );
                    let n = own.len() as f64;
                    let mean = own.iter().sum::<f64>() / n;
                    (mean, own.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0) / n)
                });
                (a - b).powi(2) / (a_error + b_error)
            };
            let masks = (0..1 << 10).filter(|mask: &u32| mask.count_ones() == 3);
            let exact = masks.filter(|&mask| welch(mask) >= welch(0b111)).count() as f64 / 120.0;

            let mut vectors = Vectors::zeroed(10, 1, &context).unwrap();
            design
                .kept
                .iter()
                .enumerate()
                .for_each(|(at, &sample)| vectors.row_mut(at)[0] = values[sample]);
            let test =
                Test::new(&design, &[0, 1], &vectors, std::slice::from_ref(&(0..1)), &context);
            let found = test.unwrap().run(9999, 0, &context).unwrap();
            // Four standard errors of 9,999 draws.
            assert!((found.p_value - exact).abs() < 0.02, "{} and {exact}", found.p_value);
            assert!((found.least_p_value - 1.0 / 120.0).abs() < 1e-12);
        }
    }

    #[test]
    fn holm_steps_down() {
        assert_eq!(holm(&[0.5, 0.0625, 0.078125, 0.75]), [1.0, 0.25, 0.25, 1.0]);
    }
}
