//! Diagrams as JSON, a bar a line. JSON has no infinity, so that is the string `"inf"`.

use std::io::{self, Write};

use lamph_geometry::internal::real;
use lamph_persistence::{Bar, Generator};
use lamph_pipeline::Computed;
use lamph_runtime::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bars, provenance};
use crate::Cause;
use crate::error::Fault;
use crate::limits::CONTENTS;

#[derive(Serialize)]
struct BarOut<'a> {
    dim: usize,
    #[serde(with = "real")]
    birth: f64,
    #[serde(with = "real")]
    death: f64,
    #[serde(flatten)]
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    birth_rows: &'a [usize],
    death_rows: Option<&'a [usize]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    cycle: &'a [usize],
}

#[derive(Deserialize)]
struct BarIn {
    dim: usize,
    #[serde(with = "real")]
    birth: f64,
    #[serde(with = "real")]
    death: f64,
    birth_rows: Option<Vec<usize>>,
    death_rows: Option<Vec<usize>>,
    #[serde(default)]
    cycle: Vec<usize>,
}

#[derive(Deserialize)]
struct File {
    name: Option<String>,
    #[serde(default)]
    settings: Value,
    #[serde(default)]
    max_dim: usize,
    landmark_rows: Option<Vec<usize>>,
    bars: Vec<BarIn>,
}

pub(super) fn write(out: &mut dyn Write, computed: &Computed, named: bool) -> io::Result<()> {
    writeln!(out, "{{\n  \"lamph\": \"{}\",", env!("CARGO_PKG_VERSION"))?;
    if named {
        writeln!(out, "  \"name\": {},", json!(computed.name))?;
    }
    writeln!(out, "  \"settings\": {},", serde_json::to_string(&computed.provenance)?)?;
    if let Some(rows) = &computed.landmarks {
        writeln!(out, "  \"landmark_rows\": {},", json!(rows))?;
    }
    write!(out, "  \"max_dim\": {},\n  \"bars\": [", computed.diagram.max_dim())?;
    let mut generators = computed.generators.iter().flatten().flatten();
    for (at, (dim, Bar { birth, death })) in computed.diagram.bars().enumerate() {
        write!(out, "{}\n    ", if at == 0 { "" } else { "," })?;
        let place = generators.next().map(|generator| Place {
            birth_rows: &generator.birth,
            death_rows: generator.death.as_deref(),
            cycle: &generator.cycle,
        });
        serde_json::to_writer(&mut *out, &BarOut { dim, birth, death, place })?;
    }
    writeln!(out, "\n  ]\n}}")
}

pub(super) fn read(text: &str, context: &Context) -> Result<Vec<Computed>, Fault> {
    // Serde's vector of bars doubles as it grows.
    let most_bars = text.len() / r#"{"dim":0,"birth":0,"death":1}"#.len();
    let _decoded = context.reserve(most_bars.saturating_mul(2 * size_of::<BarIn>()), CONTENTS)?;
    let mut files = Vec::new();
    for file in serde_json::Deserializer::from_str(text).into_iter::<File>() {
        let file = file.map_err(|error| Cause::damaged("JSON diagram", &error).at(error.line()))?;
        let mut bars = Bars::new(context);
        bars.cover(file.max_dim)?;
        for bar in &file.bars {
            bars.push(bar.dim, Bar::new(bar.birth, bar.death))?;
        }
        files.push((file, bars));
    }
    let finish = |(file, bars): (File, Bars)| {
        let mut computed = bars.finish()?;
        computed.name = file.name;
        computed.provenance = provenance(file.settings)?;
        computed.landmarks = file.landmark_rows;
        computed.generators = generators(file.bars, &computed);
        if let Some(provenance) = &mut computed.provenance {
            provenance.settings.generators = computed.generators.is_some();
        }
        Ok(computed)
    };
    files.into_iter().map(finish).collect()
}

/// The generators, if every bar has one and they are still in the diagram's order.
fn generators(bars: Vec<BarIn>, computed: &Computed) -> Option<Vec<Vec<Generator>>> {
    let listed = bars.iter().map(|bar| (bar.dim, Bar::new(bar.birth, bar.death)));
    if bars.is_empty() || !listed.eq(computed.diagram.bars()) {
        return None;
    }
    let mut dimensions = vec![Vec::new(); computed.diagram.max_dim() + 1];
    for BarIn { dim, birth, death, birth_rows, death_rows, cycle } in bars {
        let bar = Bar::new(birth, death);
        dimensions[dim].push(Generator { bar, birth: birth_rows?, death: death_rows, cycle });
    }
    Some(dimensions)
}
