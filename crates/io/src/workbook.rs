//! A sheet of an `.xlsx` workbook, as the CSV that the readers of text take.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use lamph_runtime::{BudgetVec, Context};

use crate::Cause;
use crate::csv::spell;
use crate::error::list;
use crate::limits::{CONTENTS, FILE_BYTES};
use crate::text::Text;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: impl ToString) -> Cause {
    Cause::damaged(".xlsx", error)
}

/// The sheet that is `wanted`, or else the only visible one with data. Its rows are the lines.
pub(crate) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
    context: &Context,
) -> Result<Text<'static>, Cause> {
    // calamine holds the strings and styles, in up to twice the size of their XML.
    let _shared = context.reserve(2 * shared_bytes(bytes)?, CONTENTS)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut candidates = Vec::new();
    for sheet in &sheets {
        let is_candidate = match wanted {
            Some(name) => name.to_lowercase() == sheet.name.to_lowercase(),
            None => {
                sheet.visible == SheetVisible::Visible && has_number(&mut workbook, &sheet.name)?
            }
        };
        candidates.extend(is_candidate.then_some(&sheet.name));
    }
    let (problem, sheets) = match (&candidates[..], wanted) {
        ([name], _) => return as_text(&mut workbook, name, context),
        // A table of metadata may be all text.
        ([], None) => {
            let first = sheets.iter().find(|sheet| sheet.visible == SheetVisible::Visible);
            return as_text(&mut workbook, &first.ok_or(Cause::NoData)?.name, context);
        }
        (_, None) => ("several sheets have numbers".into(), list(candidates)),
        (_, Some(name)) => {
            (format!("there is no sheet {name:?}"), list(sheets.iter().map(|sheet| &sheet.name)))
        }
    };
    Err(Cause::ChooseSheet { problem, sheets })
}

/// The unpacked size of what the sheets share, if the archive is a workbook within the limit.
fn shared_bytes(bytes: &[u8]) -> Result<usize, Cause> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| Cause::damaged("zip", error))?;
    let mut parts = Vec::new();
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        parts.push((String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size()));
    }
    let sizes = |ending: &'static str| {
        parts.iter().filter(move |(name, _)| name.ends_with(ending)).map(|&(_, size)| size)
    };
    if sizes(".npy").next().is_some() {
        Err(Cause::unsupported("a .npz archive", "save one of its arrays with np.save"))
    } else if sizes("workbook.xml").next().is_none() {
        let remedy = "unpack it or, if it is a spreadsheet, save it as .xlsx or CSV";
        Err(Cause::unsupported("a zip archive", remedy))
    } else if sizes(".xml").fold(0, u64::saturating_add) > FILE_BYTES as u64 {
        Err(Cause::TooLarge { limit: FILE_BYTES, unit: "bytes" })
    } else {
        Ok(sizes("sharedstrings.xml").chain(sizes("styles.xml")).sum::<u64>() as usize)
    }
}

/// Whether a sheet has a number, even as text. One without is blank, or holds notes.
fn has_number(workbook: &mut Workbook, sheet: &str) -> Result<bool, Cause> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if crate::text::is_number(field(cell.get_value()).trim_matches('"')) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Cells are streamed, since calamine's ranges are dense: one stray cell far out would fill memory.
fn as_text(
    workbook: &mut Workbook,
    sheet: &str,
    context: &Context,
) -> Result<Text<'static>, Cause> {
    /// Excel's own limits.
    const LAST_CELL: (u32, u32) = (1 << 20, 1 << 14);
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut text = BudgetVec::new(CONTENTS, context);
    let mut previous = None;
    let mut width = 0;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        context.check()?;
        let (row, column) = cell.get_position();
        if previous >= Some((row, column)) || row >= LAST_CELL.0 || column >= LAST_CELL.1 {
            return Err(damaged("its cells are out of place"));
        } else if *cell.get_value() == DataRef::Empty {
            continue;
        }
        let (last_row, last_column) = previous.replace((row, column)).unwrap_or_default();
        let commas = if row == last_row { column - last_column } else { column };
        text.resize(text.len() + (row - last_row) as usize, b'\n')?;
        text.resize(text.len() + commas as usize, b',')?;
        text.extend_from_slice(field(cell.get_value()).as_bytes())?;
        width = width.max(column as usize + 1);
        (text.len() <= FILE_BYTES).ok_or(Cause::TooLarge { limit: FILE_BYTES, unit: "bytes" })?;
    }
    let (text, reservation) = text.into_parts();
    Ok(Text::of_sheet(String::from_utf8(text).map_err(damaged)?, width, reservation))
}

fn field(value: &DataRef) -> String {
    let quoted =
        |text: &str| format!("\"{}\"", text.trim().replace('"', "\"\"").replace(['\r', '\n'], " "));
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => spell(&mut zmij::Buffer::new(), *number).to_owned(),
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            quoted(text)
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        // Excel turns a typed 1.5 into a date, whose serial number must not pass for a coordinate.
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(error) => quoted(&error.to_string()),
        DataRef::Empty => String::new(),
    }
}
