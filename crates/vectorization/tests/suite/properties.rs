//! The fast code against the definitions, on generated diagrams.

use lamph_persistence::Bar;
use lamph_runtime::{Context, SimdLevel};
use lamph_vectorization::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{INF, assert_close, reference};

/// Quarters tie with each other and with grids.
fn finite_end() -> impl Strategy<Value = f64> {
    prop_oneof![(-8..24).prop_map(|i| f64::from(i) / 4.0), -2.0..6.0]
}

fn diagram() -> impl Strategy<Value = Vec<Bar>> {
    let end = || prop_oneof![40 => finite_end(), 2 => Just(INF), 1 => Just(-INF)];
    let bar = |(a, b): (f64, f64)| Bar::new(a.min(b), a.max(b));
    prop_oneof![
        3 => prop::collection::vec((end(), end()).prop_map(bar), 0..20),
        1 => prop::collection::vec((-2.0..6.0, end()).prop_map(bar), 0..150),
        1 => prop::collection::vec((-2.0..6.0, -2.0..6.0).prop_map(bar), 0..400),
    ]
}

fn summaries() -> impl Strategy<Value = [Summary; 6]> {
    let range = || prop::option::of((-2..2, 1..7).prop_map(|(a, n)| [a, a + n].map(f64::from)));
    let positive = prop::option::of((1..7).prop_map(|top| [0.0, f64::from(top)]));
    let infinite = prop_oneof![Just(InfiniteBars::Clamp), Just(InfiniteBars::Drop)];
    let power = prop::sample::select(&[0.0, 0.5, 1.0, 2.0, 7.0]);
    let sizes = (2..42usize, 1..9usize, [1..14usize, 1..14usize]);
    let bandwidth = prop::option::of(0.01..3.0);
    (sizes, range(), range(), positive, infinite, power, bandwidth).prop_map(
        |(sizes, range, death_range, persistence_range, infinite, power, bandwidth)| {
            let ((samples, layers, resolution), birth_range) = (sizes, range);
            [
                BettiCurve { samples, range }.into(),
                Landscape { layers, samples, range, infinite }.into(),
                Silhouette { power, samples, range, infinite }.into(),
                Entropy { range, infinite }.into(),
                PersistenceImage {
                    resolution,
                    bandwidth,
                    birth_range,
                    persistence_range,
                    infinite,
                }
                .into(),
                Histogram { resolution, birth_range, death_range, infinite }.into(),
            ]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn vectors_follow_their_definitions(
        summaries in summaries(),
        diagrams in prop::collection::vec(diagram(), 1..4),
    ) {
        for summary in summaries {
            // Fitting to one diagram leaves the others partly out of range.
            let vectorizer = Vectorizer::fit(summary, &diagrams[..1])?;
            let settings = vectorizer.settings();
            let expected: Vec<f64> =
                diagrams.iter().flat_map(|bars| reference::vector(settings, bars)).collect();
            for (name, level) in SimdLevel::available() {
                let mut found = vec![f64::NAN; expected.len()];
                let context = Context::default().with_simd(level);
                vectorizer.transform_into(&diagrams, &mut found, &context)?;
                assert_close(&found, &expected, 1.0, &(name, settings));
                prop_assert!(found.iter().all(|&entry| entry >= 0.0));
            }
        }
    }

    #[test]
    fn defaults_commute_with_stretching(bars in diagram(), exponent in -60..60) {
        prop_assume!(bars.iter().any(|bar| bar.birth < bar.death && bar.persistence() < INF));
        let factor = 2f64.powi(exponent);
        let stretched: Vec<Bar> =
            bars.iter().map(|bar| Bar::new(bar.birth * factor, bar.death * factor)).collect();
        for (summary, degree) in Summary::all().zip([0, 1, 1, 0, 1, 0]) {
            let vector = |bars: &[Bar]| Vectorizer::fit(summary, &[bars])?.apply(bars);
            prop_assert_eq!(vector(&bars)? * factor.powi(degree), vector(&stretched)?);
        }
    }

    #[test]
    fn a_histogram_counts_every_bar_at_a_centre_near_it(bars in diagram()) {
        let vectorizer = Vectorizer::fit(Histogram::default(), &[&bars])?;
        let Layout::Histogram(grid) = vectorizer.layout() else { unreachable!() };
        let with_length = bars.iter().filter(|bar| bar.birth < bar.death);
        prop_assert_eq!(vectorizer.apply(&bars)?.sum(), with_length.clone().count() as f64);
        let reach = grid.birth().width() * 0.500001;
        for &bar in with_length.filter(|bar| bar.persistence() < INF) {
            let cell = vectorizer.apply(&[bar])?.imax();
            let centre = grid.centre(cell);
            prop_assert_eq!(centre.is_none(), cell == grid.diagonal());
            let middle = bar.birth.midpoint(bar.death);
            let Bar { birth, death } = centre.unwrap_or(Bar::new(middle, middle));
            prop_assert!((birth - bar.birth).abs() <= reach && (death - bar.death).abs() <= reach);
        }
    }

    #[test]
    fn a_saved_vectorizer_is_the_same(summaries in summaries(), bars in diagram()) {
        for summary in summaries {
            let vectorizer = Vectorizer::fit(summary, &[&bars])?;
            let loaded: Vectorizer = serde_json::from_str(&serde_json::to_string(&vectorizer)?)?;
            prop_assert_eq!(loaded, vectorizer);
        }
    }
}
