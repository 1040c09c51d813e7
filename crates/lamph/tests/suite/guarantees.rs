//! The invariances and stability bounds of `docs/guarantees.md`, from points to distances.

use std::f64::consts::TAU;

use lamph::filtrations::{Image, Pixels};
use lamph::metrics::bottleneck;
use lamph::vectorization::{Landscape, Vectorizer};
use lamph::{
    Bar, Context, Diagram, DistanceMatrix, Filter, Lambda, Neighbours, PointCloud, Settings,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Point = [f64; 2];

/// Room for the rounding of values near 1.
const ROUNDING: f64 = 1e-12;

/// Room for finite η, whose values are products in single precision, on each of two sides.
const SINGLE_PRECISION: f64 = 4e-6;

fn diagram(points: &[Point], filter: Filter) -> Diagram {
    lamph::diagram(&PointCloud::from_rows(points).unwrap(), &filter.into(), &Context::default())
        .unwrap()
}

/// The largest bottleneck distance in any dimension.
fn distance(a: &Diagram, b: &Diagram) -> f64 {
    assert_eq!(a.max_dim(), b.max_dim());
    a.dimensions().zip(b.dimensions()).map(|(a, b)| bottleneck(a, b).unwrap()).fold(0.0, f64::max)
}

fn change(before: &[Point], after: &[Point], filter: Filter) -> f64 {
    distance(&diagram(before, filter), &diagram(after, filter))
}

fn length(p: &Point, q: &Point) -> f64 {
    (p[0] - q[0]).hypot(p[1] - q[1])
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

fn largest_change(before: &[f64], after: &[f64]) -> f64 {
    largest(before.iter().zip(after).map(|(x, y)| (x - y).abs()))
}

/// A thick ring, which has loops and no two equal distances.
fn cloud() -> impl Strategy<Value = Vec<Point>> {
    let point = |(angle, radius): (f64, f64)| [radius * angle.cos(), radius * angle.sin()];
    vec((0.0..TAU, 0.5..1.0).prop_map(point), 12..70)
}

/// Points of a small lattice, which is full of ties and repeats.
fn lattice() -> impl Strategy<Value = Vec<Point>> {
    vec([0..8u8, 0..8u8].prop_map(|point| point.map(f64::from)), 12..70)
}

/// A cloud, the same with each point moved by δ, and δ.
fn shaken() -> impl Strategy<Value = (Vec<Point>, Vec<Point>, f64)> {
    (cloud(), vec(0.0..TAU, 70), -4.0..-0.7).prop_map(|(points, angles, exponent)| {
        let delta = 10f64.powf(exponent);
        let step =
            |(&[x, y], angle): (&Point, f64)| [x + delta * angle.cos(), y + delta * angle.sin()];
        let moved = points.iter().zip(angles).map(step).collect();
        (points, moved, delta)
    })
}

fn lambda() -> impl Strategy<Value = Lambda> {
    (2..12usize, 20..200usize, any::<u64>()).prop_map(|(psi, partitions, seed)| Lambda {
        psi: Some(psi),
        partitions,
        eta: None,
        seed,
    })
}

fn scale_free() -> impl Strategy<Value = Filter> {
    prop_oneof![
        lambda().prop_map(Filter::Lambda),
        lambda().prop_map(|lambda| Filter::LambdaDtm(lambda, Neighbours::Default)),
        (1..8usize).prop_map(|k| Filter::Cknn(Neighbours::Count(k))),
    ]
}

fn stretched(points: &[Point], factor: f64) -> Vec<Point> {
    points.iter().map(|point| point.map(|x| x * factor)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_stretch_by_a_power_of_two_changes_nothing(
        points in prop_oneof![cloud(), lattice()],
        filter in scale_free(),
        exponent in -60..60,
    ) {
        prop_assert_eq!(change(&points, &stretched(&points, 2f64.powi(exponent)), filter), 0.0);
    }

    #[test]
    fn stretching_turning_and_shifting_change_nothing_without_ties(
        points in cloud(),
        filter in scale_free(),
        (exponent, angle, shift) in (-9.0..9.0, 0.0..TAU, [-1.0..1.0, -1.0..1.0]),
    ) {
        let (sin, cos) = angle.sin_cos();
        let turn = |&[x, y]: &Point| [cos * x - sin * y + shift[0], sin * x + cos * y + shift[1]];
        let moved = stretched(&points.iter().map(turn).collect::<Vec<_>>(), 10f64.powf(exponent));
        let allowed = if matches!(filter, Filter::Cknn(_)) { ROUNDING } else { 0.0 };
        prop_assert!(change(&points, &moved, filter) <= allowed);
    }

    #[test]
    fn finite_eta_ignores_a_stretch_that_it_is_divided_by(
        points in cloud(),
        lambda in lambda(),
        (eta, exponent) in (0.5..50.0, -9.0..9.0),
    ) {
        let factor = 10f64.powf(exponent);
        let before = diagram(&points, Filter::Lambda(Lambda { eta: Some(eta), ..lambda }));
        let after = diagram(
            &stretched(&points, factor),
            Filter::Lambda(Lambda { eta: Some(eta / factor), ..lambda }),
        );
        prop_assert!(distance(&before, &after) <= SINGLE_PRECISION);
    }

    #[test]
    fn flag_diagrams_move_no_more_than_the_values(
        vertices in vec(0.0..1.0, 14),
        edges in vec(1.2..3.0, 14 * 13 / 2),
        noise in vec(-0.1..0.1f64, 14 * 15 / 2),
        field in prop::sample::select(&[2, 3][..]),
    ) {
        let options = Settings { max_dim: 2, field, ..Settings::default() };
        let diagram = |values: &[f64]| {
            let matrix = DistanceMatrix::from_lower(values[14..].to_vec()).unwrap();
            let input = lamph::Input::Matrix(matrix, Some(values[..14].to_vec()));
            lamph::compute(input, &options, &Context::default()).unwrap().diagram
        };
        let before: Vec<f64> = [vertices, edges].concat();
        let after: Vec<f64> =
            before.iter().zip(noise).map(|(value, noise)| value + noise).collect();
        prop_assert!(
            distance(&diagram(&before), &diagram(&after)) <= largest_change(&before, &after)
        );
    }

    #[test]
    fn image_diagrams_move_no_more_than_the_pixels(
        shape in vec(1..7usize, 1..4),
        pixels in vec((0.0..1.0f64, -0.1..0.1f64), 216),
        cells in prop::sample::select(&[Pixels::TopCells, Pixels::Vertices][..]),
    ) {
        let options = Settings { max_dim: 2, ..Settings::default() };
        let diagram = |values: &[f64]| {
            let image = Image::new(values, &shape).unwrap().with_pixels(cells);
            lamph::diagram_from_image(&image, &options, &Context::default()).unwrap()
        };
        let pixels = pixels[..shape.iter().product()].iter();
        let (before, after): (Vec<_>, Vec<_>) = pixels.map(|&(x, noise)| (x, x + noise)).unzip();
        prop_assert!(
            distance(&diagram(&before), &diagram(&after)) <= largest_change(&before, &after)
        );
    }

    #[test]
    fn rips_and_alpha_move_at_most_twice_the_hausdorff_distance(
        (points, mut other, _) in shaken(),
        filter in prop::sample::select(vec![Filter::Rips, Filter::Alpha]),
        dropped in 0..4usize,
    ) {
        other.truncate(other.len() - dropped);
        let reach = |from: &[Point], to: &[Point]| {
            largest(
                from.iter().map(|p| to.iter().map(|q| length(p, q)).fold(f64::INFINITY, f64::min)),
            )
        };
        let hausdorff = reach(&points, &other).max(reach(&other, &points));
        prop_assert!(change(&points, &other, filter) <= 2.0 * hausdorff + ROUNDING);
    }

    /// The least shake turns the cubes of a lattice into slivers, whose circumspheres are anywhere.
    #[test]
    fn alpha_in_space_moves_at_most_twice_as_far_as_the_points(
        steps in vec(([0..4u8, 0..4u8, 0..4u8], [-1.0..1.0, -1.0..1.0, -1.0..1.0]), 12..150),
        exponent in -16.0..-0.5,
    ) {
        let delta = 10f64.powf(exponent);
        let alpha = |shake: f64| {
            let point = |(node, step): &([u8; 3], [f64; 3])| [0, 1, 2].map(|k| f64::from(node[k]) + shake * step[k]);
            let points = PointCloud::from_rows(steps.iter().map(point)).unwrap();
            let settings = Settings { max_dim: 2, ..Filter::Alpha.into() };
            lamph::diagram(&points, &settings, &Context::default()).unwrap()
        };
        prop_assert!(distance(&alpha(0.0), &alpha(delta / 3f64.sqrt())) <= 2.0 * delta + ROUNDING);
    }

    #[test]
    fn dtm_moves_at_most_six_times_as_far_as_a_point(
        (points, moved, delta) in shaken(),
        k in 2..12usize,
    ) {
        prop_assert!(
            change(&points, &moved, Filter::Dtm(Neighbours::Count(k))) <= 6.0 * delta + ROUNDING
        );
    }

    #[test]
    fn finite_eta_moves_at_most_four_eta_times_as_far_as_a_point(
        (points, moved, delta) in shaken(),
        lambda in lambda(),
        eta in 0.5..20.0,
    ) {
        let filter = Filter::Lambda(Lambda { eta: Some(eta), ..lambda });
        prop_assert!(change(&points, &moved, filter) <= 4.0 * eta * delta + SINGLE_PRECISION);
    }

    #[test]
    fn infinite_eta_moves_at_most_twice_the_share_of_changed_cells(
        (points, moved, _) in shaken(),
        lambda in lambda(),
    ) {
        let kernel =
            lambda.fit(&PointCloud::from_rows(&points).unwrap(), &Context::default()).unwrap();
        let partitions: Vec<_> = kernel.partitions().collect();
        let cell = |cloud: &[Point], point: usize, seeds: &[usize]| {
            let away = |seed: usize| length(&cloud[point], &cloud[seed]);
            seeds.iter().copied().min_by(|&x, &y| away(x).total_cmp(&away(y)))
        };
        let share = largest((0..points.len()).map(|point| {
            let changed = partitions
                .iter()
                .filter(|seeds| cell(&points, point, seeds) != cell(&moved, point, seeds));
            changed.count() as f64 / partitions.len() as f64
        }));
        prop_assert!(change(&points, &moved, Filter::Lambda(lambda)) <= 2.0 * share + ROUNDING);
    }

    #[test]
    fn landscapes_move_no_more_than_the_bottleneck_distance(
        bars in vec((0.0..1.0, 0.0..1.0, -0.05..0.05, -0.05..0.05), 0..30),
        extra in vec((0.0..1.0, 0.0..0.1), 0..4),
    ) {
        let bar = |birth: f64, length: f64| Bar::new(birth, birth + length.max(0.0));
        let before: Vec<_> = bars.iter().map(|&(birth, length, ..)| bar(birth, length)).collect();
        let moved =
            bars.iter().map(|&(birth, length, shift, growth)| bar(birth + shift, length + growth));
        let after: Vec<_> =
            moved.chain(extra.iter().map(|&(birth, length)| bar(birth, length))).collect();
        let settings = Landscape { layers: 8, samples: 200, ..Landscape::default() };
        let vectorizer = Vectorizer::fit(settings, &[&before, &after]).unwrap();
        let [x, y] = [&before, &after].map(|bars| vectorizer.apply(bars).unwrap());
        prop_assert!(
            largest_change(x.as_slice(), y.as_slice())
                <= bottleneck(&before, &after).unwrap() + ROUNDING
        );
    }
}

/// No bound by the Hausdorff distance can hold for a filter that ignores scale.
#[test]
fn lambda_can_move_far_more_than_the_points_do() {
    let angles = || (0..100).map(|i| f64::from(i) * TAU / 100.0);
    let ring: Vec<_> = angles().map(|angle| [1e-6 * angle.cos(), 1e-6 * angle.sin()]).collect();
    let line: Vec<_> = angles().map(|angle| [1e-6 * angle / TAU, 0.0]).collect();
    assert!(change(&ring, &line, Filter::Rips) < 4e-6);
    assert!(change(&ring, &line, Filter::default()) > 0.25);
}
