//! The words for delimiters and decimal marks.

use std::fmt;
use std::str::FromStr;

use super::{Decimal, Delimiter};
use crate::error::excerpt;

/// A text that is neither the word for a [`Delimiter`] or [`Decimal`] mark, nor the mark itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not {wanted}")]
pub struct UnknownMark {
    given: String,
    wanted: &'static str,
}

impl fmt::Display for Delimiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Comma => "comma",
            Self::Semicolon => "semicolon",
            Self::Tab => "tab",
            Self::Spaces => "space",
        })
    }
}

impl FromStr for Delimiter {
    type Err = UnknownMark;

    fn from_str(text: &str) -> Result<Self, UnknownMark> {
        match text {
            "comma" | "," => Ok(Self::Comma),
            "semicolon" | ";" => Ok(Self::Semicolon),
            "tab" | "\t" => Ok(Self::Tab),
            "space" | " " => Ok(Self::Spaces),
            _ => Err(UnknownMark {
                given: excerpt(text),
                wanted: "a delimiter; choose comma, semicolon, tab or space",
            }),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Point => "point",
            Self::Comma => "comma",
        })
    }
}

impl FromStr for Decimal {
    type Err = UnknownMark;

    fn from_str(text: &str) -> Result<Self, UnknownMark> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(UnknownMark {
                given: excerpt(text),
                wanted: "a decimal mark; choose point or comma",
            }),
        }
    }
}
