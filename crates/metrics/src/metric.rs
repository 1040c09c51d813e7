//! The choice of a distance, and its value for one pair of diagrams.
//!
//! A new kind implements [`Distance`] in a file of its own, and joins [`Kind`] and [`Metric::all`].
//! If it has a parameter of a new name, that joins [`MetricParameters`].

use std::fmt;
use std::str::FromStr;

use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt, SimdLevel};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::barcode::Barcode;
use crate::bottleneck::Bottleneck;
use crate::cost::norm;
use crate::distance::{Candidate, Distance};
use crate::error::{Error, Operand};
use crate::ground::Ground;
use crate::memory;
use crate::parameters::MetricParameters;
use crate::wasserstein::Wasserstein;

/// The bottleneck distance between two lists of bars, under the L∞ ground metric.
///
/// ```
/// # use lamph_metrics::{bottleneck, persistence::Bar};
/// assert_eq!(bottleneck(&[Bar::new(0.0, 10.0)], &[Bar::new(1.0, 13.0)])?, 3.0);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`Metric::distance`].
pub fn bottleneck(a: &[Bar], b: &[Bar]) -> Result<f64, Error> {
    Metric::BOTTLENECK.distance(a, b, &Context::default())
}

/// The Wasserstein distance of an `order` from 1 up, under the L∞ ground metric.
///
/// ```
/// # use lamph_metrics::{persistence::Bar, wasserstein};
/// // The bars are 3 and 4 from the diagonal.
/// assert_eq!(wasserstein(&[Bar::new(0.0, 6.0), Bar::new(0.0, 8.0)], &[], 2.0)?, 5.0);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`Metric::wasserstein`] and [`Metric::distance`].
pub fn wasserstein(a: &[Bar], b: &[Bar], order: f64) -> Result<f64, Error> {
    Metric::wasserstein(order)?.distance(a, b, &Context::default())
}

/// A distance between diagrams. The default is the exact 1-Wasserstein distance under L∞.
///
/// It is parsed from its [name](Self::name), and displayed in words. It is stored as its name and
/// its [parameters](Self::parameters), which are validated again on loading.
///
/// ```
/// # use lamph_metrics::{Ground, Metric};
/// let metric = Metric::wasserstein(2.0)?.with_ground(Ground::Euclidean).with_tolerance(0.01)?;
/// assert_eq!(metric.to_string(), "W2 distance");
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Metric {
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Wasserstein(Wasserstein),
    Bottleneck(Bottleneck),
}

/// A `match` on a [`Kind`], with the same arm for each.
macro_rules! each_kind {
    ($value:expr, $inner:ident => $arm:expr) => {
        match $value {
            Kind::Wasserstein($inner) => $arm,
            Kind::Bottleneck($inner) => $arm,
        }
    };
}

impl Default for Metric {
    fn default() -> Self {
        Self { kind: Kind::Wasserstein(Wasserstein::DEFAULT) }
    }
}

impl Metric {
    /// The bottleneck distance, which is the Wasserstein distance of infinite order.
    pub const BOTTLENECK: Self = Self { kind: Kind::Bottleneck(Bottleneck::DEFAULT) };

