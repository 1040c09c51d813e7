//! `lamph compare`, and `diagram --subsample`.

use serde_json::Value;

use crate::Sandbox;

/// The cells of a slide, as rows of x, y and type. Some have a nest that keeps CD8 cells out.
fn cells(number: u64, has_nest: bool) -> Vec<String> {
    let mut state = number;
    // Knuth's linear congruential generator.
    let mut uniform = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    };
    let cell = |_| {
        let [x, y] = [(); 2].map(|()| 1000.0 * uniform());
        let is_tumour = uniform() < 0.5 || has_nest && (x - 500.0).hypot(y - 500.0) < 250.0;
        format!("{x:.1},{y:.1},{}", if is_tumour { "tumour" } else { "CD8" })
    };
    Vec::from_fn(500 + 20 * number as usize, cell)
}

impl Sandbox {
    /// Adds 20 slides of 10 patients, as a folder, as one table, and with their metadata.
    pub(crate) fn write_cohort(&self) -> &Self {
        let mut samples = String::from("slide,patient,outcome\n");
        let mut cohort = String::from("x,y,type,Image\n");
        for number in 0..20 {
            let rows = cells(number, number < 10);
            self.write(
                &format!("slides/s{number:02}.csv"),
                format!("x,y,type\n{}", rows.join("\n")),
            );
            cohort.extend(rows.iter().map(|row| format!("{row},s{number:02}\n")));
            let outcome = if number < 10 { "relapse" } else { "remission" };
            samples += &format!("s{number:02},p{},{outcome}\n", number / 2);
        }
        self.write("samples.csv", samples).write("cohort.csv", cohort)
    }
}

const BY_OUTCOME: &str = "--where type=CD8 --metadata samples.csv --by outcome";

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("compare {arguments} --format json")).output())
        .unwrap()
}

#[test]
fn the_tutorial_finds_the_nests_and_the_difference() {
    let sandbox = Sandbox::new();
    sandbox.write_cohort();
    let voids = sandbox.run("loops slides --group-by type --null labels").output();
    let names = voids.lines().skip(1).filter(|row| !row.ends_with(",,,")).map(|row| &row[..7]);
    assert!(names.eq((0..10).map(|number| format!("s{number:02}/CD8"))), "{voids}");

    let outputs = "--plot a.svg --curves curves.csv -o tests.csv";
    let said =
        sandbox.run(&format!("compare slides {BY_OUTCOME} --unit patient {outputs}")).output();
    assert!(said.starts_with("The groups differ (p = 0.0"), "{said}");
    assert!(
        said.contains("relapse: 10 clouds from 5 units")
            && said.contains("(landscape, H1): they part")
    );
    assert!(sandbox.read("a.svg").contains("remission (n = 10)"));
    assert!(sandbox.read("tests.csv").contains("\npair,relapse,remission,0.0"));
    assert_eq!(sandbox.read("curves.csv").lines().count(), 1 + 3 * 2 * 100);
    // Every other slide makes no group.
    let halves =
        (0..20).map(|number| format!("s{number:02}.csv;{}\n", ["even", "odd"][number % 2]));
    sandbox.write("halves.csv", format!("Cohort A\n\nfile;half\n{}", halves.collect::<String>()));
    assert!(
        json(&sandbox, "slides --metadata halves.csv --by half")["p_value"].as_f64() > Some(0.05)
    );
}

#[test]
fn labels_from_folders_columns_and_metadata_give_one_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write_cohort();
    let mut labelled = String::from("x,y,type,Image,outcome\n");
    for number in 0..20 {
        let outcome = if number < 10 { "relapse" } else { "remission" };
        let slide = sandbox.read(&format!("slides/s{number:02}.csv"));
        labelled.extend(slide.lines().skip(1).map(|row| format!("{row},s{number:02},{outcome}\n")));
        sandbox.write(&format!("sorted/{outcome}/s{number:02}.csv"), slide);
    }
    sandbox.write("labelled.csv", labelled);
    let curves =
        |arguments: &str| json(&sandbox, &format!("{arguments} --repeats 1"))["curves"].take();
    let expected = curves("sorted --where type=CD8");
    assert_eq!(curves("sorted/relapse sorted/remission --where type=CD8"), expected);
    assert_eq!(curves(&format!("slides {BY_OUTCOME}")), expected);
    assert_eq!(curves(&format!("cohort.csv --group-by Image {BY_OUTCOME}")), expected);
    assert_eq!(curves("labelled.csv --group-by Image --where type=CD8 --by outcome"), expected);
    let types = json(&sandbox, "cohort.csv --group-by Image --by type --unit Image --repeats 1");
    assert_eq!(types["exchange"], "within_units");
}

#[test]
fn what_cannot_be_joined_or_tested_is_said() {
    let sandbox = Sandbox::new();
    let samples = sandbox.write_cohort().read("samples.csv");
    let with = |table: String| {
        sandbox.write("samples.csv", table).run(&format!("compare slides {BY_OUTCOME}"))
    };
    with(samples.replace("s07,", "s7,")).fails(1, "no row is for \"s07\"");
    with(samples.replace("s07,p3,relapse", "s07,p3,")).fails(1, "line 9");
    with(samples.clone() + "s07,p3,remission\n").fails(1, "\"s07\" has rows with");
    with(samples.replace("outcome", "result")).fails(1, "no column \"outcome\"");
    with(samples.replace("remission", "relapse")).fails(1, "make 1 group,");
    sandbox.write("samples.csv", samples).run("compare slides").fails(2, "in no subfolder");
    sandbox.run(&format!("compare slides {BY_OUTCOME} -o samples.csv")).fails(1, "is an input");
    sandbox.run(&format!("compare slides {BY_OUTCOME} --size 400")).fails(1, "lower --size");
    sandbox.write("slides/s20.csv", "x,y,type\n1,oops,CD8\n");
    sandbox.run(&format!("compare slides {BY_OUTCOME}")).fails(1, "s20.csv");

    let said = Sandbox::with_cells().run("compare cells").output();
    assert!(said.starts_with(
        "There are too few clouds for any result to be significant: p cannot be under 0.1"
    ));
}

#[test]
fn diagrams_are_compared_only_at_like_sizes() {
    let sandbox = Sandbox::new();
    sandbox.write_cohort().run("diagram slides --where type=CD8 -o whole/").output();
    let by = "--metadata samples.csv --by outcome";
    sandbox.run(&format!("compare whole {by}")).fails(1, "insist with --allow-unequal-sizes");
    let insisted = json(&sandbox, &format!("whole {by} --allow-unequal-sizes"));
    assert!(insisted["methods"].as_str().unwrap().contains("no control for the number of points"));

    sandbox.run("diagram slides --where type=CD8 --subsample 180 -o thin.json").output();
    let thinned = json(&sandbox, &format!("thin.json {by}"));
    assert!(thinned["p_value"].as_f64() < Some(0.05) && thinned["size"].is_null());
    assert!(thinned["methods"].as_str().unwrap().contains("subsample = 180"));
    sandbox.run(&format!("compare thin.json {by} --psi 8")).fails(2, "--psi does not apply");
    let run = sandbox.run("diagram slides --subsample 600 -o some/");
    assert!(run.stderr.contains("5 clouds had fewer than"), "{}", run.stderr);
}
