//! `lamph plot`

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, ValueEnum};
use lamph::vectorization::Vectorizer;
use lamph::{Context, Diagram};
use lamph_io::{MatrixFormat, Source, TableOptions, read_diagrams, read_matrix, read_points};
use lamph_plot::{Figure, Scatter};

use crate::console::{Console, Usage, refuse_unused};
use crate::dataset;
use crate::filter::FilterArguments;
use crate::inputs::{Input, label};
use crate::output::{FigureFormat, Writer, is_for_a_person};
use crate::summary::{SummaryArguments, SummaryKind};
use crate::table::TableArguments;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// A diagram, as points (birth, death)
    Diagram,
    /// A diagram, as bars
    Barcode,
    /// A diagram's Betti curve
    Betti,
    /// A diagram's landscape
    Landscape,
    /// A diagram's silhouette
    Silhouette,
    /// A diagram's entropy
    Entropy,
    /// A diagram's persistence image
    Image,
    /// A diagram's histogram
    Histogram,
    /// A table of points, coloured by --group-by
    Points,
    /// A table of points, over a heat map of their filter function
    Filter,
    /// A matrix of distances, as colours
    Matrix,
    /// A matrix of distances, as a map by classical MDS, coloured by label
    Mds,
    /// The table that `lamph recall` writes
    Recall,
}

/// Draw a diagram, its summary, points, distances or recall curves
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph plot diagrams/CD8/a.csv --kind barcode -o a.png
  lamph plot slide.csv --kind points --group-by Celltype -o slide.svg
  lamph plot distances.csv --kind mds -o map.svg")]
pub(crate) struct Arguments {
    /// The file to draw; - is standard input
    file: PathBuf,
    /// What to draw
    #[arg(long, default_value = "diagram")]
    kind: Kind,
    /// The figure to write, .svg or .png [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the file's extension; otherwise svg]
    #[arg(long)]
    format: Option<FigureFormat>,
    /// A line of text above the figure
    #[arg(long)]
    title: Option<String>,
    /// The homology dimension of a summary [default: 1]
    #[arg(long)]
    dim: Option<usize>,
    #[command(flatten)]
    summary: SummaryArguments,
    #[command(flatten)]
    table: TableArguments,
    #[command(flatten)]
    filter: FilterArguments,
}

