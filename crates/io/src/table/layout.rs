//! Where a table starts, and what its columns are called.

use super::names::names_coordinates;
use super::options::TableOptions;
use crate::Cause;
use crate::error::{Fault, excerpt};
use crate::text::{Delimiter, Row, Scanner, choose_delimiter, is_number, unquote};

/// The top of a table, understood.
pub(crate) struct Layout<'a> {
    /// One name a column, if there is a header.
    pub(crate) names: Option<Vec<String>>,
    /// What the first rows hold in each column.
    pub(crate) kinds: Vec<Kind>,
    /// The line of a first row `0,1,…` that was kept as data, with nothing to say that it is.
    pub(crate) doubtful_header: Option<usize>,
    /// The line of a row of units that was passed over.
    pub(crate) units: Option<usize>,
    /// At the first row of data.
    pub(crate) data: Scanner<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    Text,
    Integers,
    Reals,
}

impl Kind {
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Integers | Self::Reals)
    }

    fn of<'a>(fields: impl Iterator<Item = &'a str>) -> Self {
        let filled = fields.filter(|field| !is_gap(field));
        let (numbers, others): (Vec<_>, Vec<_>) = filled.partition(|field| is_number(field));
        match (numbers.len(), others.len()) {
            (0, 0) => Self::Empty,
            (numbers, others) if numbers < others => Self::Text,
            _ if numbers.iter().all(|field| field.parse::<i64>().is_ok()) => Self::Integers,
            _ => Self::Reals,
        }
    }
}

/// Whether `field` stands for a missing number, and so is not the name of a column.
fn is_gap(field: &str) -> bool {
    ["", "NA", "N/A", "null", "None", "-", "?"].iter().any(|gap| gap.eq_ignore_ascii_case(field))
        || field.starts_with('#') && field.len() > 1 && !field.contains(char::is_lowercase)
}

/// Whether `fields` are `start`, `start + 1` and so on.
pub(crate) fn counts_from<'a>(start: usize, fields: impl IntoIterator<Item = &'a str>) -> bool {
    (start..).zip(fields).all(|(count, field)| field.parse() == Ok(count))
}

/// The first rows of a table, and the shape of those that are data.
struct Sample<'a> {
    /// Each row, with the scanner that reads it next.
    rows: Vec<(Row<'a>, Scanner<'a>)>,
    /// The usual number of fields, with any empty ones at the end.
    fields: usize,
    /// The columns up to the last that holds something.
    kinds: Vec<Kind>,
}

impl<'a> Sample<'a> {
    fn take(mut scanner: Scanner<'a>) -> Result<Self, Fault> {
        let mut rows = Vec::new();
        let mut held = 0;
        while rows.len() < 200 && (rows.len() < 10 || held < 20_000) {
            scanner.start_row();
            let before = scanner.clone();
            let Some(row) = scanner.next_row()? else { break };
            held += row.fields.len();
            rows.push((row, before));
        }
        let numeric: Vec<_> = rows.iter().map(|(row, _)| row).filter(|r| r.has_number()).collect();
        let like = |len| numeric.iter().filter(move |row| row.fields.len() == len);
        let usual = numeric.iter().rev().map(|row| row.fields.len());
        let fields = usual.max_by_key(|&len| like(len).count()).ok_or(Cause::NoData)?;
        let width = like(fields).map(|row| row.filled()).max().unwrap_or(fields);
        let kinds = (0..width).map(|c| Kind::of(like(fields).map(|row| row.fields[c]))).collect();
        Ok(Self { rows, fields, kinds })
    }

    /// The fields of `row` in the columns that hold numbers.
    fn numeric_fields(&self, row: &Row<'a>) -> impl Iterator<Item = &'a str> {
        row.fields.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_numeric()).map(|(f, _)| *f)
    }

    fn is_data(&self, row: &Row<'a>) -> bool {
        row.fields.len() >= self.kinds.len() && self.numeric_fields(row).all(is_number)
    }

