//! The ways in which an image can filter a cubical complex, and their names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// Which cells of the cubical complex carry an image's values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pixels {
    /// A pixel is a square or cube, and a face enters with the first pixel that has it. Pixels that
    /// touch at a corner are connected. This is GUDHI's default.
    #[default]
    #[serde(rename = "cells")]
    TopCells,
    /// A pixel is a vertex, and a cell enters with the last of its vertices. Only pixels that share
    /// a side are connected.
    Vertices,
}

/// The order in which pixels enter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LevelSets {
    /// From the lowest value up.
    #[default]
    Sublevel,
    /// From the highest value down, as the sublevel sets of the negated image. Bars keep the
    /// negated values, so that births still precede deaths.
    Superlevel,
}

impl Pixels {
    /// The name that `Display`, `FromStr` and serde use: "cells" or "vertices".
    pub const fn name(self) -> &'static str {
        match self {
            Self::TopCells => "cells",
            Self::Vertices => "vertices",
        }
    }
}

impl fmt::Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pixels {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        parse("pixels", name, &[Self::TopCells, Self::Vertices], Self::name)
    }
}

impl LevelSets {
    /// The name that `Display`, `FromStr` and serde use: "sublevel" or "superlevel".
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sublevel => "sublevel",
            Self::Superlevel => "superlevel",
        }
    }
}

impl fmt::Display for LevelSets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for LevelSets {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        parse("level sets", name, &[Self::Sublevel, Self::Superlevel], Self::name)
    }
}

fn parse<T: Copy>(
    setting: &'static str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, Error> {
    let choices = choices.iter().copied();
    choices.clone().find(|&choice| name_of(choice) == name).ok_or_else(|| Error::UnknownName {
        setting,
        name: name.to_owned(),
        choices: choices.map(name_of).collect(),
    })
}
