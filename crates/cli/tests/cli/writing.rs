//! Results never cost an input, a log or a protected file.

use crate::{RECTANGLE, RECTANGLE_BARS, Sandbox};

const RIPS: &str = "diagram cells/a.csv --filtration rips";

fn with_rectangle() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cells/a.csv", RECTANGLE);
    sandbox
}

#[test]
fn an_input_is_known_under_any_name() {
    let sandbox = with_rectangle();
    std::fs::hard_link(sandbox.path("cells/a.csv"), sandbox.path("hard.csv")).unwrap();
    let mut places = vec!["new/../cells/a.csv", "new/../cells/", "new/../cells", "hard.csv"];
    if sandbox.path("CELLS/A.CSV").exists() {
        places.push("CELLS/A.CSV");
    }
    for place in places {
        sandbox.run(&format!("{RIPS} -o {place}")).fails(1, "is an input");
    }
    #[cfg(target_os = "linux")]
    for line in [
        format!("ln -s new/../cells/a.csv dangling.csv; lamph {RIPS} -o dangling.csv"),
        format!("ln -s cells link; lamph {RIPS} -o new/../link/a.csv"),
        format!("lamph {RIPS} -o /dev/fd/3 3>> cells/a.csv"),
        format!("lamph {RIPS} >> cells/a.csv"),
    ] {
        sandbox.shell(&line).fails(1, "is an input");
    }
    assert_eq!(sandbox.read("cells/a.csv"), RECTANGLE);
    assert!(!sandbox.path("new").exists());
}

