//! Settings by name: the form in which front ends give them, and files store them.

use lamph_filtrations::Pixels;
use lamph_geometry::internal::optional_real;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Filter, InputKind, Neighbours, Settings};

/// [`Settings`] as a flat list, in which `None` leaves the choice to the default.
///
/// These are the names of the command's options, of Python's keywords and of the keys in files.
///
/// ```
/// use lamph_pipeline::{InputKind, Parameters};
///
/// let given = Parameters { psi: Some(8), ..Parameters::default() };
/// assert_eq!(given.settings(InputKind::Points)?.filter.unwrap().name(), "lambda");
/// // A matrix is used as it is, so ψ would have no effect.
/// assert!(given.settings(InputKind::Matrix).is_err());
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    /// The [name](Filter::name) of the filtration.
    pub filtration: Option<String>,
    /// Λ: the seeds in each partition.
    pub psi: Option<usize>,
    /// Λ: the number of partitions.
    pub partitions: Option<usize>,
    /// Λ: how sharply a point prefers its nearest seed.
    #[serde(with = "optional_real")]
    pub eta: Option<f64>,
    /// Λ: the seed of the partitions.
    pub seed: Option<u64>,
    /// [`Neighbours::Count`].
    pub k: Option<usize>,
    /// [`Neighbours::Mass`].
    #[serde(with = "optional_real")]
    pub mass: Option<f64>,
    /// The bandwidth of the Gaussian.
    #[serde(with = "optional_real")]
    pub sigma: Option<f64>,
    /// What a pixel of an image is.
    pub pixels: Option<Pixels>,
    /// [`Settings::max_dim`].
    pub max_dim: Option<usize>,
    /// [`Settings::threshold`].
    #[serde(with = "optional_real")]
    pub threshold: Option<f64>,
    /// [`Settings::field`].
    pub field: Option<u32>,
    /// [`Settings::landmarks`].
    pub landmarks: Option<usize>,
    /// See [`Settings::subsample`].
    pub subsample: Option<usize>,
    /// [`Settings::generators`].
    pub generators: Option<bool>,
}

impl Parameters {
    /// The settings for this kind of input. They name a filtration only if these parameters say
    /// something about it.
    ///
    /// # Errors
    ///
    /// If the filtration is unknown, or a parameter is given that it does not use. The values are
    /// checked by [`Settings::validate`].
    pub fn settings(&self, input: InputKind) -> Result<Settings, Error> {
        let filter = match &self.filtration {
            Some(name) => Some(name.parse()?),
            None => self.first_of_filter().map(|_| Filter::default_for(input)),
        };
        let default = Settings::default();
        Ok(Settings {
            filter: filter.map(|filter| self.fill_in(filter, input)).transpose()?,
            max_dim: self.max_dim.unwrap_or(default.max_dim),
            threshold: self.threshold,
            field: self.field.unwrap_or(default.field),
            landmarks: self.landmarks,
            subsample: self.subsample,
            generators: self.generators.unwrap_or(default.generators),
        })
    }

    /// The name of the first parameter given that belongs to a filtration, its own name aside.
    pub fn first_of_filter(&self) -> Option<&'static str> {
        let Self {
            psi,
            partitions,
            eta,
            seed,
            k,
            mass,
            sigma,
            pixels,
            filtration: _,
            max_dim: _,
            threshold: _,
            field: _,
            landmarks: _,
            subsample: _,
            generators: _,
        } = self;
        let given = [
            psi.map(|_| "psi"),
            partitions.map(|_| "partitions"),
            eta.map(|_| "eta"),
            seed.map(|_| "seed"),
            k.map(|_| "k"),
            mass.map(|_| "mass"),
            sigma.map(|_| "sigma"),
            pixels.map(|_| "pixels"),
        ];
        given.into_iter().flatten().next()
    }

    /// `filter` takes the parameters that it uses, and none may be left over.
    fn fill_in(&self, mut filter: Filter, input: InputKind) -> Result<Filter, Error> {
        let mut left = Self { filtration: None, ..*self };
        let slots = filter.slots();
        if let Some(lambda) = slots.lambda {
            lambda.psi = left.psi.take();
            lambda.partitions = left.partitions.take().unwrap_or(lambda.partitions);
            lambda.eta = left.eta.take().filter(|&eta| eta != f64::INFINITY);
            lambda.seed = left.seed.take().unwrap_or(lambda.seed);
        }
        if let Some(neighbours) = slots.neighbours {
            *neighbours = match (left.k.take(), left.mass.take()) {
                (None, None) => Neighbours::Default,
                (Some(k), None) => Neighbours::Count(k),
                (None, Some(mass)) => Neighbours::Mass(mass),
                (Some(k), Some(mass)) => return Err(Error::CountAndMass { k, mass }),
            };
        }
        if let Some(sigma) = slots.sigma {
            *sigma = left.sigma.take();
        }
        if let Some(pixels) = slots.pixels {
            *pixels = left.pixels.take().unwrap_or(*pixels);
        }
        let Some(setting) = left.first_of_filter() else { return Ok(filter) };
        let subject = match input.has_distances() {
            true => format!("the {filter} filtration; choose another with `filtration`"),
            false => input.noun().to_owned(),
        };
        Err(Error::Unused { setting, subject })
    }
}

/// The name and the parameters of a filtration.
impl From<Filter> for Parameters {
    fn from(mut filter: Filter) -> Self {
        let mut parameters = Self { filtration: Some(filter.name().to_owned()), ..Self::default() };
        let slots = filter.slots();
        if let Some(lambda) = slots.lambda {
            parameters.psi = lambda.psi;
            parameters.partitions = Some(lambda.partitions);
            parameters.eta = Some(lambda.eta.unwrap_or(f64::INFINITY));
            parameters.seed = Some(lambda.seed);
        }
        match slots.neighbours.copied() {
            None | Some(Neighbours::Default) => {}
            Some(Neighbours::Count(k)) => parameters.k = Some(k),
            Some(Neighbours::Mass(mass)) => parameters.mass = Some(mass),
        }
        parameters.sigma = slots.sigma.and_then(|sigma| *sigma);
        parameters.pixels = slots.pixels.copied();
        parameters
    }
}

impl From<Settings> for Parameters {
    fn from(settings: Settings) -> Self {
        let Settings { filter, max_dim, threshold, field, landmarks, subsample, generators } =
            settings;
        Self {
            max_dim: Some(max_dim),
            threshold,
            field: Some(field),
            landmarks,
            subsample,
            generators: Some(generators),
            ..filter.map_or_default(Self::from)
        }
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Parameters::from(*self).serialize(serializer)
    }
}

/// Parameters of a filtration that is not named are taken for those of Λ.
impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parameters::deserialize(deserializer)?
            .settings(InputKind::Points)
            .map_err(de::Error::custom)
    }
}

impl Serialize for Filter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Parameters::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Filter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Settings::deserialize(deserializer)?.filter_for(InputKind::Points))
    }
}
