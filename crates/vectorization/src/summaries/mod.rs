//! The kinds of summary, one to a file, and the choice among them.
//!
//! A new kind implements [`Kind`] and [`Plan`] in a file of its own, and joins the list given to
//! `summaries!` below. If it has a parameter of a new name, that joins [`SummaryParameters`].

mod betti;
mod entropy;
mod histogram;
mod image;
mod landscape;
mod silhouette;

use std::fmt;
use std::str::FromStr;

use fearless_simd::Simd;
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::error::{Error, by_name};
use crate::fit::Extent;
use crate::kind::{Description, Kind, Plan, Scratch};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};

pub use betti::BettiCurve;
pub use entropy::Entropy;
pub use histogram::Histogram;
pub use image::PersistenceImage;
pub use landscape::Landscape;
pub use silhouette::Silhouette;

/// Declares all that has a variant or an arm for each kind.
macro_rules! summaries {
    ($($kind:ident),*) => {
        /// Any of the summaries, with its settings. Each converts into this with `into`.
        ///
        /// It is parsed from its [name](Self::name), and displayed as that.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Summary {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind),)*
        }

        $(impl From<$kind> for Summary {
            fn from(settings: $kind) -> Self {
                Self::$kind(settings)
            }
        })*

        /// The plan of any of the summaries.
        #[derive(Debug, Clone, PartialEq)]
        pub(crate) enum AnyPlan {
            $($kind(<$kind as Kind>::Plan),)*
        }

        impl Summary {
            /// Each kind, with its default settings.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$kind($kind::default())),*].into_iter()
            }

            pub(crate) fn plan(&self) -> Result<AnyPlan, Error> {
                match self {
                    $(Self::$kind(kind) => kind.plan().map(AnyPlan::$kind),)*
                }
            }
        }

        /// A `match` on a `Summary` or an `AnyPlan`, with the same arm for each kind.
        macro_rules! each_kind {
            ($value:expr, $inner:ident => $arm:expr) => {
                match $value {
                    $(Self::$kind($inner) => $arm,)*
                }
            };
        }
    };
}

// Binary formats store a kind as its place in this list, so new ones go at the end.
summaries!(BettiCurve, Landscape, Silhouette, Entropy, PersistenceImage, Histogram);

impl Summary {
    /// The name of the kind: `betti`, `landscape`, `silhouette`, `entropy`, `image` or `histogram`.
    pub fn name(&self) -> &'static str {
        self.description().name
    }

    /// One line of help on the kind.
    pub fn about(&self) -> &'static str {
        self.description().about
    }

    /// What its values are, for the axis of a figure.
    pub fn title(&self) -> &'static str {
        self.description().title
    }

    /// Whether its values are whole counts.
    pub fn is_count(&self) -> bool {
        self.description().is_count
    }

    /// The same kind, with the `parameters` that are given in place of its own.
    ///
    /// ```
    /// use lamph_vectorization::{Landscape, Summary, SummaryParameters};
    ///
    /// let three_layers = SummaryParameters { layers: Some(3), ..Default::default() };
    /// let summary = "landscape".parse::<Summary>()?.with(&three_layers)?;
    /// assert_eq!(summary, Landscape { layers: 3, ..Landscape::default() }.into());
    /// assert!("betti".parse::<Summary>()?.with(&three_layers).is_err());
    /// # Ok::<(), lamph_vectorization::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unused`] for a parameter that this kind does not have, and the error of
    /// [fitting](crate::Vectorizer::fit) for a setting that is out of its range.
    pub fn with(mut self, parameters: &SummaryParameters) -> Result<Self, Error> {
        let mut left = parameters.clone();
        each_kind!(&mut self, kind => kind.take(&mut left));
        if let Some(parameter) = left.first_given() {
            return Err(Error::Unused { parameter, summary: self.name() });
        }
        // What is filled in from no bars at all is valid, so a fault is in what was given.
        self.filled_in(&Extent::EMPTY).plan()?;
        Ok(self)
    }

    /// Its settings. Those that it does not have, or leaves to fitting, are `None`.
    ///
    /// [`with`](Self::with) restores them, except that it gives an open vertical range the value
    /// of a fixed horizontal one.
    pub fn parameters(&self) -> SummaryParameters {
        each_kind!(self, kind => kind.parameters())
    }

    fn description(&self) -> Description {
        each_kind!(self, kind => kind.description())
    }

    /// The rule for infinite bars. A kind with no choice keeps them, as clamping does.
    pub(crate) fn infinite(&self) -> InfiniteBars {
        self.parameters().infinite.unwrap_or(InfiniteBars::Clamp)
    }

    /// The same, with a value for each setting that has none.
    pub(crate) fn filled_in(mut self, extent: &Extent) -> Self {
        each_kind!(&mut self, kind => kind.fill_in(extent));
        self
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Summary {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name("summary", name, Self::all(), Self::name)
    }
}

impl Plan for AnyPlan {
    fn layout(&self) -> Layout<'_> {
        each_kind!(self, plan => plan.layout())
    }

    fn suffix(&self, entry: usize) -> String {
        each_kind!(self, plan => plan.suffix(entry))
    }

    fn limits(&self) -> [f64; 2] {
        each_kind!(self, plan => plan.limits())
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        vector: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt> {
        each_kind!(self, plan => plan.write(simd, bars, scratch, vector, context))
    }
}
