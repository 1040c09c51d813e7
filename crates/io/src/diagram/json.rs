//! Diagrams as JSON, a bar a line. JSON has no infinity, so that is the string `"inf"`.

use std::io::{self, Write};

use lamph_persistence::Bar;
use lamph_runtime::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bars, Record};
use crate::Cause;
use crate::error::Fault;
use crate::limits::CONTENTS;

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, \"inf\" or \"-inf\"")]
enum End {
    Finite(f64),
    Infinite(Infinity),
}

#[derive(Serialize, Deserialize)]
enum Infinity {
    #[serde(rename = "inf")]
    Positive,
    #[serde(rename = "-inf")]
    Negative,
}

impl From<f64> for End {
    fn from(value: f64) -> Self {
        match value {
            f64::INFINITY => Self::Infinite(Infinity::Positive),
            f64::NEG_INFINITY => Self::Infinite(Infinity::Negative),
            _ => Self::Finite(value),
        }
    }
}

impl From<End> for f64 {
    fn from(end: End) -> Self {
        match end {
            End::Finite(value) => value,
            End::Infinite(Infinity::Positive) => f64::INFINITY,
            End::Infinite(Infinity::Negative) => f64::NEG_INFINITY,
        }
    }
}

#[derive(Serialize)]
struct BarOut<'a> {
    dim: usize,
    birth: End,
    death: End,
    #[serde(flatten)]
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    birth_rows: [usize; 2],
    death_rows: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    cycle: &'a [usize],
}

#[derive(Deserialize)]
struct BarIn {
    dim: usize,
    birth: End,
    death: End,
}

#[derive(Deserialize)]
struct File {
    name: Option<String>,
    settings: Option<Value>,
    #[serde(default)]
    max_dim: usize,
    bars: Vec<BarIn>,
}

pub(super) fn write(out: &mut dyn Write, record: &Record, named: bool) -> io::Result<()> {
    writeln!(out, "{{\n  \"lamph\": \"{}\",", env!("CARGO_PKG_VERSION"))?;
    if named {
        writeln!(out, "  \"name\": {},", json!(record.name))?;
    }
    writeln!(out, "  \"settings\": {},", json!(record.settings))?;
    write!(out, "  \"max_dim\": {},\n  \"bars\": [", record.diagram.max_dim())?;
    for (at, (dim, Bar { birth, death })) in record.diagram.bars().enumerate() {
        write!(out, "{}\n    ", if at == 0 { "" } else { "," })?;
        let place = record.generators.get(at).map(|generator| Place {
            birth_rows: generator.birth,
            death_rows: generator.death,
            cycle: &generator.cycle,
        });
        let bar = BarOut { dim, birth: birth.into(), death: death.into(), place };
        serde_json::to_writer(&mut *out, &bar)?;
    }
    writeln!(out, "\n  ]\n}}")
}

pub(super) fn read(text: &str, context: &Context) -> Result<Vec<Record>, Fault> {
    // Serde's vector of bars doubles as it grows.
    let most_bars = text.len() / r#"{"dim":0,"birth":0,"death":1}"#.len();
    let _decoded = context.reserve(most_bars.saturating_mul(2 * size_of::<BarIn>()), CONTENTS)?;
    let mut diagrams = Vec::new();
    for file in serde_json::Deserializer::from_str(text).into_iter::<File>() {
        let file = file.map_err(|error| Cause::damaged("JSON diagram", &error).at(error.line()))?;
        let mut bars = Bars::new(context);
        bars.cover(file.max_dim)?;
        for BarIn { dim, birth, death } in file.bars {
            bars.push(dim, Bar::new(birth.into(), death.into()))?;
        }
        diagrams.push((file.name, file.settings, bars));
    }
    diagrams
        .into_iter()
        .map(|(name, settings, bars)| Ok(Record { name, settings, ..bars.finish()? }))
        .collect()
}
