//! Which columns and rows of a table are read.

use lamph_io::{Lookalike, Source, Table, TableOptions, read_points};

const CORNERS: [[f64; 2]; 4] = [[0.5, 0.0], [3.5, 0.0], [3.5, 4.0], [0.5, 4.0]];

fn read(text: &str, options: &TableOptions) -> Result<Table, String> {
    read_points(&Source::new("t.csv", text), options).map_err(|error| error.to_string())
}

/// A table of the corners. In `row`, `x` and `y` are coordinates, `i` counts, and `r` is any real.
fn table(header: &str, row: &str) -> String {
    let line = |(index, [x, y]): (usize, [f64; 2])| {
        let field = |field| match field {
            "x" => format!("{x:.1}"),
            "y" => format!("{y:.1}"),
            "i" => (index + 1).to_string(),
            "r" => format!("{}.25", index * index),
            text => text.to_owned(),
        };
        row.split(',').map(field).collect::<Vec<_>>().join(",") + "\n"
    };
    format!("{header}\n{}", CORNERS.into_iter().enumerate().map(line).collect::<String>())
}

fn keeping(conditions: &[&str]) -> TableOptions {
    let keep = conditions.iter().map(|text| text.parse().unwrap()).collect();
    TableOptions { keep, ..TableOptions::default() }
}

#[test]
fn the_tables_of_imaging_programs_give_their_positions() {
    for (header, row) in [
        ("cell_id,x_centroid,y_centroid,cell_area", "i,x,y,r"),
        (
            "ImageNumber,ObjectNumber,AreaShape_Area,Location_Center_X,Location_Center_Y",
            "1,i,r,x,y",
        ),
        ("EntityID,fov,volume,center_x,center_y,min_x,min_y,max_x,max_y", "i,i,r,x,y,r,r,r,r"),
        ("fov,cell_ID,Area,CenterX_global_px,CenterY_global_px", "i,i,r,x,y"),
        ("CellID,CD3,CD4,Y_centroid,X_centroid,Area", "i,r,r,y,x,r"),
        (" ,Area,Mean,XM,YM", "i,r,r,x,y"),
        ("Sample Name,Cell X Position,Cell Y Position,Entire Cell Area (pixels)", "a,x,y,r"),
        ("Cell.X.Position,Cell.Y.Position,ZFX,ZFY", "x,y,r,r"),
        ("xpos,ypos,vx,vy", "x,y,r,r"),
        ("Position [X],Position [Y],mass", "x,y,r"),
        ("frame,x [nm],y [nm],z_score", "i,x,y,r"),
        ("x_um,y_um,area", "x,y,r"),
        ("UMAP_1,UMAP_2,cluster", "x,y,3"),
        ("barcode,PC2 (9%),PC1 (40%),CD3,CD4,type", "AAC,y,x,r,r,T"),
        ("label,area,centroid-0,centroid-1", "i,r,x,y"),
        ("x1,x2,y", "x,y,1"),
        ("id,length,width", "i,x,y"),
    ] {
        let points = read(&table(header, row), &TableOptions::default());
        assert_eq!(points.map(|table| table.values), Ok(CORNERS.concat()), "{header}");
    }
}

#[test]
fn a_third_axis_is_kept_whatever_its_unit() {
    for header in ["x,y,z_um", "X_um,Y_um,Z", "x (px),y (px),Z [µm]", "a,b,c", "V1,V2,V3"] {
        let points = read(&table(header, "x,y,r"), &TableOptions::default()).unwrap();
        assert_eq!(points.row(2), [3.5, 4.0, 4.25], "{header}");
    }
}

#[test]
fn bounding_boxes_give_their_centres() {
    let text = "Object Id,XMin,XMax,YMin,YMax,Cell Area\n0,0,2,10,11,2.5\n1,4,8,0,2,8.5\n";
    let points = read(text, &TableOptions::default()).unwrap();
    assert_eq!(points.values, [1.0, 10.5, 6.0, 1.0]);
    assert_eq!(points.columns, ["XMin..XMax", "YMin..YMax"]);
}

#[test]
fn doubtful_columns_are_a_question_that_all_answers() {
    let all = TableOptions { columns: vec!["all".into()], ..TableOptions::default() };
    for (header, row, reason) in [
        ("global_x,global_y,x,y,fov", "x,y,r,r,1", "\"x\", \"global_x\" may be the same axis"),
        ("X,Y,XM,YM", "x,y,x,y", "same axis"),
        ("x_um,y_um,x_px,y_px", "x,y,r,r", "same axis"),
        ("x_centroid,y_centroid,z_location", "x,y,r", "\"z_location\" may be a third axis"),
        ("PC1,PC2,UMAP_1,UMAP_2", "x,y,r,r", "each start a numbered family"),
        ("x1,y1,x2,y2", "x,y,r,r", "each start a numbered family"),
        ("CD3,CD4,CD8,area", "x,y,r,r", "none are called x and y"),
        ("length,width,k", "x,y,2", "\"k\" may be a label"),
        ("length,cluster", "x,2", "\"cluster\" may be a label"),
    ] {
        let text = table(header, row);
        let question = read(&text, &TableOptions::default()).unwrap_err();
        assert!(question.contains(reason) && question.ends_with("`columns`"), "{question}");
        assert_eq!(read(&text, &all).unwrap().columns.join(","), header);
    }
    assert_eq!(read(&table("id,a,type,b", "i,x,T,y"), &all).unwrap().values, CORNERS.concat());
}

