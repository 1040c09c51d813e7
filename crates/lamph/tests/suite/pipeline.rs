//! What the one-call pipeline promises: the point of Λ, invariance, and limits.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use lamph::geometry::Dissimilarity;
use lamph::{
    Bar, Context, Diagram, Error, Filter, Flag, Generator, Lambda, Neighbours, PointCloud, Settings,
};
use lamph_runtime::{Halt, MayHalt};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn diagram(points: &PointCloud, filter: Filter) -> Diagram {
    lamph::diagram(points, &filter.into(), &Context::default()).unwrap()
}

fn generators(points: &PointCloud, options: Settings) -> Vec<Vec<Generator>> {
    let settings = Settings { generators: true, ..options };
    lamph::compute(points, &settings, &Context::default()).unwrap().generators.unwrap()
}

fn every_filter() -> [Filter; 7] {
    let (lambda, k) = (Lambda::default(), Neighbours::Default);
    let soft = Filter::Lambda(Lambda { eta: Some(20.0), partitions: 20, ..lambda });
    [
        Filter::default(),
        Filter::LambdaDtm(lambda, k),
        Filter::Cknn(k),
        Filter::Rips,
        Filter::Dtm(k),
        Filter::Gaussian { sigma: None },
        soft,
    ]
}

fn uniform(seed: u64, n: usize, dim: usize) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    PointCloud::new((0..n * dim).map(|_| random.random()).collect(), dim).unwrap()
}

fn map(points: &PointCloud, rule: impl Fn(f64, f64) -> [f64; 2]) -> PointCloud {
    PointCloud::from_rows(points.iter().map(|point| rule(point[0], point[1]))).unwrap()
}

/// Rings of radius 10 and 1, with 200 points each and 3% jitter, and 40 points of noise.
fn two_rings(seed: u64) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut points = Vec::new();
    for (centre, radius) in [(0.0, 10.0), (15.0, 1.0)].repeat(200) {
        let (angle, direction) = (random.random_range(0.0..TAU), random.random_range(0.0..TAU));
        let jitter = 0.03 * (-2.0 * random.random::<f64>().ln()).sqrt();
        points.push([
            centre + radius * (angle.cos() + jitter * direction.cos()),
            radius * (angle.sin() + jitter * direction.sin()),
        ]);
    }
    points.extend(
        (0..40).map(|_| [random.random_range(-11.0..16.0), random.random_range(-11.0..11.0)]),
    );
    PointCloud::from_rows(points).unwrap()
}

