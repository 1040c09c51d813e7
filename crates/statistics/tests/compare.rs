//! Comparing groups. `benches/compare` has the calibration at full size.

use lamph_statistics::geometry::PointCloud;
use lamph_statistics::pipeline::{Filter, compute};
use lamph_statistics::{
    CompareOptions, Context, Error, Exchange, Sample, Unfit, Verdict, compare, compare_diagrams,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Uniform points outside a disc, of which a share are gathered around ten centres.
fn cloud(random: &mut ChaCha8Rng, n: usize, hole: f64, gathered: f64) -> PointCloud {
    let centres: [[f64; 2]; 10] = random.random();
    let point = || match random.random_bool(gathered) {
        true => centres[random.random_range(0..10)].map(|x| x + 0.1 * random.random::<f64>()),
        false => random.random(),
    };
    let outside = std::iter::repeat_with(point).filter(|[x, y]| (x - 0.5).hypot(y - 0.5) >= hole);
    PointCloud::from_rows(outside.take(n)).unwrap()
}

/// A cloud for each label.
fn cohort(
    labels: &str,
    mut make: impl FnMut(usize, char) -> PointCloud,
) -> (Vec<PointCloud>, Vec<Sample>) {
    labels.chars().enumerate().map(|(at, label)| (make(at, label), Sample::new(at, label))).unzip()
}

fn in_units(mut samples: Vec<Sample>, unit: impl Fn(usize) -> usize) -> Vec<Sample> {
    samples
        .iter_mut()
        .enumerate()
        .for_each(|(at, sample)| sample.unit = Some(unit(at).to_string()));
    samples
}

fn quickly(clouds: &[PointCloud], samples: &[Sample]) -> Result<Verdict, Error> {
    let options = CompareOptions { repeats: 2, permutations: 199, ..Default::default() };
    compare(clouds, samples, &options, &Context::default())
}

#[test]
fn a_hole_is_found_placed_and_blamed_on_its_group() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let (clouds, samples) = cohort(&"abc".repeat(10), |at, label| {
        cloud(random, 150 + 10 * at, if label == 'b' { 0.3 } else { 0.0 }, 0.0)
    });
    let verdict = quickly(&clouds, &samples).unwrap();
    assert_eq!((verdict.p_value, verdict.size), (0.005, Some(150)));
    assert_eq!(
        Vec::from_iter(verdict.pairs.iter().map(|pair| pair.p_value < 0.05)),
        [true, false, true]
    );
    assert!(verdict.pairs[0].r2 > 3.0 * verdict.pairs[1].r2);
    assert_eq!(verdict.groups[1].typical.parse::<usize>().unwrap() % 3, 1);
    let landscape = &verdict.curves[2];
    let holed = &landscape.bands[1];
    let peak = (0..100).max_by(|&a, &b| holed.mean[a].total_cmp(&holed.mean[b])).unwrap();
    assert!(
        landscape.differs_at(landscape.scales[peak])
            && holed.low[peak] > landscape.bands[0].high[peak]
    );
    assert!(
        verdict.methods.contains("to 150 points 2 times") && verdict.methods.contains("psi = 16")
    );

    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| quickly(&clouds, &samples)).unwrap(), verdict);
}

/// If each of 100 cohorts raises an alarm with a chance of 5%, more than 11 do so with a chance of 0.4%.
#[test]
fn sizes_and_patients_raise_no_alarm() {
    let mut alarms = [0; 4];
    for seed in 0..100 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let labels = "a".repeat(6) + &"b".repeat(14);
        let size = |label| if label == 'a' { 40 } else { 200 };
        let uniform = cohort(&labels, |_, label| cloud(random, size(label), 0.0, 0.0));
        let clustered = cohort(&labels, |_, label| cloud(random, size(label), 0.0, 1.0));
        let patients: [f64; 10] = random.random();
        let (clouds, samples) = cohort(&("a".repeat(15) + &"b".repeat(15)), |at, _| {
            cloud(random, 40, 0.0, patients[at / 3])
        });
        let by_patient = (clouds.clone(), in_units(samples.clone(), |at| at / 3));
        for (count, (clouds, samples)) in
            alarms.iter_mut().zip([uniform, clustered, by_patient, (clouds, samples)])
        {
            *count += usize::from(quickly(&clouds, &samples).unwrap().is_significant());
        }
    }
    // The last ignores the patients, which shows that they matter.
    assert!(alarms[..3].iter().all(|&count| count <= 11) && alarms[3] > 11, "{alarms:?}");
}

