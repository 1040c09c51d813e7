//! The recorded image cases, and the options of an image.

use lamph::filtrations::LevelSets;
use lamph::{Bar, Context, Diagram, Error, Filter, Image, Settings, diagram_from_image};
use serde_json::{Value, from_value};

fn flatten(nested: &Value) -> Vec<f64> {
    match nested {
        Value::Array(items) => items.iter().flat_map(flatten).collect(),
        Value::String(word) => vec![word.parse().unwrap()],
        number => vec![number.as_f64().unwrap()],
    }
}

fn image(input: &Value) -> Result<Image<'static>, Error> {
    if input["action"] == "image_from_rule" {
        let shape: [usize; 2] = from_value(input["shape"].clone()).unwrap();
        let mut values = flatten(&input["fill"]).repeat(shape[0] * shape[1]);
        for (row, column, value) in
            from_value::<Vec<(usize, usize, f64)>>(input["set"].clone()).unwrap()
        {
            values[row * shape[1] + column] = value;
        }
        return Ok(Image::new(values, &shape)?);
    }
    let axes = std::iter::successors(input["image"].as_array(), |items| items[0].as_array());
    let image = Image::new(flatten(&input["image"]), &axes.map(Vec::len).collect::<Vec<_>>())?;
    let down = input["action"] == "superlevel_image";
    Ok(image.with_level_sets(if down { LevelSets::Superlevel } else { LevelSets::Sublevel }))
}

#[test]
fn recorded_cases() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases.json");
    let mut cases: Vec<Value> =
        serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    cases.retain(|case| {
        case["input"]["image"].is_array() || case["input"]["action"] == "image_from_rule"
    });
    assert!(cases.len() >= 10);
    for case in cases {
        let Some(dims) = case["expect"]["dims"].as_object() else {
            let message = image(&case["input"]).unwrap_err().to_string();
            assert!(message.contains("NaN") && message.contains("(1,1)"), "{message}");
            continue;
        };
        let expected = dims
            .values()
            .map(|bars| flatten(bars).chunks(2).map(|b| Bar::new(b[0], b[1])).collect());
        let options = Settings { max_dim: dims.len() - 1, ..Settings::default() };
        let found =
            diagram_from_image(&image(&case["input"]).unwrap(), &options, &Context::default());
        assert_eq!(found.unwrap(), Diagram::new(expected.collect()).unwrap(), "{}", case["id"]);
    }
}

#[test]
fn a_threshold_masks_the_pixels_above_it() {
    let values: Vec<f64> = (0..400).map(|i| f64::from(i * i % 23 - 11)).collect();
    let diagram = |values: &[f64], threshold| {
        let options = Settings { threshold, ..Settings::default() };
        diagram_from_image(&Image::new(values, &[16, 25]).unwrap(), &options, &Context::default())
    };
    for threshold in (-12..12).map(f64::from) {
        let masked: Vec<f64> =
            values.iter().map(|&v| if v <= threshold { v } else { f64::INFINITY }).collect();
        assert_eq!(diagram(&values, Some(threshold)).unwrap(), diagram(&masked, None).unwrap());
    }
}

#[test]
fn bad_images_and_options_are_named() {
    let shapes: [(&[usize], &str); 5] = [
        (&[], "1 to 3 axes"),
        (&[1, 2, 3, 1], "(1,2,3,1)"),
        (&[0, 6], "from 1 to"),
        (&[usize::MAX, 6], "from 1 to"),
        (&[2, 2], "6 values"),
    ];
    for (shape, words) in shapes {
        assert!(
            Image::new(vec![0.0; 6], shape).unwrap_err().to_string().contains(words),
            "{shape:?}"
        );
    }
    let image = Image::new(vec![0.0; 6], &[2, 3]).unwrap();
    for (options, words) in [
        (Filter::Rips.into(), "rips"),
        (Settings { threshold: Some(f64::NAN), ..Settings::default() }, "NaN"),
        (Settings { field: 4, ..Settings::default() }, "prime"),
        (Settings { max_dim: usize::MAX, ..Settings::default() }, "max_dim"),
    ] {
        let error = diagram_from_image(&image, &options, &Context::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
