//! The form in which a [`Provenance`] is stored: one flat JSON object.
//!
//! It has the [`Parameters`] that apply, as they came out, and the facts about the input. `defaults`
//! lists those of ψ, k and σ that were left to their defaults, and a `mass` stands beside the k that
//! it gave. Format version 1 has neither, and spells a default σ as "median".

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Map, Value};

use crate::{InputKind, Parameters, Provenance};

/// The keys that are not parameters.
#[derive(Serialize, Deserialize)]
struct Facts {
    input: InputKind,
    size: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shape: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    error_bound: Option<f64>,
    defaults: Option<Vec<String>>,
    #[serde(flatten)]
    parameters: Map<String, Value>,
}

fn object(value: impl Serialize) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_value(serde_json::to_value(value)?)
}

fn write(provenance: &Provenance) -> serde_json::Result<Map<String, Value>> {
    let mut parameters = object(Parameters::from(provenance.settings))?;
    let mut defaults = None;
    if let Some(asked) = provenance.asked.map(Parameters::from) {
        let came_out = Parameters::from(provenance.filter());
        let open = [
            ("psi", came_out.psi.is_some() && asked.psi.is_none()),
            ("k", came_out.k.is_some() && asked.k.is_none() && asked.mass.is_none()),
            ("sigma", came_out.sigma.is_some() && asked.sigma.is_none()),
        ];
        let names = open.into_iter().filter(|(_, is_open)| *is_open).map(|(name, _)| name.into());
        defaults = Some(names.collect());
        parameters.insert("mass".into(), asked.mass.into());
    }
    let mut stored = object(Facts {
        input: provenance.input,
        size: provenance.size,
        shape: provenance.shape.clone(),
        columns: provenance.columns.clone(),
        error_bound: provenance.error_bound,
        defaults,
        parameters,
    })?;
    // A missing threshold or bound says something, and the rest would be clutter.
    let has_landmarks = provenance.settings.landmarks.is_some();
    stored.retain(|name, value| {
        let is_telling = name == "threshold" || name == "error_bound" && has_landmarks;
        is_telling || !matches!(value, Value::Null | Value::Bool(false))
    });
    Ok(stored)
}

fn read(facts: Facts) -> Result<Provenance, Box<dyn std::error::Error>> {
    let Facts { input, size, shape, columns, error_bound, defaults, mut parameters } = facts;
    parameters.retain(|name, value| !(name == "sigma" && value == "median"));
    let settings_without = |names: &[String]| -> Result<_, Box<dyn std::error::Error>> {
        let mut kept = parameters.clone();
        kept.retain(|name, _| !names.contains(name));
        Ok(serde_json::from_value::<Parameters>(kept.into())?.settings(input)?)
    };
    let settings = settings_without(&["mass".into()])?;
    settings.validate(input)?;
    let mut asked = None;
    if let Some(mut open) = defaults {
        open.extend(parameters.contains_key("mass").then(|| "k".into()));
        asked = Some(settings_without(&open)?.filter_for(input));
    }
    Ok(Provenance { settings, asked, input, size, shape, columns, error_bound })
}

/// Formats that do not describe themselves cannot hold optional keys, and get the JSON as a string.
impl Serialize for Provenance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Value::from(write(self).map_err(ser::Error::custom)?);
        match serializer.is_human_readable() {
            true => stored.serialize(serializer),
            false => stored.to_string().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Provenance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let facts = match deserializer.is_human_readable() {
            true => Facts::deserialize(deserializer)?,
            false => serde_json::from_str(&String::deserialize(deserializer)?)
                .map_err(de::Error::custom)?,
        };
        read(facts).map_err(de::Error::custom)
    }
}
