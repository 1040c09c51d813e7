//! Names, parameters, and the stored forms of summaries.

use std::assert_matches;
use std::fmt::Debug;

use lamph_vectorization::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::bars;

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

fn summary(name: &str, parameters: serde_json::Value) -> Result<Summary, Error> {
    name.parse::<Summary>()?.with(&serde_json::from_value(parameters).unwrap())
}

#[test]
fn names_are_parsed() {
    let names: Vec<_> = Summary::all().map(|summary| summary.to_string()).collect();
    assert_eq!(names, ["betti", "landscape", "silhouette", "entropy", "image", "histogram"]);
    for summary in Summary::all() {
        assert_eq!(summary.name().parse(), Ok(summary));
    }
    for (name, rule) in [("clamp", InfiniteBars::Clamp), ("drop", InfiniteBars::Drop)] {
        assert_eq!(name.parse(), Ok(rule));
        assert_eq!(rule.to_string(), name);
    }
    assert_eq!(
        "keep".parse::<InfiniteBars>().unwrap_err().to_string(),
        r#"there is no rule for infinite bars named "keep"; choose from clamp, drop"#
    );
    assert_matches!("images".parse::<Summary>(), Err(Error::UnknownName { .. }));
}

#[test]
fn every_parameter_is_used_or_refused() {
    let table = [
        ("samples", json!(7), "betti landscape silhouette"),
        ("layers", json!(2), "landscape"),
        ("power", json!(0.5), "silhouette"),
        ("resolution", json!([3, 4]), "image histogram"),
        ("bandwidth", json!(0.25), "image"),
        ("range", json!([1.0, 2.0]), "betti landscape silhouette entropy image histogram"),
        ("y_range", json!([3.0, 4.0]), "image histogram"),
        ("infinite", json!("drop"), "landscape silhouette entropy image histogram"),
    ];
    for kind in Summary::all() {
        for &(parameter, ref value, users) in &table {
            let found = summary(kind.name(), json!({ parameter: value }));
            if !users.split(' ').any(|user| user == kind.name()) {
                assert_eq!(found, Err(Error::Unused { parameter, summary: kind.name() }));
                continue;
            }
            let found = found.unwrap();
            assert_eq!(&json!(found.parameters())[parameter], value, "{kind}");
            assert_eq!(kind.with(&found.parameters()), Ok(found));
            assert_eq!(found.with(&SummaryParameters::default()), Ok(found));
        }
    }
    assert_eq!(
        summary("betti", json!({"y_range": [0, 1]})).unwrap_err().to_string(),
        "`y_range` does not apply to the betti summary; leave it out"
    );
    assert!(serde_json::from_value::<SummaryParameters>(json!({"sample": 7})).is_err());
}

#[test]
fn a_range_is_that_of_both_axes_unless_the_vertical_one_is_given() {
    for name in ["image", "histogram"] {
        let ranges = |parameters| {
            let found = summary(name, parameters).unwrap().parameters();
            [found.range, found.y_range]
        };
        let (first, second) = (Some([0.0, 1.0]), Some([2.0, 3.0]));
        assert_eq!(ranges(json!({"range": first})), [first, first]);
        assert_eq!(ranges(json!({"range": first, "y_range": second})), [first, second]);
        assert_eq!(ranges(json!({"y_range": second})), [None, second]);
    }
}

#[test]
fn bad_values_are_refused_before_there_are_any_bars() {
    assert_matches!(summary("betti", json!({"samples": 1})), Err(Error::TooFew { .. }));
    assert_matches!(summary("entropy", json!({"range": [1, 0]})), Err(Error::InvalidRange { .. }));
    assert_eq!(summary("silhouette", json!({"power": -1})), Err(Error::InvalidPower(-1.0)));
    assert_eq!(summary("image", json!({"bandwidth": 0})), Err(Error::InvalidBandwidth(0.0)));
}

#[test]
fn counts_are_whole_and_other_values_are_not() {
    let diagram = bars(&[[0.1, 0.9], [0.3, 0.65]]);
    for summary in Summary::all() {
        let vector = Vectorizer::fit(summary, &[&diagram]).unwrap().apply(&diagram).unwrap();
        assert_eq!(
            vector.iter().all(|value| value.fract() == 0.0),
            summary.is_count(),
            "{summary}"
        );
    }
}

#[test]
fn settings_round_trip() {
    for summary in Summary::all() {
        let vectorizer = Vectorizer::fit(summary, &[bars(&[[0.1, 0.7], [0.2, 0.3]])]).unwrap();
        let fitted = vectorizer.settings();
        assert_round_trips(&summary);
        assert_round_trips(&vectorizer);
        assert_round_trips(&fitted.parameters());
        assert_eq!(summary.with(&fitted.parameters()), Ok(fitted));
    }
    let fitted = TwoParameterLandscape::default().fit(&[], &Context::default()).unwrap();
    assert_round_trips(&fitted);
    assert_eq!(fitted.settings().max_scale, Some(1.0));
}

/// Models and pickles of version 0.1.0 hold these forms.
#[test]
fn the_stored_forms_are_stable() {
    let range = [0.14, 0.971];
    for stored in [
        json!({"betti_curve": {"samples": 8, "range": range}}),
        json!({"landscape": {"layers": 5, "samples": 8, "range": range, "infinite": "clamp"}}),
        json!({"silhouette": {"power": 1.0, "samples": 8, "range": range, "infinite": "drop"}}),
        json!({"entropy": {"range": range, "infinite": "clamp"}}),
        json!({"persistence_image": {
            "resolution": [5, 5], "bandwidth": 0.0574, "birth_range": range,
            "persistence_range": [0.0, 0.574], "infinite": "clamp",
        }}),
        json!({"histogram": {
            "resolution": [5, 5], "birth_range": range, "death_range": range, "infinite": "clamp",
        }}),
    ] {
        let loaded: Vectorizer = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(json!(loaded), stored);
    }
}