    /// Whether `row` has words where the data has numbers. `x1` is a word; `12 mm` is a bad number.
    fn is_words(&self, row: &Row<'a>) -> bool {
        let numberlike = |field: &str| is_number(field) || field.starts_with(char::is_numeric);
        !self.numeric_fields(row).any(is_number)
            && self.numeric_fields(row).any(|field| !is_gap(field) && !numberlike(field))
    }

    /// Whether `row` has a field for each column.
    fn fits(&self, row: &Row) -> bool {
        row.fields.len() >= self.kinds.len() && row.filled() <= self.fields
    }

    /// Whether `header` leaves out the first column because that holds row names, as R does.
    fn lacks_row_names(&self, header: &Row, first: usize) -> bool {
        let data = || self.rows[first..].iter().map(|(row, _)| row);
        header.filled() + 1 == self.kinds.len()
            && header.filled() > 1
            && first < self.rows.len()
            && (header.starts_quoted && data().all(|row| row.starts_quoted)
                || names_coordinates(&header.fields) && counts_from(1, data().map(|r| r.fields[0])))
    }

    /// Whether the numbers in `row` are 0, 1 and so on: the names that pandas gives to columns.
    fn counts_columns(&self, row: &Row<'a>) -> bool {
        let numbers: Vec<_> = row.fields.iter().copied().filter(|f| is_number(f)).collect();
        let alone = self.kinds == [Kind::Reals] || self.kinds == [Kind::Integers, Kind::Reals];
        counts_from(0, numbers.iter().copied()) && numbers.len() >= if alone { 1 } else { 2 }
    }

    /// The row that names the columns, among the `first` rows, which are not data.
    fn header(&self, first: usize, options: &TableOptions) -> Option<usize> {
        let asked = |row: &Row| {
            let mut names = options.columns.iter().filter(|name| !is_number(name));
            names.any(|name| row.fields.iter().any(|field| field.eq_ignore_ascii_case(name)))
        };
        let last = |test: &dyn Fn(&Row<'a>) -> bool| {
            (0..first).rev().find(|&at| {
                let row = &self.rows[at].0;
                test(row) && (self.fits(row) || self.lacks_row_names(row, at + 1))
            })
        };
        // In `,0,1` and `id,0,1` the corner shows that the row is not data.
        let cornered = |row: &Row<'a>| {
            self.counts_columns(row)
                && !self.is_data(row)
                && self.numeric_fields(row).skip(1).all(is_number)
        };
        last(&|row| names_coordinates(&row.fields) || asked(row))
            .or_else(|| last(&|row| self.is_words(row)))
            .or_else(|| last(&cornered))
    }

    /// Fails on two columns of integers of which only the second has leading zeros, as in `3,05`:
    /// they are likely one column with decimal commas.
    fn refuse_halves(&self) -> Result<(), Fault> {
        let padded = |column: usize| {
            let is_padded = |field: &&str| field.len() > 1 && field.starts_with('0');
            let mut rows = self.rows.iter().map(|(row, _)| row).filter(|row| self.is_data(row));
            rows.find(|row| row.fields.get(column).is_some_and(is_padded))
        };
        match padded(1).filter(|_| self.kinds == [Kind::Integers; 2] && padded(0).is_none()) {
            Some(row) => Err(Cause::Halves(excerpt(&row.fields.join(","))).at(row.line)),
            None => Ok(()),
        }
    }

    /// Whether `row`, above data that has no header, is a title and not a header gone wrong.
    fn is_title(&self, row: &Row<'a>, delimiter: Delimiter) -> bool {
        if delimiter == Delimiter::Spaces {
            return !is_number(row.fields[0]) && !self.fits(row) && !names_coordinates(&row.fields);
        }
        // Under one name, `1,5` and `2,25` are more likely one column than two.
        let halves = delimiter == Delimiter::Comma && self.kinds == [Kind::Integers; 2];
        row.filled() == 1 && self.is_words(row) && !halves
    }
}

