//! Delimiters and decimal marks, in words and through serde.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use bincode::config::standard;
use lamph_io::{Decimal, Delimiter, UnknownMark};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn round_trip<T>(value: T, word: &str, mark: &str)
where
    T: Copy
        + Debug
        + PartialEq
        + Display
        + FromStr<Err = UnknownMark>
        + Serialize
        + DeserializeOwned,
{
    assert_eq!(value.to_string(), word);
    assert_eq!(word.parse(), Ok(value));
    assert_eq!(mark.parse(), Ok(value));
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(json, format!("{word:?}"));
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), value);
    let bytes = bincode::serde::encode_to_vec(value, standard()).unwrap();
    assert_eq!(bincode::serde::decode_from_slice::<T, _>(&bytes, standard()).unwrap().0, value);
}

#[test]
fn every_mark_has_one_word() {
    round_trip(Delimiter::Comma, "comma", ",");
    round_trip(Delimiter::Semicolon, "semicolon", ";");
    round_trip(Delimiter::Tab, "tab", "\t");
    round_trip(Delimiter::Spaces, "space", " ");
    round_trip(Decimal::Point, "point", ".");
    round_trip(Decimal::Comma, "comma", ",");
}

#[test]
fn an_unknown_word_is_answered_with_the_choices() {
    let error = "dot".parse::<Decimal>().unwrap_err();
    assert_eq!(error.to_string(), "\"dot\" is not a decimal mark; choose point or comma");
    let error = "|".parse::<Delimiter>().unwrap_err();
    assert!(error.to_string().ends_with("choose comma, semicolon, tab or space"));
}
