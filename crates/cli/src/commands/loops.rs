//! `lamph loops`

use std::io::{self, Write};
use std::iter::{once, repeat_n};
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use lamph::{LoopOptions, Loops, PointCloud};
use lamph_io::{NamedFile, Search, write_row};
use lamph_plot::{Figure, Outline, Scatter};
use serde_json::json;

use crate::console::{ColumnNotes, Console, Usage, brief, count, tabulate};
use crate::dataset::{Data, DataArguments, InputFormat, NONE_LEFT, NotPoints};
use crate::inputs::{self, TABLES, extension};
use crate::output::{Figures, Writer, is_for_a_person};

/// Find the loops that chance does not explain, and where they are
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph loops cells.csv --plot loops.svg
  lamph loops slide.csv --group-by Celltype -o loops.json --plot figures/")]
pub(crate) struct Arguments {
    /// Files of points, or folders of them [default: standard input]
    paths: Vec<PathBuf>,
    /// The largest p-value to report
    #[arg(long, default_value_t = LoopOptions::default().level, value_name = "P")]
    level: f64,
    /// Decides the partitions and the simulated clouds
    #[arg(long, default_value_t = LoopOptions::default().seed)]
    seed: u64,
    /// Search among this many landmarks [default: 2000 above 6000 points]
    #[arg(long, value_name = "M")]
    landmarks: Option<usize>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// [default: by the file's extension; a summary on a terminal; otherwise csv]
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// Draw the loops on the points: a .svg or .png file, or a folder for several clouds
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    data: DataArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A few lines for a person
    Summary,
    /// A row for each loop
    Csv,
    /// With the settings
    Json,
}

/// The loops of one cloud, whose outlines are rows of its file.
struct Found {
    name: String,
    result: Loops,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.data.validate()?;
        let format = self.format()?;
        let places: Vec<_> = self.output.iter().chain(&self.plot).map(PathBuf::as_path).collect();
        let inputs = inputs::find(
            &self.paths,
            &Search { extensions: &[TABLES], is_unsure: false, skip: &places },
            console,
        )?;
        let names: Vec<_> = inputs.iter().map(|input| input.name_of(&[], false)).collect();
        inputs::check_distinct(names.iter().map(|name| name.text()))?;
        let writer = Writer::new(&inputs, console);
        writer.check(self.output.iter().chain(&self.plot))?;
        let one_file = inputs::is_one_file(&self.paths);
        let several = !one_file || self.data.splits();
        let figures = self.plot.as_deref().map(|path| Figures::new(path, several)).transpose()?;
        let plot = figures.as_ref().map(|figures| (figures, &writer));
        let mut found = Vec::new();
        let mut columns = ColumnNotes::default();
        for input in &inputs {
            match self.file(input, one_file, plot, console, &mut columns, &mut found) {
                Err(error) if !one_file => console.fail(&error),
                outcome => outcome?,
            }
        }
        ensure!(!found.is_empty() || console.has_failures(), NONE_LEFT);
        writer.write(self.output.as_deref(), |out| match format {
            Format::Summary => write_summary(out, &found, self.level),
            Format::Csv => write_csv(out, &found, several),
            Format::Json => self.write_json(out, &found),
        })
    }

    fn format(&self) -> Result<Format, Usage> {
        match (self.format, self.output.as_deref().map(extension).as_deref()) {
            (Some(format), _) => Ok(format),
            (None, Some("json")) => Ok(Format::Json),
            (None, None) if is_for_a_person(None) => Ok(Format::Summary),
            (None, None | Some("csv" | "txt" | "")) => Ok(Format::Csv),
            (None, Some(other)) => {
                Err(Usage(format!("loops are written as .csv or .json, not .{other}")))
            }
        }
    }

    fn file(
        &self,
        input: &NamedFile,
        one_file: bool,
        plot: Option<(&Figures, &Writer)>,
        console: &Console,
        columns: &mut ColumnNotes,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        let source = input.open(&console.context)?;
        let set = self.data.read(&source, None, &console.context).map_err(|error| {
            let Some((what, _)) = error.downcast_ref().map(NotPoints::other) else { return error };
            anyhow!(
                "{}: this looks like {what}, and loops are found among points; use diagram if it \
                 is one, or add --input points if its rows are points",
                source.name()
            )
        })?;
        if set.format != InputFormat::Points {
            bail!(Usage(format!(
                "{}: loops are found among points; for other input use diagram",
                set.file
            )));
        }
        columns.tell(&set.columns, &input.path, console);
        for note in &set.notes {
            console.note(note);
        }
        let options = LoopOptions { level: self.level, seed: self.seed, landmarks: self.landmarks };
        for item in &set.items {
            let Data::Flag(lamph::Input::Points(points)) = &item.data else { continue };
            let path = input.name_of(&item.part, one_file);
            let name = path.text().to_owned();
            let mut result =
                lamph::loops(points, &options, &console.context).with_context(|| name.clone())?;
            if let Some(landmarks) = result.landmarks {
                console.note(format_args!(
                    "{name}: searched {landmarks} landmarks of its {} points",
                    points.len()
                ));
            }
            if let Some((figures, writer)) = plot {
                figures.write(&path, draw(points, &set.columns, &result)?, writer)?;
            }
            if let Some(rows) = &item.rows {
                result
                    .loops
                    .iter_mut()
                    .flat_map(|one| &mut one.rows)
                    .for_each(|row| *row = rows[*row]);
            }
            found.push(Found { name, result });
        }
        Ok(())
    }

    fn write_json(&self, out: &mut dyn Write, found: &[Found]) -> io::Result<()> {
        let cloud = |found: &Found| {
            let Loops { loops, landmarks, .. } = &found.result;
            json!({"name": found.name, "landmarks": landmarks, "loops": loops})
        };
        let clouds: Vec<_> = found.iter().map(cloud).collect();
        let settings = json!({"level": self.level, "seed": self.seed});
        writeln!(
            out,
            "{}",
            json!({"lamph": env!("CARGO_PKG_VERSION"), "settings": settings, "clouds": clouds})
        )
    }
}

