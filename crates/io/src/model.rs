//! Files of fitted models.

use std::io::{self, Write};

use lamph_pipeline::Model;
use serde::Serialize;

use crate::{Cause, Error, Source};

#[derive(Serialize)]
struct Versioned<'a> {
    lamph: &'static str,
    #[serde(flatten)]
    model: &'a Model,
}

/// Writes a fitted model as JSON, with the version of lamph that fitted it.
///
/// # Errors
///
/// If `out` fails.
pub fn write_model(out: &mut dyn Write, model: &Model) -> io::Result<()> {
    serde_json::to_writer_pretty(
        &mut *out,
        &Versioned { lamph: env!("CARGO_PKG_VERSION"), model },
    )?;
    writeln!(out)
}

/// Reads what [`write_model`] wrote.
///
/// # Errors
///
/// If the file does not hold a valid model.
pub fn read_model(source: &Source) -> Result<Model, Error> {
    source.parse(|_| {
        let model: Model = serde_json::from_str(&source.text("a saved model")?)
            .map_err(|error| Cause::damaged("model", error))?;
        (!model.parts.is_empty()).ok_or_else(|| Cause::damaged("model", "it is empty"))?;
        Ok(model)
    })
}
