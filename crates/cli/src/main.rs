//! The `lamph` command: arguments in, results out. The mathematics is in the `lamph` crate.

mod allocator;
mod collection;
mod commands;
mod console;
mod dataset;
mod filter;
mod inputs;
mod interrupt;
mod metric;
mod output;
mod summary;
mod table;

use std::num::NonZeroU16;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{compare, diagram, distance, loops, nearest, plot, recall, vectorize};
use crate::console::{Console, count};

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

/// Persistent homology that withstands noise and uneven density
#[derive(Parser)]
#[command(name = "lamph", version, max_term_width = 100, after_help = EXAMPLE)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: RAYON_NUM_THREADS, or one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<NonZeroU16>,
    /// Show no notes and no progress, only errors
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

const EXAMPLE: &str = "\
Examples:
  lamph diagram cells.csv --plot diagram.svg
  lamph loops cells.csv --plot loops.svg
  lamph compare cells/ --plot groups.svg";

#[derive(Subcommand)]
enum Command {
    Diagram(diagram::Arguments),
    Loops(loops::Arguments),
    Compare(compare::Arguments),
    Vectorize(vectorize::Arguments),
    Distance(distance::Arguments),
    Nearest(nearest::Arguments),
    Recall(recall::Arguments),
    Plot(plot::Arguments),
    /// Print a script that completes lamph's commands and options in a shell
    #[command(after_help = "Example:\n  lamph completions bash > lamph.bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.quiet, option_for);
    let outcome = run(arguments, &console);
    console.finish(outcome)
}

/// The long option, of any command, that fills in the library's setting of this name.
fn option_for(setting: &str) -> Option<String> {
    let program = Arguments::command();
    let commands = program.get_subcommands().chain([&program]);
    let mut options = commands.flat_map(|command| command.get_arguments());
    options.find(|option| option.get_id() == setting)?.get_long().map(|long| format!("--{long}"))
}

/// Left to rayon, they would start in the middle of the job, and panic if they could not.
fn start_threads(asked: Option<NonZeroU16>, console: &Console) -> Result<()> {
    let asked = asked.map(|count| usize::from(count.get()));
    let builder = lamph::runtime::pool_builder(asked)?;
    builder.build_global().context("the threads cannot be started, so lower `threads`")?;
    let started = rayon::current_num_threads();
    if asked.is_some_and(|asked| started < asked.min(rayon::max_num_threads())) {
        console
            .note(format_args!("the limit on memory leaves room for {}", count(started, "thread")));
    }
    Ok(())
}

fn run(arguments: Arguments, console: &Console) -> Result<()> {
    start_threads(arguments.threads, console)?;
    match arguments.command {
        Command::Diagram(command) => command.run(console),
        Command::Loops(command) => command.run(console),
        Command::Compare(command) => command.run(console),
        Command::Vectorize(command) => command.run(console),
        Command::Distance(command) => command.run(console),
        Command::Nearest(command) => command.run(console),
        Command::Recall(command) => command.run(console),
        Command::Plot(command) => command.run(console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lamph", &mut script);
            console.print(|out| out.write_all(&script))
        }
    }
}
