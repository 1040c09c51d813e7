//! Spaces whose homology is known.

use std::assert_matches;
use std::collections::BTreeSet;

use lamph_filtrations::{EdgeList, EdgeValues, Filtration};
use lamph_geometry::PointCloud;
use lamph_persistence::{Bar, Complex, Diagram, Error, Field, diagram};
use lamph_runtime::{Context, MayHalt, Purpose};

/// The Betti numbers of a surface, through the flag complex of its barycentric subdivision.
fn betti(triangles: &[[usize; 3]], p: u32) -> Vec<usize> {
    let subsets = |triangle: &[usize; 3]| {
        let triangle = *triangle;
        (1..8).map(move |mask| (0..3).filter(|i| mask >> i & 1 == 1).map(|i| triangle[i]).collect())
    };
    let faces: Vec<BTreeSet<usize>> =
        Vec::from_iter(BTreeSet::from_iter(triangles.iter().flat_map(subsets)));
    let pairs = (0..faces.len()).flat_map(|i| (0..faces.len()).map(move |j| (i, j, 1.0)));
    let edges: Vec<_> =
        pairs.filter(|&(i, j, _)| i != j && faces[i].is_subset(&faces[j])).collect();
    let (context, field) = (Context::default(), Field::new(p).unwrap());
    let list = EdgeList::new(faces.len(), &edges, None, &context).unwrap();
    let filtration = Filtration::from_edges(list, None, &context).unwrap();
    let found = diagram(&filtration, 3, field, &context).unwrap();
    assert_eq!(
        found,
        Complex::from_flag(&filtration, 4, &context).unwrap().diagram(3, field, &context).unwrap()
    );
    assert_eq!(found[1], diagram(&filtration, 1, field, &context).unwrap()[1]);
    found
        .dimensions()
        .map(|bars| bars.iter().filter(|bar| bar.death.is_infinite()).count())
        .collect()
}

#[test]
fn surfaces() {
    let sphere = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]];
    let torus: Vec<_> =
        (0..7).flat_map(|i| [1, 2].map(|j| [i, (i + j) % 7, (i + 3) % 7])).collect();
    let plane: Vec<_> =
        (0..5).flat_map(|i| [5, (i + 3) % 5].map(|j| [i, (i + 1) % 5, j])).collect();
    for p in [2, 3, 65_537] {
        assert_eq!(betti(&sphere, p), [1, 0, 1, 0]);
        assert_eq!(betti(&torus, p), [1, 2, 1, 0]);
        assert_eq!(betti(&plane, p), if p == 2 { [1, 1, 1, 0] } else { [1, 0, 0, 0] });
    }
}

#[test]
fn the_cross_polytope_is_a_sphere_in_every_dimension() {
    let context = Context::default();
    for dim in 2..12 {
        let corner = |i: usize| {
            (0..dim)
                .map(|axis| [0.0, [1.0, -1.0][i % 2]][usize::from(axis == i / 2)])
                .collect::<Vec<_>>()
        };
        let points = PointCloud::from_rows((0..2 * dim).map(corner)).unwrap();
        let rips = Filtration::new(EdgeValues::new(points), None, &context).unwrap();
        let found = diagram(&rips, dim, Field::default(), &context).unwrap();
        let above: Vec<_> = found.bars().filter(|&(dim, _)| dim > 0).collect();
        assert_eq!(above, [(dim - 1, Bar::new(2.0_f64.sqrt(), 2.0))]);
    }
}

#[test]
fn what_is_not_a_filtered_complex_is_refused() {
    let mut complex = Complex::default();
    assert!(complex.is_empty());
    let (a, b) = (complex.push(0, 0.0, []).unwrap(), complex.push(0, 2.0, []).unwrap());
    assert_eq!(complex.push(1, 1.0, [(a, -1), (b, 1)]), Err(Error::Face { cell: 2, face: b }));
    assert_eq!(complex.push(1, 3.0, [(7, 1)]), Err(Error::Face { cell: 2, face: 7 }));
    assert_matches!(complex.push(0, f64::NAN, []), Err(Error::CellValue { .. }));
    let edge = complex.push(1, 2.0, [(a, -1), (b, 1)]).unwrap();
    complex.push(2, 3.0, [(edge, 1)]).unwrap();
    assert_eq!(complex.len(), 4, "a cell that was refused is not kept");
    assert_eq!(
        complex.diagram(1, Field::default(), &Context::default()),
        Err(Error::NotACycle { cell: 3 })
    );
}

/// Budgets grow in small steps, so that the refusal comes at many different places.
#[test]
fn a_budget_gives_the_diagram_or_an_error_and_is_given_back() {
    let point = |i: i32| [i * i % 31, i * i * i % 37, i * 7 % 41].map(f64::from);
    let points = PointCloud::from_rows((0..40).map(point)).unwrap();
    let rips = Filtration::new(EdgeValues::new(points), Some(25.0), &Context::default()).unwrap();
    let field = Field::default();
    type Way<'a> = &'a dyn Fn(&Context) -> Result<Diagram, Error>;
    let ways: [Way; 3] = [
        &|context| diagram(&rips, 1, field, context),
        &|context| diagram(&rips, 2, field, context),
        &|context| Complex::from_flag(&rips, 2, context)?.diagram(1, field, context),
    ];
    for compute in ways {
        let expected = compute(&Context::default()).unwrap();
        let mut bytes = 16;
        loop {
            let context = Context::default().with_memory_budget(bytes);
            let result = compute(&context);
            context.admit(bytes, Purpose { what: "the test", remedy: "free it all" }).unwrap();
            match result {
                Ok(found) => break assert_eq!(found, expected),
                Err(error) => assert!(error.is_out_of_memory(), "{error}"),
            }
            bytes += bytes / 8;
        }
        assert!(bytes > 5000, "the work cannot have fitted in {bytes} bytes");
    }
}
