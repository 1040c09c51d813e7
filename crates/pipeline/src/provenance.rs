//! How a diagram was made, and whether two were made alike.

use crate::{Error, Filter, InputKind, Parameters, Settings};

/// How a diagram was made: its settings, and the kind and size of its input.
///
/// With serde it is the flat object that diagram files hold as `settings`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Provenance {
    /// The settings as they came out on this input: the filtration is named, with its ψ, k and σ.
    pub settings: Settings,
    /// The filtration as it was asked for, with the defaults left open that depend on the input.
    /// Files of format version 1 do not record it.
    pub asked: Option<Filter>,
    /// The kind of input.
    pub input: InputKind,
    /// The number of its points, vertices, pixels or cells.
    pub size: usize,
    /// The shape of an image; otherwise empty.
    pub shape: Vec<usize>,
    /// The columns that were the coordinates, if the points came from a table.
    pub columns: Vec<String>,
    /// With landmarks, a bound on the bottleneck distance to the diagram of all the points. There is
    /// none for filtrations that are not metrics, nor under a threshold.
    pub error_bound: Option<f64>,
}

/// A setting in which two diagrams differ so that they cannot be compared.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What each has, in words: "psi = 8".
    pub settings: [String; 2],
}

/// A setting that diagrams must share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Aspect {
    name: &'static str,
    asked: Value,
    resolved: Value,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Value {
    /// Left to the default, or not used.
    Open,
    Word(&'static str),
    Number(f64),
    /// The share of the points from which k follows.
    Mass(f64),
}

impl Provenance {
    /// What is known before the work is done.
    pub(crate) fn new(settings: &Settings, input: InputKind, size: usize) -> Result<Self, Error> {
        settings.validate(input)?;
        let asked = settings.filter_for(input);
        let filter = Some(asked.resolved(size)?);
        Ok(Self {
            settings: Settings { filter, threshold: settings.cutoff(), ..*settings },
            asked: Some(asked),
            input,
            size,
            shape: Vec::new(),
            columns: Vec::new(),
            error_bound: None,
        })
    }

    /// The filtration, with its ψ, k and σ as they came out.
    pub fn filter(&self) -> Filter {
        self.settings.filter_for(self.input)
    }

    /// The first setting that makes the two diagrams unfit to be compared, if there is one.
    ///
    /// They must have one filtration, field and threshold, and each parameter must have been asked
    /// for in the same way or have come out the same. So defaults may differ with the size of the
    /// clouds. Seeds and landmarks may differ too, since they give estimates of one diagram.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let mut pairs = self.aspects().into_iter().zip(other.aspects());
        let (own, others) = pairs.find(|(own, others)| {
            own.asked != others.asked
                && own.resolved != others.resolved
                && !self.may_share_a_mass(own, other, others)
        })?;
        Some(Difference { settings: [own.describe(), others.describe()] })
    }

    /// As [`difference`](Self::difference), from what `settings` would make of the same input.
    pub fn difference_from(&self, settings: &Settings) -> Option<Difference> {
        let asked = settings.filter_for(self.input);
        // A ψ that does not fit this input differs from its own in any case.
        let filter = Some(asked.resolved(self.size).unwrap_or(asked));
        let settings = Settings { filter, threshold: settings.cutoff(), ..*settings };
        self.difference(&Self { settings, asked: Some(asked), ..self.clone() })
    }

    /// The number of axes of an image that are longer than a pixel. It has bars only below that.
    pub(crate) fn axes(&self) -> Option<usize> {
        let long = self.shape.iter().filter(|&&side| side > 1).count();
        (!self.shape.is_empty()).then_some(long.max(1))
    }

    pub(crate) fn aspects(&self) -> [Aspect; 9] {
        let filter = self.filter();
        let resolved = Parameters::from(Settings { filter: Some(filter), ..self.settings });
        let asked = self.asked.map_or_else(|| self.likely_asked(), Parameters::from);
        // Every field is named, so that a new one must be placed on one side or the other.
        let Parameters {
            filtration: _,
            psi,
            partitions,
            eta,
            k,
            sigma,
            pixels,
            threshold,
            field,
            mass: _,
            seed: _,
            max_dim: _,
            landmarks: _,
            subsample: _,
            generators: _,
        } = resolved;
        let number = |value: Option<f64>| value.map_or(Value::Open, Value::Number);
        let count = |value: Option<usize>| number(value.map(|value| value as f64));
        let fixed = |name, value| Aspect { name, asked: value, resolved: value };
        let asked_k = asked.mass.map_or(count(asked.k), Value::Mass);
        [
            fixed("filtration", Value::Word(filter.name())),
            fixed("field", number(field.map(f64::from))),
            fixed("threshold", threshold.map_or(Value::Word("none"), Value::Number)),
            fixed("partitions", count(partitions)),
            fixed("eta", number(eta)),
            fixed("pixels", pixels.map_or(Value::Open, |pixels| Value::Word(pixels.name()))),
            Aspect { name: "psi", asked: count(asked.psi), resolved: count(psi) },
            Aspect { name: "k", asked: asked_k, resolved: count(k) },
            Aspect { name: "sigma", asked: number(asked.sigma), resolved: number(sigma) },
        ]
    }

    /// Where the request is not recorded, a ψ or k that equals its default is taken for that.
    fn likely_asked(&self) -> Parameters {
        let own = Parameters::from(self.filter());
        let gives_the_same = |request: &Parameters| {
            let filter =
                request.settings(self.input).map(|settings| settings.filter_for(self.input));
            filter.and_then(|filter| filter.resolved(self.size)) == Ok(self.filter())
        };
        let psi = own.psi.filter(|_| !gives_the_same(&Parameters { psi: None, ..own.clone() }));
        let k = own.k.filter(|_| !gives_the_same(&Parameters { k: None, ..own.clone() }));
        Parameters { psi, k, ..own }
    }

    /// Where a request is not recorded, two values of k may have come from one mass m, since each is
    /// within 1 of mn.
    fn may_share_a_mass(&self, own: &Aspect, other: &Self, others: &Aspect) -> bool {
        let (Value::Number(k), Value::Number(other_k)) = (own.resolved, others.resolved) else {
            return false;
        };
        let [n, other_n] = [self.size as f64, other.size as f64];
        let is_given = |record: &Self, aspect: &Aspect| {
            record.asked.is_some() && matches!(aspect.asked, Value::Number(_))
        };
        own.name == "k"
            && (self.asked.is_none() || other.asked.is_none())
            && !(is_given(self, own) || is_given(other, others))
            && n != other_n
            && (k / n - other_k / other_n).abs() <= 1.0 / n + 1.0 / other_n
    }
}

impl Aspect {
    fn describe(&self) -> String {
        let name = self.name;
        match (self.asked, self.resolved) {
            (Value::Mass(mass), _) | (_, Value::Mass(mass)) => format!("mass = {mass}"),
            (_, Value::Open) => format!("the default {name}"),
            (Value::Open, Value::Number(value)) => format!("the default {name} ({value})"),
            (_, Value::Number(value)) => format!("{name} = {value}"),
            (_, Value::Word(word)) => format!("{name} = {word}"),
        }
    }
}
