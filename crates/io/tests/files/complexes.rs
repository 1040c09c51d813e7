//! Lists of simplices.

use lamph_io::{Source, TableOptions, read_complex};

fn read(text: &str) -> Result<Vec<(Vec<usize>, f64)>, String> {
    let complex = read_complex(&Source::new("c", text), &TableOptions::default());
    let complex = complex.map_err(|error| error.to_string())?;
    Ok((0..=complex.dim()).flat_map(|dim| complex.simplices(dim)).collect())
}

#[test]
fn every_form_gives_the_same_complex() {
    for text in [
        "1 0.5\n4 1\n4 1 2.5\n",
        "# a mesh\r\n1\t4\t2.5\r\n\r\n1\t0.5\r\n4\t1",
        "A mesh\n1,0.5,\n4,1,\n1,4,2.5\n",
        "1;0,5\n4;1\n1;4;2,5\n",
        "v0,v1,value\n1,0.5\n4,1\n1,4,2.5\n",
        ",v0,v1,f\n0,1,,0.5\n1,4,NA,1\n2,1.0,4.0,2.5\n",
        "v0,v1,f\n1,NaN,0.5\n4,nan,1\n1,4,2.5\n",
        "filtration,dim,a,b\n0.5,0,1\n1,0,4,\n2.5,1,1,4\n",
        "0,1,value\n1,,0.5\n4,,1\n1,4,2.5\n",
    ] {
        let expected = vec![(vec![1], 0.5), (vec![4], 1.0), (vec![1, 4], 2.5)];
        assert_eq!(read(text), Ok(expected), "{text}");
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, expected) in [
        ("", "the file is empty"),
        ("0 0\n1\n", "line 2: 1 values where 2 are expected"),
        ("0 0\n0.5 1\n", "line 2: field 1 is \"0.5\", which is not a vertex"),
        ("0 0\n1 far\n", "line 2: field 2 is \"far\""),
        ("a,b,value\n0,,0\n1,,\n", "line 3: field 3 is empty"),
        ("a,b,f\n0,,0\n1,,0\n0,1,\n", "line 4: field 3 is empty"),
        ("0 0\n1 0 1\n", "line 2: the simplex [0, 1] lacks its face [1]"),
        ("0 0\n1 2\n1 0 1\n", "line 3: the simplex [0, 1] enters at 1, before its face [1] at 2"),
        ("0 0\n\n0 1\n", "line 3: the simplex [0] has the values 0 and 1"),
    ] {
        assert!(read(text).unwrap_err().contains(expected), "{text}: {:?}", read(text));
    }
}