#[test]
fn lambda_sees_both_rings_where_rips_and_dtm_do_not() {
    let long = |bars: &[Bar]| {
        bars.iter().filter(|bar| bar.persistence() > bars[0].persistence() / 2.0).count()
    };
    let (mut lambda, mut rivals) = (0, 0);
    for points in (0..30).map(two_rings) {
        lambda += usize::from(long(&diagram(&points, Filter::default())[1]) == 2);
        for filter in [Filter::Rips, Filter::Dtm(Neighbours::Default)] {
            // Noise can cut the large ring into two long bars, but the small one is never among them.
            let found = generators(&points, filter.into());
            let long = &found[1][..long(&diagram(&points, filter)[1])];
            rivals += long
                .iter()
                .filter(|one| one.cycle.iter().all(|&row| points.point(row)[0] > 13.0))
                .count();
        }
    }
    assert_eq!((lambda, rivals), (30, 0));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_stretch_by_a_power_of_two_changes_nothing(
        seed: u64,
        n in 1_usize..200,
        exponent in -900..900,
        steps in 2_u8..200,
    ) {
        let (steps, stretch) = (f64::from(steps), 2.0_f64.powi(exponent));
        let points = map(&uniform(seed, n, 2), |x, y| {
            [(x * steps).floor() / 10.0, (y * steps).floor() / 10.0]
        });
        let stretched = map(&points, |x, y| [x * stretch, y * stretch]);
        for filter in &every_filter()[..3] {
            prop_assert_eq!(diagram(&stretched, *filter), diagram(&points, *filter));
        }
        let soft =
            |eta| Filter::Lambda(Lambda { eta: Some(eta), partitions: 50, ..Lambda::default() });
        prop_assert_eq!(diagram(&stretched, soft(3.0 / stretch)), diagram(&points, soft(3.0)));
    }

    #[test]
    fn any_similarity_changes_nothing_without_ties(
        seed: u64,
        n in 1_usize..200,
        stretch in 0.01..100.0,
        angle in 0.0..TAU,
        shift in -50.0..50.0,
    ) {
        let (points, (sin, cos)) = (uniform(seed, n, 2), f64::sin_cos(angle));
        let moved = map(&points, |x, y| {
            [stretch * (cos * x - sin * y) + shift, stretch * (sin * x + cos * y) - shift]
        });
        prop_assert_eq!(diagram(&moved, Filter::default()), diagram(&points, Filter::default()));
        let [before, after] =
            [&points, &moved].map(|points| diagram(points, Filter::Cknn(Neighbours::Default)));
        for (before, after) in before.dimensions().zip(after.dimensions()) {
            prop_assert_eq!(before.len(), after.len());
            let near = |x: f64, y: f64| x == y || (x - y).abs() < 1e-8 * x;
            prop_assert!(
                before
                    .iter()
                    .zip(after)
                    .all(|(x, y)| near(x.birth, y.birth) && near(x.death, y.death))
            );
        }
    }
}

#[test]
fn one_point_two_points_and_equal_points() {
    for filter in every_filter() {
        for (rows, components) in [(vec![[1.0]], 1), (vec![[1.0], [2.0]], 2), (vec![[1.5]; 200], 1)]
        {
            let found = diagram(&PointCloud::from_rows(rows).unwrap(), filter);
            assert_eq!(
                (found[0].len(), found[0][0].death, found[1].len()),
                (components, f64::INFINITY, 0),
                "{filter:?}"
            );
        }
    }
}

#[test]
fn threads_and_spatial_order_change_nothing() {
    let (points, context) = (uniform(0, 1600, 2), Context::default());
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for filter in every_filter() {
        let [one, three] =
            [1, 3].map(|threads| on(threads).install(|| generators(&points, filter.into())));
        assert_eq!(one, three);
        let unordered = Flag::new(&points, &filter.into(), &context).unwrap();
        let expected = unordered.compute(1, 2, &context).unwrap().diagram;
        assert!(one.iter().flatten().map(|one| one.bar).eq(expected.bars().map(|(_, bar)| bar)));
        let values = filter.values(points.clone(), &context).unwrap();
        assert!(one[1].iter().all(|one| values.get(one.birth[0], one.birth[1]) == one.bar.birth));
    }
    let points = uniform(1, 300, 3);
    let voids = Settings { max_dim: 2, ..Settings::default() };
    let [one, three] = [1, 3].map(|threads| on(threads).install(|| generators(&points, voids)));
    assert_eq!(one, three);
}

