//! From a file to the clouds, matrices, graphs, complexes or images in it.

mod arguments;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use lamph::{Context, PointCloud, SimplicialComplex};
use lamph_io::runtime::{Purpose, Reservation};
use lamph_io::{
    Array, Content, Lookalike, MatrixFormat, MayHalt, Source, Table, TableOptions, Triangle,
    extension, read_complex, read_edges, read_image, read_image_stack, read_matrix, read_npy,
    read_points, resembles_matrix,
};

pub(crate) use self::arguments::{DataArguments, InputFormat};
use crate::console::count;

pub(crate) const NONE_LEFT: &str = "no cloud has as many points as --min-points asks for";

/// What the group of the rows with no value is called.
pub(crate) const BLANK: &str = "(blank)";

const DATA: Purpose = Purpose { what: "the data of the file", remedy: "split it, or subsample it" };

/// What a diagram is computed from.
pub(crate) enum Data {
    Flag(lamph::Input<'static>),
    Complex(SimplicialComplex),
    Image(Array),
    /// One image of a stack, by its index on the first axis.
    Slice(Arc<Array>, usize),
}

/// A file's data, or one part of it.
pub(crate) struct Item {
    /// What names the part: a group's values, or a place in a stack. Empty for a whole file.
    pub(crate) part: Vec<String>,
    pub(crate) data: Data,
    /// If it holds only some rows of a table, which.
    pub(crate) rows: Option<Vec<usize>>,
}

/// What was read from one file.
pub(crate) struct Dataset {
    pub(crate) file: String,
    pub(crate) format: InputFormat,
    /// The columns that are the coordinates of points.
    pub(crate) columns: Vec<String>,
    pub(crate) items: Vec<Item>,
    pub(crate) notes: Vec<String>,
    /// The items count against the budget of the work that is done on them.
    reservation: Reservation,
}

impl Dataset {
    /// Counts `values` more numbers and `items` more items, before they are made. What a reader has
    /// returned is not counted again: it is already missing from the room that the budget measures.
    fn hold(&mut self, values: usize, items: usize) -> Result<()> {
        /// An item, its name, and their allocations.
        const ITEM_BYTES: usize = 2 * size_of::<Item>() + 256;
        let bytes = values * size_of::<f64>() + items * ITEM_BYTES;
        self.reservation.grow(bytes).with_context(|| self.file.clone())
    }

    fn add(&mut self, part: Vec<String>, data: Data, rows: Option<Vec<usize>>) {
        self.items.push(Item { part, data, rows });
    }

    /// Leaves out the clouds of fewer than `least` points.
    fn pass_over_small(&mut self, least: usize) {
        let is_small = |item: &mut Item| matches!(&item.data, Data::Flag(lamph::Input::Points(cloud)) if cloud.len() < least);
        let small: Vec<_> = self.items.extract_if(.., is_small).collect();
        let Some(first) = small.first() else { return };
        let which = match &first.part[..] {
            [] => "it".to_owned(),
            part => format!("{}, such as {}", count(small.len(), "group"), part.join(", ")),
        };
        self.notes
            .push(format!("{}: passed over {which}, for having under {least} points", self.file));
    }
}

impl DataArguments {
    pub(crate) fn read_vertex_values(&self, context: &Context) -> Result<Option<Vec<f64>>> {
        let Some(path) = &self.vertex_values else { return Ok(None) };
        let TableOptions { header, delimiter, decimal, .. } = self.options();
        let options = TableOptions { header, delimiter, decimal, ..TableOptions::default() };
        let table = read_points(&Source::open(path, context)?, &options)?;
        let one_line = table.columns.len() == 1 || table.rows() == 1;
        ensure!(one_line, "{}: give the vertex values as one column", path.display());
        Ok(Some(table.values))
    }

