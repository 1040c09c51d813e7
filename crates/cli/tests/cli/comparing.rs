//! `vectorize`, `distance`, `nearest` and `recall`.

use lamph::Context;
use lamph_io::{Source, read_npy};

use crate::Sandbox;

/// Three diagrams whose distances can be worked out by hand.
fn diagrams() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d/long/a.csv", "dim,birth,death\n0,0,inf\n0,0,20\n1,0,8\n1,2,4\n");
    sandbox.write("d/long/b.pers", "0 0 inf\n1 1 8\n");
    sandbox.write(
        "d/short/c.txt",
        "persistence intervals in dim 0:\n [0, )\npersistence intervals in dim 1:\n",
    );
    sandbox
}

#[test]
fn distances_have_names() {
    let sandbox = diagrams();
    let expected = "name,long/a,long/b,short/c\nlong/a,0,2,5\nlong/b,2,0,3.5\nshort/c,5,3.5,0\n";
    assert_eq!(sandbox.run("distance d").output(), expected);
    for (options, row) in [
        ("--metric bottleneck", "0,1,4"),
        ("--dim 0,1", "0,10,10"),
        ("--order 2", "0,1.414213562373095"),
        ("--ground l2", "0,2.414213562373095"),
    ] {
        let matrix = sandbox.run(&format!("distance d {options}")).output();
        assert!(matrix.contains(&format!("\nlong/a,{row}")), "{options}: {matrix}");
    }
    sandbox.run("distance d -o m.npy --names names.csv").output();
    let array =
        read_npy(&Source::open(&sandbox.path("m.npy"), &Context::default()).unwrap()).unwrap();
    assert_eq!((array.shape, &array.values[..3]), (vec![3, 3], &[0.0, 2.0, 5.0][..]));
    assert_eq!(sandbox.read("names.csv"), "name,label\nlong/a,long\nlong/b,long\nshort/c,short\n");
    sandbox.run("distance d -o d/long/a.csv").fails(1, "will not be overwritten");
    assert!(sandbox.run("distance d --format summary").output().contains("long/a  long/b   2.000"));
}

#[test]
fn the_nearest_come_first() {
    let sandbox = diagrams();
    let found =
        sandbox.write("q.csv", "dim,birth,death\n1,1,7\n").run("nearest q.csv d -k 2").output();
    assert_eq!(found, "query,name,label,rank,distance\nq,long/b,long,1,1\nq,long/a,long,2,2\n");
    assert_eq!(sandbox.run("nearest d d").output().lines().count(), 10);
    sandbox.run("nearest q.csv d -k 4").fails(1, "k is 4");
}

#[test]
fn a_saved_model_gives_new_diagrams_the_same_features() {
    let sandbox = diagrams();
    let betti = sandbox.run("vectorize d --kind betti --samples 3 --range 0,6").output();
    assert_eq!(
        betti,
        "name,label,h1_betti_0,h1_betti_1,h1_betti_2\nlong/a,long,1,2,1\nlong/b,long,0,1,1\nshort/c,short,0,0,0\n"
    );
    for kind in ["betti", "landscape", "silhouette", "entropy", "image", "histogram"] {
        let all = sandbox
            .run(&format!("vectorize d --kind {kind} --dim 0,1 --save-model m.json"))
            .output();
        let one = sandbox.run("vectorize d/long/b.pers --model m.json").output();
        let features = |table: &str, row| {
            table.lines().nth(row).unwrap().splitn(3, ',').last().map(str::to_owned)
        };
        assert_eq!(
            [features(&one, 0), features(&one, 1)],
            [features(&all, 0), features(&all, 2)],
            "{kind}"
        );
    }
    sandbox.run("vectorize d --model m.json --names m.json").fails(1, "will not be overwritten");
    sandbox.run("vectorize d --model m.json --samples 3").fails(2, "--samples does not apply");
    sandbox.run("vectorize d --kind betti --bandwidth 3").fails(2, "--bandwidth does not apply");
    sandbox
        .write("m.json", "{")
        .run("vectorize d --model m.json")
        .fails(1, "m.json: not a valid model");
}

#[test]
fn recall_is_complete_when_every_neighbour_is_retrieved() {
    let table = diagrams().run("recall d -k 2").output();
    let names = ["betti", "landscape", "silhouette", "image", "histogram", "histogram-transport"];
    assert_eq!(
        table,
        format!("summary,k,recall\n{}", names.map(|name| format!("{name},2,1\n")).concat())
    );
}