#[test]
fn labels_are_exchanged_within_a_patient_who_has_several() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let (clouds, samples) = cohort(&("ab".repeat(8) + "a"), |at, label| {
        cloud(random, 200, if label == 'b' { 0.3 } else { 0.0 }, (at / 2) as f64 / 20.0)
    });
    let verdict = quickly(&clouds, &in_units(samples, |at| at / 2)).unwrap();
    assert_eq!(
        (verdict.exchange, &verdict.unpaired[..]),
        (Exchange::WithinUnits, &["16".into()][..])
    );
    assert!(verdict.is_significant() && verdict.least_p_value == 2.0 / 256.0);
}

#[test]
fn too_few_and_too_small_are_said() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let (clouds, samples) =
        cohort("aaaaabbbbb", |at, _| cloud(random, if at == 9 { 11 } else { 120 + at }, 0.0, 0.0));
    let verdict = quickly(&clouds, &samples).unwrap();
    assert_eq!((verdict.size, &verdict.too_small[..]), (Some(120), &["9".into()][..]));

    let pairs = quickly(&clouds[1..9], &in_units(samples[1..9].to_vec(), |at| at / 2)).unwrap();
    assert!(pairs.has_too_few() && pairs.to_string().starts_with("There are too few units"));
    assert!((pairs.least_p_value - 1.0 / 3.0).abs() < 1e-9 && pairs.p_value >= pairs.least_p_value);
    let unfit =
        |result| if let Err(Error::Unfit(unfit)) = result { unfit } else { panic!("it is unfit") };
    assert!(matches!(
        unfit(quickly(&clouds, &in_units(samples.clone(), |at| at / 5))),
        Unfit::TooFew { .. }
    ));
    assert!(matches!(unfit(quickly(&clouds[..5], &samples[..5])), Unfit::Groups { count: 1, .. }));
    assert!(matches!(unfit(quickly(&clouds, &samples[1..])), Unfit::Count { .. }));
    assert!(matches!(unfit(quickly(&[], &[])), Unfit::Groups { count: 0, .. }));
}

#[test]
fn clouds_that_are_all_alike_or_of_any_scale_are_no_trouble() {
    let (clouds, samples) =
        cohort("aaaabbbb", |_, _| PointCloud::from_rows([[1.0, 2.0]; 30]).unwrap());
    let verdict = quickly(&clouds, &samples).unwrap();
    assert_eq!((verdict.p_value, verdict.r2), (1.0, 0.0));

    let at_scale = |unit: f64| {
        let random = &mut ChaCha8Rng::seed_from_u64(3);
        let (clouds, samples) = cohort("aaaabbbb", |_, _| {
            PointCloud::new(
                cloud(random, 50, 0.0, 0.0).coordinates().iter().map(|x| x * unit).collect(),
                2,
            )
            .unwrap()
        });
        let options = CompareOptions { settings: Filter::Rips.into(), ..Default::default() };
        let verdict = compare(&clouds, &samples, &options, &Context::default()).unwrap();
        (verdict.p_value, verdict.r2, verdict.curves[2].bands[0].high[50] / unit)
    };
    assert_eq!([600, -600].map(|power| at_scale(2.0_f64.powi(power))), [at_scale(1.0); 2]);
}

#[test]
fn ready_diagrams_need_like_sizes() {
    let context = Context::default();
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let mut verdict = |sizes: [usize; 2], allow_unequal_sizes| {
        let (clouds, samples) =
            cohort(&"ab".repeat(8), |at, _| cloud(random, sizes[at % 2] + at / 2, 0.0, 0.0));
        let diagrams = Vec::from_iter(
            clouds.iter().map(|cloud| compute(cloud, &Filter::Rips.into(), &context).unwrap()),
        );
        compare_diagrams(
            &diagrams,
            &samples,
            &CompareOptions { allow_unequal_sizes, ..Default::default() },
            &context,
        )
    };
    assert!(!verdict([200, 200], false).unwrap().is_significant());
    assert!(matches!(verdict([200, 220], false), Err(Error::Unfit(Unfit::Sizes { .. }))));
    assert!(verdict([200, 400], true).unwrap().is_significant());
}
