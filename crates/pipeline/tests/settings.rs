//! Settings and records: how they are stored, and which diagrams they let be compared.

use std::assert_matches;
use std::sync::Arc;

use lamph_pipeline::filtrations::{Image, LevelSets, Pixels};
use lamph_pipeline::geometry::{Dissimilarity, PointCloud, from_fn};
use lamph_pipeline::kernels::{self, Lambda};
use lamph_pipeline::persistence::{Bar, Complex, Diagram};
use lamph_pipeline::vectorization::Landscape;
use lamph_pipeline::{
    Comparison, Computed, Context, Error, Filter, Halt, InputKind, Model, Provenance, Settings,
    compute,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

fn ring(n: usize) -> PointCloud {
    let point = |i: usize| [(i as f64).cos(), (i as f64).sin()].map(|x| x * (1.0 + i as f64 / 1e3));
    PointCloud::from_rows((0..n).map(point)).unwrap()
}

/// The diagram of a ring of `n` points, with settings given as JSON.
fn made(n: usize, settings: serde_json::Value) -> Computed {
    compute(ring(n), &serde_json::from_value(settings).unwrap(), &Context::default()).unwrap()
}

fn refusal(diagrams: &[Computed]) -> Option<String> {
    Comparison::default().bars(diagrams).err().map(|error| error.to_string())
}

fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T) {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value, "{text}");
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(value, config).unwrap();
    assert_eq!(&bincode::serde::decode_from_slice::<T, _>(&bytes, config).unwrap().0, value);
}

#[test]
fn every_filtration_has_a_name_and_round_trips_with_its_diagram() {
    let context = Context::default();
    let mut complex = Complex::default();
    complex.push(0, 1.0, []).unwrap();
    for filter in Filter::all() {
        assert_eq!(filter.name().parse(), Ok(filter));
        assert_round_trips(&filter);
        let settings = Settings { max_dim: 2, field: 3, threshold: Some(1.0), ..filter.into() };
        assert_round_trips(&settings);
        let computed = if filter.suits(InputKind::Points) {
            let landmarks = (filter != Filter::Alpha).then_some(20);
            let more = Settings { landmarks, generators: true, ..settings };
            compute(ring(40), &more, &context)
        } else if filter.suits(InputKind::Image) {
            compute(Image::new(vec![0.0, 1.0], &[2]).unwrap(), &settings, &context)
        } else {
            compute(&complex, &settings, &context)
        };
        assert_round_trips(&computed.unwrap());
    }
    assert_round_trips(&Settings::default());
    assert_round_trips(&made(40, json!({"filtration": "lambda-dtm", "mass": 0.1, "eta": 2})));
}

#[test]
fn a_record_holds_the_settings_as_they_came_out() {
    let stored = |computed: Computed| serde_json::to_value(computed.provenance).unwrap();
    assert_eq!(
        stored(made(100, json!({"filtration": "lambda-dtm", "mass": 0.1}))),
        json!({
            "filtration": "lambda-dtm", "psi": 12, "partitions": 1000, "eta": "inf", "seed": 0,
            "k": 11, "mass": 0.1, "defaults": ["psi"], "max_dim": 1, "threshold": null, "field": 2,
            "input": "points", "size": 100,
        })
    );
    let pair = PointCloud::from_rows([[0.0], [3.0]]).unwrap();
    let gaussian = compute(pair, &Filter::Gaussian { sigma: None }.into(), &Context::default());
    assert_eq!(stored(gaussian.unwrap())["sigma"], 3.0);
}

#[test]
fn unlike_diagrams_are_refused_with_both_named() {
    let cases = [
        (json!({}), json!({"filtration": "rips"}), ["filtration = lambda", "filtration = rips"]),
        (json!({}), json!({"field": 3}), ["field = 2", "field = 3"]),
        (json!({}), json!({"threshold": 0.5}), ["threshold = none", "threshold = 0.5"]),
        (json!({}), json!({"psi": 4}), ["the default psi (7)", "psi = 4"]),
        (json!({}), json!({"eta": 3}), ["eta = inf", "eta = 3"]),
        (json!({}), json!({"partitions": 50}), ["partitions = 1000", "partitions = 50"]),
        (
            json!({"filtration": "dtm", "k": 3}),
            json!({"filtration": "dtm", "mass": 0.1}),
            ["k = 3", "mass = 0.1"],
        ),
        (
            json!({"filtration": "gaussian", "sigma": 1}),
            json!({"filtration": "gaussian", "sigma": 2}),
            ["sigma = 1", "sigma = 2"],
        ),
    ];
    for (first, second, [own, others]) in cases {
        let pair = [made(60, first), made(60, second)];
        let message = refusal(&pair).unwrap();
        assert!(message.starts_with(&format!("diagram 0 has {own} and diagram 1 has {others};")));
        assert!(Comparison { allow_mixed: true, ..Comparison::default() }.bars(&pair).is_ok());
    }
}

