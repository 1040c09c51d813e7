//! Tests of the public interface.

mod cases;
mod fitting;
mod properties;
mod reference;
mod refusals;
mod settings;
mod two_parameter;

use lamph_persistence::Bar;

const INF: f64 = f64::INFINITY;

fn bars(pairs: &[[f64; 2]]) -> Vec<Bar> {
    pairs.iter().map(|&[birth, death]| Bar::new(birth, death)).collect()
}

/// Equal to within `1e-12` of the largest expected entry, or of `scale` if that is larger.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], scale: f64, what: &dyn std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    let tolerance = 1e-12 * expected.iter().fold(scale, |largest, x| largest.max(x.abs()));
    for (entry, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "{what:?}[{entry}]: {found} vs {expected}");
    }
}
