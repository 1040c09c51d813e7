//! Writing CSV, in which numbers stay exact and names stay text.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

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
    let guard = |text: &str| format!("{}{text}", if is_formula(text) { "'" } else { "" });
    let texts: Vec<_> = texts.into_iter().map(|text| guard(text.as_ref())).collect();
    // Bare, these could pass for padding, a comment or another delimiter.
    let is_delicate = |text: &String| {
        text.contains(|c: char| c.is_control() || ";#`".contains(c)) || text.trim() != text
    };
    let style =
        if texts.iter().any(is_delicate) { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    // A writer lives for one row, so its buffer is small. Its flushes must not reach `out`.
    let mut row = WriterBuilder::new().quote_style(style).buffer_capacity(256).from_writer(vec![]);
    for text in texts {
        row.write_field(text)?;
    }
    for number in numbers {
        row.write_field(spell(&mut zmij::Buffer::new(), number))?;
    }
    row.write_record(None::<&str>)?;
    row.flush()?;
    out.write_all(row.get_ref())
}

/// Apostrophes are looked past, so that a name which starts with some can be restored too.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Undoes the guard of [`write_row`].
pub(crate) fn restore_name(field: &str) -> String {
    field.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(field).to_owned()
}

/// The shortest text that reads back as `value`.
pub(crate) fn spell(buffer: &mut zmij::Buffer, value: f64) -> &str {
    buffer.format(value).trim_suffix(".0")
}