#[test]
fn pictures_are_not_laid_over_each_other() {
    let default = TableOptions::default();
    for name in ["Image", "Slice", "ImageNumber", "image_id", "Frame", "fov"] {
        let text = format!("{name},local_x,local_y,type\n1,0,0,T\n2,1,0,T\n1,0,1,T\n2,5,5,B\n");
        let by = |key: &str| TableOptions { group_by: vec![key.into()], ..default.clone() };
        for options in [&default, &by("type")] {
            let question = read(&text, options).unwrap_err();
            assert!(question.contains(&format!("`group_by` {name:?}")), "{question}");
        }
        assert_eq!(read(&text, &by(name)).unwrap().groups.len(), 2);
        assert_eq!(read(&text, &keeping(&[&format!("{name}=2")])).unwrap().rows(), 2);
        assert_eq!(read(&text, &TableOptions { pool: true, ..default.clone() }).unwrap().rows(), 4);
        let columns = vec!["local_x".into(), "local_y".into(), name.into()];
        assert_eq!(read(&text, &TableOptions { columns, ..default.clone() }).unwrap().rows(), 4);
    }
}

#[test]
fn rows_that_sum_up_are_not_points() {
    let cells = table(" ,Label,Area,X,Y", "i,a.tif,r,x,y");
    let summary = "5,Mean,1,2,2\n6,SD,1,NaN,\n7,Min,1,0,0\n8,Max,1,3,4\n\n";
    assert_eq!(
        read(&(cells.clone() + summary), &Default::default()).unwrap().values,
        CORNERS.concat()
    );
    let error = read(&(cells + "5,Average,1,2,2\n,,,,\n"), &Default::default()).unwrap_err();
    assert!(error.contains("line 6: the last row is called \"Average\""), "{error}");
}

#[test]
fn conditions_choose_rows_and_remember_which() {
    let text = "a;b;type;k\n1;0,5;CD8;1\n2;NA;junk;\n3;1,5;CD68;2,0\n9;2,5;CD8;2\n";
    let kept = |conditions: &[&str]| {
        let options = TableOptions { columns: vec!["a".into(), "b".into()], ..keeping(conditions) };
        read(text, &options).map(|table| table.kept.unwrap())
    };
    assert_eq!(kept(&["type=CD8"]), Ok(vec![0, 3]));
    assert_eq!(kept(&["type = CD8", "Type==CD68"]), Ok(vec![0, 2, 3]));
    assert_eq!(kept(&["type!=junk", "k=2"]), Ok(vec![2, 3]));
    assert_eq!(kept(&["b>0.5", "b<=1.5"]), Ok(vec![2]));
    for (conditions, expected) in [
        (
            &["type=CD8", "type=cd68"][..],
            "no row has type=cd68; the column has values such as \"CD68\"",
        ),
        (&["type=CD68", "k=1"], "no row has type=CD68 and k=1"),
        (&["type>1"], "line 2: column \"type\" is \"CD8\""),
        (&["kind=CD8"], "no column \"kind\""),
    ] {
        assert!(kept(conditions).unwrap_err().contains(expected), "{conditions:?}");
    }
    // A column that chooses a class is no coordinate, and one that is cut to a range still is.
    let table = read("a,b,type\n1.5,2,T\n3,4.5,B\n", &keeping(&["type=B", "a>2"])).unwrap();
    assert_eq!((table.values, table.lines.get(0)), (vec![3.0, 4.5], Some(3)));
    assert!(["type", "area>big"].iter().all(|text| text.parse::<lamph_io::Condition>().is_err()));
}

#[test]
fn other_data_is_told_from_points() {
    for (text, expected) in [
        ("2e-16,1,2\n1,0,3\n2,3,-2e-16\n", Some(Lookalike::Matrix)),
        ("1,2,1,1,2,1\n", Some(Lookalike::Triangle)),
        ("3\n5\n4\n4\n5\n3\n", Some(Lookalike::Triangle)),
        ("2\n2\n2\n5\n6\n7\n8\n", Some(Lookalike::Bitmap)),
        ("0\n1\n3\n7\n15\n31\n", None),
        ("3,4,5\n", None),
        ("0,0\n0,0\n", None),
    ] {
        assert_eq!(read(text, &TableOptions::default()).unwrap().lookalike(), expected, "{text}");
    }
}
