//! Jobs that are too large, under a cap on memory: a refusal, and never an abort.
#![cfg(target_os = "linux")]

use std::fmt::Write;

use crate::{Run, Sandbox, npy, rings};

fn capped(sandbox: &Sandbox, line: &str) -> Run {
    under(sandbox, 700_000, line)
}

fn under(sandbox: &Sandbox, kilobytes: u32, line: &str) -> Run {
    sandbox.shell(&format!("ulimit -v {kilobytes}; export RAYON_NUM_THREADS=2; {line}"))
}

/// Two hubs, joined to `n` vertices and then to each other.
fn two_hubs(n: usize) -> String {
    let mut edges = "0 1 3\n".to_owned();
    (2..n + 2).for_each(|vertex| writeln!(edges, "0 {vertex} 1\n1 {vertex} 2").unwrap());
    edges
}

/// A diagram of `n` nested loops.
fn nested(n: u32) -> String {
    (0..n)
        .fold("dim,birth,death\n".to_owned(), |table, i| table + &format!("1,{i},{}\n", 2 * n - i))
}

#[test]
fn files_past_the_stated_limits() {
    let sandbox = Sandbox::new();
    let sparse =
        |name, len| std::fs::File::create(sandbox.path(name)).unwrap().set_len(len).unwrap();
    sparse("huge.csv", 4_000_000_001);
    sparse("large.csv", 1_000_000_000);
    sandbox.write("wide.csv", "1,".repeat(1_000_001));
    for (line, message) in [
        ("lamph diagram huge.csv", "huge.csv: more than 4000000000 bytes"),
        ("lamph diagram large.csv", "large.csv: not enough memory"),
        ("yes 1,2 | lamph diagram", "standard input: not enough memory"),
        ("lamph diagram wide.csv", "wide.csv, line 1: more than 1000000 columns"),
        ("echo 0 50000000 1 | lamph diagram --input edges", "more than 50000000 vertices"),
        ("echo 0 49999999 1 | lamph diagram --input edges", "not enough memory"),
    ] {
        capped(&sandbox, line).fails(1, message);
    }
}

#[test]
fn a_cloud_that_is_too_large_does_not_stop_a_batch() {
    let sandbox = Sandbox::with_cells();
    sandbox.write("cells/huge.csv", rings(1, 60_000, 0.0));
    capped(&sandbox, "lamph diagram cells -o out").fails(1, "huge.csv: not enough memory");
    assert_eq!(sandbox.list("out").len(), 6);
    capped(&sandbox, "lamph vectorize out --resolution 4000").fails(1, "not enough memory");
}

#[test]
fn hubs_take_memory_in_proportion_to_their_edges() {
    let sandbox = Sandbox::new();
    // The square of bits of their lune would take 450 MB.
    sandbox.write("hubs.txt", two_hubs(60_000));
    let bars = under(&sandbox, 150_000, "lamph diagram hubs.txt --input edges").output();
    assert_eq!(bars.lines().filter(|&bar| bar == "1,2,3").count(), 59_999);
}

#[test]
fn a_stack_that_fits_once_is_not_counted_twice() {
    let sandbox = Sandbox::new();
    // The file and its values take 100 MB each, so there is no room for a third copy.
    sandbox.write("stack.npy", npy(&[200, 250, 250], vec![0.0; 200 * 250 * 250]));
    let line = "lamph diagram stack.npy --input image --stack --threads 1";
    assert_eq!(under(&sandbox, 290_000, line).output().lines().count(), 1 + 200);
    under(&sandbox, 150_000, line).fails(1, "not enough memory");
}

#[test]
fn a_landscape_counts_its_scratch_space() {
    let sandbox = Sandbox::new();
    sandbox.write("bars.csv", nested(1000));
    // The result takes 80 MB, and so does the stack of tents.
    let line = "lamph vectorize bars.csv --kind landscape --layers 1000 --samples 10000 -o a.npy";
    under(&sandbox, 150_000, line).fails(1, "lower --samples, --layers or --resolution");
}

