//! The files that lamph reads and writes.
//!
//! A reader takes a [`Source`], which is bytes with a name, and returns plain data: values, a
//! shape, and the line that each row came from. It accepts a file as people save it (any common
//! separator, decimal commas, titles, index columns), and where two readings are possible it returns
//! an [`Error`] that names the file, the line, the cause and, in backticks, the field of
//! [`TableOptions`] or the kind of input that settles it.
//!
//! A reader checks only the form of a file. [`Table::into_cloud`], [`Matrix::into_distances`] and
//! [`Edges::into_edge_list`] go on to the validated types, and trace a bad value to its line.
//! Sizes are bounded by [`limits`] and by the memory budget of the context.
//!
//! Diagrams keep their settings: in the file if it is JSON or binary, and otherwise in the record of a
//! [`Folder`]. [`read_collection`] reads files and folders of them, and [`save_diagrams`] writes them.
//!
//! Writers take a stream, such as the one of [`write_atomically`], and give every number in its
//! shortest form that reads back exactly.
//!
//! ```
//! use lamph_io::{Source, TableOptions, read_points};
//!
//! let source = Source::new("cells.csv", "Slide 4\n\nid;X;Y;type\n1;0,5;2;CD8\n2;3;4,25;CD68\n");
//! let cells = read_points(&source, &TableOptions::default())?;
//! assert_eq!(cells.columns, ["X", "Y"]);
//! assert_eq!(cells.values, [0.5, 2.0, 3.0, 4.25]);
//! assert_eq!(cells.lines.get(1), Some(5));
//! assert_eq!(cells.into_cloud()?.len(), 2);
//! # Ok::<(), lamph_io::Error>(())
//! ```

mod collection;
mod complex;
mod content;
mod csv;
mod diagram;
mod edges;
mod error;
mod find;
mod folder;
mod image;
pub mod limits;
mod lines;
mod matrix;
mod metadata;
mod model;
mod names;
mod npy;
mod off;
mod output;
mod record;
mod source;
mod table;
mod text;
mod workbook;
mod xyz;

pub use collection::{Collection, ReadOptions, read_collection};
pub use complex::read_complex;
pub use content::Content;
pub use csv::write_row;
pub use diagram::{DiagramFormat, read_diagrams, write_diagram, write_named};
pub use edges::{Edges, read_edges};
pub use error::{Cause, Error};
pub use find::{Listing, NamedFile, Search, extension, find_files};
pub use folder::{Folder, save_diagram, save_diagrams};
pub use image::{read_image, read_image_stack};
pub use lamph_filtrations::{self as filtrations, EdgeList, SimplicialComplex};
pub use lamph_geometry::{self as geometry, DistanceMatrix, PointCloud};
pub use lamph_persistence::{self as persistence, Bar, Diagram};
pub use lamph_pipeline::{self as pipeline, Computed};
pub use lamph_runtime::{self as runtime, Context, Halt, MayHalt};
pub use lines::Lines;
pub use matrix::{Matrix, MatrixFormat, Triangle, read_matrix, resembles_matrix};
pub use metadata::{Identity, Metadata, read_metadata};
pub use model::{read_model, write_model};
pub use names::{ItemName, label, safe_file_name};
pub use npy::{Array, read_npy, write_npy};
pub use output::{Destination, write_atomically, write_buffered};
pub use record::update_record;
pub use source::Source;
pub use table::{
    Column, ColumnKind, Condition, Coordinate, Group, Lookalike, Numbering, Table, TableOptions,
    choose_coordinates, read_points,
};
pub use text::{Decimal, Delimiter, UnknownMark};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
