//! Files that could mean two things, and the options that choose rows, sheets and vertices.

use crate::{RECTANGLE, RECTANGLE_BARS, Sandbox, rings};

#[test]
fn each_question_names_the_option_that_answers_it() {
    let layered = "Image,x,y\na,0,0\na,3,0\na,3,4\nb,0,4\n";
    let rounded = "2e-16,3,5,4\n3,0,4,5\n5,4,-2e-16,3\n4,5,3,0\n";
    let named = ",a,b,c,d\na,,3,5,4\nb,,,4,5\nc,,,,3\nd,,,,\n";
    let from_one = "1 2 3\n2 3 4\n3 4 3\n1 4 4\n1 3 5\n";
    let rips = " --filtration rips";
    for (text, given, asked, answer) in [
        ("a,b,c,d\n0,0,1,1\n3,0,1,1\n3,4,1,1\n0,4,1,1\n", rips, "--columns", "--columns all"),
        (
            layered,
            rips,
            "--group-by \"Image\", choose one with --where, or insist with --pool",
            "--pool",
        ),
        (rounded, "", "--input matrix", "--input matrix"),
        (named, "", "--input matrix", "--input matrix"),
        ("3,5,4,4,5,3\n", "", "--input lower or --input upper", "--input lower"),
        (from_one, " --input edges", "--numbering from-1", "--numbering from-1"),
        (from_one, " --input edges", "--numbering names", "--numbering names"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.pipe(text, &format!("diagram --quiet{given}")).fails(1, asked);
        let answered = sandbox.pipe(text, &format!("diagram{given} {answer}"));
        assert_eq!(answered.output(), RECTANGLE_BARS, "{text}");
    }
}

#[test]
fn ripsers_extensions_say_what_a_file_holds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.lower_distance_matrix", "3,5,4,4,5,3");
    assert_eq!(sandbox.run("diagram a.lower_distance_matrix").output(), RECTANGLE_BARS);
}

#[test]
fn a_perseus_bitmap_is_an_image() {
    let (sandbox, bitmap) = (Sandbox::new(), "2 3 3 0 0 0 0 9 0 0 0 0".replace(' ', "\n"));
    sandbox.pipe(&bitmap, "diagram").fails(1, "add --input image");
    let bars = sandbox.pipe(&bitmap, "diagram --input image").output();
    assert_eq!(bars, "dim,birth,death\n0,0,inf\n1,0,9\n");
}

#[test]
fn a_folder_of_images_and_a_table_is_a_question() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.png", include_bytes!("../../../io/tests/data/grey.png"));
    sandbox.write("in/meta.csv", RECTANGLE);
    sandbox.run("diagram in").fails(1, "say which to read with --input points or --input image");
    assert_eq!(
        sandbox.run("diagram in --input image").output(),
        "name,dim,birth,death\na,0,0,inf\n"
    );
    for name in ["b", "c", "d"] {
        sandbox.write(&format!("in/{name}.csv"), RECTANGLE);
    }
    assert!(sandbox.run("diagram in").output().contains("\nmeta,0,0,inf\n"));
}

#[test]
#[cfg(unix)]
fn packed_files_and_workbooks_are_found_in_folders() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", RECTANGLE);
    sandbox.write("in/b.xlsx", include_bytes!("../../../io/tests/data/cells.xlsx"));
    sandbox.shell("gzip in/a.csv && lamph diagram in --filtration rips -o out").output();
    assert_eq!(sandbox.list("out"), ["a.csv", "b.csv"]);
    assert_eq!(sandbox.read("out/a.csv"), RECTANGLE_BARS);
    let before = sandbox.run("distance out --dim 0").output();
    assert_eq!(sandbox.shell("gzip out/*.csv && lamph distance out --dim 0").output(), before);
}

#[test]
fn chosen_rows_keep_their_numbers_and_stray_groups_are_passed_over() {
    let sandbox = Sandbox::new();
    let cells = "x,y,type\n9,9,stray\n0,0,T\n3,0,T\n3,4,T\n0,4,T\n";
    let run = |options: &str| sandbox.pipe(cells, &format!("diagram --filtration rips {options}"));
    assert_eq!(run("--where type=T").output(), RECTANGLE_BARS);
    for grouping in ["", " --group-by type"] {
        let json = run(&format!("--where type=T --cycles --format json{grouping}")).output();
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let mut cycle: Vec<u32> = serde_json::from_value(json["bars"][4]["cycle"].clone()).unwrap();
        cycle.sort_unstable();
        assert_eq!(cycle, [1, 2, 3, 4]);
    }
    let large = run("--group-by type --min-points 3");
    assert!(large.stderr.contains("passed over 1 group, such as stray"), "{large:?}");
    assert!(large.output().lines().skip(1).all(|line| line.starts_with("T,")));
    run("--group-by type --min-points 5").fails(1, "--min-points");
    run("--where type").fails(2, "NAME=VALUE");
}

#[test]
fn loops_gives_advice_that_it_accepts_and_lists_every_cloud() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe("0,3,4\n3,0,5\n4,5,0\n", "loops");
    run.fails(1, "add --input matrix if it is one");
    let run = sandbox.pipe("0,3,4\n3,0,5\n4,5,0\n", "loops --input matrix --format summary");
    assert_eq!(run.output(), "0 loops with p ≤ 0.05\n");
    sandbox
        .pipe(RECTANGLE, "loops --level 1")
        .fails(1, "--level is 1, but must be at least 0.001 and below 1");

    sandbox.write("in/none.csv", RECTANGLE).write("in/ring.csv", rings(1, 140, 0.0));
    let run = sandbox.run("loops in");
    assert_eq!(run.stderr, "note: using 2 columns as coordinates: x, y\n");
    let table = run.output();
    assert_eq!(table.lines().nth(1), Some("none,,,,,,,,,,,"));
    assert!(table.lines().all(|line| line.split(',').count() == 12) && table.contains("\nring,"));
    sandbox.run("plot in -o a.svg").fails(1, "is a folder");
}
