//! `lamph loops`, and landmarks.

use serde_json::Value;

use crate::{RECTANGLE, Sandbox};

const RINGS: &str = include_str!("../../../../fixtures/two-rings.csv");

#[test]
fn loops_come_as_a_table_and_a_figure() {
    let sandbox = Sandbox::new();
    let table = sandbox.write("a.csv", RINGS).run("loops a.csv --plot a.svg").output();
    let mut lines = table.lines();
    let header = "name,rows,loop,birth,death,k,p_value,centre_1,centre_2,area,found,expected";
    assert_eq!(lines.next(), Some(header));
    let mut centres: Vec<_> = lines
        .map(|line| line.split(',').nth(7).unwrap().parse::<f64>().unwrap().round() as i32)
        .collect();
    centres.sort_unstable();
    assert_eq!(centres, [0, 15]);
    let figure = sandbox.read("a.svg");
    assert!(figure.contains("2: p ≤ 0.001") && figure.contains(">2</text>"));
    sandbox.run("loops a.csv --plot figures/").output();
    assert_eq!(sandbox.list("figures"), ["a.svg"]);
    sandbox.run("loops a.csv -o a.csv").fails(1, "is an input");
    sandbox.run("loops a.csv --level 5").fails(1, "--level is 5");
    assert!(sandbox.pipe(RECTANGLE, "loops --format summary").output().starts_with("0 loops"));
}

#[test]
fn outlines_of_groups_are_rows_of_the_whole_table() {
    let rows = RINGS
        .lines()
        .skip(1)
        .enumerate()
        .map(|(row, line)| format!("{line},{}\n", ["large", "small"][row / 200 % 2]));
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", format!("x,y,kind\n{}", rows.collect::<String>()));
    sandbox.run("loops a.csv --group-by kind -o a.json --plot figures/").output();
    let found: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let outline = found["clouds"][1]["loops"][0]["rows"].as_array().unwrap();
    assert!(
        outline.len() > 20 && outline.iter().all(|row| (200..400).contains(&row.as_u64().unwrap()))
    );
    assert_eq!(sandbox.list("figures"), ["large.svg", "small.svg"]);
}

/// Cells on a grid of 60 by 30. A disc of tumour is on the left, and a tear on the right.
fn slide() -> String {
    let cell = |at: i32| {
        let [x, y] = [at / 30, at % 30];
        let is_near = |centre: i32| (x - centre).pow(2) + (y - 15).pow(2) < 50;
        let kind = if is_near(15) { "tumour" } else { "CD8" };
        (!is_near(45)).then(|| format!("{x},{y},{kind}\n"))
    };
    format!("x,y,type\n{}", (0..1800).filter_map(cell).collect::<String>())
}

#[test]
fn other_groups_are_counted_inside_and_a_tear_is_no_exclusion() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", slide());
    // Of the 149 tumour cells, the four that reach farthest along the axes lie on the outline.
    let tumour = slide().matches("tumour").count() - 4;
    let insides = |options: &str| {
        let table = sandbox.run(&format!("loops a.csv --group-by type{options}")).output();
        let mut cells = Vec::from_iter(table.lines().map(|line| line.rsplit(',').next().unwrap()));
        cells.sort_unstable();
        cells.join("|")
    };
    assert_eq!(insides(""), format!("|0|{tumour}|inside_tumour"));
    assert_eq!(insides(" --null labels"), format!("|{tumour}|inside_tumour"));
    let summary = sandbox.run("loops a.csv --group-by type --format summary").output();
    assert!(summary.lines().any(|line| line.starts_with("tumour") && line.contains("no loop")));
    sandbox.run("loops a.csv --null labels").fails(2, "needs --group-by");
    sandbox
        .run("loops a.csv --group-by type --where type=CD8 --null labels")
        .fails(1, "no other group");
}

#[test]
fn each_image_has_its_own_other_cells() {
    let of = |image: &str, is_kept: fn(&&str) -> bool| -> String {
        slide().lines().skip(1).filter(is_kept).map(|row| format!("{row},{image}\n")).collect()
    };
    // Only the first image has its nest filled. The other has one tumour cell, far away.
    let rows = of("a", |_| true) + &of("b", |row| row.ends_with("CD8")) + "99,99,tumour,b\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", format!("x,y,type,image\n{rows}"));
    let json =
        sandbox.run("loops a.csv --group-by image,type --null labels --format json").output();
    let found: Value = serde_json::from_str(&json).unwrap();
    let clouds = found["clouds"].as_array().unwrap().iter();
    let counts = Vec::from_iter(clouds.map(|cloud| cloud["loops"].as_array().unwrap().len()));
    assert_eq!((counts, &found["settings"]["null"]), (vec![1, 0, 0, 0], &"labels".into()));
}

#[test]
fn geojson_has_closed_rings_in_pixels() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", slide());
    sandbox
        .run("loops a.csv --group-by type --null labels -o a.geojson --pixel-size 0.25")
        .output();
    let found: Value = serde_json::from_str(&sandbox.read("a.geojson")).unwrap();
    let [feature] = &found["features"].as_array().unwrap()[..] else { panic!("there is one nest") };
    let [ring]: [Vec<[f64; 2]>; 1] =
        serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
    assert_eq!(ring.first(), ring.last());
    assert!(ring.iter().all(|[x, y]| (28.0..34.0).contains(&(x - 60.0).hypot(y - 60.0))));
    // The signed area is positive, as GeoJSON asks, and a unit is 16 square pixels.
    let doubled: f64 = ring.array_windows().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
    let properties = &feature["properties"];
    assert_eq!(properties["measurements"]["area"], doubled / 32.0);
    assert_eq!(properties["classification"]["name"], "CD8");
    assert_eq!(found["clouds"][1], serde_json::json!({"name": "tumour", "loops": 0}));

    sandbox.run("loops a.csv -o b.csv --pixel-size 2").fails(2, "--pixel-size does not apply");
    sandbox.run("loops a.csv -o b.geojson --pixel-size 0").fails(2, "must be above 0");
    sandbox.pipe("0,0,0\n1,2,3\n", "loops --format geojson").fails(1, "points in the plane");
}

#[test]
fn a_matrix_has_loops_with_no_place() {
    let matrix = |power| {
        let distance =
            |a: i32, b: i32| (a - b).abs().min(60 - (a - b).abs()).pow(power).to_string();
        let row = |a| Vec::from_iter((0..60).map(|b| distance(a, b))).join(",") + "\n";
        (0..60).map(row).collect::<String>()
    };
    let sandbox = Sandbox::new();
    let table = sandbox.pipe(&matrix(1), "loops --input matrix").output();
    assert!(table.lines().count() == 2 && table.ends_with(",0.001,,,\n"), "{table}");
    sandbox.pipe(&matrix(2), "loops --input matrix").fails(1, "take their square roots");
    sandbox.pipe(&matrix(1), "loops --input matrix --plot a.svg").fails(2, "needs points");
}

#[test]
fn landmarks_are_said_with_their_bound() {
    let run = Sandbox::new().pipe(RECTANGLE, "diagram --filtration rips --landmarks 2");
    assert!(run.stderr.contains("error is at most 6"), "{}", run.stderr);
    assert_eq!(run.output(), "dim,birth,death\n0,0,inf\n0,0,5\n");
}