    /// Each kind with its default settings, the default kind first.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::default(), Self::BOTTLENECK].into_iter()
    }

    /// The Wasserstein distance of an `order` from 1 up.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidOrder`], if `order` is below 1 or NaN.
    pub fn wasserstein(order: f64) -> Result<Self, Error> {
        Self::default().with(&MetricParameters { order: Some(order), ..Default::default() })
    }

    /// The name of the kind: `wasserstein` or `bottleneck`.
    pub fn name(&self) -> &'static str {
        each_kind!(&self.kind, kind => kind.name())
    }

    /// One line of help on the kind.
    pub fn about(&self) -> &'static str {
        each_kind!(&self.kind, kind => kind.about())
    }

    /// The same kind, with the `parameters` that are given in place of its own. A Wasserstein
    /// distance of infinite order becomes the bottleneck distance.
    ///
    /// ```
    /// use lamph_metrics::{Metric, MetricParameters};
    ///
    /// let second_order = MetricParameters { order: Some(2.0), ..Default::default() };
    /// let metric = "wasserstein".parse::<Metric>()?.with(&second_order)?;
    /// assert_eq!(metric, Metric::wasserstein(2.0)?);
    /// assert!(Metric::BOTTLENECK.with(&second_order).is_err());
    /// # Ok::<(), lamph_metrics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unused`] for a parameter that this kind does not have, and [`Error::InvalidOrder`]
    /// or [`Error::InvalidTolerance`] for one that is out of its range.
    pub fn with(mut self, parameters: &MetricParameters) -> Result<Self, Error> {
        let mut left = parameters.clone();
        each_kind!(&mut self.kind, kind => kind.take(&mut left));
        if let Some(parameter) = left.first_given() {
            return Err(Error::Unused { parameter, metric: self.name() });
        }
        parameters.check()?;
        if let Kind::Wasserstein(Wasserstein { order: f64::INFINITY, ground, tolerance }) =
            self.kind
        {
            self.kind = Kind::Bottleneck(Bottleneck { ground, tolerance });
        }
        Ok(self)
    }

    /// Its settings, which [`with`](Self::with) restores. Those that it does not have are `None`.
    pub fn parameters(&self) -> MetricParameters {
        each_kind!(&self.kind, kind => kind.parameters())
    }

    /// Measures the distance between bars with `ground`.
    #[must_use]
    pub fn with_ground(mut self, ground: Ground) -> Self {
        let mut given = MetricParameters { ground: Some(ground), ..Default::default() };
        each_kind!(&mut self.kind, kind => kind.take(&mut given));
        self
    }

    /// Allows results up to `1 + tolerance` times the exact distance, and never below it.
    ///
    /// The bound is proved for each result, by a dual solution. It saves time on the Wasserstein
    /// distance between large diagrams; other results stay exact.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidTolerance`], if `tolerance` is negative or not finite.
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, Error> {
        self.with(&MetricParameters { tolerance: Some(tolerance), ..Default::default() })
    }

    /// The distance between two lists of bars.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidBar`] if a bar has a NaN or dies before its birth, or [`Error::Halt`].
    pub fn distance(&self, a: &[Bar], b: &[Bar], context: &Context) -> Result<f64, Error> {
        let _barcodes = memory::for_barcodes(2, a.len() + b.len(), context)?;
        let a = self.barcode(a, Operand::First)?;
        let b = self.barcode(b, Operand::Second)?;
        Ok(self.between(&a, &b, f64::INFINITY, context)?)
    }

    /// Checks and arranges `bars`, which errors call `diagram`.
    #[inline]
    pub(crate) fn barcode(&self, bars: &[Bar], diagram: Operand) -> Result<Barcode, Error> {
        Barcode::new(bars, each_kind!(&self.kind, kind => kind.ground()), diagram)
    }

    /// The distance, or some value above `cutoff` if the distance is.
    pub(crate) fn between(
        &self,
        a: &Barcode,
        b: &Barcode,
        cutoff: f64,
        context: &Context,
    ) -> Result<f64, Halt> {
        let essential = self.essential(a, b);
        if essential.is_infinite() || essential > cutoff {
            return Ok(essential);
        }
        let (a, b) = if a.compare(b).is_gt() { (b, a) } else { (a, b) };
        let _memory = memory::for_solving(a.len() + b.len(), context)?;
        let finite = each_kind!(&self.kind, kind => kind.between(a, b, cutoff, context))?;
        Ok(self.join(finite, essential))
    }

    /// A value that is not above the distance, in linear time.
    pub(crate) fn lower_bound(&self, a: &Barcode, b: &Barcode, level: SimdLevel) -> f64 {
        /// The bound and the distance are rounded differently, by far less than this.
        const SLACK: f64 = 1e-9;
        let finite = each_kind!(&self.kind, kind => kind.lower_bound(a, b, level));
        self.join(finite, self.essential(a, b)) * (1.0 - SLACK)
    }

    /// See [`Distance::tighten`].
    pub(crate) fn tighten<'a>(
        &self,
        query: &Barcode,
        candidates: impl Iterator<Item = Candidate<'a>>,
        cutoff: f64,
        context: &Context,
    ) -> Result<(), Halt> {
        each_kind!(&self.kind, kind => kind.tighten(query, candidates, cutoff, context))
    }

    #[inline]
    fn order(&self) -> f64 {
        each_kind!(&self.kind, kind => kind.order())
    }

    /// The distance between the infinite bars.
    #[inline]
    pub(crate) fn essential(&self, a: &Barcode, b: &Barcode) -> f64 {
        if a.essentials.len() != b.essentials.len() {
            return f64::INFINITY;
        }
        let pairs = a.essentials.iter().zip(&b.essentials);
        let gaps = pairs.map(|(x, y)| if x.kind == y.kind { x.end - y.end } else { f64::INFINITY });
        norm(self.order(), gaps.map(f64::abs))
    }

    /// The whole distance, from those between the finite and between the infinite bars.
    #[inline]
    pub(crate) fn join(&self, finite: f64, essential: f64) -> f64 {
        if essential == 0.0 { finite } else { norm(self.order(), [finite, essential].into_iter()) }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        each_kind!(&self.kind, kind => fmt::Display::fmt(kind, f))
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|metric| metric.name() == name).ok_or_else(|| Error::UnknownName {
            what: "distance",
            name: name.into(),
            known: Self::all().map(|metric| metric.name()).collect(),
        })
    }
}

/// The stored form of a [`Metric`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "Metric", deny_unknown_fields)]
struct Stored {
    name: String,
    #[serde(default)]
    parameters: MetricParameters,
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { name: self.name().into(), parameters: self.parameters() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { name, parameters } = Stored::deserialize(deserializer)?;
        name.parse::<Self>().and_then(|metric| metric.with(&parameters)).map_err(de::Error::custom)
    }
}
