//! Landmarks: the order in which they are chosen, and the bound on their error.

use lamph::geometry::{Dissimilarity, farthest_points};
use lamph::{Context, Filter, Flag, Lambda, Neighbours, PointCloud, Settings};
use lamph_runtime::SimdLevel;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn plain_farthest(distances: &dyn Dissimilarity, count: usize) -> (Vec<usize>, f64) {
    let mut rows = vec![0];
    loop {
        let gap =
            |i: usize| rows.iter().map(|&row| distances.get(i, row)).fold(f64::INFINITY, f64::min);
        let farthest = (0..distances.len()).rev().max_by_key(|&i| gap(i).to_bits()).unwrap();
        if rows.len() == count || gap(farthest) == 0.0 {
            let radius = gap(farthest);
            return (rows, radius);
        }
        rows.push(farthest);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn landmarks_are_farthest_first_and_keep_their_bound(
        seed: u64,
        n in 1_usize..120,
        count in 1_usize..50,
        steps in 2_u32..300,
    ) {
        let (mut random, context) = (ChaCha8Rng::seed_from_u64(seed), Context::default());
        let points =
            PointCloud::new((0..2 * n).map(|_| random.random_range(0..steps).into()).collect(), 2)
                .unwrap();
        let (lambda, k) = (Lambda { partitions: 70, ..Lambda::default() }, Neighbours::Mass(0.1));
        for filter in [
            Filter::Rips,
            Filter::Lambda(lambda),
            Filter::Dtm(k),
            Filter::LambdaDtm(lambda, k),
            Filter::Cknn(k),
            Filter::Gaussian { sigma: None },
        ] {
            let all = filter.values(points.clone(), &context).unwrap();
            let settings = Settings { landmarks: Some(count), ..filter.into() };
            let flag = Flag::new(&points, &settings, &context).unwrap();
            let expected = plain_farthest(all.base(), count);
            let rows = flag.rows().unwrap();
            prop_assert_eq!(rows, &expected.0);
            for (_, level) in SimdLevel::available() {
                prop_assert_eq!(
                    &farthest_points(all.base(), count, &context.clone().with_simd(level)).unwrap(),
                    &expected
                );
            }
            for edge in flag.filtration().edges(&context).unwrap().iter() {
                prop_assert_eq!(edge.value, all.get(rows[edge.a as usize], rows[edge.b as usize]));
            }
            let found = lamph::compute(&points, &settings, &context).unwrap();
            prop_assert_eq!(found.landmarks.as_deref(), Some(rows));
            let Some(bound) = found.provenance.unwrap().error_bound else { continue };
            prop_assert!([2.0, 4.0].map(|factor| factor * expected.1).contains(&bound));
            let rough = found.diagram;
            let exact = lamph::diagram(&points, &filter.into(), &context).unwrap();
            for dim in 0..2 {
                prop_assert!(
                    lamph::metrics::bottleneck(&rough[dim], &exact[dim]).unwrap() <= bound + 1e-12
                );
            }
        }
    }
}
