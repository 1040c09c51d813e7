//! Alpha and explicit complexes.

use crate::Sandbox;

#[test]
fn a_cavity_is_told_by_the_rows_of_the_whole_table() {
    let sandbox = Sandbox::new();
    let corner = |i: u32| format!("Si,{},{},{}\nO,9,9,{i}\n", 2 * (i & 1), i & 2, (i & 4) / 2);
    sandbox.write("atoms.csv", format!("element,x,y,z\n{}", String::from_iter((0..8).map(corner))));
    let line = "diagram atoms.csv --where element=Si --filtration alpha --max-dim 2 --cycles --format json";
    let found: serde_json::Value = serde_json::from_str(&sandbox.run(line).output()).unwrap();
    let cavity = found["bars"].as_array().unwrap().last().unwrap();
    assert_eq!(
        ["birth", "death"].map(|end| cavity[end].as_f64().unwrap()),
        [8.0_f64.sqrt(), 12.0_f64.sqrt()]
    );
    assert_eq!(cavity["cycle"], serde_json::json!([0, 2, 4, 6, 8, 10, 12, 14]));
    assert_eq!(cavity["death_rows"].as_array().unwrap().len(), 4);
}

#[test]
fn alpha_in_four_dimensions_names_rips() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe("1,2,3,4\n2,3,4,6\n", "diagram --filtration alpha")
        .fails(1, "use the rips filtration");
}

#[test]
fn a_complex_is_a_simplex_a_row() {
    let sandbox = Sandbox::new();
    let triangle = "0 0\n1 0\n2 0\n0 1 1\n1 2 1\n0 2 2\n0 1 2 5\n";
    assert!(sandbox.pipe(triangle, "diagram --input complex").output().ends_with("\n1,2,5\n"));
    sandbox
        .pipe(&triangle[4..], "diagram --input complex")
        .fails(1, "line 3: the simplex [0, 1] lacks");
    sandbox
        .pipe(triangle, "diagram --input complex --cycles")
        .fails(2, "does not apply to a complex");
}
