//! The terminal: results on standard output; progress, notes and errors on standard error.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use lamph::geometry::{Context, Progress};

use crate::dataset::InputFormat;

/// Options that contradict each other. They exit with 2, as those that cannot be parsed do.
#[derive(Debug)]
pub(crate) struct Usage(pub(crate) String);

impl Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

impl Usage {
    /// The library's refusal of some settings.
    pub(crate) fn of(error: impl Display) -> Self {
        Self(error.to_string())
    }
}

/// Fails if a setting is `given`, since it means nothing for `subject`.
pub(crate) fn refuse_given(given: Option<&str>, subject: impl Display) -> Result<(), Usage> {
    given.map_or(Ok(()), |setting| Err(Usage(format!("`{setting}` does not apply to {subject}"))))
}

/// Fails if any of the `given` options is set, since they mean nothing for `subject`.
pub(crate) fn refuse_unused(given: &[(&str, bool)], subject: impl Display) -> Result<(), Usage> {
    match given.iter().find(|(_, is_set)| *is_set) {
        Some((name, _)) => Err(Usage(format!("--{name} does not apply to {subject}"))),
        None => Ok(()),
    }
}

/// The reader of standard output has left, as `head` does.
#[derive(Debug)]
struct ClosedPipe;

impl Display for ClosedPipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the pipe is closed")
    }
}

pub(crate) struct Console {
    /// The machine's memory budget, with progress shown as a bar.
    pub(crate) context: Context,
    quiet: bool,
    option_for: fn(&str) -> Option<String>,
    bar: Arc<OnceLock<ProgressBar>>,
    failures: AtomicUsize,
}

impl Console {
    pub(crate) fn new(quiet: bool, option_for: fn(&str) -> Option<String>) -> Self {
        let bar = Arc::new(OnceLock::new());
        let mut context = Context::default();
        if !quiet && io::stderr().is_terminal() {
            let bar = Arc::clone(&bar);
            let start = Instant::now();
            context = context.with_progress(move |progress| {
                // Quick jobs show no bar at all.
                if start.elapsed() > Duration::from_millis(400) {
                    show(bar.get_or_init(new_bar), progress);
                }
            });
        }
        Self { context, quiet, option_for, bar, failures: AtomicUsize::new(0) }
    }

    pub(crate) fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say("note", message);
        }
    }

    /// Reports the failure of one item of a batch, which goes on without it.
    pub(crate) fn fail(&self, error: &anyhow::Error) {
        self.failures.fetch_add(1, Relaxed);
        self.say("error", self.with_options(&format!("{error:#}")));
    }

    pub(crate) fn has_failures(&self) -> bool {
        self.failures.load(Relaxed) > 0
    }

    /// The library puts the names of settings and of kinds of input in backticks. Here they are options.
    fn with_options(&self, message: &str) -> String {
        let mut spelled = message.to_owned();
        for word in message.split('`').skip(1) {
            let kind =
                || InputFormat::from_str(word, false).ok().map(|_| format!("--input {word}"));
            if let Some(option) = (self.option_for)(word).or_else(kind) {
                spelled = spelled.replace(&format!("`{word}`"), &option);
            }
        }
        spelled
    }

    fn say(&self, kind: &str, message: impl Display) {
        let line = format!("{kind}: {}\n", printable(&message.to_string()));
        // There is nowhere left to report that standard error is closed.
        let write = || _ = io::stderr().write_all(line.as_bytes());
        self.bar.get().map_or_else(write, |bar| bar.suspend(write));
    }

    pub(crate) fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.bar.get().map(ProgressBar::finish_and_clear);
        match lamph_io::write_buffered(io::stdout().lock(), write) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => anyhow::bail!(ClosedPipe),
            result => result.context("standard output"),
        }
    }

    pub(crate) fn finish(self, outcome: Result<()>) -> ExitCode {
        self.bar.get().map(ProgressBar::finish_and_clear);
        match (outcome, self.failures.load(Relaxed)) {
            (Err(error), _) if !error.is::<ClosedPipe>() => {
                self.fail(&error);
                ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
            }
            (_, 0) => ExitCode::SUCCESS,
            (_, failures) => {
                self.say(
                    "error",
                    format_args!("left out {} (see above)", count(failures, "input")),
                );
                ExitCode::FAILURE
            }
        }
    }
}

/// Tells which columns are the coordinates: once, and again for a file in which they are others.
#[derive(Default)]
pub(crate) struct ColumnNotes(HashSet<Vec<String>>);

impl ColumnNotes {
    pub(crate) fn tell(&mut self, columns: &[String], file: &Path, console: &Console) {
        if columns.is_empty() || !self.0.insert(columns.to_vec()) {
            return;
        }
        let list = match columns {
            [first, .., last] if columns.len() > 8 => format!("{first} to {last}"),
            _ => columns.join(", "),
        };
        let place =
            if self.0.len() > 1 { format!("{} differs: ", file.display()) } else { String::new() };
        console.note(format_args!(
            "{place}using {} as coordinates: {list}",
            count(columns.len(), "column")
        ));
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
    ProgressBar::new(1).with_style(style.expect("the template is valid"))
}

fn show(bar: &ProgressBar, Progress { stage, done, total, .. }: Progress) {
    if bar.length() != Some(total) || bar.message() != stage {
        bar.set_length(total);
        bar.set_message(stage);
    }
    bar.set_position(done);
}

/// `text` with its control characters spelled out, so that a name cannot command the terminal.
pub(crate) fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// "1 bar", "2 bars".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `value` to four significant digits, for a person.
pub(crate) fn brief(value: f64) -> String {
    match value.abs() {
        size @ 1e-3..1e7 => {
            format!("{value:.*}", (3 - size.log10().floor() as i32).max(0) as usize)
        }
        size if size.is_normal() => format!("{value:.3e}"),
        _ => value.to_string(),
    }
}

/// `rows` in aligned columns, less those beyond a screenful. The first `texts` columns are words.
pub(crate) fn tabulate(rows: impl IntoIterator<Item = Vec<String>>, texts: usize) -> String {
    let mut rows = rows.into_iter();
    let shown: Vec<Vec<_>> = rows
        .by_ref()
        .take(26)
        .map(|row| row.iter().map(|cell| printable(cell)).collect())
        .collect();
    let width = |column| {
        let cells = shown.iter().filter_map(|row| row.get(column));
        cells.map(|cell: &String| cell.chars().count()).max().unwrap_or(0)
    };
    let mut text = String::new();
    for row in &shown {
        let cells = row.iter().enumerate().map(|(column, cell)| match width(column) {
            width if column < texts => format!("{cell:<width$}"),
            width => format!("{cell:>width$}"),
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    match rows.count() {
        0 => text,
        more => text + &format!("and {more} more\n"),
    }
}
