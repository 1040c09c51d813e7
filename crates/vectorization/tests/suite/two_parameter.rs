//! The two-parameter landscape, against its definition by ranks.

use lamph_filtrations::{Bifiltration, EdgeList, Filtration};
use lamph_geometry::PointCloud;
use lamph_persistence::{Complex, Field};
use lamph_runtime::Context;
use lamph_vectorization::{TwoParameterLandscape, TwoParameterVectorizer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The rank of the map in homology from the complex at `from` to the one at `to`, each (r, c).
fn rank(input: &Bifiltration, dim: usize, from: (f64, f64), to: (f64, f64)) -> usize {
    let (context, function) = (Context::default(), input.function());
    let step = |length: f64, value: f64| {
        [from, to].iter().filter(|(r, c)| length > *r || value > *c).count() as f64
    };
    let vertices: Vec<f64> = function.iter().map(|&value| step(0.0, value)).collect();
    let pairs = (0..function.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let edges: Vec<_> = pairs
        .map(|(i, j)| (i, j, step(input.distances().get(i, j), function[i].max(function[j]))))
        .collect();
    let list = EdgeList::new(function.len(), &edges, Some(&vertices), &context).unwrap();
    let filtration = Filtration::from_edges(list, Some(1.0), &context).unwrap();
    let complex = Complex::from_flag(&filtration, dim + 1, &context).unwrap();
    let diagram = complex.plain_diagram(dim, Field::default(), &context).unwrap();
    diagram[dim].iter().filter(|bar| bar.birth == 0.0 && bar.death.is_infinite()).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn heights_are_where_the_rank_drops(
        polar in prop::collection::vec((0.0..6.3_f64, 0.7..1.0_f64), 1..14),
        dim in 0..2_usize,
        samples in [2..7_usize, 2..5_usize],
    ) {
        let context = Context::default();
        let rows = polar.iter().map(|(angle, radius)| [radius * angle.cos(), radius * angle.sin()]);
        let points = PointCloud::from_rows(rows).unwrap();
        let inputs = [Bifiltration::codensity(points, 1, &context).unwrap()];
        let settings = TwoParameterLandscape { dim, samples, ..Default::default() };
        let fitted = settings.fit(&inputs, &context).unwrap();
        let [scales, values] = fitted.grids().map(|grid| grid.values());
        let slope = (values[1] - values[0]) / scales[1];
        for (entry, &height) in fitted.transform(&inputs, &context).unwrap().iter().enumerate() {
            let (r, c) = (scales[entry % samples[0]], values[entry / samples[0] % samples[1]]);
            let layer = entry / (samples[0] * samples[1]);
            let over = |reach: f64| {
                let ends = [-reach, reach].map(|shift| (r + shift, c + slope * shift));
                rank(&inputs[0], dim, ends[0], ends[1])
            };
            prop_assert!(height < 1e-7 || over(height - 1e-7) > layer);
            prop_assert!(over(height + 1e-7) <= layer);
        }
    }
}

#[test]
fn a_saved_vectorizer_is_checked_on_loading() {
    let context = Context::default();
    let fitted = TwoParameterLandscape::default().fit(&[], &context).unwrap();
    let saved = serde_json::to_string(&fitted).unwrap();
    let load = |text: &str| serde_json::from_str::<TwoParameterVectorizer>(text);
    assert_eq!(load(&saved).unwrap(), fitted);
    let message = load(&saved.replace("[30,30]", "[30,1]")).unwrap_err().to_string();
    assert!(message.contains("samples is 1"), "{message}");
}
