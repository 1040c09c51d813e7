//! A table of what is known about each cloud, such as its patient and outcome.

use std::collections::HashMap;
use std::path::Path;

use lamph_runtime::{Context, Reservation};

use crate::error::{Fault, excerpt, list};
use crate::limits::CONTENTS;
use crate::text::{Delimiter, Text, is_gap};
use crate::{Cause, Error, Source, TableOptions};

/// A table of text, with a header.
#[derive(Debug)]
pub struct Metadata {
    file: String,
    columns: Vec<String>,
    /// Each has its line, and a field for each column.
    rows: Vec<(usize, Vec<String>)>,
    _memory: Reservation,
}

/// What a cloud can be known by.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    /// Its name, with any subfolders and without an extension.
    pub name: String,
    /// The name of its file, likewise.
    pub file: String,
    /// If it is a group of rows: each grouping column, and its value there.
    pub keys: Vec<(String, String)>,
}

impl Identity {
    /// Every cloud of a run has as many, of the same kinds.
    fn aliases(&self) -> Vec<&str> {
        let stem = self.file.rsplit('/').next().unwrap_or_default();
        let values = self.keys.iter().map(|(_, value)| &**value);
        [&*self.name, &*self.file, stem].into_iter().chain(values).collect()
    }
}

/// Reads a text table or a workbook, whose header is the first row to name a column that is `wanted`.
///
/// ```
/// use lamph_io::{Identity, Source, read_metadata};
///
/// let source = Source::new("samples.csv", "file;outcome\nb.csv;relapse\na.csv;remission\n");
/// let table = read_metadata(&source, &["outcome"], None)?;
/// let cloud = Identity { name: "a".into(), file: "a".into(), keys: vec![] };
/// assert_eq!(table.join(&[cloud], "outcome", None)?, ["remission"]);
/// # Ok::<(), lamph_io::Error>(())
/// ```
///
/// # Errors
///
/// If no row names such a column, a row has more fields than the header, or the file is no table.
pub fn read_metadata(
    source: &Source,
    wanted: &[&str],
    sheet: Option<&str>,
) -> Result<Metadata, Error> {
    source.parse(|context| {
        let mut widest = Vec::new();
        // There may be no number to show the delimiter, but only the right one sets the wanted name apart.
        for delimiter in [Delimiter::Comma, Delimiter::Semicolon, Delimiter::Tab, Delimiter::Spaces]
        {
            let sheet = sheet.map(str::to_owned);
            let options =
                TableOptions { sheet, delimiter: Some(delimiter), ..TableOptions::default() };
            let text = source.table("a table of metadata", &options)?;
            match Metadata::parse(&text, wanted, source.name(), context)? {
                Ok(table) => return Ok(table),
                Err(top) if delimiter != Delimiter::Spaces && top.len() > widest.len() => {
                    widest = top
                }
                Err(_) => {}
            }
        }
        if widest.is_empty() {
            return Err(Cause::NoData.into());
        }
        let name = excerpt(wanted.first().unwrap_or(&""));
        Err(Cause::BadColumn { name, problem: "no column", columns: list(widest) }.into())
    })
}

