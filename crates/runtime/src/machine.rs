//! The memory that this machine can still give.

use std::fs::read_to_string;
use std::path::Path;

/// The bytes that this process can still get, less a tenth for what is not counted.
///
/// On Linux that is the least of the available memory, the room in the process's control groups
/// (containers), and the room under its address-space and data limits. Elsewhere there is no limit,
/// but a large allocation that fails is still an error.
pub(crate) fn budget() -> usize {
    room(&|path| read_to_string(path).ok()).map_or(usize::MAX, |bytes| bytes / 10 * 9)
}

type Reader<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The number after `label` at the start of a line. "max" and "unlimited" are none.
fn number(read: Reader, path: impl AsRef<Path>, label: &str) -> Option<usize> {
    read(path.as_ref())?
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

fn room(read: Reader) -> Option<usize> {
    let kilobytes = |path, label| number(read, path, label).map(|value| value.saturating_mul(1024));
    let under = |limit, usage| {
        Some(
            number(read, "/proc/self/limits", limit)?
                .saturating_sub(kilobytes("/proc/self/status", usage)?),
        )
    };
    let rooms = [
        kilobytes("/proc/meminfo", "MemAvailable:"),
        under("Max address space", "VmSize:"),
        under("Max data size", "VmData:"),
        room_in_groups(read),
    ];
    rooms.into_iter().flatten().min()
}

/// A limit may sit on any ancestor of the process's group. Cached files yield, and do not count.
fn room_in_groups(read: Reader) -> Option<usize> {
    let groups = read(Path::new("/proc/self/cgroup"))?;
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, usage) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max", "anon "),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |ancestor: &Path| {
            let folder = Path::new(root).join(ancestor);
            let used = number(read, folder.join("memory.stat"), usage).unwrap_or(0);
            Some(number(read, folder.join(limit), "")?.saturating_sub(used))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_with(files: &[(&str, &str)]) -> Option<usize> {
        room(&|path| {
            files.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| text.to_string())
        })
    }

    #[test]
    fn the_tightest_limit_wins() {
        let mut files = vec![
            ("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"),
            ("/proc/self/status", "VmSize:\t1000 kB\nVmData:\t500 kB\n"),
            ("/proc/self/cgroup", "4:memory:/old\n0::/pod/job\n"),
            ("/sys/fs/cgroup/pod/job/memory.max", "max\n"),
        ];
        assert_eq!((room_with(&[]), room_with(&files)), (None, Some(8_192_000)));
        files.push((
            "/proc/self/limits",
            "Max data size  unlimited  unlimited\nMax address space  7024000  9000000\n",
        ));
        assert_eq!(room_with(&files), Some(6_000_000));
        files.push(("/sys/fs/cgroup/pod/memory.max", "5000000\n"));
        files.push(("/sys/fs/cgroup/pod/memory.stat", "anon 1000000\nfile 3000000\n"));
        assert_eq!(room_with(&files), Some(4_000_000));
        files.push(("/sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000\n"));
        assert_eq!(room_with(&files), Some(3_000_000));
    }
}
