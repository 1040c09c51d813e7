//! Matrices as people bring them: rounded, with one triangle filled, or mistaken for points.

use std::assert_matches;

use lamph_geometry::{Dissimilarity, DistanceMatrix, Error, resembles_distances};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

fn table(n: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Vec<f64> {
    (0..n * n).map(|at| entry(at / n, at % n)).collect()
}

fn lower_of(n: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..n).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| entry(i, j)).collect()
}

fn entries(matrix: &DistanceMatrix) -> Vec<f64> {
    lower_of(matrix.len(), |i, j| matrix.get(i, j))
}

fn resembles<const N: usize>(rows: &[[f64; N]]) -> bool {
    resembles_distances(rows.as_flattened(), N)
}

/// The distances that a square table stands for, by the documented rules and with no shortcut.
fn plain_reading(values: &[f64], n: usize) -> Option<Vec<f64>> {
    let lower = lower_of(n, |i, j| values[i * n + j]);
    let upper = lower_of(n, |i, j| values[j * n + i]);
    let is_blank = |side: &[f64]| side.iter().all(|value| value.is_nan());
    let is_zeros = |side: &[f64]| side.iter().all(|&value| value == 0.0);
    let (used, mirror) = match () {
        () if is_blank(&upper) => (&lower, &lower),
        () if is_blank(&lower) => (&upper, &upper),
        () if is_zeros(&upper) => (&lower, &lower),
        () if is_zeros(&lower) => (&upper, &upper),
        () => (&lower, &upper),
    };
    let mut sizes: Vec<_> = used.iter().map(|v| v.abs()).filter(|v| v.is_normal()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    let largest = match sizes[..] {
        [.., second, greatest] if greatest > 2.0 => second,
        [.., greatest] => greatest,
        [] => 0.0,
    };
    let rounding = (1e-4 * largest).min(2e-6);
    let agree = |(a, b): (&f64, &f64)| {
        a == b || (a - b).abs() < 1e-3 * a.abs().max(b.abs()) || (a - b).abs() <= rounding
    };
    let may_be_blank = is_blank(&lower) || is_blank(&upper);
    let mut diagonal = values.iter().step_by(n + 1);
    let valid = used.iter().zip(mirror).all(agree)
        && diagonal.all(|value| value.abs() <= rounding || value.is_nan() && may_be_blank);
    let floor = if used.iter().all(|&value| value >= -rounding) { 0.0 } else { -INFINITY };
    valid.then(|| used.iter().map(|value| value.max(floor)).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_table_is_read_as_the_rules_say(n in 2_usize..45, seed: u64) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let scale = *[1e-9, 1e-3, 1.0, 1e4].choose(random).unwrap();
        let noise = *[0.0, 2e-16, 1e-7, 1e-5].choose(random).unwrap();
        let spare = *[None, None, Some(0.0), Some(NAN)].choose(random).unwrap();
        let is_upper: bool = random.random();
        let places: Vec<_> = (0..n).map(|_| f64::from(random.random_range(0..20))).collect();
        let mut values = table(n, |i, j| match spare {
            Some(spare) if i != j && (i > j) == is_upper => spare,
            _ => scale * (places[i] - places[j]).abs() + noise * random.random_range(-1.0..1.0),
        });
        for _ in 0..random.random_range(0..3) {
            let (i, j) = (random.random_range(0..n), random.random_range(0..n));
            values[i * n + j] = *[0.0, -scale, 1e12, INFINITY, NAN].choose(random).unwrap();
            if random.random() {
                values[j * n + i] = values[i * n + j];
            }
        }
        let expected = plain_reading(&values, n);
        let found = DistanceMatrix::from_square(&values, n);
        prop_assert_eq!(found.as_ref().ok().map(entries), expected.clone());
        let are_lengths = expected.is_some_and(|lower| {
            lower.iter().all(|&value| value >= 0.0) && lower.iter().any(|&value| value > 0.0)
        });
        // Opposite zeros, more is asked of a resemblance.
        if spare != Some(0.0) && n > 3 || !are_lengths {
            prop_assert_eq!(resembles_distances(&values, n), are_lengths);
        }
    }
}

#[test]
fn rounding_near_zero_is_cleaned_in_every_layout() {
    // The points 0, 1 and 2 are the same.
    let exact = |i: usize, j: usize| i.max(2).abs_diff(j.max(2)) as f64 / 20.0;
    for noise in [2e-16, 1.2e-7, 4e-7] {
        let rounded = |i, j| exact(i, j) + if i > j { -noise } else { noise };
        let cleaned = DistanceMatrix::from_lower(lower_of(20, |i, j| rounded(i, j).max(0.0)));
        assert_eq!(cleaned.as_ref().unwrap().bounds().0, 0.0);
        let upper: Vec<_> = (0..20).flat_map(|j| (j + 1..20).map(move |i| rounded(i, j))).collect();
        assert_eq!(DistanceMatrix::from_square(&table(20, rounded), 20), cleaned);
        assert_eq!(DistanceMatrix::from_lower(lower_of(20, rounded)), cleaned);
        assert_eq!(DistanceMatrix::from_upper(&upper), cleaned);
        assert!(resembles_distances(&table(20, rounded), 20));
    }
}

#[test]
fn a_mark_for_far_excuses_nothing() {
    for (unit, far) in [(1.0, 1e12), (1e-9, 1e12), (1e-9, 999.0), (1e-3, f64::MAX)] {
        let with = |diagonal: f64, lower: f64, upper: f64| {
            DistanceMatrix::from_rows([
                [diagonal * unit, upper * unit, far, far],
                [lower * unit, 0.0, far, far],
                [far, far, 0.0, unit],
                [far, far, unit, 0.0],
            ])
        };
        assert_eq!(with(0.0, 0.5, 0.5).unwrap().get(0, 1), 0.5 * unit);
        assert_eq!(with(0.0, -0.5, -0.5).unwrap().get(0, 1), -0.5 * unit);
        assert_eq!(with(2e-16, -2e-16, 2e-16).unwrap().get(0, 1), 0.0);
        assert_matches!(with(0.0, 0.5, 0.6), Err(Error::Asymmetric { row: 1, column: 0, .. }));
        assert_matches!(with(1.0, 0.5, 0.5), Err(Error::NonzeroDiagonal { index: 0, .. }));
    }
    let two_marks = [[0.0, 0.01, 1e12], [0.02, 0.0, 2e12], [1e12, 2e12, 0.0]];
    assert_matches!(DistanceMatrix::from_rows(two_marks), Err(Error::Asymmetric { .. }));
}

#[test]
fn real_values_are_kept_however_small() {
    for lower in [[1e-300, 1e-7, 1.0], [-1.0, -1e-16, 1.0], [-1e-9, 1e-9, 2e-9]] {
        assert_eq!(entries(&DistanceMatrix::from_lower(lower.to_vec()).unwrap()), lower);
    }
}

#[test]
fn one_filled_triangle_is_a_matrix() {
    let distance = |i: usize, j: usize| (i * j + i + j) as f64;
    for n in [2, 3, 4, 41] {
        let expected = DistanceMatrix::from_lower(lower_of(n, distance));
        for (spare, diagonal) in [(0.0, 0.0), (0.0, 2e-16), (NAN, 0.0), (NAN, NAN)] {
            for is_upper in [false, true] {
                let values = table(n, |i, j| match i == j {
                    true => diagonal,
                    false if (i < j) == is_upper => distance(i, j),
                    false => spare,
                });
                assert_eq!(DistanceMatrix::from_square(&values, n), expected);
                assert_eq!(resembles_distances(&values, n), n >= 4 || spare.is_nan());
            }
        }
    }
}

#[test]
fn advice_fits_the_fault() {
    let refusals = [
        ([[1.0, 0.5, 0.2], [0.5, 1.0, 0.1], [0.2, 0.1, 1.0]], "not similarities"),
        ([[1.0, NAN, NAN], [0.5, 1.0, NAN], [0.2, 0.1, 1.0]], "not similarities"),
        ([[1e-3, 3.0, 4.0], [3.0, 0.0, 5.0], [4.0, 5.0, 0.0]], "if that is an error of rounding"),
        ([[NAN, 3.0, 4.0], [3.0, NAN, 5.0], [4.0, 5.0, NAN]], "write 0 on the diagonal"),
        ([[0.0, 3.0, NAN], [3.0, 0.0, 5.0], [NAN, 5.0, 0.0]], "(0,2) is NaN; use inf"),
        ([[0.0, 3.0, 4.0], [NAN, 0.0, NAN], [NAN, NAN, 0.0]], "(1,2) is NaN; use inf"),
        ([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [4.0, NAN, 0.0]], "(2,1) is NaN; use inf"),
        ([[0.0, 3.0, 0.0], [0.0, 0.0, 5.0], [4.0, 0.0, 0.0]], "such as the larger"),
    ];
    for (rows, words) in refusals {
        let message = DistanceMatrix::from_rows(rows).unwrap_err().to_string();
        assert!(message.contains(words) && !message.contains("averag"), "{message}");
        assert!(!resembles(&rows));
    }
    assert_matches!(DistanceMatrix::from_rows([[NAN]]), Err(Error::NonzeroDiagonal { .. }));
}

#[test]
fn small_clouds_are_not_taken_for_distances() {
    assert!(!resembles(&[[0.0]]));
    assert!(!resembles(&[[0.0, 0.0], [0.0, 0.0]]));
    assert!(!resembles(&[[0.0, 0.0], [1.0, 0.0]]));
    assert!(!resembles(&[[0.0, 0.0], [3.0, 4.0]]));
    assert!(!resembles(&[[0.0, -1.0], [-1.0, 0.0]]));
    assert!(!resembles(&[[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]));
    assert!(!resembles(&[[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 4.0, 0.0]]));
    let origin_and_unit_vectors = table(4, |i, j| f64::from(i == j + 1));
    assert!(!resembles_distances(&origin_and_unit_vectors, 4));
    assert!(!resembles_distances(&[], 0) && !resembles_distances(&[1.0], 0));
}
