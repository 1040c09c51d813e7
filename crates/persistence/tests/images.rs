//! Image persistence against the explicit reduction of the whole cubical complex.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lamph_filtrations::{Image, LevelSets, Pixels};
use lamph_persistence::{Bar, Complex, Diagram, Field, image_diagram};
use lamph_runtime::{Context, Halt, MayHalt, SimdLevel};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const INF: f64 = f64::INFINITY;
/// Stands for `-inf` in a `Complex`, whose values are finite.
const BOTTOM: f64 = -1e300;

/// Every cell, at doubled coordinates that are odd along the axes of its extent.
fn explicit(image: &Image, max_dim: usize, field: Field) -> Diagram {
    let on_top = image.pixels() == Pixels::TopCells;
    let sign = if image.level_sets() == LevelSets::Sublevel { 1.0 } else { -1.0 };
    let shape = [0, 1, 2].map(|axis| image.shape().get(axis).copied().unwrap_or(1));
    let sides = shape.map(|side| if on_top { 2 * side + 1 } else { 2 * side - 1 });
    let strides = [sides[1] * sides[2], sides[2], 1];
    let at = |cell: usize| [0, 1, 2].map(|axis| cell / strides[axis] % sides[axis]);
    let extent = |cell: usize| (0..3).filter(move |&axis| at(cell)[axis] % 2 == 1);
    let mut cells: Vec<usize> = (0..sides.iter().product()).collect();
    cells.sort_by_cached_key(|&cell| extent(cell).count());

    let (mut complex, mut index) = (Complex::default(), vec![usize::MAX; cells.len()]);
    for cell in cells {
        let pixels = |axis: usize| match at(cell)[axis] {
            c if on_top => c.saturating_sub(1) / 2..=(c / 2).min(shape[axis] - 1),
            c => c / 2..=c.div_ceil(2),
        };
        let values = pixels(0)
            .flat_map(|i| pixels(1).map(move |j| i * shape[1] + j))
            .flat_map(|row| pixels(2).map(move |k| row * shape[2] + k))
            .map(|pixel| sign * image.values()[pixel]);
        let value = values.reduce(if on_top { f64::min } else { f64::max }).unwrap();
        if value < INF {
            let faces = extent(cell).zip([1, -1, 1]).flat_map(|(axis, sign)| {
                [(index[cell + strides[axis]], sign), (index[cell - strides[axis]], -sign)]
            });
            index[cell] = complex.push(extent(cell).count(), value.max(BOTTOM), faces).unwrap();
        }
    }
    let diagram = complex.plain_diagram(max_dim, field, &Context::default()).unwrap();
    let restore =
        |bar: &Bar| Bar::new(if bar.birth == BOTTOM { -INF } else { bar.birth }, bar.death);
    Diagram::new(diagram.dimensions().map(|bars| bars.iter().map(restore).collect()).collect())
        .unwrap()
}

fn images() -> impl Strategy<Value = Image<'static>> {
    let shape = prop_oneof![
        1 => prop::collection::vec(1..200usize, 1),
        3 => prop::collection::vec(1..26usize, 2),
        1 => (1..4usize, 60..140usize).prop_map(|(rows, columns)| vec![rows, columns]),
        4 => prop::collection::vec(1..9usize, 3),
    ];
    (shape, 0..5, any::<u64>(), any::<[bool; 2]>()).prop_map(
        |(shape, kind, seed, [vertices, down])| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let value = |_| match kind {
                0 => rng.random::<f64>() - 0.5,
                1 => f64::from(rng.random_bool(0.3)),
                2 => f64::from(rng.random_range(-3..4)),
                // These differ only in bits that the sort first ignores.
                3 => 1.0 + f64::from(rng.random_range(0..40)) * f64::EPSILON,
                _ => [-INF, -0.0, 0.0, 1.0, 2.0, INF][rng.random_range(0..6)],
            };
            Image::new((0..shape.iter().product()).map(value).collect::<Vec<_>>(), &shape)
                .unwrap()
                .with_pixels(if vertices { Pixels::Vertices } else { Pixels::TopCells })
                .with_level_sets(if down { LevelSets::Superlevel } else { LevelSets::Sublevel })
        },
    )
}