fn is_same_name(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

/// A field, and what it is without the extensions of a file.
fn spellings(field: &str) -> [&str; 2] {
    let unpacked = field.strip_suffix(".gz").unwrap_or(field);
    let ending = Path::new(unpacked).extension().and_then(|ending| ending.to_str());
    let ending = ending.filter(|ending| ending.starts_with(char::is_alphabetic));
    [field, &unpacked[..unpacked.len() - ending.map_or(0, |ending| ending.len() + 1)]]
}

impl Metadata {
    /// The table; or if no header was found, the widest of its first rows.
    fn parse(
        text: &Text,
        wanted: &[&str],
        file: &str,
        context: &Context,
    ) -> Result<Result<Self, Vec<String>>, Fault> {
        const TITLES: usize = 20;
        let mut reader = text.rows(context)?;
        let mut widest = Vec::new();
        let mut header = None;
        for _ in 0..TITLES {
            let Ok(Some(row)) = reader.next() else { break };
            let names = Vec::from_iter(row.fields().take(row.filled()).map(str::to_owned));
            if names.len() > 1
                && names.iter().any(|name| wanted.iter().any(|one| is_same_name(name, one)))
            {
                header = Some(names);
                break;
            }
            widest = std::cmp::max_by_key(names, widest, Vec::len);
        }
        let Some(columns) = header else { return Ok(Err(widest)) };
        let mut memory = context.reserve(0, CONTENTS)?;
        let mut rows = Vec::new();
        while let Some(row) = reader.next()? {
            if row.filled() > columns.len() {
                let remedy = "put a value that holds the delimiter in quotes";
                return Err(Cause::Ragged { found: row.filled(), expected: columns.len(), remedy }
                    .at(row.line));
            }
            // The fields with their allocations, and later their entries in an index.
            memory.grow(row.raw.len() + (columns.len() + 8) * 2 * size_of::<String>())?;
            let fields = row.fields().chain(std::iter::repeat("")).take(columns.len());
            rows.push((row.line, fields.map(|field| field.trim().to_owned()).collect()));
        }
        Ok(Ok(Self { file: file.to_owned(), columns, rows, _memory: memory }))
    }

    /// Whether it has a column of this name, in any case.
    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|own| is_same_name(own, column))
    }

    fn find(&self, column: &str) -> Result<usize, Cause> {
        let all = 0..self.columns.len();
        let problem =
            match Vec::from_iter(all.filter(|&at| is_same_name(&self.columns[at], column)))[..] {
                [at] => return Ok(at),
                [] => "no column",
                _ => "more than one column called",
            };
        Err(Cause::BadColumn { name: excerpt(column), problem, columns: list(&self.columns) })
    }

    /// Each cloud's value in a column.
    ///
    /// Clouds are looked up in the column `on`; or else in those that are called as their grouping
    /// columns; or else in the one that has most of their names.
    ///
    /// # Errors
    ///
    /// If a cloud has no row, no value, or rows with different values; or if two columns could name the
    /// clouds, and disagree.
    pub fn join(
        &self,
        clouds: &[Identity],
        column: &str,
        on: Option<&str>,
    ) -> Result<Vec<String>, Error> {
        self.values(clouds, column, on).map_err(|fault| fault.in_file(self.file.clone()))
    }

    fn values(
        &self,
        clouds: &[Identity],
        column: &str,
        on: Option<&str>,
    ) -> Result<Vec<String>, Fault> {
        let wanted = self.find(column)?;
        let Some(first) = clouds.first() else { return Ok(Vec::new()) };
        let shared = (0..first.keys.len()).filter(|&key| self.has(&first.keys[key].0));
        let shared = Vec::from_iter(shared);
        let mut matches = Vec::new();
        if on.is_none() && !shared.is_empty() {
            let columns = shared.iter().map(|&key| self.find(&first.keys[key].0));
            let columns = columns.collect::<Result<Vec<_>, _>>()?;
            let keys =
                |cloud| shared.iter().map(|&key| &*(cloud as &Identity).keys[key].1).collect();
            matches.push((columns[0], self.rows_of(&columns, clouds.iter().map(keys))));
        } else {
            let all = (0..self.columns.len()).filter(|&at| at != wanted).collect();
            for at in on.map_or(Ok(all), |on| self.find(on).map(|at| vec![at]))? {
                for kind in 0..first.aliases().len() {
                    let names = clouds.iter().map(|cloud| vec![cloud.aliases()[kind]]);
                    matches.push((at, self.rows_of(&[at], names)));
                }
            }
        }
        let matched = |rows: &[Vec<usize>]| rows.iter().filter(|rows| !rows.is_empty()).count();
        let most = matches.iter().map(|(_, rows)| matched(rows)).max().unwrap_or(0);
        matches.retain(|(_, rows)| matched(rows) == most);
        let read = |(at, rows): &(usize, Vec<Vec<usize>>)| {
            let each =
                clouds.iter().zip(rows).map(|(cloud, rows)| self.value(cloud, rows, wanted, *at));
            each.collect::<Result<Vec<_>, Fault>>()
        };
        let Some((chosen, rivals)) = matches.split_first() else {
            return Err(Cause::NoData.into());
        };
        let values = read(chosen)?;
        match rivals.iter().find(|rival| read(rival).is_ok_and(|others| others != values)) {
            Some(rival) => {
                Err(Cause::AmbiguousJoin(list([chosen.0, rival.0].map(|at| &self.columns[at])))
                    .into())
            }
            None => Ok(values),
        }
    }

    /// For each key, the rows that have it in these columns.
    fn rows_of<'a>(
        &self,
        columns: &[usize],
        keys: impl Iterator<Item = Vec<&'a str>>,
    ) -> Vec<Vec<usize>> {
        let index = [0, 1].map(|spelling| {
            let mut index = HashMap::<Vec<&str>, Vec<usize>>::new();
            for (row, (_, fields)) in self.rows.iter().enumerate() {
                let key = columns.iter().map(|&at| spellings(&fields[at])[spelling]).collect();
                index.entry(key).or_default().push(row);
            }
            index
        });
        keys.map(|key| index.iter().find_map(|index| index.get(&key).cloned()).unwrap_or_default())
            .collect()
    }

    fn value(
        &self,
        cloud: &Identity,
        rows: &[usize],
        column: usize,
        on: usize,
    ) -> Result<String, Fault> {
        let name = || excerpt(&cloud.name);
        let Some((line, fields)) = rows.first().map(|&row| &self.rows[row]) else {
            let examples = list(self.rows.iter().take(3).map(|(_, fields)| &fields[on]));
            return Err(Cause::Unmatched {
                name: name(),
                column: excerpt(&self.columns[on]),
                examples,
            }
            .into());
        };
        if is_gap(&fields[column]) && !fields[column].eq_ignore_ascii_case("none") {
            let place = format!("column {:?}", excerpt(&self.columns[column]));
            return Err(Cause::Missing { place }.at(*line));
        }
        match rows
            .iter()
            .map(|&row| &self.rows[row])
            .find(|(_, other)| other[column] != fields[column])
        {
            Some((line, other)) => {
                let values = list([&fields[column], &other[column]]);
                Err(Cause::Conflict { name: name(), values }.at(*line))
            }
            None => Ok(fields[column].clone()),
        }
    }
}
