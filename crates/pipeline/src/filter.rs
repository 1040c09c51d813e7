//! The choice of filtration. Everything that tells one from another is in this file.

use std::fmt;
use std::str::FromStr;

use lamph_filtrations::{LevelSets, Pixels};
use lamph_kernels::Lambda;

use crate::{Error, InputKind, Neighbours};

/// Which filtration to build. The default is Λ.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Filter {
    /// Edges at 1 − κ̂. It withstands noise and uneven density.
    Lambda(Lambda),
    /// DTM weights over the Λ distance, which withstand still more noise.
    LambdaDtm(Lambda, Neighbours),
    /// Edges at their length, or at the values of a matrix or an edge list.
    Rips,
    /// Weighted by the distance to measure, with k = ⌊mn⌋ + 1.
    Dtm(Neighbours),
    /// Continuous k-nearest neighbours, with k = max(1, ⌊mn⌋).
    Cknn(Neighbours),
    /// Edges at 1 − exp(−ℓ²/2σ²).
    Gaussian {
        /// The bandwidth; by default the median distance.
        sigma: Option<f64>,
    },
    /// Balls that grow around points in the plane or in space, at their diameter. It takes millions.
    Alpha,
    /// The pixels of an image, from the lowest value up.
    Sublevel(Pixels),
    /// The pixels of an image, from the highest value down. Bars hold the negated values.
    Superlevel(Pixels),
    /// The cells of a complex, at their own values.
    Explicit,
}

impl Default for Filter {
    fn default() -> Self {
        Self::Lambda(Lambda::default())
    }
}

/// What a filtration is built from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Construction {
    Flag(FlagRule),
    Alpha,
    Cubical(LevelSets, Pixels),
    Explicit,
}

/// A flag filtration: the input's dissimilarity or else its Λ distance, and then a weighting.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FlagRule {
    pub(crate) lambda: Option<Lambda>,
    pub(crate) weighting: Weighting,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Weighting {
    None,
    Dtm { k: usize },
    Cknn { k: usize },
    Gaussian { sigma: Option<f64> },
}

/// The parameters that a filtration has, to be read or set.
#[derive(Default)]
pub(crate) struct Slots<'a> {
    pub(crate) lambda: Option<&'a mut Lambda>,
    pub(crate) neighbours: Option<&'a mut Neighbours>,
    pub(crate) sigma: Option<&'a mut Option<f64>>,
    pub(crate) pixels: Option<&'a mut Pixels>,
}