#[test]
fn threads_leave_the_memory_to_the_job() {
    let sandbox = Sandbox::new();
    // The table takes 72 MB.
    sandbox.write("ring.csv", rings(1, 6000, 0.0));
    let line = "lamph diagram ring.csv --filtration gaussian --max-dim 0";
    let expected = sandbox.shell(line).output();
    for cap in ["ulimit -v 1000000", "ulimit -v 200000", "ulimit -d 150000"] {
        for threads in [format!("{line} --threads 64"), format!("RAYON_NUM_THREADS=64 {line}")] {
            assert!(sandbox.shell(&format!("{cap}; {threads}")).output() == expected);
        }
    }
    let run = under(&sandbox, 200_000, &format!("{line} --threads 64"));
    assert!(run.stderr.contains("note: the limit on memory leaves room for"), "{}", run.stderr);
}

/// Each refusal is the one that comes before any work, as the amount shows.
#[test]
fn a_need_that_follows_from_the_number_of_points_is_refused_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("many.csv", rings(1, 50_000, 0.0)).write("some.csv", rings(1, 9000, 0.0));
    let run = under(&sandbox, 6_000_000, "lamph diagram many.csv");
    run.fails(1, "the table of edges: the job needs at least 5.6 GB");
    run.fails(1, "set a --threshold (and a fixed --k), or subsample the points with --landmarks");
    capped(&sandbox, "lamph diagram some.csv --eta 5")
        .fails(1, "the Λ distances: the job needs at least 64");
}

#[test]
fn a_refusal_on_the_way_names_options() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.csv", rings(1, 5000, 0.0));
    under(&sandbox, 200_000, "lamph diagram ring.csv --filtration rips --max-dim 2")
        .fails(1, "lower --max-dim");
}

#[test]
fn an_allocation_that_no_budget_counts_is_an_error_too() {
    let sandbox = Sandbox::new();
    // The parser copies its arguments, which here are all that the process has room for.
    let line = format!(
        "words=$(seq 100000); ulimit -v {}; exec lamph diagram $words",
        least_cap(&sandbox) + 2000
    );
    sandbox.shell(&line).fails(1, "not enough memory: the system refused");
}

/// To the next megabyte, the kilobytes that the system needs to load the program at all.
fn least_cap(sandbox: &Sandbox) -> u32 {
    let caps = Vec::from_fn(200, |megabytes| 1000 * megabytes as u32);
    1000 + caps
        [caps.partition_point(|&cap| under(sandbox, cap, "lamph --version").status != Some(0))]
}

/// `benches/memory.py` is the thorough form of this.
#[test]
fn under_falling_caps_every_command_answers_or_refuses() {
    let sandbox = Sandbox::new();
    // A fixed sequence that spreads evenly over [0, 1).
    let mut shares = (1..).map(|step| (f64::from(step) * std::f64::consts::GOLDEN_RATIO).fract());
    let pixels = Vec::from_fn(500 * 500, |at| (at * at % 1009) as f64);
    sandbox
        .write("ring.csv", rings(1, 1500, 0.0))
        .write("wide.csv", rings(1, 10_000, 0.0))
        .write("small.csv", rings(1, 100, 0.0))
        .write("hubs.txt", two_hubs(15_000))
        .write("image.npy", npy(&[500, 500], pixels))
        .write("bars.csv", nested(50_000));
    for index in 0..100 {
        sandbox.write(&format!("diagrams/{index}.csv"), nested(1 + index % 9));
    }
    let least = least_cap(&sandbox);
    for line in [
        "diagram ring.csv",
        "diagram ring.csv --filtration dtm --cycles --format json",
        "diagram hubs.txt --input edges",
        "diagram wide.csv --filtration rips",
        "diagram wide.csv --filtration alpha --cycles --format json",
        "diagram image.npy --input image",
        "loops small.csv",
        "vectorize diagrams --kind landscape --samples 3000 --format npy",
        "distance diagrams --format summary",
        "nearest bars.csv diagrams --metric bottleneck",
        "recall diagrams",
        "plot bars.csv --kind barcode --format png",
        "plot ring.csv --kind points",
    ] {
        let line = format!("lamph {line} --threads 64");
        let expected = capped(&sandbox, &line).output();
        let mut refusals = 0;
        for (room, share) in [32_000, 16_000, 8000, 4000, 2000].into_iter().zip(&mut shares) {
            let cap = least + (f64::from(room) * (1.0 - share / 2.0)) as u32;
            let run = under(&sandbox, cap, &line);
            if run.status == Some(0) {
                assert!(run.stdout == expected, "{line}, under {cap} kB");
            } else {
                run.fails(1, "not enough memory");
                refusals += 1;
            }
        }
        assert!(refusals > 0, "{line}");
    }
}
