//! What a person is told about diagrams.

use lamph::{Computed, InputKind, Parameters, Provenance};

use super::Finished;
use crate::console::{brief, count, printable, tabulate};

/// What the user should know about the diagrams as a whole.
pub(super) fn notes(finished: &[Finished]) -> impl Iterator<Item = String> {
    let records: Vec<_> =
        finished.iter().filter_map(|one| one.computed.provenance.as_ref()).collect();
    differing_psi(&records)
        .into_iter()
        .chain(error_bound(&records))
        .chain(under_the_subsample(&records))
}

fn under_the_subsample(records: &[&Provenance]) -> Option<String> {
    let asked = records.first()?.settings.subsample?;
    let smaller = records.iter().filter(|record| record.size < asked).count();
    (smaller > 0).then(|| {
        format!(
            "{} had fewer than {asked} points; --min-points passes over those",
            count(smaller, "cloud")
        )
    })
}

fn differing_psi(records: &[&Provenance]) -> Option<String> {
    let all = || records.iter().filter_map(|record| record.filter().lambda()?.psi);
    let (least, most) = (all().min()?, all().max()?);
    (least < most).then(|| {
        format!(
            "the default psi is lower for clouds under 128 points, and ranges from {least} to \
             {most} here; give --psi to use one for all"
        )
    })
}

/// How far the diagrams of landmarks can be from the exact ones.
fn error_bound(records: &[&Provenance]) -> Option<String> {
    let bound = records.iter().filter_map(|record| record.error_bound).reduce(f64::max)?;
    Some(format!("with these landmarks, the bottleneck error is at most {bound}"))
}

/// The size of the input, and the settings that a person may want to see.
fn how_made(record: &Provenance) -> String {
    fn show(name: &str, value: Option<impl std::fmt::Display>) -> String {
        value.map_or_default(|value| format!(", {name} {value}"))
    }
    let given = Parameters::from(record.settings);
    [
        count(record.size, if record.input == InputKind::Image { "pixel" } else { "point" }),
        show("filtration", given.filtration),
        show("psi", given.psi),
        show("partitions", given.partitions),
        show("eta", given.eta.filter(|eta| eta.is_finite())),
        show("seed", given.seed),
        show("k", given.k),
        show("sigma", given.sigma.map(brief)),
        show("threshold", given.threshold),
        show("landmarks", given.landmarks),
    ]
    .concat()
}

pub(super) fn one(computed: &Computed) -> String {
    let name = printable(computed.name.as_deref().unwrap_or_default());
    let mut text = format!("{name}: {}\n", computed.provenance.as_ref().map_or_default(how_made));
    for (dim, bars) in computed.diagram.dimensions().enumerate() {
        let longest = if bars.len() > 5 { ", of which the longest are" } else { "" };
        text += &format!("\nH{dim}: {}{longest}\n", count(bars.len(), "bar"));
        let header = ["", "birth", "death", "length"].map(String::from).into();
        let rows = bars.iter().take(5).map(|bar| {
            vec![String::new(), brief(bar.birth), brief(bar.death), brief(bar.persistence())]
        });
        if !bars.is_empty() {
            text += &tabulate([header].into_iter().chain(rows), 0);
        }
    }
    text + "\nSave every bar with -o diagram.csv, or draw them with --plot diagram.svg\n"
}

pub(super) fn several(diagrams: &[Computed]) -> String {
    let top = diagrams[0].diagram.max_dim();
    let mut header = vec!["name".to_owned(), "size".to_owned()];
    header
        .extend((0..=top).map(|dim| format!("H{dim} bars")).chain([format!("longest in H{top}")]));
    let rows = diagrams.iter().map(|computed| {
        let size = computed.provenance.as_ref().map_or_default(|made| made.size.to_string());
        let mut row = vec![computed.name.clone().unwrap_or_default(), size];
        row.extend(computed.diagram.dimensions().map(|bars| bars.len().to_string()));
        let longest = computed.diagram.get(top).and_then(<[_]>::first);
        row.extend(longest.map(|bar| brief(bar.persistence())));
        row
    });
    tabulate([header].into_iter().chain(rows), 1) + "Save the diagrams with -o diagrams/\n"
}