impl Filter {
    /// Each filtration, with its defaults.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self::Lambda(Lambda::default()),
            Self::LambdaDtm(Lambda::default(), Neighbours::Default),
            Self::Rips,
            Self::Dtm(Neighbours::Default),
            Self::Cknn(Neighbours::Default),
            Self::Gaussian { sigma: None },
            Self::Alpha,
            Self::Sublevel(Pixels::default()),
            Self::Superlevel(Pixels::default()),
            Self::Explicit,
        ]
        .into_iter()
    }

    /// Its name in files, on the command line and for [`FromStr`].
    pub fn name(&self) -> &'static str {
        self.words()[0]
    }

    /// What it is, in a line.
    pub fn about(&self) -> &'static str {
        self.words()[1]
    }

    fn words(&self) -> [&'static str; 2] {
        match self {
            Self::Lambda(_) => {
                ["lambda", "The Λ-filter, which withstands noise and uneven density"]
            }
            Self::LambdaDtm(..) => {
                ["lambda-dtm", "DTM weights over the Λ distance, for heavy noise"]
            }
            Self::Rips => ["rips", "Plain distances"],
            Self::Dtm(_) => ["dtm", "Weighted by the distance to measure"],
            Self::Cknn(_) => ["cknn", "Continuous k-nearest neighbours"],
            Self::Gaussian { .. } => ["gaussian", "One minus a Gaussian kernel"],
            Self::Alpha => ["alpha", "Growing balls, for millions of points in 2-D or 3-D"],
            Self::Sublevel(_) => ["sublevel", "An image, from its lowest value up"],
            Self::Superlevel(_) => ["superlevel", "An image, from its highest value down"],
            Self::Explicit => ["explicit", "A complex, at the values of its cells"],
        }
    }

    /// The filtration that an input gets if none is named.
    pub fn default_for(input: InputKind) -> Self {
        match input {
            InputKind::Points => Self::default(),
            InputKind::Matrix | InputKind::Dissimilarity | InputKind::Edges => Self::Rips,
            InputKind::Image => Self::Sublevel(Pixels::default()),
            InputKind::Complex => Self::Explicit,
        }
    }

    /// Whether it can be built on this kind of input.
    pub fn suits(&self, input: InputKind) -> bool {
        match self {
            Self::Lambda(_)
            | Self::LambdaDtm(..)
            | Self::Rips
            | Self::Dtm(_)
            | Self::Cknn(_)
            | Self::Gaussian { .. } => input.has_distances(),
            Self::Alpha => input == InputKind::Points,
            Self::Sublevel(_) | Self::Superlevel(_) => input == InputKind::Image,
            Self::Explicit => input == InputKind::Complex,
        }
    }

    /// The settings of the Λ-kernel, if this filtration has one.
    pub fn lambda(mut self) -> Option<Lambda> {
        self.slots().lambda.copied()
    }

    pub(crate) fn slots(&mut self) -> Slots<'_> {
        let none = Slots::default();
        match self {
            Self::Lambda(lambda) => Slots { lambda: Some(lambda), ..none },
            Self::LambdaDtm(lambda, k) => {
                Slots { lambda: Some(lambda), neighbours: Some(k), ..none }
            }
            Self::Dtm(k) | Self::Cknn(k) => Slots { neighbours: Some(k), ..none },
            Self::Gaussian { sigma } => Slots { sigma: Some(sigma), ..none },
            Self::Sublevel(pixels) | Self::Superlevel(pixels) => {
                Slots { pixels: Some(pixels), ..none }
            }
            Self::Rips | Self::Alpha | Self::Explicit => none,
        }
    }

    /// How it is built on `n` points.
    pub(crate) fn construction(self, n: usize) -> Result<Construction, Error> {
        let flag = |lambda, weighting| Construction::Flag(FlagRule { lambda, weighting });
        Ok(match self {
            Self::Lambda(lambda) => flag(Some(lambda), Weighting::None),
            Self::LambdaDtm(lambda, k) => {
                let mass = Neighbours::LAMBDA_DTM_CELLS / lambda.psi_for(n)? as f64;
                flag(Some(lambda), Weighting::Dtm { k: k.for_dtm(mass, n)? })
            }
            Self::Rips => flag(None, Weighting::None),
            Self::Dtm(k) => flag(None, Weighting::Dtm { k: k.for_dtm(Neighbours::DTM_MASS, n)? }),
            Self::Cknn(k) => flag(None, Weighting::Cknn { k: k.for_cknn(n)? }),
            Self::Gaussian { sigma } => flag(None, Weighting::Gaussian { sigma }),
            Self::Alpha => Construction::Alpha,
            Self::Sublevel(pixels) => Construction::Cubical(LevelSets::Sublevel, pixels),
            Self::Superlevel(pixels) => Construction::Cubical(LevelSets::Superlevel, pixels),
            Self::Explicit => Construction::Explicit,
        })
    }

    /// The same filtration, with ψ and k as they come out on `n` points.
    ///
    /// # Errors
    ///
    /// If ψ or the mass is out of range.
    pub fn resolved(mut self, n: usize) -> Result<Self, Error> {
        let Construction::Flag(rule) = self.construction(n)? else { return Ok(self) };
        let slots = self.slots();
        if let Some(lambda) = slots.lambda {
            lambda.psi = Some(lambda.psi_for(n)?);
        }
        if let (Some(slot), Weighting::Dtm { k } | Weighting::Cknn { k }) =
            (slots.neighbours, rule.weighting)
        {
            *slot = Neighbours::Count(k);
        }
        Ok(self)
    }

    pub(crate) fn unsuited(&self, input: InputKind) -> Error {
        Error::Unsuited { filter: self.name(), input: input.noun() }
    }
}

/// The filtration of this [name](Filter::name), with its defaults.
impl FromStr for Filter {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|filter| filter.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(|filter| filter.name()).collect();
            Error::UnknownFilter { name: name.to_owned(), choices: names.join(", ") }
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
