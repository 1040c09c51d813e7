//! `lamph loops`

mod report;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use lamph::{Input, LoopOptions, Loops, PointCloud};
use lamph_io::runtime::{BudgetVec, Purpose};
use lamph_io::{NamedFile, Search};
use lamph_plot::{Figure, Outline, Scatter};

use self::report::{Format, Found, Report};
use crate::console::{ColumnNotes, Console, Usage, refuse_unused};
use crate::dataset::{Data, DataArguments, Dataset, Item, NONE_LEFT, NotPoints};
use crate::inputs::{self, TABLES};
use crate::output::{Figures, Writer};

/// More groups than this are samples, not kinds of cell, and each would be a column for all the others.
const MOST_COUNTED: usize = 100;

/// Find the loops that chance does not explain, and where they are
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph loops cells.csv --plot loops.svg
  lamph loops slide.csv --group-by Celltype -o loops.json --plot figures/
  lamph loops slide.csv --group-by Celltype --null labels -o voids.geojson --pixel-size 0.25")]
pub(crate) struct Arguments {
    /// Files of points or of distances, or folders of them [default: standard input]
    paths: Vec<PathBuf>,
    /// The largest p-value to report, from 0.001
    #[arg(long, default_value_t = LoopOptions::default().level, value_name = "P")]
    level: f64,
    /// What a loop must be more than
    #[arg(long, default_value = "positions")]
    null: Null,
    #[arg(long, value_name = "M", help = format!(
        "Off the plane, search at most this many points [default: {}]", LoopOptions::LANDMARKS
    ))]
    landmarks: Option<usize>,
    /// Decides which points those are
    #[arg(long, default_value_t = LoopOptions::default().seed)]
    seed: u64,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// [default: by the file's extension; a summary on a terminal; otherwise csv]
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// GeoJSON: the width of a pixel in the units of the points, such as 0.25 for µm [default: 1]
    #[arg(long, value_name = "SIZE", help_heading = "Output")]
    pixel_size: Option<f64>,
    /// Draw the loops on the points: a .svg or .png file, or a folder for several clouds
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    data: DataArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Null {
    /// Points in chance positions, independent or in clusters
    #[value(alias = "uniform")]
    Positions,
    /// That, and shuffled labels of the last --group-by: other cells must be where these are missing
    Labels,
}

/// What is the same for every file.
struct Job<'a> {
    arguments: &'a Arguments,
    format: Format,
    one_file: bool,
    figures: Option<Figures<'a>>,
    writer: Writer<'a>,
    console: &'a Console,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let format = Format::choose(self.format, self.output.as_deref())?;
        self.validate(format)?;
        let places: Vec<_> = self.output.iter().chain(&self.plot).map(PathBuf::as_path).collect();
        let extensions = if self.data.input.is_some() { self.data.extensions() } else { &[TABLES] };
        let search = Search { extensions, is_unsure: false, skip: &places };
        let inputs = inputs::find(&self.paths, &search, console)?;
        let names: Vec<_> = inputs.iter().map(|input| input.name_of(&[], false)).collect();
        inputs::check_distinct(names.iter().map(|name| name.text()))?;
        let writer = Writer::new(&inputs, console);
        writer.check(self.output.iter().chain(&self.plot))?;
        let one_file = inputs::is_one_file(&self.paths);
        let several = !one_file || self.data.splits();
        let figures = self.plot.as_deref().map(|path| Figures::new(path, several)).transpose()?;
        let job = Job { arguments: &self, format, one_file, figures, writer, console };
        let mut clouds = Vec::new();
        let mut columns = ColumnNotes::default();
        for input in &inputs {
            match job.file(input, &mut columns, &mut clouds) {
                Err(error) if !one_file => console.fail(&error),
                outcome => outcome?,
            }
        }
        ensure!(!clouds.is_empty() || console.has_failures(), NONE_LEFT);
        let report = Report {
            clouds,
            several,
            options: self.options(),
            by_labels: self.null == Null::Labels,
            pixel_size: self.pixel_size.unwrap_or(1.0),
        };
        job.writer.write(self.output.as_deref(), |out| report.write(out, format))
    }

    fn options(&self) -> LoopOptions {
        LoopOptions { level: self.level, seed: self.seed, landmarks: self.landmarks }
    }

    fn validate(&self, format: Format) -> Result<(), Usage> {
        self.data.validate()?;
        refuse_unused(&[("vertex-values", self.data.vertex_values.is_some())], "loops")?;
        let has_no_pixels = self.pixel_size.is_some() && format != Format::Geojson;
        refuse_unused(&[("pixel-size", has_no_pixels)], "any output but .geojson")?;
        if let Some(size) = self.pixel_size.filter(|size| !(size.is_normal() && *size > 0.0)) {
            return Err(Usage(format!(
                "--pixel-size is {size}, but must be above 0, such as 0.25"
            )));
        }
        if self.null == Null::Labels && !self.data.has_groups() {
            return Err(Usage(
                "--null labels needs --group-by, with the column of cell types".into(),
            ));
        }
        Ok(())
    }
}

fn points_of(item: &Item) -> Option<&PointCloud> {
    if let Data::Flag(Input::Points(points)) = &item.data { Some(points) } else { None }
}

/// A group's values but the last: what it has in common with the other kinds of cell on its slide.
fn sample_of(item: &Item) -> &[String] {
    item.part.split_last().map_or(&[], |(_, sample)| sample)
}

