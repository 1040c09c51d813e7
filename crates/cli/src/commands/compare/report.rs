//! A verdict, written out.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use lamph::Verdict;
use lamph_io::write_row;

use crate::console::{Usage, printable};
use crate::inputs::extension;
use crate::output::{FigureFormat, Writer, names_a_file};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArguments {
    /// Write the tests to a .csv file, everything to .json, or the summary to .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the file's extension; otherwise summary]
    #[arg(long)]
    format: Option<Format>,
    /// Write each group's curves and bands to a .csv file
    #[arg(long, value_name = "FILE")]
    curves: Option<PathBuf>,
    /// Draw the curves and a map of the clouds: a .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// A few lines for a person
    Summary,
    /// A row for the test of all the groups, and one for each pair
    Csv,
    /// Everything
    Json,
}

impl OutputArguments {
    pub(super) fn places(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.curves).chain(&self.plot)
    }

    /// That of the main output. The others are checked too, before any work is done.
    pub(super) fn format(&self) -> Result<Format, Usage> {
        self.plot.as_deref().map(FigureFormat::of).transpose()?;
        if let Some(other) =
            self.curves.as_deref().map(extension).filter(|own| !["csv", ""].contains(&&**own))
        {
            return Err(Usage(format!("the curves are written as .csv, not .{other}")));
        }
        match (self.format, self.output.as_deref().map(extension).as_deref()) {
            (Some(format), _) => Ok(format),
            (None, Some("json")) => Ok(Format::Json),
            (None, Some("csv")) => Ok(Format::Csv),
            (None, None | Some("txt" | "")) => Ok(Format::Summary),
            (None, Some(other)) => Err(Usage(format!(
                "a comparison is written as .csv, .json or .txt, not .{other}; for a figure use --plot"
            ))),
        }
    }

    /// The summary then goes there, as a table would not say that clouds were left out.
    fn leaves_stdout_free(&self) -> bool {
        self.output.is_some() && self.places().all(|path| names_a_file(path))
    }

    pub(super) fn shows_summary(&self, format: Format) -> bool {
        format == Format::Summary || self.leaves_stdout_free()
    }

    pub(super) fn write(&self, verdict: &Verdict, format: Format, writer: &Writer) -> Result<()> {
        writer.write(self.output.as_deref(), |out| match format {
            Format::Summary => summary(out, verdict),
            Format::Csv => tests(out, verdict),
            Format::Json => writeln!(out, "{}", serde_json::to_string(verdict)?),
        })?;
        if let Some(path) = &self.curves {
            writer.write(Some(path), |out| curves(out, verdict))?;
        }
        if let Some(path) = &self.plot {
            writer.figure(path, &lamph_plot::groups(verdict)?)?;
        }
        if self.leaves_stdout_free() {
            writer.write(None, |out| summary(out, verdict))?;
        }
        Ok(())
    }
}

fn summary(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    verdict.to_string().lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

fn tests(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    write_row(out, ["test", "first", "second", "p_value", "raw_p_value", "r2"], [])?;
    write_row(out, ["all", "", ""], [verdict.p_value, verdict.p_value, verdict.r2])?;
    verdict.pairs.iter().try_for_each(|pair| {
        let [first, second] = &pair.labels;
        write_row(out, ["pair", first, second], [pair.p_value, pair.raw_p_value, pair.r2])
    })
}

fn curves(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    write_row(out, ["summary", "group", "dim", "scale", "mean", "low", "high", "differs"], [])?;
    for curve in &verdict.curves {
        for (group, band) in verdict.groups.iter().zip(&curve.bands) {
            for (at, &scale) in curve.scales.iter().enumerate() {
                let differs = f64::from(curve.differs_at(scale));
                let numbers =
                    [curve.dim as f64, scale, band.mean[at], band.low[at], band.high[at], differs];
                write_row(out, [&curve.summary, &group.label], numbers)?;
            }
        }
    }
    Ok(())
}