fn noise(shape: &[usize], value: impl Fn(f64) -> f64) -> Image<'static> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let values: Vec<f64> = (0..shape.iter().product()).map(|_| value(rng.random())).collect();
    Image::new(values, shape).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn images_agree_with_the_explicit_reduction(
        image in images(),
        max_dim in 0..4usize,
        prime in prop::sample::select(&[2, 3, 4_294_967_291]),
    ) {
        let field = Field::new(prime)?;
        let expected = explicit(&image, max_dim, field);
        for (name, level) in SimdLevel::available() {
            let found =
                image_diagram(&image, max_dim, field, &Context::default().with_simd(level))?;
            prop_assert_eq!(&found, &expected, "{}", name);
        }
    }
}

/// Wide plateaus give boundaries long enough to be bundled.
#[test]
fn volumes_with_plateaus_agree_with_the_explicit_reduction() {
    let image = noise(&[20, 16, 18], |x| if x < 0.7 { 1.0 } else { x + 1.0 });
    let image = image.with_pixels(Pixels::Vertices).with_level_sets(LevelSets::Superlevel);
    for image in [image, noise(&[18, 20, 16], |x| x.max(0.8))] {
        for field in [2, 5].map(|p| Field::new(p).unwrap()) {
            let found = image_diagram(&image, 2, field, &Context::default()).unwrap();
            assert_eq!(found, explicit(&image, 2, field));
        }
    }
}

/// The rim of a Möbius band enters at 1, the band at 2, and the rest of the volume at 3.
#[test]
fn loops_of_a_volume_depend_on_the_field() {
    let mut values = vec![3.0; 16 * 32 * 32];
    for (step, across) in (0..800).flat_map(|step| (-20..=20).map(move |across| (step, across))) {
        let (angle, offset) =
            (f64::from(step) * std::f64::consts::TAU / 800.0, f64::from(across) / 4.0);
        let radius = 10.0 + offset * (angle / 2.0).cos();
        let point = [
            8.0 + offset * (angle / 2.0).sin(),
            16.0 + radius * angle.sin(),
            16.0 + radius * angle.cos(),
        ];
        let [z, y, x] = point.map(|coordinate| coordinate as usize);
        let voxel = &mut values[(z * 32 + y) * 32 + x];
        *voxel = f64::min(*voxel, if offset.abs() == 5.0 { 1.0 } else { 2.0 });
    }
    let image = Image::new(values, &[16, 32, 32]).unwrap();
    let loops = |p| {
        image_diagram(&image, 1, Field::new(p).unwrap(), &Context::default()).unwrap()[1].to_vec()
    };
    assert_eq!(loops(2), [Bar::new(1.0, 2.0), Bar::new(2.0, 3.0)]);
    assert_eq!(loops(3), [Bar::new(1.0, 3.0)]);
}

#[test]
fn large_images_have_one_diagram_however_they_are_laid_out_or_shared() {
    for (shape, levels) in [(&[700, 900][..], 1e9), (&[500, 400], 256.0), (&[40, 50, 30], 64.0)] {
        let image = noise(shape, |x| (x * levels).floor());
        let reversed: Vec<f64> = image.values().iter().rev().copied().collect();
        let on_threads = |threads, image: &Image| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| image_diagram(image, 2, Field::default(), &Context::default())).unwrap()
        };
        assert!(on_threads(1, &image) == on_threads(3, &Image::new(reversed, shape).unwrap()));
    }
}

#[test]
fn every_stage_can_be_cancelled() {
    let image = noise(&[12, 12, 12], |x| x);
    for stage in ["pairing cells", "merging components", "tracing boundaries", "reducing"] {
        let flag = Arc::new(AtomicBool::new(false));
        let context =
            Context::default().with_cancellation(flag.clone()).with_progress(move |now| {
                flag.fetch_or(now.stage == stage, Ordering::Relaxed);
            });
        let error = image_diagram(&image, 2, Field::default(), &context).unwrap_err();
        assert_eq!(error.halt(), Some(&Halt::Cancelled), "{stage}");
    }
}

#[test]
fn a_budget_gives_the_diagram_or_an_error_and_is_given_back() {
    let image = noise(&[20, 20, 20], |x| x);
    let within = |bytes| {
        let context = Context::default().with_memory_budget(bytes);
        let [first, second] =
            [(); 2].map(|()| image_diagram(&image, 2, Field::default(), &context));
        assert_eq!(first.is_ok(), second.is_ok());
        first
    };
    for bytes in [0, 70_000, 150_000, 300_000] {
        assert!(within(bytes).unwrap_err().to_string().contains("crop the image"));
    }
    assert_eq!(within(4_000_000), within(usize::MAX));
}
