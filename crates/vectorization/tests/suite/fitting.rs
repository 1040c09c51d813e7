//! What fitting chooses, and what it leaves alone.

use lamph_persistence::Bar;
use lamph_runtime::Context;
use lamph_vectorization::*;

use crate::{INF, assert_close, bars, reference};

fn fitted_range(pairs: &[[f64; 2]], infinite: InfiniteBars) -> [f64; 2] {
    let landscape = Landscape { infinite, ..Landscape::default() };
    match Vectorizer::fit(landscape, &[bars(pairs)]).unwrap().layout() {
        Layout::Curves { grid, .. } => grid.range(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn ranges_span_the_finite_ends() {
    use InfiniteBars::{Clamp, Drop};
    assert_eq!(fitted_range(&[[1.0, 3.0], [2.0, 7.0], [9.0, 9.0]], Clamp), [1.0, 7.0]);
    assert_eq!(fitted_range(&[[1.0, 3.0], [0.0, INF]], Clamp), [0.0, 3.0]);
    assert_eq!(fitted_range(&[[1.0, 3.0], [0.0, INF]], Drop), [1.0, 3.0]);
    assert_eq!(fitted_range(&[[0.0, 3.0], [10.0, INF]], Clamp), [0.0, 11.0]);
    assert_eq!(fitted_range(&[[-INF, 0.0], [1.0, 10.0]], Clamp), [-1.0, 10.0]);
    assert_eq!(fitted_range(&[[5.0, INF]], Clamp), [5.0, 10.0]);
    assert_eq!(fitted_range(&[], Clamp), [0.0, 1.0]);
}

#[test]
fn awkward_diagrams_give_finite_vectors_that_are_not_blank() {
    let awkward: [&[[f64; 2]]; 9] = [
        &[[0.0, INF], [0.0, INF]],
        &[[-3.0, INF], [-3.0, INF]],
        &[[-INF, INF], [-INF, INF]],
        &[[-INF, -2.0], [-INF, -2.0]],
        &[[0.0, 1.0], [0.0, 2.0], [0.0, 4.0]],
        &[[0.0, 1.0], [0.5, 1e16], [0.0, 1e16]],
        &[[1e16, 1e16 + 4.0], [1e16, 1e16 + 8.0]],
        &[[0.0, 1e-300], [1e-300, 3e-300]],
        &[[-MAX_VALUE, MAX_VALUE], [MAX_VALUE, INF]],
    ];
    for (pairs, summary) in awkward.iter().flat_map(|pairs| Summary::all().map(move |s| (pairs, s)))
    {
        let diagram = bars(pairs);
        let vectorizer = Vectorizer::fit(summary, &[&diagram]).unwrap();
        let vector = vectorizer.apply(&diagram).unwrap();
        assert!(
            vector.iter().all(|x| x.is_finite()) && vector.sum() > 0.0,
            "{pairs:?} {summary:?}"
        );
        let expected = reference::vector(vectorizer.settings(), &diagram);
        assert_close(vector.as_slice(), &expected, 0.0, &(pairs, summary));
    }
}

#[test]
fn nothing_gives_zeros_of_the_usual_shape() {
    let none: [&[Bar]; 0] = [];
    for (summary, features) in Summary::all().zip([100, 500, 100, 1, 400, 401]) {
        let vectorizer = Vectorizer::fit(summary, &none).unwrap();
        assert_eq!(vectorizer.apply(&[]).unwrap().as_slice(), vec![0.0; features]);
        assert_eq!(
            vectorizer.transform(&none, &Context::default()).unwrap().shape(),
            (features, 0)
        );
        let names: std::collections::HashSet<String> = vectorizer.feature_names().collect();
        assert_eq!(names.len(), features);
    }
}

#[test]
fn a_high_power_leaves_the_longest_tent() {
    let diagram = bars(&[[0.0, 4e16], [0.0, 2e16]]);
    let silhouette = Silhouette { power: 120.0, samples: 5, ..Silhouette::default() };
    let vector = Vectorizer::fit(silhouette, &[&diagram]).unwrap().apply(&diagram).unwrap();
    assert_eq!(vector.as_slice(), [0.0, 1e16, 2e16, 1e16, 0.0]);
}

#[test]
fn a_vector_is_the_same_alone_and_in_a_batch_on_any_threads() {
    let bar = |i: u32| Bar::new(f64::from(i % 17).sqrt(), 5.0 + f64::from(i).sin());
    let diagrams: Vec<Vec<Bar>> = (0..600).map(|n| (n..n + n % 300).map(bar).collect()).collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for summary in Summary::all() {
            let vectorizer = Vectorizer::fit(summary, &diagrams).unwrap();
            let batch =
                pool.install(|| vectorizer.transform(&diagrams, &Context::default())).unwrap();
            for (index, bars) in diagrams.iter().enumerate().step_by(7) {
                assert_eq!(batch.column(index), vectorizer.apply(bars).unwrap());
            }
        }
    }
}
