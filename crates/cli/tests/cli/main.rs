//! The `lamph` binary, run as a user runs it.

mod batches;
mod compare;
mod comparing;
mod documentation;
mod figures;
mod inputs;
mod limits;
mod loops;
mod questions;
mod records;
mod released;
mod triangulated;
mod writing;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const LAMPH: &str = env!("CARGO_BIN_EXE_lamph");

/// The corners of a 3 x 4 rectangle, and their Rips diagram.
const RECTANGLE: &str = "x,y\n0,0\n3,0\n3,4\n0,4\n";
const RECTANGLE_BARS: &str = "dim,birth,death\n0,0,inf\n0,0,4\n0,0,3\n0,0,3\n1,4,5\n";

/// A folder to run commands in.
struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `cells/CD8` of one ring each and `cells/CD68` of two.
    fn with_cells() -> Self {
        let sandbox = Self::new();
        for (name, phase) in [("a", 0.0), ("b", 1.0), ("c", 2.0)] {
            sandbox.write(&format!("cells/CD8/{name}.csv"), rings(1, 140, phase));
            sandbox.write(&format!("cells/CD68/{name}.csv"), rings(2, 140, phase));
        }
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        lamph_io::write_atomically(&self.path(name), |out| out.write_all(contents.as_ref()))
            .unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The files below a folder, in order, less the records of diagrams.
    fn list(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries =
            walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries
            .filter(|entry| entry.file_type().is_file() && entry.file_name() != ".lamph.jsonl");
        files
            .map(|file| {
                file.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/")
            })
            .collect()
    }

    fn spawn(&self, command: &mut Command, stdin: &[u8]) -> Run {
        let command = command.current_dir(self.0.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that fails early does not read its input.
        _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { status: output.status.code(), stdout, stderr }
    }

    /// Runs `lamph` with arguments that are separated by spaces.
    fn pipe(&self, stdin: &str, arguments: &str) -> Run {
        self.spawn(Command::new(LAMPH).args(arguments.split(' ')), stdin.as_bytes())
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    /// Runs a line of bash, with `lamph` on the path.
    fn shell(&self, line: &str) -> Run {
        let folder = Path::new(LAMPH).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        self.spawn(Command::new("bash").args(["-o", "pipefail", "-c", line]).env("PATH", path), &[])
    }
}

impl Run {
    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(self.stderr.contains(message), "{message:?} is not in {:?}", self.stderr);
    }
}

/// A table of `points` on wobbly rings side by side.
fn rings(count: u32, points: u32, phase: f64) -> String {
    let point = |i: u32| {
        let (angle, radius) =
            (f64::from(i) * 0.618 + phase, 1.0 + 0.05 * (f64::from(i * i) + phase).sin());
        format!("{},{}\n", f64::from(i % count) * 3.0 + radius * angle.cos(), radius * angle.sin())
    };
    "x,y\n".to_owned() + &(0..points).map(point).collect::<String>()
}

fn npy(shape: &[usize], values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    lamph_io::write_npy(&mut bytes, shape, values).unwrap();
    bytes
}
