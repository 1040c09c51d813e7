//! Which separator and decimal mark a file uses: those under which its numbers parse.

use lamph_runtime::Context;

use super::{Decimal, Delimiter, Rows, is_number};
use crate::Cause;
use crate::error::{Fault, excerpt};

/// The delimiter that finds the most numbers at the start of `text`.
pub(super) fn choose_delimiter(text: &str, context: &Context) -> Delimiter {
    let sample = &text[..text.floor_char_boundary(1 << 20)];
    // Under a separator that is not there, each line is one field. Tabs stand for all such.
    let is_there = |delimiter: &Delimiter| sample.as_bytes().contains(&delimiter.byte());
    let all = [Delimiter::Comma, Delimiter::Spaces, Delimiter::Semicolon, Delimiter::Tab];
    let census = |delimiter| (delimiter, Census::of(Rows::new(sample, delimiter, context)));
    let candidates: Vec<_> = all
        .into_iter()
        .filter(|delimiter| {
            matches!(delimiter, Delimiter::Spaces | Delimiter::Tab) || is_there(delimiter)
        })
        .map(census)
        .collect();
    // Spaces also split text such as `Tumor 2`, so beside another candidate they count only on
    // rows that are all numbers.
    let contested = (candidates.iter())
        .any(|(delimiter, census)| *delimiter != Delimiter::Spaces && census.in_split_rows > 0);
    let score = |(delimiter, census): &(Delimiter, Census)| match delimiter {
        Delimiter::Spaces if contested => (census.in_numeric_rows, false),
        // If nothing finds a number, a quote that swallowed them is the fault to report.
        _ => (census.numbers, census.numbers == 0 && census.has_open_quote),
    };
    // The last of equals wins: `1,5;2,5` has two numbers under commas too.
    candidates.into_iter().max_by_key(score).map_or(Delimiter::Comma, |(delimiter, _)| delimiter)
}

/// Counts of the numbers in the first rows.
#[derive(Clone, Copy, Default)]
struct Census {
    numbers: usize,
    in_split_rows: usize,
    in_numeric_rows: usize,
    has_open_quote: bool,
}

impl Census {
    fn of(mut rows: Rows) -> Self {
        /// Rows to look at, and fields in each.
        const SAMPLE: usize = 100;
        let mut census = Self::default();
        for _ in 0..SAMPLE {
            let row = rows.next();
            census.has_open_quote |= row.is_err();
            let Ok(Some(row)) = row else { continue };
            let numbers = row.fields().take(SAMPLE).filter(|field| is_number(field)).count();
            census.numbers += numbers;
            census.in_split_rows += if row.len() > 1 { numbers } else { 0 };
            census.in_numeric_rows += if numbers == row.len().min(SAMPLE) { numbers } else { 0 };
        }
        census
    }
}

/// The decimal mark: as `given`, or that of the first value, in the columns that are `used`, that only
/// one mark explains. `rows` stays where it is.
pub(crate) fn choose_decimal(
    given: Option<Decimal>,
    rows: &mut Rows,
    used: impl Fn(usize) -> bool,
) -> Result<Decimal, Fault> {
    let start = rows.place;
    let decimal = given.map_or_else(|| find_decimal(rows, used), Ok);
    rows.place = start;
    decimal
}

fn find_decimal(rows: &mut Rows, used: impl Fn(usize) -> bool) -> Result<Decimal, Fault> {
    let delimiter = rows.delimiter();
    // Where commas separate fields, only a quoted number can hold one.
    let telltale = if delimiter == Delimiter::Comma { b'"' } else { b',' };
    if delimiter != Delimiter::Semicolon
        && memchr::memchr(telltale, rows.place.rest.as_bytes()).is_none()
    {
        return Ok(Decimal::Point);
    }
    // Semicolons are the habit of locales with a decimal comma.
    let usual = if delimiter == Delimiter::Semicolon { Decimal::Comma } else { Decimal::Point };
    let mut doubt = None;
    let mut unmarked = false;
    while let Some(row) = rows.next()? {
        for field in (0..row.len()).filter(|&column| used(column)).map(|column| row.field(column)) {
            if !field.contains([',', '.']) {
                unmarked = unmarked || is_number(field);
                continue;
            }
            match (Decimal::Point.parse(field), Decimal::Comma.parse(field)) {
                (Some(_), None) => return Ok(Decimal::Point),
                (None, Some(_)) => return Ok(Decimal::Comma),
                (Some(_), Some(_)) if field.contains(',') != (usual == Decimal::Comma) => {
                    doubt.get_or_insert_with(|| (row.line, excerpt(field)));
                }
                _ => {}
            }
        }
    }
    match doubt {
        None => Ok(usual),
        // Every value has three digits after a point: a fixed precision, and not thousands.
        Some(_) if usual == Decimal::Comma && !unmarked => Ok(Decimal::Point),
        Some((line, value)) => Err(Cause::AmbiguousDecimal { value }.at(line)),
    }
}