impl Job<'_> {
    fn file(
        &self,
        input: &NamedFile,
        columns: &mut ColumnNotes,
        clouds: &mut Vec<Found>,
    ) -> Result<()> {
        let set = self.read(input)?;
        columns.tell(&set.columns, &input.path, self.console);
        for note in &set.notes {
            self.console.note(note);
        }
        let mut samples = HashMap::<_, Vec<_>>::new();
        for item in set.items.iter().filter(|_| self.arguments.data.has_groups()) {
            samples.entry(sample_of(item)).or_default().push(item);
        }
        for item in &set.items {
            let name = input.name_of(&item.part, self.one_file);
            let groups = samples.get(sample_of(item)).map_or(&[][..], Vec::as_slice);
            let mut found =
                self.cloud(name.text(), item, groups).context(name.text().to_owned())?;
            if let (Some(figures), Some(points)) = (&self.figures, points_of(item)) {
                figures.write(&name, draw(points, &set.columns, &found.result)?, &self.writer)?;
            }
            if let Some(rows) = &item.rows {
                let outlines = found.result.loops.iter_mut().flat_map(|one| &mut one.rows);
                outlines.for_each(|row| *row = rows[*row]);
            }
            clouds.push(found);
        }
        Ok(())
    }

    fn read(&self, input: &NamedFile) -> Result<Dataset> {
        let context = &self.console.context;
        let source = input.open(context)?;
        self.arguments.data.read(&source, None, context).map_err(|error| {
            match error.downcast_ref().filter(|question: &&NotPoints| question.is_of_pixels()) {
                None => error,
                Some(_) => anyhow!(
                    "{}: this looks like an image, which has no points to find loops among; use \
                     diagram if it is one, or add --input points if its rows are points",
                    source.name()
                ),
            }
        })
    }

    /// `groups` are those of its sample, itself among them.
    fn cloud(&self, name: &str, item: &Item, groups: &[&Item]) -> Result<Found> {
        let context = &self.console.context;
        let options = self.arguments.options();
        let planar = points_of(item).filter(|points| points.varying_axes().count() <= 2);
        if self.format == Format::Geojson && planar.is_none() {
            bail!(
                "GeoJSON is for points in the plane; choose two --columns, or write .csv or .json"
            );
        }
        let result = match &item.data {
            Data::Flag(Input::Points(points)) if self.arguments.null == Null::Labels => {
                lamph::loops_among(points, &self.others(item, groups, points.dim())?, &options, context)
            }
            Data::Flag(Input::Points(points)) => lamph::loops(points, &options, context),
            Data::Flag(Input::Matrix(matrix, _)) if self.figures.is_none() => {
                lamph::loops_from_matrix(matrix, &options, context)
            }
            Data::Flag(Input::Matrix(..)) => bail!(Usage("--plot needs points, not distances".into())),
            _ => bail!(Usage(
                "loops are found among points, or in a matrix of distances; for other input use diagram"
                    .into()
            )),
        }?;
        if let Some(landmarks) = result.landmarks {
            self.console
                .note(format_args!("{name}: searched {landmarks} of its points, as landmarks"));
        }
        let mut found = Found::new(name, result);
        let Some(points) = planar.filter(|_| !found.result.loops.is_empty()) else {
            return Ok(found);
        };
        found.trace(points);
        if groups.len() > MOST_COUNTED {
            self.console.note(format_args!(
                "{name}: the other groups are not counted inside its loops, as there are over {MOST_COUNTED}"
            ));
            return Ok(found);
        }
        for other in groups.iter().filter(|other| other.part != item.part) {
            if let (Some(label), Some(others)) = (other.part.last(), points_of(other)) {
                let counts = lamph::count_inside(points, &found.result.loops, others, context)?;
                found.inside.insert(label.clone(), counts);
            }
        }
        Ok(found)
    }

    /// The points of all the groups but one.
    fn others(&self, item: &Item, groups: &[&Item], dim: usize) -> Result<PointCloud> {
        const OTHERS: Purpose =
            Purpose { what: "the other cells", remedy: "keep fewer with --where" };
        let others = groups.iter().filter(|other| other.part != item.part);
        let coordinates =
            others.filter_map(|other| points_of(other)).flat_map(PointCloud::coordinates);
        let coordinates = BudgetVec::collect(coordinates.copied(), OTHERS, &self.console.context)?;
        ensure!(
            !coordinates.is_empty(),
            "there is no other group to shuffle labels with; name the column of cell types last in \
             --group-by, and keep the other types"
        );
        self.console.context.admit(size_of_val(&coordinates[..]), OTHERS)?;
        Ok(PointCloud::new(coordinates.into_vec(), dim)?)
    }
}

fn draw(points: &PointCloud, columns: &[String], found: &Loops) -> Result<Figure> {
    let outline = |(number, one): (usize, &lamph::Loop)| Outline {
        name: format!("{number}: p ≤ {}", one.p_value),
        rows: one.rows.clone(),
    };
    let outlines: Vec<_> = (1..).zip(&found.loops).map(outline).collect();
    let axis = |index: usize, default| columns.get(index).map_or(default, String::as_str);
    let axes = [axis(0, "x"), axis(1, "y")];
    Ok(Scatter { outlines: &outlines, numbered: true, axes, ..Scatter::new(points) }.draw()?)
}