#[test]
fn unlike_diagrams_are_found_under_any_name_of_their_folder() {
    let sandbox = with_rectangle();
    sandbox.write("other/b.csv", RECTANGLE);
    sandbox.run("diagram cells --filtration rips -o d/").output();
    sandbox.run("diagram other -o new/../d/").fails(1, "its diagram a.csv");
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirected_log_is_added_to() {
    let sandbox = with_rectangle();
    sandbox.shell("ln -s /dev/stdout link.csv").output();
    for (place, number) in [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/1", 1),
        ("/dev/fd/7", 7),
        ("/proc/self/fd/7", 7),
        ("link.csv", 1),
        ("log", 1),
        ("log", 2),
    ] {
        let line =
            format!("echo before >&{number}; lamph -q {RIPS} -o {place}; echo after >&{number}");
        for (redirection, kept) in [(">>", "old\n"), (">", "")] {
            sandbox.write("log", "old\n");
            sandbox.shell(&format!("{{ {line}; }} {number}{redirection} log")).output();
            let expected = format!("{kept}before\n{RECTANGLE_BARS}after\n");
            assert_eq!(sandbox.read("log"), expected, "{place} {redirection}");
        }
    }
    sandbox.write("log", "old\n");
    sandbox.shell("lamph diagram cells --filtration rips -o /dev/fd/3 3>> log").output();
    assert!(sandbox.read("log").starts_with("old\nname,dim,birth,death\n"));

    sandbox.write("log", "old\n");
    sandbox.shell(&format!("lamph {RIPS} -o /dev/fd/3 3< log")).fails(1, "/dev/fd/3");
    assert_eq!(sandbox.read("log"), "old\n");
}

#[test]
#[cfg(target_os = "linux")]
fn pipes_and_devices_are_written_to() {
    let sandbox = with_rectangle();
    for line in [
        format!("lamph {RIPS} -o >(cat)"),
        format!("mkfifo pipe; cat pipe & lamph {RIPS} -o pipe; wait"),
        format!("lamph {RIPS} -o /dev/null && lamph {RIPS} -o /dev/stdout"),
    ] {
        assert_eq!(sandbox.shell(&line).output(), RECTANGLE_BARS, "{line}");
    }
}

#[test]
fn a_read_only_file_is_refused_before_the_work() {
    let sandbox = with_rectangle();
    let path = sandbox.write("d/a.csv", "old").path("d/a.csv");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    for arguments in ["diagram missing.csv -o d/a.csv", "diagram cells -o d/"] {
        sandbox.run(arguments).fails(1, "a.csv: the file is read-only; make it writable");
    }
    assert_eq!(sandbox.read("d/a.csv"), "old");
}

#[test]
#[cfg(unix)]
fn a_dangling_link_stays_a_link() {
    let sandbox = with_rectangle();
    sandbox.shell(&format!("ln -s kept/d.csv link.csv; lamph {RIPS} -o link.csv")).output();
    assert_eq!(sandbox.read("kept/d.csv"), RECTANGLE_BARS);
    assert!(sandbox.path("link.csv").is_symlink());
}

#[test]
#[cfg(unix)]
fn two_results_never_share_a_file() {
    let sandbox = with_rectangle();
    sandbox.write("cells/b.csv", RECTANGLE);
    let line = "mkdir d; ln -s a.csv d/b.csv; lamph diagram cells -o d/";
    sandbox.shell(line).fails(1, "would hold two results");
}

#[test]
fn an_extension_of_another_format_is_refused_unless_one_is_named() {
    let sandbox = with_rectangle();
    for (name, ending) in [("a.tsv", "not .tsv"), ("a.TSV", "not .tsv"), ("a.csv.gz", "not .gz")] {
        for command in ["diagram cells/a.csv", "diagram cells", "distance cells"] {
            sandbox.run(&format!("{command} -o {name}")).fails(2, ending);
        }
    }
    sandbox.run(&format!("{RIPS} -o a.tsv --format csv")).output();
    assert_eq!(sandbox.read("a.tsv"), RECTANGLE_BARS);
    sandbox.run("diagram cells -o all.tsv --format csv").output();
    assert!(sandbox.read("all.tsv").starts_with("name,dim,birth,death\n"));
}

#[cfg(target_os = "linux")]
mod signals {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, ExitStatus};

    use crate::{LAMPH, Sandbox, npy};

    fn has_temporary_file(sandbox: &Sandbox) -> bool {
        let mut names = sandbox.path("out").read_dir().unwrap().map(|one| one.unwrap().file_name());
        names.any(|name| name.to_string_lossy().starts_with(".tmp"))
    }

    /// Runs `lamph` by way of `launcher`, and sends `signal` while a temporary file is in `out/`.
    fn interrupt(sandbox: &Sandbox, launcher: &str, arguments: &str, signal: &str) -> ExitStatus {
        let mut command = Command::new("env");
        command.args([launcher, LAMPH, "-q"]).args(arguments.split(' '));
        // A run can slip by unseen on a busy machine.
        for _ in 0..50 {
            let mut child = command.current_dir(sandbox.path("")).spawn().unwrap();
            let id = child.id();
            let send = |signal| sandbox.shell(&format!("kill -{signal} {id}")).output();
            while child.try_wait().unwrap().is_none() {
                if has_temporary_file(sandbox) {
                    send("STOP");
                    let is_writing = has_temporary_file(sandbox);
                    if is_writing {
                        send(signal);
                    }
                    send("CONT");
                    if is_writing {
                        return child.wait().unwrap();
                    }
                }
            }
        }
        panic!("lamph {arguments} was never seen writing");
    }

    fn with_stack() -> Sandbox {
        let sandbox = Sandbox::new();
        let pixels = (0..300 * 16).map(|index| f64::from(index).sin());
        sandbox.write("stack.npy", npy(&[300, 4, 4], pixels)).write("out/old.csv", "old");
        sandbox
    }

    const BATCH: &str = "diagram stack.npy --input image --stack --threads 3";

    #[test]
    fn an_interrupted_run_dies_by_its_signal_and_leaves_no_temporary_file() {
        let sandbox = with_stack();
        sandbox.run(&format!("{BATCH} -o all.json")).output();
        let large = "vectorize all.json --dim 0 -o out/old.csv";
        for (signal, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
            for arguments in [&format!("{BATCH} -o out/"), large] {
                let status = interrupt(&sandbox, "--default-signal", arguments, signal);
                assert_eq!(status.signal(), Some(number), "{arguments}");
                assert!(!has_temporary_file(&sandbox), "{arguments}");
            }
        }
    }

    #[test]
    fn a_run_under_nohup_goes_on() {
        let sandbox = with_stack();
        let status = interrupt(&sandbox, "--ignore-signal=HUP", &format!("{BATCH} -o out/"), "HUP");
        assert!(status.success());
        assert_eq!(sandbox.list("out").len(), 301);
    }
}
