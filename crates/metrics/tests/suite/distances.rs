//! Distances between two diagrams, against their definition.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use lamph_metrics::{Error, Metric, bottleneck, wasserstein};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt, MayHalt, SimdLevel};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{Plain, bar, close, diagrams, metrics, seeded};

const INF: f64 = f64::INFINITY;
const ORDERS: &[f64] = &[1.0, 1.5, 2.0, 7.0, 120.0, 1e6, INF];

/// Checks the distance both ways round and on every CPU, and that the matching attains it.
fn check(plain: Plain, a: &[Bar], b: &[Bar], expected: f64) {
    let (metric, context) = (plain.metric(), Context::default());
    let distance = metric.distance(a, b, &context).unwrap();
    assert!(close(distance, expected), "{distance} is not {expected}");
    for (name, level) in SimdLevel::available() {
        let context = Context::default().with_simd(level);
        assert_eq!(metric.distance(b, a, &context).unwrap(), distance, "{name}");
    }
    let matching = metric.matching(a, b, &context).unwrap();
    assert_eq!(matching.distance, distance);
    let mut seconds: Vec<_> = matching.pairs.iter().filter_map(|pair| pair.1).collect();
    seconds.sort_unstable();
    assert!(matching.pairs.iter().filter_map(|pair| pair.0).eq(0..a.len()));
    assert!(seconds.into_iter().eq(0..b.len()));
    let value = plain.value(a, b, &matching.pairs);
    assert!(close(value, distance), "the matching costs {value}, not {distance}");
}

fn awkward_bar() -> impl Strategy<Value = Bar> {
    let long = |death| bar(2).prop_map(move |bar| Bar::new(bar.birth, death));
    prop_oneof![
        8 => bar(2),
        2 => long(1e16),
        1 => long(1e300),
        1 => bar(0).prop_map(|bar| Bar::new(bar.birth * 1e-200, bar.death * 1e-200)),
    ]
}

