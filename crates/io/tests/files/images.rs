//! Images and arrays keep their stored values and their true axes. `data/generate.py` wrote the files.

use std::io::Cursor;
use std::path::Path;

use lamph_io::{
    Array, Cause, Context, Error, MayHalt, Source, TableOptions, read_image, read_image_stack,
    read_npy, write_npy,
};
use tiff::encoder::{TiffEncoder, colortype};

use crate::written;

const GREY: [f64; 6] = [0.0, 10.0, 20.0, 30.0, 40.0, 250.0];

/// A name without an extension is that of a TIFF.
fn bytes(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    std::fs::read(if name.contains('.') { path } else { path.with_extension("tif") }).unwrap()
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<Array, Error> {
    read_image(&Source::new("image", bytes), &TableOptions::default())
}

fn image(name: &str) -> Result<Array, String> {
    read(bytes(name)).map_err(|error| error.to_string())
}

fn stack(name: &str) -> Result<Array, String> {
    read_image_stack(&Source::new(name, bytes(name)), &TableOptions::default())
        .map_err(|error| error.to_string())
}

fn array(shape: &[usize], value: impl Fn(usize) -> f64) -> Result<Array, String> {
    Ok(Array { shape: shape.into(), values: (0..shape.iter().product()).map(value).collect() })
}

/// 0, 1, 2… in a shape.
fn count(shape: &[usize]) -> Result<Array, String> {
    array(shape, |index| index as f64)
}

#[track_caller]
fn assert_fails(result: Result<Array, String>, message: &str) {
    let error = result.expect_err(message);
    assert!(error.contains(message) && !error.contains("not a valid"), "{message:?}: {error}");
}

#[test]
fn arrays_keep_their_values() {
    for name in ["u1.npy", "f2.npy", "big-endian.npy", "fortran.npy"] {
        assert_eq!(image(name), array(&[2, 3], |index| GREY[index]), "{name}");
    }
    let volume = count(&[2, 3, 4]).unwrap();
    assert_eq!(image("fortran-volume.npy").as_ref(), Ok(&volume));
    assert_eq!(stack("fortran-volume.npy").as_ref(), Ok(&volume));
    let file = written(|out| write_npy(out, &volume.shape, volume.values.clone()));
    assert_eq!(read_npy(&Source::new("a", file)).unwrap(), volume);
    assert!(image("objects.npy").unwrap_err().contains("pickled"));
}

#[test]
fn values_are_neither_scaled_nor_inverted() {
    let cases: [(&[&str], f64); 9] = [
        (&["grey.png", "rgb.png", "palette.png", "white", "half", "packbits"], 1.0),
        (&["alpha", "rgba", "planar-alpha"], 1.0),
        // The colours of a picture's palette count, and those of ImageJ's lookup table do not.
        (&["palette", "lookup"], 1.0),
        (&["thumbnail-first", "thumbnail-last", "thumbnail-ome", "level", "ome-taken-out"], 1.0),
        (&["deep.png", "deep", "big"], 200.0),
        (&["12-bit"], 12.5),
        (&["float"], 0.25),
        (&["white-signed"], -1.0),
        (&["white-float"], 0.5_f64.powi(70)),
    ];
    for (names, scale) in cases {
        for name in names {
            assert_eq!(image(name), array(&[2, 3], |index| GREY[index] * scale), "{name}");
        }
    }
}

#[test]
fn few_bits_are_not_stretched() {
    let ones = [("1-bit.png", 2), ("1-bit", 2), ("1-bit-white", 2)];
    for (name, levels) in
        ones.into_iter().chain([("2-bit.png", 4), ("4-bit.png", 16), ("4-bit", 16)])
    {
        assert_eq!(image(name), array(&[3, 5], |index| (index % levels) as f64), "{name}");
    }
}

#[test]
fn colours_become_luma() {
    let luma = |v: f64| (299.0 * v + 587.0 * v / 2.0 + 114.0 * (255.0 - v)) / 1000.0;
    for name in ["rgb", "planar"] {
        assert_eq!(image(name), array(&[2, 3], |index| luma(GREY[index])), "{name}");
    }
    for name in ["flat.jpg", "jpeg", "jpeg-ycbcr"] {
        assert_eq!(image(name), array(&[8, 16], |_| 100.0), "{name}");
    }
    assert_eq!(image("progressive.jpg").unwrap().shape, [16, 24]);
}

#[test]
fn tiles_are_put_in_their_places() {
    for name in ["tiles", "tiles-planar"] {
        assert_eq!(image(name), count(&[18, 20]), "{name}");
    }
}

#[test]
fn slices_are_a_volume_or_a_stack() {
    let pages = array(&[2, 2, 3], |index| GREY[index % 6] + (index / 6) as f64);
    assert_eq!([image("pages"), stack("pages")], [pages.clone(), pages]);
    for name in [
        "imagej-ZYX",
        "imagej-one-channel",
        "imagej-one-directory",
        "ome-ZYX",
        "ome-backwards",
        "ome-one-of-a-set",
        "shaped-ZYX",
        "shaped-one-directory",
        "appended-pages",
        "pyramid",
        "pyramid-pages",
    ] {
        assert_eq!(image(name), count(&[2, 2, 3]), "{name}");
        assert_eq!(stack(name), count(&[2, 2, 3]), "{name}");
    }
}

#[test]
fn other_axes_are_only_a_stack() {
    let [images, volumes]: [&[usize]; 2] = [&[2, 2, 3], &[3, 2, 2, 3]];
    let cases: [(&[&str], _, _); 7] = [
        (&["imagej-TYX", "imagej-latin-1", "ome-TYX", "shaped-TYX"], images, "time"),
        (&["imagej-TZYX", "ome-TZYX", "shaped-TZYX"], volumes, "time"),
        (&["ome-ZTYX", "shaped-ZTYX"], volumes, "time"),
        (&["imagej-CYX", "ome-CYX", "shaped-CYX", "qptiff"], images, "channels"),
        (&["imagej-ZCYX", "ome-ZCYX"], volumes, "channels"),
        (&["ome-positions", "ome-companion"], images, "not known to be space"),
        (&["shaped", "shaped-early", "appended-volumes"], volumes, "not known to be space"),
    ];
    for (names, shape, axis) in cases {
        for name in names {
            assert_eq!(stack(name), count(shape), "{name}");
            assert_fails(
                image(name),
                &format!("{shape:?}, but its first axis is {axis}; add `stack`"),
            );
        }
    }
    for name in ["grey.png", "white", "u1.npy"] {
        assert_fails(stack(name), "[2, 3], but that is not a stack; leave out `stack`");
    }
}

#[test]
fn every_dimension_order_is_followed() {
    // Six pages, which the XML calls 2 slices of each of 3 time points.
    let file = bytes("ome-TZYX");
    let at = file.windows(16).position(|bytes| bytes == b"DimensionOrder=\"").unwrap() + 18;
    for order in ["ZCT", "ZTC", "CZT", "CTZ", "TCZ", "TZC"] {
        let mut file = file.clone();
        file[at..at + 3].copy_from_slice(order.as_bytes());
        let read = read_image_stack(&Source::new(order, file), &TableOptions::default()).unwrap();
        let pages =
            if order.find('Z') < order.find('T') { [0, 1, 2, 3, 4, 5] } else { [0, 3, 1, 4, 2, 5] };
        assert_eq!(
            Ok(read),
            array(&[3, 2, 2, 3], |i| (pages[i / 6] * 6 + i % 6) as f64),
            "{order}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_named_with_a_remedy() {
    for (name, message) in [
        ("imagej-TCYX", "3 time points x 2 channels cannot be read; split it"),
        ("imagej-short", "ImageJ description does not fit its one page"),
        ("ome-short", "OME description does not fit its 2 pages"),
        ("shaped-YXC", "the axes YXC cannot be read; save it with Y and X as its last"),
        ("slices-as-colours", "stored as colours cannot be read; save it with"),
        ("samples", "3 channels in each pixel cannot be read; split the channels"),
        ("volumetric", "a volume in one page cannot be read; save a page a slice"),
        ("complex", "64-bit complex numbers cannot be read; save it as"),
        ("zstd", "Zstandard compression cannot be read; save it again with LZW"),
        ("fax", "fax (CCITT) compression cannot be read; save it again with LZW"),
        ("sizes", "differ in size, as 3 x 2 and 3 x 1 do, cannot be read; save one"),
        ("metamorph", "MetaMorph stack (STK) cannot be read; open it in Fiji"),
        ("zeiss", "LSM file cannot be read; open it in Fiji"),
        ("cmyk", "CMYK colours cannot be read; save it as grey or RGB"),
        ("transparent", "transparent parts cannot be read; flatten it"),
        ("transparent.png", "transparent parts cannot be read; flatten it"),
        ("animated.png", "2 frames cannot be read; save the frames"),
    ] {
        assert_fails(image(name), message);
        assert_fails(stack(name), message);
    }
}

#[test]
fn a_chain_of_pages_that_never_ends_is_damage() {
    let error = read(*b"II*\0\x08\0\0\0\0\0\x08\0\0\0").unwrap_err();
    assert!(matches!(&error.cause, Cause::Damaged { reason, .. } if reason.contains("circle")));
}

/// An image of floats, 0 but for its last pixel, in one strip.
fn one_strip(rows: u32, columns: u32) -> Vec<u8> {
    let mut values = vec![0.0; (rows * columns) as usize];
    *values.last_mut().unwrap() = 7.0;
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<colortype::Gray64Float>(columns, rows).unwrap();
    page.rows_per_strip(rows).unwrap();
    page.write_data(&values).unwrap();
    file.into_inner()
}

#[test]
fn a_strip_may_be_larger_than_128_mebibytes() {
    let image = read(one_strip(4097, 4096)).unwrap();
    assert_eq!((&image.shape[..], image.values.last()), (&[4097, 4096][..], Some(&7.0)));
}

#[test]
fn the_file_its_strip_and_the_result_all_count_against_the_budget() {
    let file = one_strip(512, 256);
    let within = |halves: usize| {
        let context = Context::default().with_memory_budget(file.len() * halves / 2);
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&path, &file).unwrap();
        read_image(&Source::open(&path, &context).unwrap(), &TableOptions::default())
    };
    assert!(within(3).unwrap_err().is_out_of_memory());
    assert!(within(5).unwrap_err().is_out_of_memory());
    assert_eq!(within(7).unwrap().shape, [512, 256]);
}
