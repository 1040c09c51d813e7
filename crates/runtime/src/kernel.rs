//! The few of Linux's figures that sysinfo does not give.

use std::path::Path;

/// The number after `label` at the start of a line of a file. "max" is none.
pub(crate) fn number(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    labelled(&std::fs::read_to_string(file).ok()?, label)
}

fn labelled(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The room in the control group that a container sees as its root. Unlike sysinfo's, it heeds
/// `memory.high`, past which a job crawls, and counts shared memory, which does not yield.
pub(crate) fn room_in_container() -> Option<u64> {
    room_in_group(|file, label| number(Path::new("/sys/fs/cgroup").join(file), label))
}

fn room_in_group(number: impl Fn(&str, &str) -> Option<u64>) -> Option<u64> {
    let under = |limit, statistics, labels: [&str; 2]| {
        let limit = number(limit, "")?;
        Some(
            limit.saturating_sub(labels.iter().filter_map(|label| number(statistics, label)).sum()),
        )
    };
    let rooms = [
        under("memory.max", "memory.stat", ["anon ", "shmem "]),
        under("memory.high", "memory.stat", ["anon ", "shmem "]),
        // The first version of control groups.
        under("memory/memory.limit_in_bytes", "memory/memory.stat", ["total_rss ", "total_shmem "]),
    ];
    rooms.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_with(files: &[(&str, &str)]) -> Option<u64> {
        room_in_group(|file, label| {
            labelled(files.iter().find(|(name, _)| *name == file)?.1, label)
        })
    }

    #[test]
    fn shared_memory_and_the_high_mark_count_but_cached_files_do_not() {
        let stat = ("memory.stat", "anon 100\nfile 850\nshmem 600\nshmem_thp 0\n");
        assert_eq!(room_with(&[stat, ("memory.max", "max\n"), ("memory.high", "max\n")]), None);
        assert_eq!(room_with(&[stat, ("memory.max", "1000\n")]), Some(300));
        assert_eq!(
            room_with(&[stat, ("memory.max", "max\n"), ("memory.high", "800\n")]),
            Some(100)
        );
        let stat = ("memory/memory.stat", "total_cache 850\ntotal_rss 100\ntotal_shmem 600\n");
        assert_eq!(room_with(&[stat, ("memory/memory.limit_in_bytes", "1000\n")]), Some(300));
    }
}
