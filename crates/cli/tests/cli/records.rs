//! A diagram knows how it was made, and unlike ones are not compared or mixed.

use crate::{RECTANGLE, Sandbox, npy, rings};

#[test]
fn a_dimension_that_was_not_computed_is_an_error() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells -o d").output();
    for command in [
        "distance d",
        "vectorize d",
        "nearest d/CD8/a.csv d",
        "recall d",
        "plot d/CD8/a.csv --kind betti",
    ] {
        let run = sandbox.run(&format!("{command} --dim 2"));
        run.fails(1, "has no H2, as it was computed up to H1; compute it again with --max-dim 2");
        sandbox.run(&format!("{command} --dim 2 --assume-max-dim 2")).fails(1, "has no H2");
    }
    // The record shows a dimension that has no bars.
    sandbox.write("in/a.csv", RECTANGLE).run("diagram in --max-dim 2 -o voids").output();
    assert_eq!(sandbox.run("distance voids --dim 2").output(), "name,a\na,0\n");
}

#[test]
fn a_table_with_no_record_must_show_a_dimension_or_be_vouched_for() {
    let sandbox = Sandbox::new();
    sandbox.write("d/a.csv", "dim,birth,death\n0,0,inf\n1,0,2\n");
    sandbox.write("d/b.csv", "dim,birth,death\n0,0,inf\n");
    let expected = "name,a,b\na,0,1\nb,1,0\n";
    assert_eq!(sandbox.run("distance d").output(), expected);
    sandbox.run("distance d --dim 2").fails(1, "vouch for it with --assume-max-dim 2");
    sandbox.run("distance d/a.csv d/b.csv").fails(1, "b has no bar in H1, and no record");
    assert_eq!(sandbox.run("distance d/a.csv d/b.csv --assume-max-dim 1").output(), expected);
    sandbox.write("d/other/c.csv", sandbox.read("d/b.csv"));
    sandbox.run("distance d").fails(1, "other/c has no bar in H1, and no record");
}

#[test]
fn unlike_diagrams_are_not_compared() {
    let sandbox = Sandbox::with_cells();
    for format in ["csv", "json", "pers", "bin"] {
        let [lambda, rips] = ["lambda", "rips"].map(|name| {
            let folder = format!("{name}-{format}");
            let options = format!("--filtration {name} --format {format} -o {folder}");
            sandbox.run(&format!("diagram cells/CD8 {options}")).output();
            folder
        });
        for command in ["distance", "vectorize", "nearest", "recall"] {
            let line = format!("{command} {lambda}/a.{format} {rips}");
            let run = sandbox.run(&line);
            for words in ["filtration = lambda", "filtration = rips", "--allow-mixed"] {
                run.fails(1, words);
            }
            sandbox.run(&format!("{line} --allow-mixed")).output();
        }
    }
    sandbox.run("diagram cells/CD8/a.csv --psi 8 -o query.json").output();
    sandbox.run("nearest query.json lambda-csv").fails(1, "psi = 8 and a has the default psi (16)");
    sandbox.write("small.csv", rings(1, 40, 0.0));
    sandbox.run("diagram small.csv --seed 3 -o query.json").output();
    sandbox.run("nearest query.json lambda-csv").output();
}

#[test]
fn a_model_refuses_another_filtration() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells -o lambda").output();
    sandbox.run("diagram cells --filtration rips -o rips").output();
    let features = sandbox.run("vectorize lambda --save-model m.json").output();
    assert_eq!(sandbox.run("vectorize lambda --model m.json").output(), features);
    sandbox.run("vectorize rips --model m.json").fails(1, "the model has filtration = lambda");
    sandbox.run("vectorize rips --model m.json --allow-mixed").output();
}

#[test]
fn a_second_run_does_not_mix_with_the_first() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells/CD8 -o d").output();
    let before = sandbox.run("distance d").output();
    for second in ["cells/CD8/a.csv cells/CD8/b.csv", "cells/CD8 --format json"] {
        let run = sandbox.run(&format!("diagram {second} --filtration rips -o d"));
        run.fails(1, "has filtration = lambda and would stay beside the new ones");
        assert_eq!(sandbox.run("distance d").output(), before);
    }
    // The same diagrams in another format count once.
    sandbox.run("diagram cells/CD8 --format json -o d").output();
    assert_eq!(sandbox.run("distance d").output(), before);
    sandbox.run("diagram cells/CD8 --max-dim 2 --format json -o d").output();
    sandbox.run("distance d --dim 2").output();
    sandbox.run("diagram cells/CD8 --seed 1 -o d").output();
    let run = sandbox.run("distance d");
    run.fails(1, "two diagrams are called \"a\"");
    assert_eq!(run.stdout, "");
}