impl<'a> Layout<'a> {
    pub(crate) fn of(text: &'a str, options: &TableOptions) -> Result<Self, Fault> {
        let delimiter = options.delimiter.unwrap_or_else(|| choose_delimiter(text));
        let sample = Sample::take(Scanner::new(text, delimiter))?;
        let rows = &sample.rows;
        let first = rows.iter().position(|(row, _)| sample.is_data(row)).unwrap_or(rows.len());
        let header = match options.header {
            Some(false) => None,
            Some(true) => sample.header(first, options).or(Some(0)),
            None => sample.header(first, options),
        };
        if header.is_none() && options.delimiter.is_none() && delimiter == Delimiter::Comma {
            sample.refuse_halves()?;
        }
        let mut start = match header {
            Some(header) => header + 1,
            None => rows[..first].iter().take_while(|(r, _)| sample.is_title(r, delimiter)).count(),
        };
        let units = (header.is_some() && start + 1 == first)
            .then(|| &rows[start].0)
            .filter(|row| sample.is_words(row) || sample.numeric_fields(row).all(|f| f == "-"))
            .filter(|row| !sample.numeric_fields(row).any(|f| f.contains(char::is_numeric)))
            .map(|row| row.line);
        start += usize::from(units.is_some());
        let (top, data) = rows.get(start).ok_or(Cause::NoData)?;

        let names = match header {
            Some(header) => Some(rows[header].0.clone()),
            None if options.header == Some(false) => None,
            None => commented_header(&sample, data),
        };
        let names = names.map(|mut row| {
            if !sample.fits(&row) && sample.lacks_row_names(&row, start) {
                row.fields.insert(0, "");
            }
            let width = row.filled().max(sample.kinds.len());
            row.fields.resize(width, "");
            row.fields.iter().map(|name| unquote(name).trim().to_owned()).collect::<Vec<_>>()
        });
        let doubtful = header.is_none() && options.header.is_none() && sample.counts_columns(top);
        let mut kinds = sample.kinds.clone();
        kinds.resize(names.as_ref().map_or(kinds.len(), Vec::len), Kind::Empty);
        let doubtful_header = (doubtful && names.is_none()).then_some(top.line);
        let layout = Self { names, kinds, doubtful_header, units, data: data.clone() };
        layout.check_width(top)?;
        Ok(layout)
    }

    /// Checks that `row` has one field a column.
    #[inline]
    pub(crate) fn check_width(&self, row: &Row) -> Result<(), Fault> {
        let expected = self.kinds.len();
        if row.fields.len() >= expected && row.filled() <= expected {
            return Ok(());
        }
        let found = if row.fields.len() < expected { row.fields.len() } else { row.filled() };
        let remedy = match (row.has_number(), self.data.delimiter()) {
            (false, Delimiter::Comma) => {
                "the header must name every column; if commas are decimal marks, separate the \
                 columns with semicolons (--delimiter semicolon)"
            }
            (false, _) => "the header must name every column",
            (true, _) => {
                "give every row one value a column (a triangle of distances needs --input lower \
                 or --input upper)"
            }
        };
        Err(Cause::Ragged { found, expected, remedy }.at(row.line))
    }
}

/// NumPy writes its header as a comment: `# x y mass`.
fn commented_header<'a>(sample: &Sample<'a>, data: &Scanner<'a>) -> Option<Row<'a>> {
    let comment = data.comment?;
    let split = |delimiter| Scanner::new(comment, delimiter).next_row().ok().flatten();
    let mut rows =
        [data.delimiter(), Delimiter::Comma, Delimiter::Spaces].into_iter().filter_map(split);
    rows.find(|row| sample.fits(row) && names_coordinates(&row.fields))
}