#[test]
fn seeds_sizes_landmarks_and_plain_bars_may_differ() {
    for settings in [
        json!({}),
        json!({"filtration": "lambda-dtm"}),
        json!({"filtration": "cknn", "mass": 0.1}),
        json!({"filtration": "gaussian"}),
    ] {
        assert_eq!(refusal(&[30, 90, 200].map(|n| made(n, settings.clone()))), None);
    }
    let alike = [
        made(200, json!({})),
        made(150, json!({"psi": 16, "seed": 5, "eta": "inf", "threshold": "inf"})),
        made(200, json!({"landmarks": 50, "max_dim": 2, "generators": true})),
        made(50, json!({"filtration": "rips"})).diagram.into(),
    ];
    assert_eq!(refusal(&alike), None);
}

/// The few records that a check keeps give the verdict that checking every pair would.
#[test]
fn a_collection_is_alike_exactly_if_every_pair_is() {
    let mut kinds = Vec::new();
    for n in [40, 64, 100] {
        for psi in [json!(null), json!(5), json!(8)] {
            for (k, mass) in [(None, None), (Some(3), None), (None, Some(0.04))] {
                let settings =
                    json!({"filtration": "lambda-dtm", "psi": psi, "k": k, "mass": mass});
                kinds.push(made(n, settings).provenance.unwrap());
            }
        }
    }
    let mut verdicts = [0, 0];
    for code in 0..kinds.len().pow(3) {
        let chosen = [0, 1, 2].map(|place| &kinds[code / kinds.len().pow(place) % kinds.len()]);
        let expected = chosen.iter().all(|a| chosen.iter().all(|b| a.difference(b).is_none()));
        let found = Comparison::default().check_records(chosen.map(|one| ("", Some(one))), &[]);
        assert_eq!(found.is_ok(), expected, "{chosen:?}");
        verdicts[usize::from(expected)] += 1;
    }
    assert!(verdicts[0] > 100 && verdicts[1] > 100, "{verdicts:?}");
}

#[test]
fn records_of_format_version_1_stay_comparable() {
    let old = |filtration: &str, name: &str, value: serde_json::Value, size: usize| -> Provenance {
        let settings =
            json!({"filtration": filtration, name: value, "input": "lower", "size": size});
        serde_json::from_value(settings).unwrap()
    };
    let alike = |a: Provenance, b: Provenance| a.difference(&b).is_none();
    assert!(alike(old("lambda", "psi", json!(5), 40), old("lambda", "psi", json!(16), 900)));
    assert!(!alike(old("lambda", "psi", json!(8), 900), old("lambda", "psi", json!(16), 900)));
    // Both come from a mass of 0.05.
    assert!(alike(old("dtm", "k", json!(6), 100), old("dtm", "k", json!(51), 1000)));
    assert!(!alike(old("dtm", "k", json!(6), 100), old("dtm", "k", json!(200), 1000)));
    let given = made(200, json!({"filtration": "dtm", "k": 11})).provenance.unwrap();
    assert!(!alike(old("dtm", "k", json!(6), 100), given));
    let median = old("gaussian", "sigma", json!("median"), 9);
    assert!(alike(median.clone(), made(30, json!({"filtration": "gaussian"})).provenance.unwrap()));
    assert_round_trips(&median);
}

