//! The readers and writers.

mod arrays;
mod complexes;
mod coordinates;
mod damage;
mod diagrams;
mod formats;
mod images;
mod marks;
mod tables;
mod validated;
mod writing;

fn written(write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    bytes
}
