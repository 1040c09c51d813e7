//! The compact format: a magic number, a version byte, bincode, and a CRC-32 of all three.

use std::io::{self, Write};

use bincode::config::{Config, standard};
use lamph_persistence::{Bar, Diagram};
use lamph_pipeline::Computed;
use lamph_runtime::Context;

use super::provenance;
use crate::error::Fault;
use crate::{Cause, limits};

pub(crate) const MAGIC: &[u8] = b"\x89lamph\n";
const VERSION: u8 = 1;

/// The version of lamph, the settings as JSON, and the bars. Borrowed strings are never allocated,
/// and serde grows a vector only as its items arrive, so a damaged length costs nothing.
type Body<'a> = (&'a str, &'a str, Vec<Vec<Bar>>);

fn config() -> impl Config {
    standard().with_limit::<{ limits::FILE_BYTES }>()
}

/// A stream that sums up what passes through it.
struct Checked<'a>(&'a mut dyn Write, crc32fast::Hasher);

impl Write for Checked<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&len| self.1.update(&bytes[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn write(out: &mut dyn Write, computed: &Computed) -> io::Result<()> {
    let settings = serde_json::to_string(&computed.provenance)?;
    let body =
        (env!("CARGO_PKG_VERSION"), settings, computed.diagram.dimensions().collect::<Vec<_>>());
    let mut checked = Checked(out, crc32fast::Hasher::new());
    checked.write_all(&[MAGIC, &[VERSION]].concat())?;
    bincode::serde::encode_into_std_write(body, &mut checked, config()).map_err(
        |error| match error {
            bincode::error::EncodeError::Io { inner, .. } => inner,
            other => io::Error::other(other),
        },
    )?;
    checked.0.write_all(&checked.1.finalize().to_le_bytes())
}

pub(super) fn read(bytes: &[u8], context: &Context) -> Result<Computed, Fault> {
    fn damaged(reason: impl ToString) -> Cause {
        Cause::damaged("diagram", reason)
    }
    let (content, checksum) = bytes.split_last_chunk().ok_or_else(|| damaged("it is cut short"))?;
    let body = match content.strip_prefix(MAGIC) {
        Some([VERSION, body @ ..]) if crc32fast::hash(content).to_le_bytes() == *checksum => body,
        Some([version, ..]) if *version > VERSION => {
            let found = format!("version {version} of the binary format");
            return Err(Cause::Unsupported { found, remedy: "update lamph" }.into());
        }
        _ => return Err(damaged("it is cut short or damaged, as its checksum shows").into()),
    };
    // A bar is as large in memory as in the file, and serde's vectors double as they grow.
    let _decoded = context.reserve(body.len().saturating_mul(2), limits::CONTENTS)?;
    let ((_, settings, dimensions), used): (Body, _) =
        bincode::serde::borrow_decode_from_slice(body, config()).map_err(damaged)?;
    if used != body.len() {
        return Err(damaged("it has bytes after its end").into());
    }
    let mut computed = Computed::from(Diagram::new(dimensions).map_err(damaged)?);
    computed.provenance = provenance(serde_json::from_str(settings).map_err(damaged)?)?;
    Ok(computed)
}
