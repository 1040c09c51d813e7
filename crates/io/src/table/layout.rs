//! Where a table starts, and what its columns are called.

use std::collections::HashSet;

use lamph_runtime::{Context, Reservation};

use super::columns::{Column, ColumnKind as Kind};
use super::names::names_coordinates;
use super::options::TableOptions;
use crate::Cause;
use crate::error::{Fault, excerpt};
use crate::limits::{COLUMNS, CONTENTS};
use crate::text::{Delimiter, Place, Row, Rows, Text, counts_from, is_gap, is_number};

/// The top of a table, understood.
pub(crate) struct Layout<'a> {
    pub(crate) columns: Vec<Column>,
    /// The line of a first row `0,1,…` that was kept as data, with nothing to say that it is.
    pub(crate) doubtful_header: Option<usize>,
    /// The line of a row of units that was passed over.
    pub(crate) units: Option<usize>,
    /// At the first row of data.
    pub(crate) rows: Rows<'a>,
}

/// A copy of one of the first rows.
#[derive(Clone)]
struct Top<'a> {
    place: Place<'a>,
    fields: Vec<String>,
    /// The number of fields, less the empty ones at the end.
    filled: usize,
}

impl<'a> Top<'a> {
    fn new(place: Place<'a>, row: &Row) -> Self {
        Self { place, fields: row.fields().map(str::to_owned).collect(), filled: row.filled() }
    }

    fn starts_quoted(&self) -> bool {
        self.place.rest.starts_with('"')
    }
}

/// The first rows of a table, and the shape of those that are data.
struct Sample<'a> {
    rows: Vec<Top<'a>>,
    /// The usual number of fields, with any empty ones at the end.
    fields: usize,
    /// The columns up to the last that holds something.
    kinds: Vec<Kind>,
    _reservation: Reservation,
}

impl<'a> Sample<'a> {
    fn take(reader: &mut Rows<'a>, context: &Context) -> Result<Self, Fault> {
        /// A field's copy and its allocation, and later perhaps its column.
        const FIELD_BYTES: usize = 2 * size_of::<Column>();
        let mut reservation = context.reserve(0, CONTENTS)?;
        let mut rows = Vec::new();
        let mut held = 0;
        while rows.len() < 200 && (rows.len() < 10 || held < 20_000) {
            let Some((place, row)) = reader.next_with_place()? else { break };
            if row.len() > COLUMNS {
                return Err(Cause::TooLarge { limit: COLUMNS, unit: "columns" }.at(row.line));
            }
            reservation.grow(row.raw.len() + row.len() * FIELD_BYTES)?;
            held += row.len();
            rows.push(Top::new(place, &row));
        }
        let has_number = |row: &&Top| row.fields.iter().any(|field| is_number(field));
        let numeric: Vec<_> = rows.iter().filter(has_number).collect();
        let like = |len| numeric.iter().filter(move |row| row.fields.len() == len);
        let usual = numeric.iter().rev().map(|row| row.fields.len());
        let fields = usual.max_by_key(|&len| like(len).count()).ok_or(Cause::NoData)?;
        let width = like(fields).map(|row| row.filled).max().unwrap_or(fields);
        let kinds = (0..width).map(|c| Kind::of(like(fields).map(|row| &*row.fields[c]))).collect();
        Ok(Self { rows, fields, kinds, _reservation: reservation })
    }

