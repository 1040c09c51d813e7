//! `lamph plot`

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lamph::vectorization::Summary;
use lamph::{Comparison, Computed, Context, InputKind, Model};
use lamph_io::{
    MatrixFormat, NamedFile, Search, Source, TableOptions, label, read_matrix, read_points,
};
use lamph_plot::{Figure, Scatter};

use crate::collection::CheckArguments;
use crate::console::{Console, Usage, refuse_given};
use crate::filter::FilterArguments;
use crate::output::{FigureFormat, Writer, is_for_a_person};
use crate::summary::{self, SummaryArguments};
use crate::table::TableArguments;
use crate::{dataset, inputs};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Diagram,
    Barcode,
    Summary(Summary),
    Points,
    Filter,
    Matrix,
    Mds,
    Recall,
}

/// The kinds other than the summaries, with their names and their help.
const KINDS: [(Kind, &str, &str); 7] = [
    (Kind::Diagram, "diagram", "A diagram, as points (birth, death)"),
    (Kind::Barcode, "barcode", "A diagram, as bars"),
    (Kind::Points, "points", "A table of points, coloured by --group-by"),
    (Kind::Filter, "filter", "A table of points, over a heat map of their filter function"),
    (Kind::Matrix, "matrix", "A matrix of distances, as colours"),
    (Kind::Mds, "mds", "A matrix of distances, as a map by classical MDS, coloured by label"),
    (Kind::Recall, "recall", "The table that `lamph recall` writes"),
];

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let own = KINDS.iter().map(|(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(own.chain(summary::choices())).try_map(|name| {
        match KINDS.iter().find(|(_, own, _)| *own == name) {
            Some(&(kind, ..)) => Ok(kind),
            None => name.parse().map(Kind::Summary),
        }
    })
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
    /// What to draw: a diagram or one of its summaries, points, distances or recall
    #[arg(long, value_parser = kinds(), default_value = "diagram")]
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
    #[arg(long, help = format!(
        "The homology dimension of a summary [default: {}]", Comparison::DEFAULT_DIM
    ))]
    dim: Option<usize>,
    /// Vouch that a file with no record of its settings was computed up to this dimension
    #[arg(long, value_name = "DIM")]
    assume_max_dim: Option<usize>,
    #[command(flatten)]
    summary: SummaryArguments,
    #[command(flatten)]
    table: TableArguments,
    #[command(flatten)]
    filter: FilterArguments,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.validate()?;
        let by_extension =
            || self.output.as_deref().map_or(Ok(FigureFormat::Svg), FigureFormat::of);
        let format = self.format.map_or_else(by_extension, Ok)?;
        let file = self.file.display();
        ensure!(!self.file.is_dir(), "{file} is a folder; give one of its files");
        let search = Search { extensions: &[], is_unsure: false, skip: &[] };
        let files = inputs::find(std::slice::from_ref(&self.file), &search, console)?;
        let writer = Writer::new(&files, console);
        writer.check(&self.output)?;
        let source = || files[0].open(&console.context);
        let mut figure = match self.kind {
            Kind::Diagram => lamph_plot::diagram(&self.diagram(&files, console)?[0].diagram),
            Kind::Barcode => lamph_plot::barcode(&self.diagram(&files, console)?[0].diagram),
            Kind::Summary(kind) => self.summary(kind, &files, console)?,
            Kind::Points | Kind::Filter => self.points(&source()?, console)?,
            Kind::Matrix | Kind::Mds => self.distances(&source()?, &console.context)?,
            Kind::Recall => recall(&source()?)?,
        };
        if let Some(title) = &self.title {
            figure = figure.with_title(title);
        }
        let bytes = format.render(&figure)?;
        writer.write(self.output.as_deref(), |out| out.write_all(&bytes))
    }

    fn validate(&self) -> Result<(), Usage> {
        const SUBJECT: &str = "this --kind of figure";
        if is_for_a_person(self.output.as_deref()) {
            return Err(Usage("name the figure with -o, such as -o figure.svg".into()));
        } else if !matches!(self.kind, Kind::Summary(_)) {
            refuse_given(self.dim.map(|_| "dim"), SUBJECT)?;
            refuse_given(self.assume_max_dim.map(|_| "assume_max_dim"), SUBJECT)?;
            self.summary.refuse(SUBJECT)?;
        }
        match self.kind {
            Kind::Filter => Ok(()),
            Kind::Points => self.filter.refuse(SUBJECT),
            _ => self.filter.refuse(SUBJECT).and(self.table.refuse_columns(SUBJECT)),
        }
    }

    fn dim(&self) -> usize {
        self.dim.unwrap_or(Comparison::DEFAULT_DIM)
    }

    fn checks(&self) -> CheckArguments {
        CheckArguments { assume_max_dim: self.assume_max_dim, ..CheckArguments::default() }
    }

    fn diagram(&self, files: &[NamedFile], console: &Console) -> Result<[Computed; 1]> {
        match self.checks().read(files, &[self.dim()], console)?.try_into() {
            Ok(one) => Ok(one),
            Err::<_, Vec<_>>(all) => {
                bail!("{}: holds {} diagrams; give one", self.file.display(), all.len())
            }
        }
    }

    fn summary(&self, kind: Summary, files: &[NamedFile], console: &Console) -> Result<Figure> {
        let summary = self.summary.summary(kind)?;
        let diagram = self.diagram(files, console)?;
        let model = Model::fit(summary, &diagram, &self.checks().comparison(&[self.dim()]))?;
        let vectors = model.transform(&diagram, false, &console.context)?;
        Ok(lamph_plot::summary(&model.parts[0].summary, vectors[0].as_slice())?)
    }

    fn points(&self, source: &Source, console: &Console) -> Result<Figure> {
        let mut table = read_points(source, &self.table.options())?;
        if let Some(note) = dataset::units_note(source, &table) {
            console.note(note);
        }
        let mut labels =
            vec![String::new(); if table.groups.is_empty() { 0 } else { table.rows() }];
        for group in std::mem::take(&mut table.groups) {
            let label = dataset::group_names(group.key).join(", ");
            for row in group.rows {
                labels[row].clone_from(&label);
            }
        }
        let columns = table.columns.clone();
        let points = table.into_cloud()?;
        let axes = [0, 1].map(|axis| columns.get(axis).map_or("", String::as_str));
        let scatter = Scatter { axes, labels: &labels, ..Scatter::new(&points) };
        if self.kind == Kind::Filter {
            let settings =
                self.filter.parameters().settings(InputKind::Points).map_err(Usage::of)?;
            let filter = settings.filter_for(InputKind::Points);
            let draw = || -> Result<Figure> {
                let nodes = scatter.grid()?;
                let function = filter.function(&points, &console.context)?;
                let values = function.evaluate(&nodes, &console.context)?;
                Ok(scatter.draw_over(&values, &format!("Filter function ({filter})"))?)
            };
            return draw().context(source.name().to_owned());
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
    let columns = vec!["k".into(), "recall".into()];
    let group_by = vec!["summary".into()];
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