#[test]
fn a_second_run_may_add_to_a_folder_or_replace_all_of_it() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells/CD8/a.csv -o d/").output();
    sandbox.run("diagram cells/CD8/b.csv -o d/").output();
    assert!(sandbox.run("distance d").output().starts_with("name,a,b\n"));
    sandbox.run("diagram cells/CD8 --filtration rips -o d").output();
    sandbox.run("diagram cells/CD8 --filtration rips -o fresh").output();
    assert_eq!(sandbox.read("d/.lamph.jsonl"), sandbox.read("fresh/.lamph.jsonl"));
    // A subfolder with a run of its own is no obstacle.
    sandbox.run("diagram cells/CD8 -o d/lambda").output();
    sandbox.run("diagram cells/CD8 --filtration rips -o d").output();

    sandbox.write("two.csv", "x,y,type\n0,0,A\n1,1,B\n").write("one.csv", "x,y,type\n0,0,A\n");
    sandbox.run("diagram two.csv --group-by type -o g").output();
    sandbox.run("diagram one.csv --group-by type --filtration rips -o g").fails(1, "B.csv has");
    sandbox.run("diagram two.csv --group-by type --filtration rips -o g").output();
}

#[test]
fn a_record_follows_the_bars_of_its_file() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells/CD8 -o d").output();
    sandbox.run("diagram cells/CD8/a.csv --filtration rips -o d/a.csv").output();
    sandbox.run("distance d").fails(1, "a has filtration = rips");
    sandbox.write("d/a.csv", sandbox.read("d/a.csv").replace('\n', "\r\n"));
    sandbox.run("distance d").fails(1, "a has filtration = rips");
    sandbox.write("d/a.csv", sandbox.read("d/b.csv"));
    sandbox.run("distance d").fails(1, "a.csv: its folder has no record of it");
    sandbox.run("distance d --allow-mixed").output();
}

#[cfg(unix)]
#[test]
fn a_link_has_the_record_of_its_file() {
    let sandbox = Sandbox::with_cells();
    sandbox.run("diagram cells/CD8 -o d").output();
    std::os::unix::fs::symlink("d/a.csv", sandbox.path("link.csv")).unwrap();
    sandbox.run("distance link.csv --dim 2").fails(1, "it was computed up to H1");
}

#[test]
fn new_diagrams_do_not_mix_with_old_ones_that_have_no_record() {
    let sandbox = Sandbox::with_cells();
    sandbox.write("d/old/a.csv", sandbox.run("diagram cells/CD8/a.csv").output());
    sandbox.run("diagram cells --filtration rips -o d").output();
    let run = sandbox.run("distance d");
    run.fails(1, "insist with --allow-mixed");
    assert_eq!(run.stdout, "");
}

#[test]
fn one_name_is_not_given_to_two_items() {
    let sandbox = Sandbox::with_cells();
    for command in ["diagram", "loops"] {
        let run = sandbox.run(&format!("{command} cells/CD8 cells/CD8/a.csv"));
        run.fails(1, "two inputs are called \"a.csv\"");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn signals_have_no_loops_to_compare() {
    let sandbox = Sandbox::new();
    sandbox.write("s/a.npy", npy(&[3], [0.0, 2.0, 1.0])).write("s/b.npy", npy(&[3], [0.0; 3]));
    sandbox.run("diagram s --input image -o d").output();
    sandbox.run("distance d").fails(1, "can have no H1; choose --dim 0");
    assert_eq!(sandbox.run("distance d --dim 0").output(), "name,a,b\na,0,0.5\nb,0.5,0\n");
}

#[test]
fn groups_are_escaped_in_the_names_of_files_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("s.csv", "x,y,site,type\n0,0,a:b,CD4: FoxP3\n1,1,a:b,-1\n");
    let diagram = "diagram s.csv --group-by site,type";
    sandbox.run(&format!("{diagram} -o d --plot figures")).output();
    assert_eq!(sandbox.list("d"), ["a%3Ab/%2D1.csv", "a%3Ab/CD4%3A FoxP3.csv"]);
    assert!(sandbox.read("figures/a%3Ab/%2D1.svg").contains(">a:b/-1<"));
    let expected = "name,label,h0_entropy\na:b/-1,a:b,0\na:b/CD4: FoxP3,a:b,0\n";
    let vectorize = "vectorize --kind entropy --dim 0";
    assert_eq!(sandbox.run(&format!("{vectorize} d")).output(), expected);
    assert_eq!(sandbox.pipe(&sandbox.run(diagram).output(), vectorize).output(), expected);
    let loops = sandbox.run("loops s.csv --group-by type --format json").output();
    assert!(loops.contains("\"CD4: FoxP3\"") && loops.contains("\"-1\""), "{loops}");
}

#[test]
fn settings_have_the_names_and_the_meanings_of_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "dim,birth,death\n1,1,3\n").write("b.csv", "dim,birth,death\n1,2,5\n");
    let same = |a: &str, b: &str| assert_eq!(sandbox.run(a).output(), sandbox.run(b).output());
    same("distance a.csv b.csv --ground l2", "distance a.csv b.csv --ground euclidean");
    same("vectorize a.csv --drop-infinite", "vectorize a.csv --infinite drop");
    same("vectorize a.csv --range 0,4", "vectorize a.csv --range 0,4 --y-range 0,4");
    sandbox.run("distance a.csv --metric bottleneck --order 2").fails(2, "--order does not apply");
    sandbox.run("vectorize a.csv --kind betti --y-range 0,1").fails(2, "--y-range does not apply");
}