#[test]
fn mistaken_settings_are_named() {
    let lambda = |psi, partitions, eta| {
        Settings::from(Filter::Lambda(Lambda { psi, partitions, eta, seed: 0 }))
    };
    let cases = [
        (lambda(Some(11), 10, None), "psi = 11 seeds cannot be drawn from 10 points"),
        (lambda(None, 0, None), "partitions = 0"),
        (lambda(None, 10, Some(-1.0)), "eta = -1"),
        (Filter::Dtm(Neighbours::Mass(5.0)).into(), "mass = 5"),
        (Filter::Cknn(Neighbours::Count(10)).into(), "choose k from 1 to 9"),
        (Filter::Gaussian { sigma: Some(0.0) }.into(), "sigma = 0"),
        (Settings { threshold: Some(50.0), ..Settings::default() }, "end at 1"),
        (Settings { threshold: Some(f64::NAN), ..Settings::default() }, "threshold NaN"),
        (Settings { max_dim: usize::MAX, ..Settings::default() }, "limit of 62"),
    ];
    for (options, words) in cases {
        let error = lamph::diagram(&uniform(0, 10, 2), &options, &Context::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_sparse_problem_stays_small() {
    let line = PointCloud::new((0..60_000).map(f64::from).collect(), 1).unwrap();
    let context = Context::default().with_memory_budget(20_000_000);
    let options = Settings { threshold: Some(1.5), ..Filter::Rips.into() };
    let found = lamph::diagram(&line, &options, &context).unwrap();
    assert_eq!(
        found[0],
        [vec![Bar::new(0.0, f64::INFINITY)], vec![Bar::new(0.0, 1.0); 59_999]].concat()
    );
    assert_eq!(found[1], []);
    for filter in [Filter::Dtm(Neighbours::Count(3)), Filter::Cknn(Neighbours::Count(2))] {
        let options = Settings { threshold: Some(3.0), ..filter.into() };
        assert_eq!(lamph::diagram(&line, &options, &context).unwrap()[1], []);
    }
}

#[test]
fn too_large_a_job_names_its_need_and_the_remedies() {
    let (points, context) =
        (uniform(0, 200_000, 3), Context::default().with_memory_budget(2_000_000_000));
    for filter in every_filter() {
        let error = lamph::diagram(&points, &Settings { max_dim: 2, ..filter.into() }, &context)
            .unwrap_err()
            .to_string();
        assert!(
            ["90.0 GB", "`threshold`", "`landmarks`", "subsample"]
                .iter()
                .all(|part| error.contains(part)),
            "{error}"
        );
    }
}

#[test]
fn a_budget_that_runs_out_on_the_way_is_an_error() {
    let (points, options) = (uniform(0, 120, 8), Settings { max_dim: 3, ..Filter::Rips.into() });
    let within =
        |bytes| lamph::diagram(&points, &options, &Context::default().with_memory_budget(bytes));
    let (fits, refused): (Vec<_>, Vec<_>) =
        (10..26).map(|exponent| within(1 << exponent)).partition(Result::is_ok);
    assert!(
        fits.len() > 2
            && refused.len() > 8
            && fits.iter().all(|found| *found == within(usize::MAX))
    );
    assert!(
        refused.iter().all(|error| matches!(
            error.as_ref().unwrap_err().halt(),
            Some(Halt::OutOfMemory { .. })
        ))
    );
}

#[test]
fn every_stage_reports_and_can_be_cancelled() {
    let [_, lambda_dtm, _, rips, _, gaussian, soft] = every_filter();
    let voids = Settings { max_dim: 2, ..rips.into() };
    let alpha = Settings { generators: true, ..Filter::Alpha.into() };
    let stages = [
        (lambda_dtm.into(), 2, "Voronoi cells"),
        (lambda_dtm.into(), 2, "neighbours"),
        (gaussian.into(), 2, "median"),
        (soft.into(), 2, "kernel"),
        (rips.into(), 3, "edges"),
        (rips.into(), 3, "persistence"),
        (voids, 2, "persistence"),
        (rips.into(), 2, "triangulation"),
        (rips.into(), 2, "persistence"),
        (alpha, 2, "cycles"),
        (alpha, 3, "triangulation"),
        (alpha, 3, "sorting"),
        (alpha, 3, "reduction"),
        (alpha, 3, "cycles"),
    ];
    for (options, dim, stage) in stages {
        let flag = Arc::new(AtomicBool::new(false));
        let context = Context::default().with_cancellation(flag.clone());
        let context = context
            .with_progress(move |progress| _ = flag.fetch_or(progress.stage == stage, Relaxed));
        let result = lamph::diagram(&uniform(0, 300, dim), &options, &context);
        assert_eq!(result.as_ref().err().and_then(Error::halt), Some(&Halt::Cancelled), "{stage}");
    }
}
