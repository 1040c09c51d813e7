//! Folders, groups and stacks.

use crate::{RECTANGLE, RECTANGLE_BARS, Sandbox, npy, rings};

#[test]
fn a_folder_keeps_its_names_and_gives_the_same_bytes_on_any_threads() {
    let sandbox = Sandbox::with_cells();
    sandbox.write("cells/notes.md", "").write("cells/CD8/._a.csv", "junk");
    let run = sandbox.run("diagram cells -o one --threads 1");
    assert!(run.stderr.contains("passed over 1 file"), "{run:?}");
    run.output();
    sandbox.run("diagram cells/CD8 cells/CD68 -o three --threads 3").output();
    let names = ["CD68/a.csv", "CD68/b.csv", "CD68/c.csv", "CD8/a.csv", "CD8/b.csv", "CD8/c.csv"];
    assert_eq!(sandbox.list("one"), names);
    assert_eq!(sandbox.read("one/CD8/.lamph.jsonl"), sandbox.read("three/CD8/.lamph.jsonl"));
    for name in names {
        let alone = sandbox.run(&format!("diagram cells/{name}")).output();
        assert_eq!(
            [sandbox.read(&format!("one/{name}")), sandbox.read(&format!("three/{name}"))],
            [alone.clone(), alone]
        );
    }
}

#[test]
fn one_bad_file_does_not_lose_the_rest() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/a.csv", RECTANGLE)
        .write("in/b.csv", "x,y\n1,2\n3,?\n")
        .write("in/c.v2.CSV", RECTANGLE);
    let run = sandbox.run("diagram in -o out --filtration rips --plot figures");
    run.fails(1, "b.csv, line 3");
    run.fails(1, "left out 1 input");
    assert_eq!(sandbox.list("out"), ["a.csv", "c.v2.csv"]);
    assert_eq!(sandbox.list("figures"), ["a.svg", "c.v2.svg"]);
    assert_eq!(sandbox.read("out/c.v2.csv"), RECTANGLE_BARS);
    let run = sandbox.write("out/b.csv", RECTANGLE).run("distance out");
    run.fails(1, "b.csv: not a persistence diagram");
    assert_eq!(run.stdout, "name,a,c.v2\na,0,0\nc.v2,0,0\n");
}

#[test]
fn results_do_not_collide_and_are_not_read_again() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", RECTANGLE).write("a.tsv", "1\t2\n");
    for _ in 0..2 {
        sandbox.run("diagram . -o out --format json").output();
        sandbox.run("diagram . -o out").output();
    }
    assert_eq!(sandbox.list("out"), ["a.csv.csv", "a.csv.json", "a.tsv.csv", "a.tsv.json"]);
}

#[test]
fn groups_become_files_whatever_they_are_called() {
    let sandbox = Sandbox::new();
    let table = "x,y,type\n0,0,T\n9,9,../up\n3,0,T\n3,4,T\n7,7,=1+1\n0,4,T\n5,5,\n";
    sandbox
        .write("slide.csv", table)
        .run("diagram slide.csv --group-by type --filtration rips -o out")
        .output();
    assert_eq!(
        sandbox.list("."),
        ["out/%2E.%2Fup.csv", "out/(blank).csv", "out/=1+1.csv", "out/T.csv", "slide.csv"]
    );
    assert_eq!(sandbox.read("out/T.csv"), RECTANGLE_BARS);
    assert!(sandbox.run("distance out").output().contains("\n'=1+1,0,0,0,0.5\n"));

    sandbox
        .write("other.csv", table)
        .run("diagram slide.csv other.csv --group-by type --psi 2 -o both")
        .fails(1, "slide.csv, =1+1: psi = 2");
    assert_eq!(sandbox.list("both"), ["other/T.csv", "slide/T.csv"]);
}

#[test]
fn a_batch_in_one_file_keeps_its_names() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells -o diagrams --format bincode").output();
    let expected = sandbox.run("distance diagrams").output();
    assert_eq!(sandbox.pipe(&sandbox.run("diagram cells").output(), "distance").output(), expected);
    sandbox.run("diagram cells -o all.json").output();
    assert_eq!(sandbox.run("distance all.json").output(), expected);
    sandbox.run("diagram cells --format pers").fails(2, "name a folder");
}

#[test]
fn a_stack_of_clouds() {
    let sandbox = Sandbox::new();
    sandbox.write("s.npy", npy(&[2, 2, 1], [0.0, 1.0, 0.0, 5.0]));
    let bars = sandbox.run("diagram s.npy --input points --stack --filtration rips").output();
    assert_eq!(bars, "name,dim,birth,death\n0,0,0,inf\n0,0,0,1\n1,0,0,inf\n1,0,0,5\n");
    sandbox.run("diagram s.npy").fails(1, "--stack");
    sandbox.run("diagram s.npy --stack").fails(1, "--input image");
}

#[test]
fn a_batch_in_which_the_default_psi_differs_says_so() {
    let sandbox = Sandbox::with_cells();
    assert!(!sandbox.run("diagram cells").stderr.contains("psi"));
    sandbox.write("cells/small.csv", rings(1, 40, 0.0));
    assert!(sandbox.run("diagram cells").stderr.contains("from 5 to 16"));
}

#[test]
fn cycles_are_rows_of_the_whole_table() {
    let table = "x,y,type\n9,9,B\n0,0,T\n3,0,T\n7,7,B\n3,4,T\n0,4,T\n";
    let arguments = "diagram --group-by type --filtration rips --cycles";
    let json = Sandbox::new().pipe(table, &format!("{arguments} --format json")).output();
    let files: Vec<serde_json::Value> =
        serde_json::Deserializer::from_str(&json).into_iter().map(Result::unwrap).collect();
    let bar = &files[1]["bars"][4];
    let mut cycle: Vec<usize> = serde_json::from_value(bar["cycle"].clone()).unwrap();
    cycle.sort_unstable();
    assert_eq!((bar["death"].as_f64(), cycle), (Some(5.0), vec![1, 2, 4, 5]));
    assert_eq!(files[0]["bars"][1]["death_rows"], serde_json::json!([0, 3]));
    Sandbox::new().pipe(table, arguments).fails(2, "--format json");
}
