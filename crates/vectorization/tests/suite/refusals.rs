//! Bad input, cancellation and the memory budget.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lamph_persistence::Bar;
use lamph_vectorization::*;

use crate::{INF, bars};

#[test]
fn the_first_bad_bar_is_named() {
    for (bad, words) in [
        (Bar::new(f64::NAN, 1.0), "NaN"),
        (Bar::new(2.0, 1.0), "death before its birth"),
        (Bar::new(0.0, f64::MAX), "use inf"),
    ] {
        let mut diagrams = vec![vec![Bar::new(0.0, 1.0); 100]; 400];
        (diagrams[150][70], diagrams[399][0]) = (bad, bad);
        for summary in Summary::all() {
            let vectorizer = Vectorizer::fit(summary, &diagrams[..1]).unwrap();
            let applying = vectorizer.transform(&diagrams, &Context::default()).unwrap_err();
            for error in [applying, Vectorizer::fit(summary, &diagrams).unwrap_err()] {
                let message = error.to_string();
                assert!(message.contains("bar 70 of diagram 150") && message.contains(words));
            }
        }
    }
}

#[test]
fn bad_settings_are_named() {
    let (landscape, image) = (Landscape::default(), PersistenceImage::default());
    let bad: [(Summary, &str); 11] = [
        (BettiCurve { samples: 1, range: None }.into(), "samples is 1"),
        (Landscape { layers: 0, ..landscape }.into(), "layers is 0"),
        (Landscape { layers: usize::MAX, ..landscape }.into(), "fewer samples, layers"),
        (Landscape { range: Some([2.0, 2.0]), ..landscape }.into(), "(2.0, 2.0)"),
        (Landscape { range: Some([0.0, INF]), ..landscape }.into(), "(0.0, inf)"),
        (Silhouette { power: -1.0, ..Silhouette::default() }.into(), "power is -1"),
        (PersistenceImage { resolution: [3, 0], ..image }.into(), "resolution is 0"),
        (PersistenceImage { bandwidth: Some(f64::NAN), ..image }.into(), "bandwidth is NaN"),
        (PersistenceImage { persistence_range: Some([1.0, 0.0]), ..image }.into(), "(1.0, 0.0)"),
        (PersistenceImage { persistence_range: Some([-1.0, 0.0]), ..image }.into(), "above 0"),
        (Histogram { resolution: [1 << 20; 2], ..Histogram::default() }.into(), "limit"),
    ];
    for (summary, words) in bad {
        let message = Vectorizer::fit(summary, &[bars(&[[0.0, 1.0]])]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn loading_validates() {
    let load = |settings: &str| {
        serde_json::from_str::<Vectorizer>(&format!(r#"{{"betti_curve": {{{settings}}}}}"#))
            .map_err(|error| error.to_string())
    };
    assert_eq!(load(r#""samples": 3, "range": [0, 1]"#).unwrap().features(), 3);
    assert!(load(r#""samples": 0, "range": [0, 1]"#).unwrap_err().contains("at least 2"));
    assert!(load(r#""samples": 3, "range": [1, 0]"#).unwrap_err().contains("lower first"));
    assert!(load(r#""samples": 3, "range": null"#).unwrap_err().contains("fit it again"));
}

#[test]
fn work_can_be_cancelled_and_keeps_to_its_budget() {
    let diagrams = vec![bars(&[[0.0, 1.0]]); 50];
    for summary in Summary::all() {
        let vectorizer = Vectorizer::fit(summary, &diagrams).unwrap();
        let flag = Arc::new(AtomicBool::new(false));
        let halfway = Context::default().with_cancellation(flag.clone()).with_progress(move |p| {
            flag.fetch_or(2 * p.done == p.total, Ordering::Relaxed);
        });
        let error = vectorizer.transform(&diagrams, &halfway).unwrap_err();
        assert_eq!(error.halt(), Some(&Halt::Cancelled));

        let error = vectorizer.transform(&diagrams, &Context::default().with_memory_budget(399));
        assert_matches!(error.unwrap_err().halt(), Some(Halt::OutOfMemory { .. }));

        let error = vectorizer.transform_into(&diagrams, &mut [0.0], &Context::default());
        assert_matches!(error, Err(Error::OutputLength { found: 1, .. }));
    }
}
