//! The loops of every cloud, written out.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use lamph::{Loop, LoopOptions, Loops, PointCloud};
use lamph_io::write_row;
use serde_json::{Map, Value, json};

use crate::console::{Usage, brief, count, tabulate};
use crate::inputs::extension;
use crate::output::is_for_a_person;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// A few lines for a person
    Summary,
    /// A row for each loop
    Csv,
    /// With the settings
    Json,
    /// Outlines in pixels, as QuPath's annotations
    Geojson,
}

impl Format {
    pub(super) fn choose(given: Option<Self>, output: Option<&Path>) -> Result<Self, Usage> {
        match (given, output.map(extension).as_deref()) {
            (Some(format), _) => Ok(format),
            (None, Some("json")) => Ok(Self::Json),
            (None, Some("geojson")) => Ok(Self::Geojson),
            (None, None) if is_for_a_person(None) => Ok(Self::Summary),
            (None, None | Some("csv" | "txt" | "")) => Ok(Self::Csv),
            (None, Some(other)) => {
                Err(Usage(format!("loops are written as .csv, .json or .geojson, not .{other}")))
            }
        }
    }
}

/// The loops of one cloud.
pub(super) struct Found {
    name: String,
    pub(super) result: Loops,
    /// In the plane, the corners of each outline.
    corners: Vec<Vec<[f64; 2]>>,
    /// For each other group, its points inside each loop.
    pub(super) inside: BTreeMap<String, Vec<usize>>,
}

impl Found {
    pub(super) fn new(name: &str, result: Loops) -> Self {
        Self { name: name.to_owned(), result, corners: Vec::new(), inside: BTreeMap::new() }
    }

    /// Notes the corners, from points that vary in two coordinates.
    pub(super) fn trace(&mut self, points: &PointCloud) {
        let axes = Vec::from_iter(points.varying_axes());
        let corner = |&row: &usize| [0, 1].map(|at| points.point(row)[axes[at]]);
        let corners = |one: &Loop| one.rows.iter().map(corner).collect();
        self.corners = self.result.loops.iter().map(corners).collect();
    }

    fn counts(&self, index: usize) -> impl Iterator<Item = (&str, usize)> {
        self.inside.iter().map(move |(group, counts)| (&**group, counts[index]))
    }
}

pub(super) struct Report {
    pub(super) clouds: Vec<Found>,
    /// Whether the input could have had more than one.
    pub(super) several: bool,
    pub(super) options: LoopOptions,
    pub(super) by_labels: bool,
    pub(super) pixel_size: f64,
}

