//! Bars, diagrams, generators and fields as plain values: their conversions and their stored forms.

use std::assert_matches;
use std::fmt::Debug;

use bincode::config::standard;
use lamph_persistence::{Bar, Diagram, Error, Field, Generator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{from_str, to_string};

const INF: f64 = f64::INFINITY;
const ENDS: [[f64; 2]; 4] = [[-INF, 0.1 + 0.2], [-INF, INF], [0.0, INF], [5e-324, f64::MAX]];

fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, standard()).unwrap()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    bincode::serde::decode_from_slice(bytes, standard()).ok().map(|(value, _)| value)
}

fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(from_str::<T>(&to_string(&value).unwrap()).unwrap(), value);
    assert_eq!(decode(&encode(&value)), Some(value));
}

#[test]
fn infinite_ends_survive_text_and_bytes() {
    let bars = ENDS.map(Bar::from);
    for bar in bars {
        assert_round_trip(bar);
        assert_round_trip(Generator {
            bar,
            birth: vec![0, 3],
            death: None,
            cycle: vec![0, 1, 2, 3],
        });
    }
    assert_round_trip(Diagram::new(vec![bars.to_vec(), vec![], bars[2..].to_vec()]).unwrap());
    assert_round_trip(Field::new(65_537).unwrap());
    assert_eq!(to_string(&Bar::from((-INF, INF))).unwrap(), r#"{"birth":"-inf","death":"inf"}"#);
}

/// Binary diagram files hold this form.
#[test]
fn the_bytes_of_a_diagram_are_those_of_plain_pairs() {
    let diagram = Diagram::new(vec![ENDS.map(Bar::from).to_vec(), vec![]]).unwrap();
    let plain = |bars: &[Bar]| bars.iter().map(|bar| (bar.birth, bar.death)).collect();
    let pairs: Vec<Vec<(f64, f64)>> = diagram.dimensions().map(plain).collect();
    assert_eq!(encode(&diagram), encode(&pairs));
}

#[test]
fn a_real_is_any_number_or_one_of_three_words() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Real(#[serde(with = "lamph_geometry::internal::real")] f64);

    for (text, value) in [("3", 3.0), ("-3", -3.0), ("2.5", 2.5), (r#""-inf""#, -INF)] {
        assert_eq!(from_str::<Real>(text).unwrap().0, value);
    }
    assert_eq!(to_string(&Real(f64::NAN)).unwrap(), r#""NaN""#);
    assert!(from_str::<Real>(r#""NaN""#).unwrap().0.is_nan());
    for text in ["null", r#""3""#, r#""never""#] {
        let message = from_str::<Real>(text).unwrap_err().to_string();
        assert!(message.contains(r#"expected a number, "inf""#), "{message}");
    }
}

#[test]
fn reading_validates() {
    for (death, complaint) in [("1", "death before its birth"), (r#""NaN""#, "holds NaN")] {
        let text = format!(r#"[[{{"birth": 2, "death": {death}}}]]"#);
        assert!(from_str::<Diagram>(&text).unwrap_err().to_string().contains(complaint));
    }
    assert_eq!(decode::<Diagram>(&encode(&vec![vec![(2.0, 1.0)]])), None);
    assert!(from_str::<Field>("4").unwrap_err().to_string().contains("must be prime"));
    assert_eq!("4".parse::<Field>(), Err(Error::NotPrime(4)));
    assert_matches!("two".parse::<Field>(), Err(Error::FieldText(text)) if text == "two");
}

#[test]
#[should_panic = "dimension 2 was not computed"]
fn a_dimension_that_was_not_computed_is_not_empty() {
    let _ = &Diagram::new(vec![vec![], vec![]]).unwrap()[2];
}
