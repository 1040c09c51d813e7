//! `lamph diagram` on one file of each kind, and the formats that it writes.

use lamph::{Context, Options, PointCloud};
use lamph_io::{Source, read_diagrams, read_points};

use crate::{RECTANGLE, RECTANGLE_BARS, Sandbox, npy, rings};

const DISTANCES: [f64; 16] = [0., 3., 5., 4., 3., 0., 4., 5., 5., 4., 0., 3., 4., 5., 3., 0.];

#[test]
fn the_default_is_the_librarys_and_every_format_holds_it_exactly() {
    let (sandbox, text) = (Sandbox::new(), rings(2, 200, 0.0));
    let table = read_points(&Source::new("", text.as_str()), &Default::default()).unwrap();
    let context = Context::default();
    let expected =
        lamph::diagram(&PointCloud::new(table.values, 2).unwrap(), &Options::default(), &context)
            .unwrap();
    for name in ["d.csv", "d.json", "d.pers", "d.bin"] {
        assert_eq!(sandbox.pipe(&text, &format!("diagram -o {name}")).output(), "");
        let record = read_diagrams(&Source::open(&sandbox.path(name), &context).unwrap(), 1)
            .unwrap()
            .remove(0);
        assert_eq!(record.diagram, expected, "{name}");
        let recorded =
            record.provenance.and_then(|made| made.filter().lambda()).map(|l| (l.psi, l.seed));
        assert_eq!(recorded, ["d.json", "d.bin"].contains(&name).then_some((Some(16), 0)));
    }
    assert_eq!(sandbox.pipe(&text, "diagram").output(), sandbox.read("d.csv"));
    assert_ne!(sandbox.pipe(&text, "diagram --seed 1").output(), sandbox.read("d.csv"));
    assert!(sandbox.read("d.json").contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_kind_of_input_gives_the_same_diagram() {
    let dipha = [
        [8_067_171_840_u64, 7, 4].map(u64::to_le_bytes).concat(),
        DISTANCES.map(f64::to_le_bytes).concat(),
    ];
    let qupath = "Image\tClass\tCentroid X µm\tCentroid Y µm\tArea\n\
                  a\tT\t0,5\t0\t\na\tT\t3,5\t0\tNaN\na\t\t3,5\t4\t7\na\tB\t0,5\t4\t1,5\n";
    let forms: [(Vec<u8>, &str); 14] = [
        (RECTANGLE.into(), "--filtration rips"),
        (
            "\u{feff}Slide 4;;\r\n\r\n;X;Y\r\n0;0;0,5\r\n1;3;0,5\r\n2;3;4,5\r\n3;0;4,5".into(),
            "--filtration rips",
        ),
        (qupath.into(), "--filtration rips"),
        ("t a b\n1 0 0\n2 3 0\n3 3 4\n4 0 4\n".into(), "--filtration rips --columns a,3"),
        ("OFF\n4 0 0\n0 0 1\n3 0 1\n3 4 1\n0 4 1\n".into(), "--filtration rips"),
        (npy(&[4, 2], [0., 0., 3., 0., 3., 4., 0., 4.]), "--filtration rips"),
        ("0,3,5,4\n3,0,4,5\n5,4,0,3\n4,5,3,0\n".into(), "--input matrix"),
        ("\n3\n5,4\n4,5,3\n".into(), "--input matrix"),
        (npy(&[4, 4], DISTANCES), "--input matrix"),
        ("3 5 4 4 5 3".into(), "--input lower"),
        ("3 5 4\n4 5\n3".into(), "--input upper"),
        ("0 1 3\n1 2 4\n2 3 3\n0 3 4\n0 2 5\n".into(), "--input edges"),
        (dipha.concat(), "--input dipha"),
        ([3_f32, 5., 4., 4., 5., 3.].map(f32::to_le_bytes).concat(), "--input binary"),
    ];
    let sandbox = Sandbox::new();
    for (bytes, options) in forms {
        let run = sandbox.write("data", bytes).run(&format!("diagram data {options}"));
        assert_eq!(run.output(), RECTANGLE_BARS, "{options}");
    }
}

#[test]
fn options_reach_the_computation() {
    let sandbox = Sandbox::new();
    let cut = sandbox.pipe(RECTANGLE, "diagram --filtration rips --threshold 4.5").output();
    assert_eq!(cut, RECTANGLE_BARS.replace("4,5", "4,inf"));
    let graph =
        sandbox.write("v", "1\n2\n0.5\n").pipe("0 1 3", "diagram --input edges --vertex-values v");
    assert_eq!(graph.output(), "dim,birth,death\n0,0.5,inf\n0,1,inf\n0,2,3\n");
    for (options, recorded) in [
        ("dtm --mass 0.1", r#""filtration":"dtm","input":"points","k":4,"#),
        ("cknn --k 5 --field 3", r#""field":3,"filtration":"cknn","input":"points","k":5,"#),
        (
            "lambda-dtm --psi 4 --partitions 9 --eta 2",
            r#""k":3,"max_dim":1,"partitions":9,"psi":4"#,
        ),
        ("gaussian --sigma 2 --max-dim 2", r#""max_dim":2,"sigma":2.0"#),
    ] {
        let json = sandbox
            .pipe(&rings(1, 30, 0.0), &format!("diagram --format json --filtration {options}"))
            .output();
        assert!(json.contains(recorded), "{json}");
    }
}

#[test]
fn the_smallest_clouds_work() {
    for (points, bars) in [("3,4", ""), ("1,1\n1,1\n1,1", ""), ("0,0\n3,4", "0,0,1\n")] {
        let expected = format!("dim,birth,death\n0,0,inf\n{bars}");
        assert_eq!(Sandbox::new().pipe(points, "diagram").output(), expected);
    }
}

#[test]
fn errors_name_the_place_the_value_and_the_remedy() {
    let cases = [
        ("", "", 1, "p.csv: the file is empty"),
        ("x,y\n0,0\n\nNaN,1\n", "", 1, "p.csv, line 4: column \"x\" is \"NaN\""),
        ("x,y\n0,0\n1,0,5\n1,1\n", "", 1, "p.csv, line 3: 3 values where 2"),
        ("x,y\n0,0\n1e305,0\n", "", 1, "p.csv, line 3: "),
        ("0,3,4\n3,0,5\n4,5,0\n", "", 1, "add --input matrix"),
        ("\n3\n5,4\n4,5,3\n", "", 1, "--input lower"),
        (RECTANGLE_BARS, "", 1, "this is a persistence diagram"),
        (
            "# d\n0,1,4\n1,0,2\n4,3,0\n",
            " --input matrix",
            1,
            "p.csv, line 4: the matrix is not symmetric",
        ),
        ("0 1 1\n1 2 1\n1 0 2\n", " --input edges", 1, "p.csv, line 3: edge (0,1) is given twice"),
        (RECTANGLE, " --psi 9", 1, "p.csv: psi = 9 seeds cannot be drawn from 4 points"),
        (RECTANGLE, " --threshold 50", 1, "end at 1"),
        (RECTANGLE, " --field 9", 2, "prime"),
        (RECTANGLE, " --mass 0.1", 2, "--mass does not apply to the lambda filtration"),
        (RECTANGLE, " --input edges --group-by x", 2, "--group-by does not apply"),
        (RECTANGLE, " -o d.svg", 2, "--plot"),
        (RECTANGLE, " --plot d.pdf", 2, ".svg or .png"),
    ];
    let sandbox = Sandbox::new();
    for (text, options, status, message) in cases {
        let run = sandbox.write("p.csv", text).run(&format!("diagram p.csv{options}"));
        run.fails(status, message);
        assert_eq!(run.stdout, "");
    }
    sandbox.run("diagram absent.csv").fails(1, "absent.csv: ");
}

#[test]
fn a_person_is_told_the_columns_and_the_longest_bars() {
    let table = "x,y,PanCK,type\n0,0,1,T\n3,0,0,T\n3,4,0,B\n0,4,1,T\n";
    let run = Sandbox::new().pipe(table, "diagram --filtration rips --format summary");
    assert_eq!(run.stderr, "note: using 2 columns as coordinates: x, y\n");
    assert!(run.output().contains("H1: 1 bar\n  birth  death  length\n  4.000  5.000   1.000\n"));
    assert_eq!(Sandbox::new().pipe(table, "diagram --quiet").stderr, "");
}

#[test]
fn an_input_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("in/p.csv", RECTANGLE);
    for arguments in ["in/p.csv -o in/../in/p.csv", "in/p.csv -o in/", "in -o in"] {
        sandbox.run(&format!("diagram {arguments}")).fails(1, "will not be overwritten");
    }
    #[cfg(target_os = "linux")]
    for line in [
        "ln -s in/p.csv link.csv; lamph diagram in/p.csv -o link.csv",
        "lamph diagram -o in/p.csv < in/p.csv",
    ] {
        sandbox.shell(line).fails(1, "will not be overwritten");
    }
    assert_eq!((sandbox.read("in/p.csv").as_str(), sandbox.list("in").len()), (RECTANGLE, 1));
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_is_not_an_error() {
    let run = Sandbox::new().shell("echo 0 99999 1 | lamph diagram --input edges | head -n 1");
    assert_eq!(run.stderr, "");
    assert_eq!(run.output(), "dim,birth,death\n");
}

#[test]
fn images_volumes_and_stacks() {
    let sandbox = Sandbox::new();
    let bars = |arguments| {
        sandbox.run(&format!("diagram {arguments}")).output().split_once('\n').unwrap().1.to_owned()
    };
    sandbox.write("grey.png", include_bytes!("../../../io/tests/data/grey.png"));
    sandbox.write("pages.tif", include_bytes!("../../../io/tests/data/pages.tif"));
    sandbox.write("ring.txt", "9 1 9\n1 5 1\n9 1 9\n");
    assert_eq!(bars("grey.png"), "0,0,inf\n");
    assert_eq!(bars("grey.png --superlevel"), "0,-250,inf\n");
    assert_eq!(bars("pages.tif --superlevel"), "0,-251,inf\n");
    assert_eq!(bars("pages.tif --stack"), "0,0,0,inf\n1,0,1,inf\n");
    assert_eq!(bars("ring.txt --input image"), "0,1,inf\n1,1,5\n");
    assert_eq!(bars("ring.txt --input image --pixels vertices"), "0,1,inf\n0,1,5\n0,1,5\n0,1,5\n");
    assert!(sandbox.run("diagram pages.tif").stderr.contains("--stack"));
    sandbox.run("diagram grey.png --psi 2").fails(2, "--psi does not apply to an image");
    sandbox.run("diagram ring.txt --superlevel").fails(2, "--input image");
    sandbox
        .write("nan.npy", npy(&[1, 2], [0.0, f64::NAN]))
        .run("diagram nan.npy --input image")
        .fails(1, "nan.npy: pixel (0");
}