fn infinite_bar() -> impl Strategy<Value = Bar> {
    prop_oneof![
        4 => bar(2).prop_map(|bar| Bar::new(bar.birth, INF)),
        1 => bar(2).prop_map(|bar| Bar::new(-INF, bar.death)),
        1 => Just(Bar::new(-INF, INF)),
        1 => Just(Bar::new(INF, INF)),
        2 => bar(2),
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn small_diagrams_agree_with_brute_force(d in diagrams(2, 0..6), plain in metrics(ORDERS)) {
        check(plain, &d[0], &d[1], plain.brute_force(&d[0], &d[1]));
    }

    #[test]
    fn huge_and_tiny_bars_cost_no_precision(
        shared in vec(awkward_bar(), 0..3),
        mut a in vec(awkward_bar(), 0..4),
        mut b in vec(awkward_bar(), 0..4),
        plain in metrics(ORDERS),
    ) {
        a.extend(&shared);
        b.extend(&shared);
        check(plain, &a, &b, plain.brute_force(&a, &b));
    }

    #[test]
    fn infinite_bars_agree_with_brute_force(
        a in vec(infinite_bar(), 0..4),
        b in vec(infinite_bar(), 0..4),
        plain in metrics(ORDERS),
    ) {
        check(plain, &a, &b, plain.brute_force(&a, &b));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn medium_diagrams_agree_with_the_textbook(
        d in diagrams(2, 0..100),
        plain in metrics(&[1.0, 2.0, 2.5, INF]),
    ) {
        check(plain, &d[0], &d[1], plain.textbook(&d[0], &d[1]));
    }

    #[test]
    fn the_metric_axioms_hold(d in diagrams(3, 0..40), plain in metrics(ORDERS)) {
        let between =
            |a: &[Bar], b: &[Bar]| plain.metric().distance(a, b, &Context::default()).unwrap();
        let (a, b, c) = (&d[0], &d[1], &d[2]);
        let backwards: Vec<_> = a.iter().rev().copied().collect();
        prop_assert_eq!(between(a, &backwards), 0.0);
        prop_assert_eq!(between(a, b), between(b, &backwards));
        prop_assert!(between(a, &[&a[..], &[Bar::new(0.25, 0.5)]].concat()) > 0.0);
        prop_assert!(between(a, c) <= (between(a, b) + between(b, c)) * (1.0 + 1e-12));
    }

    #[test]
    fn distances_scale_with_the_bars(
        d in diagrams(2, 0..20),
        plain in metrics(ORDERS),
        exponent in prop::sample::select(&[-900, -20, 20, 900][..]),
    ) {
        let factor = 2f64.powi(exponent);
        let scaled = |bars: &[Bar]| -> Vec<Bar> {
            bars.iter().map(|bar| Bar::new(bar.birth * factor, bar.death * factor)).collect()
        };
        let distance = plain.metric().distance(&d[0], &d[1], &Context::default()).unwrap();
        check(plain, &scaled(&d[0]), &scaled(&d[1]), distance * factor);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn large_diagrams_keep_a_tolerance(
        (a, b) in (0..3usize)
            .prop_flat_map(|kind| (vec(bar(kind), 1010), vec(bar(kind), 1010..1200))),
        plain in metrics(&[1.0, 2.0, 3.0, INF]),
    ) {
        let exact = plain.metric().distance(&a, &b, &Context::default()).unwrap();
        check(plain, &a, &b, exact);
        for tolerance in [1e-3, 0.05, 1.0] {
            let metric = plain.metric().with_tolerance(tolerance).unwrap();
            let rough = metric.matching(&a, &b, &Context::default()).unwrap();
            prop_assert!(close(rough.distance, plain.value(&a, &b, &rough.pairs)));
            prop_assert!(
                (exact * (1.0 - 1e-12)..=exact * (1.0 + tolerance)).contains(&rough.distance)
            );
        }
    }

    /// Bars that are far from all others and the same on both sides add nothing, but make the
    /// diagrams large enough for the flow solver.
    #[test]
    fn large_diagrams_keep_their_precision(
        mut a in vec(awkward_bar(), 0..5),
        mut b in vec(awkward_bar(), 0..5),
        plain in metrics(ORDERS),
    ) {
        let expected = plain.brute_force(&a, &b);
        let padding = (1..1010).map(|i| Bar::new(-1e3 * f64::from(i), 1.0 - 1e3 * f64::from(i)));
        a.extend(padding.clone());
        b.extend(padding);
        check(plain, &a, &b, expected);
    }
}

#[test]
fn bad_settings_are_refused() {
    for order in [0.5, 0.0, -1.0, f64::NAN] {
        assert!(matches!(wasserstein(&[], &[], order), Err(Error::InvalidOrder(_))));
    }
    for tolerance in [-0.1, INF, f64::NAN] {
        let refused = Metric::default().with_tolerance(tolerance);
        assert!(matches!(refused, Err(Error::InvalidTolerance(_))));
    }
}

#[test]
fn the_widest_finite_bars_do_not_overflow() {
    let (a, b) = ([Bar::new(-f64::MAX, f64::MAX)], [Bar::new(0.0, 1.0)]);
    assert_eq!(bottleneck(&a, &b).unwrap(), f64::MAX);
    assert_eq!(wasserstein(&a, &b, 2.0).unwrap(), f64::MAX);
}

#[test]
fn every_long_solver_can_be_halted() {
    let bars = |spread: f64, length: f64| -> Vec<Bar> {
        (0..1010).map(f64::from).map(|i| Bar::new(i * spread, i + length)).collect()
    };
    let cancelled = Context::default().with_cancellation(Arc::new(AtomicBool::new(true)));
    let small = Context::default().with_memory_budget(1000);
    for spread in [0.0, 0.5] {
        let (a, b) = (bars(spread, 7.0), bars(spread, 9.5));
        for metric in [Metric::default(), Metric::BOTTLENECK] {
            assert_eq!(metric.distance(&a, &b, &cancelled), Err(Halt::Cancelled.into()));
        }
        let refused = Metric::default().matching(&a, &b, &small).unwrap_err();
        assert_matches!(refused.halt(), Some(Halt::OutOfMemory { .. }));
    }
}

#[test]
fn a_flow_fits_a_modest_budget_and_gives_it_back() {
    const BUDGET: usize = 2 << 20;
    let bars = |length: f64| -> Vec<Bar> {
        (0..1010).map(f64::from).map(|i| Bar::new(i / 2.0, i + length)).collect()
    };
    let context = Context::default().with_memory_budget(BUDGET);
    let found = Metric::default().distance(&bars(7.0), &bars(9.5), &context);
    assert_eq!(found, wasserstein(&bars(7.0), &bars(9.5), 1.0));
    let everything = lamph_runtime::Purpose { what: "the whole budget", remedy: "none" };
    assert_eq!(context.admit(BUDGET, everything), Ok(()));
}