impl Report {
    pub(super) fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match format {
            Format::Summary => self.summary(out),
            Format::Csv => self.csv(out),
            Format::Json => writeln!(out, "{}", self.json()),
            Format::Geojson => writeln!(out, "{}", self.geojson()),
        }
    }

    fn loops(&self) -> impl Iterator<Item = (&Found, usize, &Loop)> {
        self.clouds.iter().flat_map(|cloud| {
            cloud.result.loops.iter().enumerate().map(move |(index, one)| (cloud, index, one))
        })
    }

    fn settings(&self) -> Value {
        let name = if self.by_labels { "labels" } else { "positions" };
        json!({"level": self.options.level, "seed": self.options.seed, "null": name})
    }

    fn summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let total = self.loops().count();
        writeln!(out, "{} with p ≤ {}", count(total, "loop"), self.options.level)?;
        if total == 0 && !self.several {
            return Ok(());
        }
        let header =
            ["name", "centre", "loop", "p ≤", "birth", "death", "area", "found", "expected"];
        let mut rows = vec![header.map(String::from).to_vec()];
        for Found { name, result, .. } in &self.clouds {
            if result.loops.is_empty() {
                rows.push(vec![name.clone(), "no loop".into()]);
            }
            for (number, one) in (1..).zip(&result.loops) {
                let mut centre = Vec::from_iter(one.centre.iter().take(3).map(|&x| brief(x)));
                centre.extend((one.centre.len() > 3).then(|| "…".into()));
                let mut row = vec![name.clone(), centre.join(", "), format!("{number}")];
                row.extend([one.p_value.to_string(), brief(one.birth), brief(one.death)]);
                row.extend(one.area.map(brief));
                row.extend(one.found.map(|found| found.to_string()));
                row.extend(one.expected.map(|expected| format!("{expected:.0}")));
                rows.push(row);
            }
        }
        let width = rows[1..].iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        write!(out, "{}", tabulate(rows, 2))
    }

    /// Among several clouds, one with no loop has a row with only its name.
    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let dim = self.loops().map(|(_, _, one)| one.centre.len()).max().unwrap_or(2);
        let groups = BTreeSet::from_iter(self.clouds.iter().flat_map(|cloud| cloud.inside.keys()));
        let fixed = ["name", "rows", "loop", "birth", "death", "k", "p_value"];
        let mut header = fixed.map(String::from).to_vec();
        header.extend((1..=dim).map(|axis| format!("centre_{axis}")));
        header.extend(["area", "found", "expected"].map(String::from));
        header.extend(groups.iter().map(|group| format!("inside_{group}")));
        write_row(out, &header, [])?;
        let field = |value: Value| if value.is_null() { String::new() } else { value.to_string() };
        for Found { name, result, inside, .. } in &self.clouds {
            if self.several && result.loops.is_empty() {
                write_row(out, (0..header.len()).map(|at| if at == 0 { name } else { "" }), [])?;
            }
            for (index, one) in result.loops.iter().enumerate() {
                let rows = Vec::from_iter(one.rows.iter().map(usize::to_string)).join(" ");
                let mut values = vec![json!(index + 1), json!(one.birth), json!(one.death)];
                values.extend([json!(one.k), json!(one.p_value)]);
                values.extend((0..dim).map(|axis| json!(one.centre.get(axis))));
                values.extend([json!(one.area), json!(one.found), json!(one.expected)]);
                values.extend(
                    groups.iter().map(|&group| json!(inside.get(group).map(|all| all[index]))),
                );
                write_row(
                    out,
                    [name.clone(), rows].into_iter().chain(values.into_iter().map(field)),
                    [],
                )?;
            }
        }
        Ok(())
    }

    fn json(&self) -> Value {
        let cloud = |cloud: &Found| {
            let with_counts = |(index, one)| {
                let mut fields = json!(one);
                fields["inside"] = json!(BTreeMap::from_iter(cloud.counts(index)));
                fields
            };
            let loops = Vec::from_iter(cloud.result.loops.iter().enumerate().map(with_counts));
            json!({"name": cloud.name, "landmarks": cloud.result.landmarks, "loops": loops})
        };
        let clouds = Vec::from_iter(self.clouds.iter().map(cloud));
        json!({"lamph": env!("CARGO_PKG_VERSION"), "settings": self.settings(), "clouds": clouds})
    }

    /// QuPath takes only numbers as measurements, and passes over members that it does not know.
    fn geojson(&self) -> Value {
        let feature = |(cloud, index, one): (&Found, usize, &Loop)| {
            let corners = &cloud.corners[index];
            let closed = corners.iter().chain(corners.first());
            let ring = Vec::from_iter(closed.map(|corner| corner.map(|x| x / self.pixel_size)));
            let own = [
                ("p_value", json!(one.p_value)),
                ("birth", json!(one.birth)),
                ("death", json!(one.death)),
                ("area", json!(one.area)),
                ("found", json!(one.found)),
                ("expected", json!(one.expected)),
            ];
            let counts =
                cloud.counts(index).map(|(group, n)| (format!("inside_{group}"), json!(n)));
            let measurements =
                own.into_iter().map(|(name, value)| (name.into(), value)).chain(counts);
            let measurements = Map::from_iter(measurements.filter(|(_, value)| value.is_number()));
            json!({
                "type": "Feature",
                "geometry": {"type": "Polygon", "coordinates": [ring]},
                "properties": {
                    "objectType": "annotation",
                    "name": format!("Loop {}", index + 1),
                    "classification": {"name": cloud.name},
                    "measurements": measurements,
                },
            })
        };
        let cloud = |cloud: &Found| json!({"name": cloud.name, "loops": cloud.result.loops.len()});
        json!({
            "type": "FeatureCollection",
            "features": Vec::from_iter(self.loops().map(feature)),
            "lamph": env!("CARGO_PKG_VERSION"),
            "settings": self.settings(),
            "clouds": Vec::from_iter(self.clouds.iter().map(cloud)),
        })
    }
}