#[test]
fn a_dimension_must_have_been_computed_and_be_possible() {
    let up_to_loops = made(30, json!({}));
    let of_voids = Comparison { dims: vec![0, 2], ..Comparison::default() };
    assert_matches!(of_voids.bars([&up_to_loops]), Err(Error::NotComputed { dim: 2, .. }));
    assert_matches!(of_voids.bars([&up_to_loops.diagram.into()]), Err(Error::Unvouched { .. }));

    let only_loops = Diagram::new(vec![vec![], vec![Bar::new(1.0, 2.0)]]).unwrap().into();
    let of_clusters = Comparison { dims: vec![0], ..Comparison::default() };
    assert_matches!(of_clusters.bars([&only_loops]), Err(Error::Extract { .. }));

    let image = |shape: &[usize]| {
        let image = Image::new(vec![1.0, 0.0, 2.0, 0.0], shape).unwrap();
        compute(image, &Settings::default(), &Context::default()).unwrap()
    };
    let signals = [image(&[4]), image(&[1, 4])];
    assert!(refusal(&signals).unwrap().contains("1 axis, which can have no H1; choose `dim` 0"));
    assert!(Comparison { dims: vec![0, 1], ..Comparison::default() }.bars(&signals).is_ok());
    assert_eq!(refusal(&[image(&[1, 4]), image(&[2, 2])]), None);
}

#[test]
fn a_model_remembers_how_its_diagrams_were_made() {
    let training = [40, 64].map(|n| made(n, json!({})));
    let model = Model::fit(Landscape::default(), &training, &Comparison::default()).unwrap();
    assert_round_trips(&model);
    let apply = |one, allow_mixed| model.transform(&[one], allow_mixed, &Context::default());
    assert!(apply(made(200, json!({"seed": 1})), false).is_ok());
    // It matches one of them, but they show that ψ was left to its default.
    let message = apply(made(200, json!({"psi": 5})), false).unwrap_err().to_string();
    assert!(message.starts_with("the model has the default psi (8) and diagram 0 has psi = 5"));
    assert!(apply(made(200, json!({"psi": 5})), true).is_ok());
}

#[test]
fn every_input_goes_through_one_call() {
    let context = Context::default();
    let on_demand: Arc<dyn Dissimilarity> = Arc::new(ring(60));
    for filter in Filter::all().filter(|filter| filter.suits(InputKind::Dissimilarity)) {
        let settings = Settings { landmarks: Some(30), ..filter.into() };
        let found = compute(on_demand.clone(), &settings, &context).unwrap();
        assert_eq!(found.diagram, compute(ring(60), &settings, &context).unwrap().diagram);
    }

    let nothing: Arc<dyn Dissimilarity> = Arc::new(from_fn(0, |_, _| 1.0));
    for filter in Filter::all() {
        assert!(compute(nothing.clone(), &filter.into(), &context).is_err(), "{filter}");
    }

    let image = Image::new(vec![1.0, 0.0, 2.0], &[3]).unwrap();
    let named = compute(image.clone(), &Filter::Superlevel(Pixels::Vertices).into(), &context);
    let own = image.with_level_sets(LevelSets::Superlevel).with_pixels(Pixels::Vertices);
    assert_eq!(named, compute(own, &Settings::default(), &context));

    let mut complex = Complex::default();
    let ends = [0.0, 1.0].map(|value| complex.push(0, value, []).unwrap());
    complex.push(1, 5.0, [(ends[0], 1), (ends[1], -1)]).unwrap();
    let bar = |threshold| {
        let settings = Settings { threshold, ..Settings::default() };
        compute(&complex, &settings, &context).unwrap().diagram[0][1]
    };
    assert_eq!([bar(None), bar(Some(4.0))], [Bar::new(1.0, 5.0), Bar::new(1.0, f64::INFINITY)]);
    assert_matches!(compute(&complex, &Filter::Rips.into(), &context), Err(Error::Unsuited { .. }));
}

#[test]
fn an_error_has_one_shape_whichever_layers_it_came_through() {
    let too_many = Filter::Lambda(Lambda { psi: Some(99), ..Lambda::default() });
    let found = too_many.values(ring(9), &Context::default());
    assert_matches!(found, Err(Error::Kernel(kernels::Error::Psi { .. })));
    for filter in Filter::all().filter(|filter| filter.suits(InputKind::Points)) {
        for bytes in [1 << 10, 1 << 15, 1 << 16, 1 << 17] {
            let context = Context::default().with_memory_budget(bytes);
            let found = compute(ring(150), &filter.into(), &context);
            assert_matches!(found, Ok(_) | Err(Error::Halt(Halt::OutOfMemory { .. })));
        }
    }
}
