//! Names, parameters, and the stored form of a distance.

use std::assert_matches;
use std::fmt::Debug;

use lamph_metrics::{Error, Ground, Metric, MetricParameters};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Saves and loads `value` as JSON, and in a format that does not describe itself.
#[track_caller]
fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value, "{json}");
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(value, config).unwrap();
    let (loaded, read): (T, _) = bincode::serde::decode_from_slice(&bytes, config).unwrap();
    assert_eq!((&loaded, read), (value, bytes.len()));
}

fn order(order: f64) -> MetricParameters {
    MetricParameters { order: Some(order), ..Default::default() }
}

#[test]
fn names_are_parsed_and_distances_are_shown_in_words() {
    let names: Vec<_> = Metric::all().map(|metric| metric.name()).collect();
    assert_eq!(names, ["wasserstein", "bottleneck"]);
    assert_eq!("wasserstein".parse(), Ok(Metric::default()));
    assert_eq!("bottleneck".parse(), Ok(Metric::BOTTLENECK));
    assert_eq!(
        "w1".parse::<Metric>().unwrap_err().to_string(),
        r#"there is no distance named "w1"; choose from wasserstein, bottleneck"#
    );
    let words = [1.0, 2.5, f64::INFINITY].map(|p| Metric::wasserstein(p).unwrap().to_string());
    assert_eq!(words, ["W1 distance", "W2.5 distance", "bottleneck distance"]);
}

#[test]
fn a_ground_metric_is_read_from_any_of_its_names() {
    assert_eq!("linf".parse(), Ok(Ground::Chebyshev));
    assert_eq!("l2".parse(), Ok(Ground::Euclidean));
    for ground in Ground::all() {
        assert_round_trips(&ground);
        assert_eq!(serde_json::to_value(ground).unwrap(), ground.to_string());
        for &name in ground.aliases().iter().chain([&ground.name()]) {
            assert_eq!(name.parse(), Ok(ground));
            assert_eq!(serde_json::from_value::<Ground>(name.into()).unwrap(), ground);
        }
    }
    assert!("l1".parse::<Ground>().unwrap_err().to_string().ends_with("chebyshev, euclidean"));
}

#[test]
fn parameters_are_used_or_refused() {
    for given in [2.0, f64::INFINITY] {
        assert_eq!(
            Metric::BOTTLENECK.with(&order(given)).unwrap_err().to_string(),
            "`order` does not apply to the bottleneck distance; leave it out"
        );
    }
    for bad in [0.5, f64::NAN, f64::NEG_INFINITY] {
        assert_matches!(Metric::default().with(&order(bad)), Err(Error::InvalidOrder(_)));
    }
    for metric in Metric::all() {
        assert_eq!(metric.with(&MetricParameters::default()), Ok(metric));
        for bad in [-0.1, f64::NAN, f64::INFINITY] {
            assert_matches!(metric.with_tolerance(bad), Err(Error::InvalidTolerance(_)));
        }
    }
}

#[test]
fn an_infinite_order_keeps_the_other_settings() {
    let adjust = |metric: Metric| metric.with_ground(Ground::Euclidean).with_tolerance(0.25);
    let infinite = adjust(Metric::default()).unwrap().with(&order(f64::INFINITY)).unwrap();
    assert_eq!(Ok(infinite), adjust(Metric::BOTTLENECK));
    let kept =
        MetricParameters { order: None, ground: Some(Ground::Euclidean), tolerance: Some(0.25) };
    assert_eq!(infinite.parameters(), kept);
}

#[test]
fn settings_round_trip() {
    for given in [1.0, 2.5, f64::INFINITY] {
        let metric = Metric::wasserstein(given).unwrap().with_ground(Ground::Euclidean);
        assert_round_trips(&metric.with_tolerance(0.01).unwrap());
        assert_round_trips(&order(given));
    }
    assert_round_trips(&MetricParameters::default());
    assert_eq!(serde_json::to_value(order(f64::INFINITY)).unwrap()["order"], "inf");
    assert_eq!(
        serde_json::to_string(&Metric::default()).unwrap(),
        r#"{"name":"wasserstein","parameters":{"order":1.0,"ground":"chebyshev","tolerance":0.0}}"#
    );
}

#[test]
fn loading_validates() {
    let load = |name: &str, parameters: &str| {
        let json = format!(r#"{{"name": "{name}", "parameters": {{{parameters}}}}}"#);
        serde_json::from_str::<Metric>(&json).map_err(|error| error.to_string())
    };
    assert_eq!(load("wasserstein", r#""order": 2"#).ok(), Metric::wasserstein(2.0).ok());
    assert_eq!(load("wasserstein", r#""order": "inf""#), Ok(Metric::BOTTLENECK));
    for (name, parameters, words) in [
        ("wasserstein", r#""order": 0.5"#, "the order is 0.5"),
        ("wasserstein", r#""order": "two""#, "expected a number"),
        ("wasserstein", r#""order": [2]"#, "expected a number"),
        ("wasserstein", r#""tolerance": "inf""#, "the tolerance is inf"),
        ("wasserstein", r#""power": 2"#, "unknown field `power`"),
        ("bottleneck", r#""order": 2"#, "`order` does not apply"),
        ("hausdorff", "", "no distance named"),
    ] {
        let message = load(name, parameters).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
