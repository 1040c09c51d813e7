//! Files of fitted models.

use std::io::{self, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Cause, Error, Source};

#[derive(Serialize, Deserialize)]
struct Model<T> {
    lamph: String,
    model: T,
}

/// Writes a fitted model as JSON, with the version of lamph that fitted it.
///
/// # Errors
///
/// If `out` fails, or JSON cannot hold the model.
pub fn write_model(out: &mut dyn Write, model: &impl Serialize) -> io::Result<()> {
    let file = Model { lamph: env!("CARGO_PKG_VERSION").to_owned(), model };
    serde_json::to_writer_pretty(&mut *out, &file)?;
    writeln!(out)
}

/// Reads what [`write_model`] wrote. `T` must validate itself as it is deserialized.
///
/// # Errors
///
/// If the file does not hold a valid `T`.
pub fn read_model<T: DeserializeOwned>(source: &Source) -> Result<T, Error> {
    source.parse(|_| {
        let file: Model<T> = serde_json::from_str(&source.text("a saved model")?)
            .map_err(|error| Cause::damaged("model", error))?;
        Ok(file.model)
    })
}