fn draw(points: &PointCloud, columns: &[String], found: &Loops) -> Result<Figure> {
    let outline = |(number, one): (usize, &lamph::Loop)| Outline {
        name: format!("{number}: p = {:.0e}", one.p_value),
        rows: one.rows.clone(),
    };
    let outlines: Vec<_> = (1..).zip(&found.loops).map(outline).collect();
    let axis = |index: usize, default| columns.get(index).map_or(default, String::as_str);
    Ok(Scatter { outlines: &outlines, axes: [axis(0, "x"), axis(1, "y")], ..Scatter::new(points) }
        .draw()?)
}

fn numbered(found: &[Found]) -> impl Iterator<Item = (&str, u32, &lamph::Loop)> {
    found.iter().flat_map(|cloud| {
        (1..).zip(&cloud.result.loops).map(|(number, one)| (&*cloud.name, number, one))
    })
}

/// Among `several` clouds, one with no loop has a row with only its name.
fn write_csv(out: &mut dyn Write, found: &[Found], several: bool) -> io::Result<()> {
    let dim = numbered(found).map(|(_, _, one)| one.centre.len()).max().unwrap_or(2);
    let fixed = ["name", "rows", "loop", "birth", "death", "psi", "p_value"].map(String::from);
    let blanks = fixed.len() - 1 + dim;
    write_row(out, fixed.into_iter().chain((1..=dim).map(|axis| format!("centre_{axis}"))), [])?;
    for Found { name, result } in found {
        if several && result.loops.is_empty() {
            write_row(out, once(&**name).chain(repeat_n("", blanks)), [])?;
        }
        for (number, one) in (1_u32..).zip(&result.loops) {
            let rows = Vec::from_iter(one.rows.iter().map(usize::to_string)).join(" ");
            let numbers = [number.into(), one.birth, one.death, one.psi as f64, one.p_value];
            write_row(out, [name, &rows], numbers.into_iter().chain(one.centre.iter().copied()))?;
        }
    }
    Ok(())
}

fn write_summary(out: &mut dyn Write, found: &[Found], level: f64) -> io::Result<()> {
    writeln!(out, "{} with p ≤ {level}", count(numbered(found).count(), "loop"))?;
    let header = ["name", "centre", "p", "birth", "death", "ψ"].map(String::from).to_vec();
    let row = |(name, _, one): (&str, u32, &lamph::Loop)| {
        let centre = Vec::from_iter(one.centre.iter().map(|&x| brief(x))).join(", ");
        vec![
            name.into(),
            centre,
            format!("{:.0e}", one.p_value),
            brief(one.birth),
            brief(one.death),
            one.psi.to_string(),
        ]
    };
    let header = numbered(found).next().map(|_| header);
    write!(out, "{}", tabulate(header.into_iter().chain(numbered(found).map(row)), 2))
}