impl Kind {
    fn summary(self) -> Option<SummaryKind> {
        match self {
            Self::Betti => Some(SummaryKind::Betti),
            Self::Landscape => Some(SummaryKind::Landscape),
            Self::Silhouette => Some(SummaryKind::Silhouette),
            Self::Entropy => Some(SummaryKind::Entropy),
            Self::Image => Some(SummaryKind::Image),
            Self::Histogram => Some(SummaryKind::Histogram),
            _ => None,
        }
    }
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.validate()?;
        let by_extension =
            || self.output.as_deref().map_or(Ok(FigureFormat::Svg), FigureFormat::of);
        let format = self.format.map_or_else(by_extension, Ok)?;
        let input = Input { path: self.file.clone(), name: PathBuf::new() };
        let writer = Writer::new([&input], console);
        writer.check(&self.output)?;
        let source = input.open(&console.context)?;
        let figure = match self.kind {
            Kind::Points | Kind::Filter => self.points(&source, console)?,
            Kind::Matrix | Kind::Mds => self.distances(&source, &console.context)?,
            Kind::Recall => recall(&source)?,
            _ => self.bars(&source)?,
        };
        let figure = self.title.iter().fold(figure, |figure, title| figure.with_title(title));
        let bytes = format.render(&figure)?;
        writer.write(self.output.as_deref(), |out| out.write_all(&bytes))
    }

    fn validate(&self) -> Result<(), Usage> {
        const SUBJECT: &str = "this --kind of figure";
        if is_for_a_person(self.output.as_deref()) {
            return Err(Usage("name the figure with -o, such as -o figure.svg".into()));
        } else if self.kind.summary().is_none() {
            refuse_unused(&[("dim", self.dim.is_some())], SUBJECT)?;
            self.summary.refuse(SUBJECT)?;
        }
        match self.kind {
            Kind::Filter => Ok(()),
            Kind::Points => self.filter.refuse(SUBJECT),
            _ => self.filter.refuse(SUBJECT).and(self.table.refuse_columns(SUBJECT)),
        }
    }

    fn bars(&self, source: &Source) -> Result<Figure> {
        let dim = self.dim.unwrap_or(1);
        let diagram: Diagram = match <[_; 1]>::try_from(read_diagrams(source, dim)?) {
            Ok([record]) => record.diagram,
            Err(all) => bail!("{}: holds {} diagrams; give one", source.name(), all.len()),
        };
        Ok(match self.kind.summary() {
            Some(kind) => {
                let bars = diagram.get(dim).unwrap_or_default();
                let vectorizer = Vectorizer::fit(self.summary.summary(kind)?, &[bars])?;
                lamph_plot::summary(&vectorizer, vectorizer.apply(bars)?.as_slice())?
            }
            None if self.kind == Kind::Barcode => lamph_plot::barcode(&diagram),
            None => lamph_plot::diagram(&diagram),
        })
    }

    fn points(&self, source: &Source, console: &Console) -> Result<Figure> {
        let mut table = read_points(source, &self.table.options())?;
        dataset::units_note(source, &table).iter().for_each(|note| console.note(note));
        let mut labels =
            vec![String::new(); if table.groups.is_empty() { 0 } else { table.rows() }];
        for group in std::mem::take(&mut table.groups) {
            let label = dataset::group_names(group.key).join(", ");
            group.rows.iter().for_each(|&row| labels[row].clone_from(&label));
        }
        let columns = table.columns.clone();
        let points = table.into_cloud()?;
        let axes = [0, 1].map(|axis| columns.get(axis).map_or("", String::as_str));
        let scatter = Scatter { axes, labels: &labels, ..Scatter::new(&points) };
        if self.kind == Kind::Filter {
            let filter = self.filter.filter(true)?.unwrap_or_default();
            return scatter
                .draw_with_function(filter, &console.context)
                .context(source.name().to_owned());
        } else if points.dim() > 2 {
            console.note(format_args!(
                "showing 2 of {} columns; choose others with --columns",
                points.dim()
            ));
        }
        Ok(scatter.draw()?)
    }

    fn distances(&self, source: &Source, context: &Context) -> Result<Figure> {
        let mut matrix = read_matrix(source, MatrixFormat::Square, &self.table.options())?;
        let size = matrix.size;
        let names = std::mem::take(&mut matrix.names);
        let distances = matrix.into_distances()?;
        let mut labels: Vec<_> = names.iter().map(|name| label(name).to_owned()).collect();
        if labels.iter().all(String::is_empty) {
            labels.clear();
        }
        labels
            .iter_mut()
            .filter(|label| label.is_empty())
            .for_each(|label| *label = "(none)".into());
        let figure = match self.kind {
            Kind::Mds => lamph_plot::mds_map(&distances, &labels, context),
            _ if size > 30 && !labels.is_empty() => {
                lamph_plot::distance_matrix(&distances, &labels, context)
            }
            _ => lamph_plot::distance_matrix(&distances, &names, context),
        };
        figure.context(source.name().to_owned())
    }
}

fn recall(source: &Source) -> Result<Figure> {
    let (columns, group_by) = (vec!["k".into(), "recall".into()], vec!["summary".into()]);
    let mut table =
        read_points(source, &TableOptions { columns, group_by, ..TableOptions::default() })
            .context("--kind recall needs the table that `lamph recall` writes")?;
    table.groups.sort_by_key(|group| group.rows[0]);
    let column =
        |rows: &[usize], at: usize| rows.iter().map(|&row| table.row(row)[at]).collect::<Vec<_>>();
    let ks = column(&table.groups[0].rows, 0);
    let same_ks = table.groups.iter().all(|group| column(&group.rows, 0) == ks);
    ensure!(same_ks, "{}: every summary must have the same values of k", source.name());
    let curves: Vec<_> =
        table.groups.iter().map(|group| (&group.key[0], column(&group.rows, 1))).collect();
    let ks: Vec<_> = ks.iter().map(|&k| k as usize).collect();
    let curves = curves.iter().map(|(name, curve)| (name.as_str(), &curve[..]));
    Ok(lamph_plot::recall_curves(&ks, curves)?)
}