    pub(crate) fn read(
        &self,
        source: &Source,
        vertices: Option<&[f64]>,
        context: &Context,
    ) -> Result<Dataset> {
        let by_name = InputFormat::of_extension(&extension(Path::new(source.name())));
        let format = self.input.or(by_name).unwrap_or(match source.content() {
            Content::Dipha => InputFormat::Dipha,
            content if content.is_image() => InputFormat::Image,
            _ => InputFormat::Points,
        });
        let mut set = Dataset {
            file: source.name().to_owned(),
            format,
            columns: Vec::new(),
            items: Vec::new(),
            notes: Vec::new(),
            reservation: context.reserve(0, DATA)?,
        };
        let mut matrix = |format| self.matrix(source, format, vertices, &mut set);
        match format {
            InputFormat::Matrix => matrix(MatrixFormat::Square),
            InputFormat::Lower => matrix(MatrixFormat::Condensed(Triangle::Lower)),
            InputFormat::Upper => matrix(MatrixFormat::Condensed(Triangle::Upper)),
            InputFormat::Dipha => matrix(MatrixFormat::Dipha),
            InputFormat::Binary => matrix(MatrixFormat::Binary),
            InputFormat::Points if self.stack => self.stacked_clouds(source, &mut set),
            InputFormat::Points => self.clouds(source, &mut set),
            InputFormat::Edges => self.graph(source, vertices, &mut set, context),
            InputFormat::Complex => self.complex(source, &mut set),
            InputFormat::Image => self.images(source, &mut set),
        }?;
        set.pass_over_small(self.min_points.unwrap_or(0));
        Ok(set)
    }

    /// The table of points in a file, unless that was not said to hold points and looks otherwise.
    fn table(&self, source: &Source) -> Result<Table> {
        let options = self.options();
        let table = read_points(source, &options);
        let lookalike = match &table {
            _ if self.input.is_some() => None,
            Ok(table) => table.lookalike(),
            // The names and blanks of a matrix would be met with advice about columns.
            Err(error) if error.halt().is_none() && options.columns.is_empty() => {
                resembles_matrix(source, &options).then_some(Lookalike::Matrix)
            }
            Err(_) => None,
        };
        match lookalike {
            Some(lookalike) => {
                Err(anyhow::Error::new(NotPoints(lookalike)).context(source.name().to_owned()))
            }
            None => Ok(table?),
        }
    }

    fn clouds(&self, source: &Source, set: &mut Dataset) -> Result<()> {
        let mut table = self.table(source)?;
        set.columns = table.columns.clone();
        set.notes.extend(units_note(source, &table));
        let groups = std::mem::take(&mut table.groups);
        let kept = table.kept.take();
        if !groups.is_empty() {
            set.hold(table.values.len() + table.rows(), groups.len())?;
        }
        let cloud = table.into_cloud()?;
        if groups.is_empty() {
            set.add(Vec::new(), Data::Flag(lamph::Input::Points(cloud)), kept);
            return Ok(());
        }
        for lamph_io::Group { key, mut rows } in groups {
            let data = Data::Flag(lamph::Input::Points(cloud.select(rows.iter().copied())?));
            if let Some(kept) = &kept {
                rows.iter_mut().for_each(|row| *row = kept[*row]);
            }
            set.add(group_names(key), data, Some(rows));
        }
        Ok(())
    }

    fn stacked_clouds(&self, source: &Source, set: &mut Dataset) -> Result<()> {
        let array = read_npy(source)?;
        let (Some(InputFormat::Points), &[clouds, len, dim]) = (self.input, &array.shape[..])
        else {
            bail!(
                "{}: the array has shape {:?}; --stack needs --input points for (clouds, points, \
                 coordinates), or --input image for (images, rows, columns)",
                source.name(),
                array.shape
            );
        };
        let names = slice_names(source, &array)?;
        set.hold(array.values.len(), clouds)?;
        for (name, values) in names.zip(array.values.chunks(len * dim)) {
            let points = PointCloud::new(values.to_vec(), dim)
                .with_context(|| format!("{}, cloud {name}", source.name()))?;
            set.add(vec![name], Data::Flag(lamph::Input::Points(points)), None);
        }
        Ok(())
    }

