//! The one description of a job.

use lamph_kernels::GaussianKernel;
use lamph_persistence::{Field, MAX_DIM};

use crate::{Error, Filter, InputKind};

/// What to compute. The default is H0 and H1 over Z/2, exactly, by the filtration that suits the input.
///
/// Write it with `..Default::default()` or `..filter.into()`, as it may gain fields. With serde it is
/// the flat list of its [`Parameters`](crate::Parameters).
///
/// ```
/// use lamph_pipeline::{Filter, Neighbours, Settings};
///
/// let settings = Settings { max_dim: 2, ..Filter::Dtm(Neighbours::Count(5)).into() };
/// let json = r#"{"filtration": "dtm", "k": 5, "max_dim": 2}"#;
/// assert_eq!(serde_json::from_str::<Settings>(json)?, settings);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// The filtration. With `None`, points get Λ, and any other input is used as it is given.
    pub filter: Option<Filter>,
    /// The highest homology dimension.
    pub max_dim: usize,
    /// The largest value that enters the filtration. For superlevel sets it is negated, like the bars.
    pub threshold: Option<f64>,
    /// The prime p of the coefficient field Z/p.
    pub field: u32,
    /// Approximates the diagram from at most this many of the points, chosen farthest-first in the
    /// filtration's unweighted dissimilarity. Kernels, weights, radii and σ still come from them all.
    pub landmarks: Option<usize>,
    /// Keeps at most this many of the points, at random, before anything else is done. Λ's seed chooses
    /// them, and for any other filtration 0.
    pub subsample: Option<usize>,
    /// Whether to find the rows behind each bar, and a cycle for each loop.
    pub generators: bool,
}

/// Another name for [`Settings`].
pub type Options = Settings;

impl Default for Settings {
    fn default() -> Self {
        Self {
            filter: None,
            max_dim: 1,
            threshold: None,
            field: Field::default().into(),
            landmarks: None,
            subsample: None,
            generators: false,
        }
    }
}

impl From<Filter> for Settings {
    fn from(filter: Filter) -> Self {
        Self { filter: Some(filter), ..Self::default() }
    }
}

impl Settings {
    /// The filtration that this kind of input gets, with one spelling for an infinite η.
    pub fn filter_for(&self, input: InputKind) -> Filter {
        let mut filter = self.filter.unwrap_or_else(|| Filter::default_for(input));
        if let Some(lambda) = filter.slots().lambda {
            lambda.eta.take_if(|eta| *eta == f64::INFINITY);
        }
        filter
    }

    /// The threshold, if it leaves anything out.
    pub(crate) fn cutoff(&self) -> Option<f64> {
        self.threshold.filter(|&threshold| threshold != f64::INFINITY)
    }

    /// Finds the mistakes that every input of this kind would repeat, before any work is done.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or does not apply to such an input.
    pub fn validate(&self, input: InputKind) -> Result<(), Error> {
        let mut filter = self.filter_for(input);
        filter.suits(input).ok_or_else(|| filter.unsuited(input))?;
        let unused = |setting| Error::Unused { setting, subject: input.noun().to_owned() };
        if self.landmarks.is_some() && !input.takes_landmarks() {
            return Err(unused("landmarks"));
        }
        if self.landmarks.is_some() && filter == Filter::Alpha {
            let subject = "the alpha filtration, which is quick on all the points".to_owned();
            return Err(Error::Unused { setting: "landmarks", subject });
        }
        if self.subsample.is_some() && input != InputKind::Points {
            return Err(unused("subsample"));
        }
        (self.subsample != Some(0)).ok_or(Error::EmptySubsample)?;
        if self.generators && !input.has_distances() {
            return Err(unused("generators"));
        }
        if self.threshold.is_some_and(f64::is_nan) {
            return Err(Error::NanThreshold);
        }
        if self.max_dim > MAX_DIM {
            return Err(lamph_persistence::Error::MaxDim(self.max_dim).into());
        }
        Field::new(self.field)?;
        let slots = filter.slots();
        if let Some(lambda) = slots.lambda {
            lambda.validate()?;
        }
        if let Some(&mut Some(sigma)) = slots.sigma {
            GaussianKernel::new(sigma)?;
        }
        Ok(())
    }
}