    /// The fields of `row` in the columns that hold numbers.
    fn numeric_fields<'r>(&self, row: &'r Top) -> impl Iterator<Item = &'r str> {
        row.fields.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_numeric()).map(|(f, _)| &**f)
    }

    fn is_data(&self, row: &Top) -> bool {
        row.fields.len() >= self.kinds.len() && self.numeric_fields(row).all(is_number)
    }

    /// Whether `row` has words where the data has numbers. `x1` is a word; `12 mm` is a bad number.
    fn is_words(&self, row: &Top) -> bool {
        let numberlike = |field: &str| is_number(field) || field.starts_with(char::is_numeric);
        !self.numeric_fields(row).any(is_number)
            && self.numeric_fields(row).any(|field| !is_gap(field) && !numberlike(field))
    }

    /// Whether `row` may be data with a word for its number, as `a,b,about 1.5` is. Where there is
    /// only one column of numbers, one such cell is all that it takes to look like a header.
    fn may_be_data(&self, row: &Top) -> bool {
        let labels = |row: &'_ Top| {
            let fields = row.fields.iter().zip(&self.kinds);
            let labels = fields.filter(|&(field, &kind)| kind == Kind::Text && !field.is_empty());
            labels.map(|(field, _)| field.clone()).collect::<HashSet<_>>()
        };
        let own = labels(row);
        let mut data = self.rows.iter().filter(|other| self.is_data(other));
        self.numeric_fields(row).count() == 1
            && (self.numeric_fields(row).any(|field| field.contains(char::is_numeric))
                || data.any(|other| !labels(other).is_disjoint(&own)))
    }

    /// Whether `row` says with dashes that the numbers have no units.
    fn is_dashes(&self, row: &Top) -> bool {
        let mut filled = self.numeric_fields(row).filter(|field| !field.is_empty());
        filled.next() == Some("-") && filled.all(|field| field == "-")
    }

    /// Whether `row` has a field for each column.
    fn fits(&self, row: &Top) -> bool {
        row.fields.len() >= self.kinds.len() && row.filled <= self.fields
    }

    /// Whether `header` leaves out the first column because that holds row names, as R does.
    fn lacks_row_names(&self, header: &Top, first: usize) -> bool {
        let data = || self.rows[first..].iter();
        header.filled + 1 == self.kinds.len()
            && header.filled > 1
            && first < self.rows.len()
            && (header.starts_quoted() && data().all(|row| row.starts_quoted())
                || names_coordinates(&header.fields)
                    && counts_from(1, data().map(|r| &r.fields[0])))
    }

    /// Whether the numbers in `row` are 0, 1 and so on: the names that pandas gives to columns.
    fn counts_columns(&self, row: &Top) -> bool {
        let numbers: Vec<_> = row.fields.iter().filter(|f| is_number(f)).collect();
        let alone = self.kinds == [Kind::Reals] || self.kinds == [Kind::Integers, Kind::Reals];
        counts_from(0, &numbers) && numbers.len() >= if alone { 1 } else { 2 }
    }

    /// The row that names the columns, among the `first` rows, which are not data.
    fn header(&self, first: usize, options: &TableOptions) -> Option<usize> {
        let asked = |row: &Top| {
            let mut names = options.columns.iter().filter(|name| !is_number(name));
            names.any(|name| row.fields.iter().any(|field| field.eq_ignore_ascii_case(name)))
        };
        let last = |test: &dyn Fn(&Top) -> bool| {
            (0..first).rev().find(|&at| {
                let row = &self.rows[at];
                test(row) && (self.fits(row) || self.lacks_row_names(row, at + 1))
            })
        };
        // In `,0,1` and `id,0,1` the corner shows that the row is not data.
        let cornered = |row: &Top| {
            self.counts_columns(row)
                && !self.is_data(row)
                && self.numeric_fields(row).skip(1).all(is_number)
        };
        // A spreadsheet pads a title to the width of the table.
        let worded = |row: &Top| self.is_words(row) && row.filled >= self.kinds.len().min(2);
        last(&|row| names_coordinates(&row.fields) || asked(row))
            .or_else(|| last(&|row| worded(row) && !self.may_be_data(row)))
            .or_else(|| last(&worded))
            .or_else(|| last(&cornered))
    }

    /// Fails on two columns of integers of which only the second has leading zeros, as in `3,05`:
    /// they are likely one column with decimal commas.
    fn refuse_halves(&self) -> Result<(), Fault> {
        let padded = |column: usize| {
            let is_padded = |field: &String| field.len() > 1 && field.starts_with('0');
            let mut rows = self.rows.iter().filter(|row| self.is_data(row));
            rows.find(|row| row.fields.get(column).is_some_and(is_padded))
        };
        match padded(1).filter(|_| self.kinds == [Kind::Integers; 2] && padded(0).is_none()) {
            Some(row) => Err(Cause::Halves(excerpt(&row.fields.join(","))).at(row.place.line)),
            None => Ok(()),
        }
    }

    /// Whether `row`, above data that has no header, is a title and not a header gone wrong.
    fn is_title(&self, row: &Top, delimiter: Delimiter) -> bool {
        if delimiter == Delimiter::Spaces {
            return !is_number(&row.fields[0])
                && !self.fits(row)
                && !names_coordinates(&row.fields);
        }
        // Under one name, `1,5` and `2,25` are more likely one column than two.
        let halves = delimiter == Delimiter::Comma && self.kinds == [Kind::Integers; 2];
        row.filled == 1 && self.is_words(row) && !halves
    }

    /// NumPy writes its header as a comment above the `top` row: `# x y mass`.
    fn commented_header(
        &self,
        top: &Top<'a>,
        own: Delimiter,
        context: &Context,
    ) -> Option<Top<'a>> {
        let comment = top.place.comment?;
        let split = |delimiter| {
            Some(Top::new(top.place, &Rows::new(comment, delimiter, context).next().ok()??))
        };
        let mut rows = [own, Delimiter::Comma, Delimiter::Spaces].into_iter().filter_map(split);
        rows.find(|row| self.fits(row) && names_coordinates(&row.fields))
    }
}

