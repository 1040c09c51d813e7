//! `lamph loops`, and landmarks.

use serde_json::Value;

use crate::{RECTANGLE, Sandbox};

const RINGS: &str = include_str!("../../../../fixtures/two-rings.csv");

#[test]
fn loops_come_as_a_table_and_a_figure() {
    let sandbox = Sandbox::new();
    let table = sandbox.write("a.csv", RINGS).run("loops a.csv --plot a.svg").output();
    let mut lines = table.lines();
    assert_eq!(lines.next(), Some("name,rows,loop,birth,death,psi,p_value,centre_1,centre_2"));
    let mut centres: Vec<_> = lines
        .map(|line| line.split(',').nth(7).unwrap().parse::<f64>().unwrap().round() as i32)
        .collect();
    centres.sort_unstable();
    assert_eq!(centres, [0, 15]);
    assert!(sandbox.read("a.svg").contains("2: p = "));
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

#[test]
fn landmarks_are_said_with_their_bound() {
    let run = Sandbox::new().pipe(RECTANGLE, "diagram --filtration rips --landmarks 2");
    assert!(run.stderr.contains("error is at most 6"), "{}", run.stderr);
    assert_eq!(run.output(), "dim,birth,death\n0,0,inf\n0,0,5\n");
}
