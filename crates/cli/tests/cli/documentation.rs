//! Every `lamph` command in the manual and in `--help` runs.
#![cfg(unix)]

use std::path::Path;

use crate::{Sandbox, rings};

/// A folder with the files that the examples speak of.
fn examples() -> Sandbox {
    let sandbox = Sandbox::with_cells();
    sandbox.write_cohort();
    let cells = rings(2, 40, 0.0);
    let slide = cells.lines().zip(["Celltype"].iter().chain(["CD8", "CD68"].iter().cycle()));
    sandbox
        .write("slide.csv", slide.map(|(row, kind)| format!("{row},{kind}\n")).collect::<String>());
    sandbox.write("cells.csv", &cells).write("d.txt", "1\n1.5,1\n1,1.5,1\n");
    sandbox.write("atoms.csv", "x,y,z\n0,0,0\n1,1,0\n1,0,1\n0,1,1\n");
    sandbox.write("mesh.txt", "0 0\n1 0\n0 1 2.5\n");
    sandbox.write("scan.png", include_bytes!("../../../io/tests/data/grey.png"));
    sandbox.write("digits.npy", include_bytes!("../../../io/tests/data/fortran-volume.npy"));
    for arguments in [
        "diagram cells -o diagrams",
        "diagram cells.csv -o query.json",
        "distance diagrams -o distances.csv",
    ] {
        sandbox.run(arguments).output();
    }
    std::os::unix::fs::symlink(root().join("fixtures"), sandbox.path("fixtures")).unwrap();
    sandbox
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Runs the lines that start with `lamph`, and counts them.
fn run_commands<'a>(sandbox: &Sandbox, lines: impl Iterator<Item = &'a str>) -> usize {
    let commands: Vec<_> = lines.map(str::trim).filter(|line| line.starts_with("lamph ")).collect();
    for command in &commands {
        let run = sandbox.shell(command);
        assert_eq!(run.status, Some(0), "{command}\n{}", run.stderr);
        // Its result is on standard output, unless it names a place for it.
        let mut words = command.split_whitespace();
        match words.position(|word| word == "-o" || word == ">").and(words.next()) {
            Some(place) if place.ends_with('/') => assert_ne!(sandbox.list(place), [""; 0]),
            Some(place) => assert!(sandbox.path(place).metadata().unwrap().len() > 0, "{command}"),
            None => assert!(run.stdout.contains('\n'), "{command}"),
        }
    }
    commands.len()
}

fn shell_lines(page: &str) -> impl Iterator<Item = &str> {
    page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).flat_map(str::lines)
}

#[test]
fn the_commands_of_the_first_release() {
    let pages = include_str!("../../../../fixtures/released/examples.md").split("\n## ");
    let pages = pages.filter(|page| page.contains("```sh"));
    assert_eq!(pages.map(|page| run_commands(&examples(), shell_lines(page))).sum::<usize>(), 30);
}

#[test]
fn the_commands_of_the_manual() {
    let pages = root().join("docs").read_dir().unwrap().map(|page| page.unwrap().path());
    let pages = pages.chain([root().join("README.md")]).filter(|page| page.is_file());
    let mut count = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(page).unwrap();
        count += run_commands(&examples(), shell_lines(&text));
    }
    assert!(count >= 20, "only {count} commands were found");
}

#[test]
fn the_examples_in_the_help() {
    let sandbox = examples();
    for command in
        " diagram loops compare vectorize distance nearest recall plot completions".split(' ')
    {
        let help = sandbox.run(format!("help {command}").trim_end()).output();
        let examples = help.split_once("\nExample").unwrap_or_else(|| panic!("{help}")).1;
        assert!(run_commands(&sandbox, examples.lines()) > 0, "{command}");
    }
    assert!(sandbox.read("lamph.bash").contains("--group-by"));
}