impl<'a> Layout<'a> {
    pub(crate) fn of(
        text: &'a Text,
        options: &TableOptions,
        context: &Context,
    ) -> Result<Self, Fault> {
        let mut reader = text.rows(context)?;
        let delimiter = reader.delimiter();
        let sample = Sample::take(&mut reader, context)?;
        let rows = &sample.rows;
        let first = rows.iter().position(|row| sample.is_data(row)).unwrap_or(rows.len());
        let header = match options.header {
            Some(false) => None,
            Some(true) => sample.header(first, options).or(Some(0)),
            None => sample.header(first, options),
        };
        if header.is_none() && !text.has_delimiter() && delimiter == Delimiter::Comma {
            sample.refuse_halves()?;
        }
        let mut start = match header {
            Some(header) => header + 1,
            None => rows[..first].iter().take_while(|row| sample.is_title(row, delimiter)).count(),
        };
        let units = (header.is_some() && start + 1 == first)
            .then(|| &rows[start])
            .filter(|row| sample.is_words(row) || sample.is_dashes(row))
            .filter(|row| !sample.numeric_fields(row).any(|f| f.contains(char::is_numeric)))
            .filter(|row| !sample.may_be_data(row))
            .map(|row| row.place.line);
        start += usize::from(units.is_some());
        let top = rows.get(start).ok_or(Cause::NoData)?;

        let names = match header {
            Some(header) => Some(rows[header].clone()),
            None if options.header == Some(false) => None,
            None => sample.commented_header(top, delimiter, context),
        };
        let is_doubtful = names.is_none() && options.header.is_none() && sample.counts_columns(top);
        let mut names = names.map_or_default(|mut row| {
            row.fields.truncate(row.filled);
            if row.filled < sample.kinds.len() && sample.lacks_row_names(&row, start) {
                row.fields.insert(0, String::new());
            }
            row.fields
        });
        names.resize(names.len().max(sample.kinds.len()), String::new());
        let kinds = sample.kinds.iter().copied().chain(std::iter::repeat(Kind::Empty));
        let column = |(name, kind): (&String, Kind)| Column { name: name.trim().to_owned(), kind };
        let columns: Vec<_> = names.iter().zip(kinds).map(column).collect();
        reader.place = top.place;
        if let Some(row) = reader.next()? {
            check_width(&row, columns.len(), delimiter)?;
        }
        reader.place = top.place;
        let doubtful_header = is_doubtful.then_some(top.place.line);
        Ok(Self { columns, doubtful_header, units, rows: reader })
    }

    pub(crate) fn has_header(&self) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty())
    }

    pub(crate) fn refuse_doubtful_header(&self) -> Result<(), Fault> {
        const PANDAS: &str = "only counts the columns, as the header that pandas writes does";
        self.doubtful_header.map_or(Ok(()), |line| Err(Cause::AmbiguousHeader(PANDAS).at(line)))
    }
}

/// Checks that `row` has one field for each of the `expected` columns.
pub(super) fn check_width(row: &Row, expected: usize, delimiter: Delimiter) -> Result<(), Fault> {
    if row.len() >= expected && row.filled() <= expected {
        return Ok(());
    }
    let found = if row.len() < expected { row.len() } else { row.filled() };
    let remedy = match (row.fields().any(is_number), delimiter) {
        (false, Delimiter::Comma) => {
            "the header must name every column; if commas are decimal marks, separate the columns \
             with semicolons (`delimiter` semicolon)"
        }
        (false, _) => "the header must name every column",
        (true, _) => {
            "give every row one value a column (a triangle of distances needs `lower` or `upper`)"
        }
    };
    Err(Cause::Ragged { found, expected, remedy }.at(row.line))
}
