//! Files are replaced whole or not at all.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use lamph_io::{Bar, Cause, Computed, Diagram, save_diagram, save_diagrams, write_atomically};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/d.csv");
    write_atomically(&path, |out| out.write_all(b"old")).unwrap();
    let fail =
        |out: &mut dyn io::Write| out.write_all(&[0; 1 << 20]).and(Err(io::Error::other("full")));
    assert!(write_atomically(&path, fail).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [private, link] = ["private", "link"].map(|name| folder.path().join(name));
    fs::write(&private, "old").unwrap();
    fs::set_permissions(&private, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&private, &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"new")).unwrap();
    assert_eq!(fs::read(&private).unwrap(), b"new");
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

fn named(name: &str) -> Computed {
    let mut computed = Computed::from(Diagram::new(vec![vec![Bar::new(0.0, 1.0)]]).unwrap());
    computed.name = Some(name.into());
    computed
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    save_diagrams(folder.path(), &[named("a")]).unwrap();
    for name in [".lamph.jsonl", "a.csv"] {
        let path = folder.path().join(name);
        let old = fs::read(&path).unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(write(&path, "new").unwrap_err().kind(), io::ErrorKind::PermissionDenied);
        let error = save_diagram(&folder.path().join("a.csv"), &named("a")).unwrap_err();
        assert!(matches!(error.cause, Cause::Io(e) if e.kind() == io::ErrorKind::PermissionDenied));
        assert_eq!(fs::read(&path).unwrap(), old);
    }
}

#[test]
fn a_path_is_followed_through_folders_that_are_missing() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    save_diagrams(&root.join("new/../d"), &[named("a")]).unwrap();
    save_diagram(&root.join("new/../d/b.csv"), &named("b")).unwrap();
    assert_eq!(fs::read_to_string(root.join("d/.lamph.jsonl")).unwrap().lines().count(), 2);
    assert_eq!(write(&root.join("new/"), "").unwrap_err().kind(), io::ErrorKind::IsADirectory);
    assert!(!root.join("new").exists());
}

#[test]
#[cfg(unix)]
fn a_dangling_link_gets_its_target_and_a_circle_is_refused() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for (link, target) in [("first", "second"), ("second", "runs/7/d.csv"), ("circle", "circle")] {
        symlink(target, path(link)).unwrap();
    }
    write(&path("first"), "new").unwrap();
    assert_eq!(fs::read(path("runs/7/d.csv")).unwrap(), b"new");
    assert!(write(&path("circle"), "new").unwrap_err().to_string().contains("in a circle"));
    assert!(["first", "second", "circle"].iter().all(|link| path(link).is_symlink()));

    // `..` leaves the folder that a link leads to, and not the one that holds the link.
    symlink("runs/7", path("latest")).unwrap();
    write(&path("latest/../e.csv"), "up").unwrap();
    assert_eq!(fs::read(path("runs/e.csv")).unwrap(), b"up");
}

#[test]
fn a_record_is_replaced_and_not_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let [record, witness] = [".lamph.jsonl", ".old"].map(|name| folder.path().join(name));
    save_diagrams(folder.path(), &[named("b")]).unwrap();
    let old = fs::read(&record).unwrap();
    fs::hard_link(&record, &witness).unwrap();
    save_diagrams(folder.path(), &[named("a")]).unwrap();
    assert!(fs::read(&witness).unwrap().starts_with(&old));
    assert!(fs::read(&record).unwrap().ends_with(&old));
}

#[test]
fn a_line_cut_short_costs_the_record_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join(".lamph.jsonl");
    fs::write(&record, r#"{"file":"b.c"#).unwrap();
    save_diagrams(folder.path(), &[named("a")]).unwrap();
    assert!(fs::read_to_string(&record).unwrap().starts_with(r#"{"file":"a.csv""#));
}

#[test]
fn runs_that_share_a_folder_lose_no_line() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    std::thread::scope(|scope| {
        for run in 0..4 {
            scope.spawn(move || {
                for item in 0..15 {
                    save_diagrams(root, &[named(&format!("{item}-{run}"))]).unwrap();
                }
            });
        }
    });
    assert_eq!(fs::read_to_string(root.join(".lamph.jsonl")).unwrap().lines().count(), 60);
}

#[test]
fn a_file_that_is_written_again_is_new_even_if_it_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("d.csv");
    write(&path, "one").unwrap();
    for text in ["one", "two"] {
        fs::File::options().write(true).open(&path).unwrap().set_modified(UNIX_EPOCH).unwrap();
        write(&path, text).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        assert!(path.metadata().unwrap().modified().unwrap() > UNIX_EPOCH);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
#[cfg(unix)]
fn hard_links_become_files_of_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a.csv", "b.csv"].map(|name| folder.path().join(name));
    save_diagrams(folder.path(), &[named("a")]).unwrap();
    fs::hard_link(&a, &b).unwrap();
    save_diagrams(folder.path(), &[named("a"), named("b")]).unwrap();
    assert!(!same_file::is_same_file(a, b).unwrap());
}

#[test]
#[cfg(unix)]
fn two_names_for_one_file_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("a.csv", folder.path().join("b.csv")).unwrap();
    let error = save_diagrams(folder.path(), &[named("a"), named("b")]).unwrap_err();
    assert!(matches!(error.cause, Cause::SameName(name) if name == "b"));
}
