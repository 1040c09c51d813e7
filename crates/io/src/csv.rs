//! Writing CSV, in which numbers stay exact and names stay text.

use std::io::{self, Write};

/// Writes a row of CSV: `texts`, then `numbers` in the shortest form that reads back exactly.
///
/// A text that a spreadsheet would run as a formula gets an apostrophe in front.
///
/// # Errors
///
/// If `out` fails.
pub fn write_row(
    out: &mut dyn Write,
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    numbers: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let mut separator = "";
    for text in texts {
        let text = text.as_ref();
        let guard = if is_formula(text) { "'" } else { "" };
        if text.contains(|c: char| c.is_control() || ",;\"#`".contains(c)) || text.trim() != text {
            write!(out, "{separator}\"{guard}{}\"", text.replace('"', "\"\""))?;
        } else {
            write!(out, "{separator}{guard}{text}")?;
        }
        separator = ",";
    }
    for number in numbers {
        out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
        write_number(out, number)?;
    }
    out.write_all(b"\n")
}

/// Apostrophes are looked past, so that a name which starts with some can be restored too.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Undoes the guard of [`write_row`].
pub(crate) fn restore_name(field: &str) -> String {
    field.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(field).to_owned()
}

pub(crate) fn write_number(out: &mut dyn Write, value: f64) -> io::Result<()> {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format(value);
    out.write_all(text.trim_suffix(".0").as_bytes())
}