    fn images(&self, source: &Source, set: &mut Dataset) -> Result<()> {
        if source.content().is_image() || source.content() == Content::Npy {
            self.table.refuse_columns("an image")?;
        }
        if self.stack {
            let stack = Arc::new(read_image_stack(source, &self.options())?);
            let names = slice_names(source, &stack)?;
            set.hold(0, stack.shape[0])?;
            for (index, name) in names.enumerate() {
                set.add(vec![name], Data::Slice(Arc::clone(&stack), index), None);
            }
            return Ok(());
        }
        let array = read_image(source, &self.options())?;
        if array.shape.len() == 3 {
            let name = source.name();
            set.notes
                .push(format!("{name} is read as one volume; for a diagram a slice add --stack"));
        }
        set.add(Vec::new(), Data::Image(array), None);
        Ok(())
    }

    fn matrix(
        &self,
        source: &Source,
        format: MatrixFormat,
        vertices: Option<&[f64]>,
        set: &mut Dataset,
    ) -> Result<()> {
        let matrix = read_matrix(source, format, &self.options())?;
        set.hold(matrix.size * matrix.size / 2, 0)?;
        let input = lamph::Input::Matrix(matrix.into_distances()?, vertices.map(<[f64]>::to_vec));
        set.add(Vec::new(), Data::Flag(input), None);
        Ok(())
    }

    fn complex(&self, source: &Source, set: &mut Dataset) -> Result<()> {
        set.add(Vec::new(), Data::Complex(read_complex(source, &self.options())?), None);
        Ok(())
    }

    fn graph(
        &self,
        source: &Source,
        vertices: Option<&[f64]>,
        set: &mut Dataset,
        context: &Context,
    ) -> Result<()> {
        let graph = read_edges(source, &self.options())?;
        let list = graph.into_edge_list(self.vertices, vertices, context)?;
        set.add(Vec::new(), Data::Flag(lamph::Input::Edges(list)), None);
        Ok(())
    }
}

/// The question about a table that may not be points.
#[derive(Debug)]
pub(crate) struct NotPoints(Lookalike);

impl NotPoints {
    pub(crate) fn is_of_pixels(&self) -> bool {
        matches!(self.0, Lookalike::Bitmap)
    }

    /// What the table looks like, and the options that would read it as that.
    fn other(&self) -> (&'static str, &'static str) {
        match self.0 {
            Lookalike::Triangle => ("a triangle of distances", "--input lower or --input upper"),
            Lookalike::Bitmap => ("a Perseus bitmap", "--input image"),
            _ => ("a matrix of distances", "--input matrix"),
        }
    }
}

impl std::fmt::Display for NotPoints {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (what, option) = self.other();
        write!(
            f,
            "this looks like {what}; add {option} if it is one, or --input points if its rows are points"
        )
    }
}

impl std::error::Error for NotPoints {}

/// The index of each slice along the first axis, padded so that these names sort in order.
fn slice_names(source: &Source, array: &Array) -> Result<impl Iterator<Item = String> + use<>> {
    let (&[count, _, _, ..], false) = (&array.shape[..], array.values.is_empty()) else {
        bail!("{}: the shape {:?} is not a stack; leave out --stack", source.name(), array.shape);
    };
    let digits = (count - 1).to_string().len();
    Ok((0..count).map(move |index| format!("{index:0digits$}")))
}

pub(crate) fn group_names(key: Vec<String>) -> Vec<String> {
    key.into_iter().map(|name| if name.is_empty() { BLANK.into() } else { name }).collect()
}

pub(crate) fn units_note(source: &Source, table: &Table) -> Option<String> {
    table
        .units_line
        .map(|line| format!("{}, line {line}: taken for units, not a point", source.name()))
}
