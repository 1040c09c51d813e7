//! From a file to the clouds, matrices, graphs or images in it.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use lamph::{Context, InputKind, PointCloud};
use lamph_io::{
    Array, Content, MatrixFormat, Source, Table, TableOptions, Triangle, read_edges, read_image,
    read_matrix, read_npy, read_points,
};

use crate::console::{Usage, refuse_unused};
use crate::inputs::{IMAGES, TABLES};
use crate::table::TableArguments;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum InputFormat {
    /// A table with a point a row, a .npy array or an OFF file
    Points,
    /// A square matrix of distances
    Matrix,
    /// Distances d10, d20, d21, d30, …
    Lower,
    /// Distances d01, d02, …, d12, …, as pdist gives them
    Upper,
    /// Rows of two vertices, counted from 0, and a value
    Edges,
    /// DIPHA's distance matrix
    Dipha,
    /// The order of lower, as little-endian 32-bit floats
    Binary,
    /// A PNG, JPEG or TIFF file, a .npy array or a table of pixels
    Image,
}

impl InputFormat {
    pub(crate) fn kind(self) -> InputKind {
        match self {
            Self::Points => InputKind::Points,
            Self::Matrix | Self::Lower | Self::Upper | Self::Dipha | Self::Binary => {
                InputKind::Matrix
            }
            Self::Edges => InputKind::Edges,
            Self::Image => InputKind::Image,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct DataArguments {
    /// What the files hold [default: points, or image for an image file]
    #[arg(long, value_name = "KIND")]
    pub(crate) input: Option<InputFormat>,
    #[command(flatten)]
    table: TableArguments,
    /// The first axis of an array, or the pages of a TIFF, are separate clouds or images
    #[arg(long, conflicts_with_all = ["columns", "group_by"])]
    stack: bool,
    /// Edge list: the number of vertices [default: one more than the largest]
    #[arg(long, value_name = "N")]
    vertices: Option<usize>,
    /// Matrix or edge list: a file with the value at which each vertex appears [default: 0]
    #[arg(long, value_name = "FILE")]
    pub(crate) vertex_values: Option<PathBuf>,
}

/// What a diagram is computed from.
pub(crate) enum Data {
    Flag(lamph::Input<'static>),
    Image(Array),
}

/// A file's data, or one part of it.
pub(crate) struct Item {
    /// What names the part: a group's values, or a place in a stack. Empty for a whole file.
    pub(crate) part: Vec<String>,
    pub(crate) data: Data,
    /// For a group, the rows of the table that it holds.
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
}

impl Item {
    fn whole(data: Data) -> Vec<Self> {
        vec![Self { part: Vec::new(), data, rows: None }]
    }
}

impl DataArguments {
    /// Fails if an option does not go with the kind of input.
    pub(crate) fn validate(&self) -> Result<(), Usage> {
        let kind = self.input.unwrap_or(InputFormat::Points);
        let [points, image, edges] = [InputFormat::Points, InputFormat::Image, InputFormat::Edges]
            .map(|other| kind == other);
        let given = [
            ("columns", !(self.table.columns.is_empty() || points || edges || image)),
            ("group-by", !self.table.group_by.is_empty() && !points),
            ("stack", self.stack && !(points || image)),
            ("vertices", self.vertices.is_some() && !edges),
            ("vertex-values", self.vertex_values.is_some() && (points || image)),
        ];
        refuse_unused(&given, "this kind of --input")
    }

    /// Whether one file gives several diagrams.
    pub(crate) fn splits(&self) -> bool {
        self.stack || !self.table.group_by.is_empty()
    }

    /// The extensions to look for in folders.
    pub(crate) fn extensions(&self) -> &'static [&'static [&'static str]] {
        const MATRICES: &[&str] = &[
            "csv",
            "tsv",
            "txt",
            "dat",
            "npy",
            "distance_matrix",
            "lower_distance_matrix",
            "upper_distance_matrix",
        ];
        match self.input {
            None => &[TABLES, IMAGES],
            Some(InputFormat::Points | InputFormat::Edges) => &[TABLES],
            Some(InputFormat::Image) => &[IMAGES, TABLES],
            Some(InputFormat::Matrix | InputFormat::Lower | InputFormat::Upper) => &[MATRICES],
            Some(InputFormat::Dipha) => &[&["dipha", "complex", "bin"]],
            Some(InputFormat::Binary) => &[&["bin", "dat"]],
        }
    }

    pub(crate) fn read_vertex_values(&self, context: &Context) -> Result<Option<Vec<f64>>> {
        let Some(path) = &self.vertex_values else { return Ok(None) };
        let options = TableOptions { columns: Vec::new(), ..self.table.options() };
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
        let kind = self.input.unwrap_or(match source.content() {
            Content::Dipha => InputFormat::Dipha,
            content if content.is_image() => InputFormat::Image,
            _ => InputFormat::Points,
        });
        let file = source.name().to_owned();
        let mut set = Dataset {
            file,
            format: kind,
            columns: Vec::new(),
            items: Vec::new(),
            notes: Vec::new(),
        };
        let matrix = |format| self.matrix(source, format, vertices);
        set.items = match kind {
            InputFormat::Points if self.stack => self.stacked_clouds(source)?,
            InputFormat::Points => {
                let table = read_points(source, &self.table.options())?;
                set.columns = table.columns.clone();
                set.notes.extend(units_note(source, &table));
                self.clouds(source, table)?
            }
            InputFormat::Matrix => matrix(MatrixFormat::Square)?,
            InputFormat::Lower => matrix(MatrixFormat::Condensed(Triangle::Lower))?,
            InputFormat::Upper => matrix(MatrixFormat::Condensed(Triangle::Upper))?,
            InputFormat::Dipha => matrix(MatrixFormat::Dipha)?,
            InputFormat::Binary => matrix(MatrixFormat::Binary)?,
            InputFormat::Edges => self.graph(source, vertices, context)?,
            InputFormat::Image => self.images(source, &mut set.notes)?,
        };
        Ok(set)
    }

    fn clouds(&self, source: &Source, mut table: Table) -> Result<Vec<Item>> {
        if self.input.is_none() && table.resembles_distances() {
            bail!(
                "{}: this looks like a matrix of distances; add --input matrix if it is one, or \
                 --input points if its rows are points",
                source.name()
            );
        }
        let groups = std::mem::take(&mut table.groups);
        let cloud = table.into_cloud()?;
        if groups.is_empty() {
            return Ok(Item::whole(Data::Flag(lamph::Input::Points(cloud))));
        }
        let item = |lamph_io::Group { key, rows }| {
            let data = Data::Flag(lamph::Input::Points(cloud.select(rows.iter().copied())?));
            Ok(Item { part: group_names(key), data, rows: Some(rows) })
        };
        groups.into_iter().map(item).collect()
    }

    fn stacked_clouds(&self, source: &Source) -> Result<Vec<Item>> {
        let array = read_npy(source)?;
        let (Some(InputFormat::Points), &[_, _, dim]) = (self.input, &array.shape[..]) else {
            bail!(
                "{}: the array has shape {:?}; --stack needs --input points for (clouds, points, \
                 coordinates), or --input image for (images, rows, columns)",
                source.name(),
                array.shape
            );
        };
        let item = |(part, slice): (Vec<String>, Array)| {
            let points = PointCloud::new(slice.values, dim).map_err(|error| {
                anyhow::Error::new(error).context(format!("{}, cloud {}", source.name(), part[0]))
            })?;
            Ok(Item { part, data: Data::Flag(lamph::Input::Points(points)), rows: None })
        };
        unstack(source, &array)?.map(item).collect()
    }

    fn images(&self, source: &Source, notes: &mut Vec<String>) -> Result<Vec<Item>> {
        if source.content() != Content::Plain {
            self.table.refuse_columns("an image")?;
        }
        let array = read_image(source, &self.table.options())?;
        if self.stack {
            let item =
                |(part, image): (_, Array)| Item { part, data: Data::Image(image), rows: None };
            return Ok(unstack(source, &array)?.map(item).collect());
        } else if array.shape.len() == 3 {
            notes.push(format!(
                "{} is read as one volume; for a diagram a slice add --stack",
                source.name()
            ));
        }
        Ok(Item::whole(Data::Image(array)))
    }

    fn matrix(
        &self,
        source: &Source,
        format: MatrixFormat,
        vertices: Option<&[f64]>,
    ) -> Result<Vec<Item>> {
        let matrix = read_matrix(source, format, &self.table.options())?;
        let distances = matrix.into_distances()?;
        let input = lamph::Input::Matrix(distances, vertices.map(<[f64]>::to_vec));
        Ok(Item::whole(Data::Flag(input)))
    }

    fn graph(
        &self,
        source: &Source,
        vertices: Option<&[f64]>,
        context: &Context,
    ) -> Result<Vec<Item>> {
        let graph = read_edges(source, &self.table.options())?;
        let size = self.vertices.or(vertices.map(<[f64]>::len)).unwrap_or(graph.vertices);
        let list = graph.into_edge_list(Some(size), vertices, context)?;
        Ok(Item::whole(Data::Flag(lamph::Input::Edges(list))))
    }
}

/// The slices along the first axis, each named by its index, padded so that names sort in order.
fn unstack(source: &Source, array: &Array) -> Result<impl Iterator<Item = (Vec<String>, Array)>> {
    let (&[count, _, _, ..], false) = (&array.shape[..], array.values.is_empty()) else {
        bail!("{}: the shape {:?} is not a stack; leave out --stack", source.name(), array.shape);
    };
    let digits = (count - 1).to_string().len();
    Ok(array.values.chunks(array.values.len() / count).enumerate().map(move |(index, values)| {
        let slice = Array { shape: array.shape[1..].to_vec(), values: values.to_vec() };
        (vec![format!("{index:0digits$}")], slice)
    }))
}

pub(crate) fn group_names(key: Vec<String>) -> Vec<String> {
    key.into_iter().map(|name| if name.is_empty() { "(blank)".into() } else { name }).collect()
}

pub(crate) fn units_note(source: &Source, table: &Table) -> Option<String> {
    table
        .units_line
        .map(|line| format!("{}, line {line}: taken for units, not a point", source.name()))
}
