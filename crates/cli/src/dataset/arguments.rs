//! The options that say what the files hold.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lamph::InputKind;
use lamph_io::{Numbering, TableOptions};

use crate::console::{Usage, refuse_unused};
use crate::inputs::{IMAGES, TABLES};
use crate::table::TableArguments;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum InputFormat {
    /// A table with a point a row, a .npy array, or an OFF or XYZ file
    Points,
    /// A square matrix of distances
    Matrix,
    /// Distances d10, d20, d21, d30, …
    Lower,
    /// Distances d01, d02, …, d12, …, as pdist gives them
    Upper,
    /// Rows of two vertices and a value
    Edges,
    /// Rows of the vertices of a simplex and its value
    Complex,
    /// DIPHA's distance matrix
    Dipha,
    /// The order of lower, as little-endian 32-bit floats
    Binary,
    /// A PNG, JPEG or TIFF file, a .npy array or a table of pixels
    Image,
}

impl InputFormat {
    /// What the extensions of Ripser's files stand for.
    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "distance_matrix" => Some(Self::Matrix),
            "lower_distance_matrix" => Some(Self::Lower),
            "upper_distance_matrix" => Some(Self::Upper),
            _ => None,
        }
    }

    pub(crate) fn kind(self) -> InputKind {
        match self {
            Self::Points => InputKind::Points,
            Self::Matrix | Self::Lower | Self::Upper | Self::Dipha | Self::Binary => {
                InputKind::Matrix
            }
            Self::Edges => InputKind::Edges,
            Self::Complex => InputKind::Complex,
            Self::Image => InputKind::Image,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum NumberingName {
    #[value(name = "from-0")]
    FromZero,
    #[value(name = "from-1")]
    FromOne,
    Names,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub(crate) struct DataArguments {
    /// What the files hold [default: points, or image for an image file]
    #[arg(long, value_name = "KIND")]
    pub(crate) input: Option<InputFormat>,
    #[command(flatten)]
    pub(crate) table: TableArguments,
    /// The first axis of an array, or the pages of a TIFF, are separate clouds or images
    #[arg(long, conflicts_with_all = ["columns", "group_by", "keep"])]
    pub(super) stack: bool,
    /// Pass over the groups and files that have fewer points than this
    #[arg(long, value_name = "N")]
    pub(crate) min_points: Option<usize>,
    /// Edge list: how it calls the vertices [default: from 0, or by their names]
    #[arg(long)]
    numbering: Option<NumberingName>,
    /// Edge list: the number of vertices [default: one more than the largest]
    #[arg(long, value_name = "N")]
    pub(super) vertices: Option<usize>,
    /// Matrix or edge list: a file with the value at which each vertex appears [default: 0]
    #[arg(long, value_name = "FILE")]
    pub(crate) vertex_values: Option<PathBuf>,
}

impl DataArguments {
    /// Fails if an option does not go with the kind of input.
    pub(crate) fn validate(&self) -> Result<(), Usage> {
        let kind = self.input.unwrap_or(InputFormat::Points);
        let [points, image, edges] = [InputFormat::Points, InputFormat::Image, InputFormat::Edges]
            .map(|other| kind == other);
        let has_pairs = matches!(kind.kind(), InputKind::Matrix | InputKind::Edges);
        let given = [
            ("columns", !(self.table.columns.is_empty() || points || edges || image)),
            ("group-by", !self.table.group_by.is_empty() && !points),
            ("where", !(self.table.keep.is_empty() || points || edges || image)),
            ("pool", self.table.pool && !points),
            ("min-points", self.min_points.is_some() && !points),
            ("numbering", self.numbering.is_some() && !edges),
            ("stack", self.stack && !(points || image)),
            ("vertices", self.vertices.is_some() && !edges),
            ("vertex-values", self.vertex_values.is_some() && !has_pairs),
        ];
        refuse_unused(&given, "this kind of --input")
    }

    pub(super) fn options(&self) -> TableOptions {
        let numbering = self.numbering.map(|name| match name {
            NumberingName::FromZero => Numbering::FromZero,
            NumberingName::FromOne => Numbering::FromOne,
            NumberingName::Names => Numbering::Names,
        });
        TableOptions { numbering, ..self.table.options() }
    }

    /// Whether one file gives several diagrams.
    pub(crate) fn splits(&self) -> bool {
        self.stack || self.has_groups()
    }

    pub(crate) fn has_groups(&self) -> bool {
        !self.table.group_by.is_empty()
    }

    /// The extensions to look for in folders.
    pub(crate) fn extensions(&self) -> &'static [&'static [&'static str]] {
        const MATRICES: &[&str] = &[
            "csv",
            "tsv",
            "txt",
            "dat",
            "npy",
            "xlsx",
            "distance_matrix",
            "lower_distance_matrix",
            "upper_distance_matrix",
        ];
        match self.input {
            None => &[TABLES, IMAGES],
            Some(InputFormat::Points | InputFormat::Edges | InputFormat::Complex) => &[TABLES],
            Some(InputFormat::Image) => &[IMAGES, TABLES],
            Some(InputFormat::Matrix | InputFormat::Lower | InputFormat::Upper) => &[MATRICES],
            Some(InputFormat::Dipha) => &[&["dipha", "complex", "bin"]],
            Some(InputFormat::Binary) => &[&["bin", "dat"]],
        }
    }
}
