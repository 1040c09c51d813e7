//! The memory that the machine, or the container, can still give. To pass it is to be killed.

use sysinfo::{CGroupLimits, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of the available memory and the room in the process's control groups.
pub(crate) fn room() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A system that does not tell gives zeros.
    (system.total_memory() > 0).then_some(())?;
    let available = system.available_memory();
    let cache = available.saturating_sub(system.free_memory());
    let in_group = group(&mut system).map_or(u64::MAX, |group| room_in(&group, cache));
    #[cfg(target_os = "linux")]
    let in_group = in_group.min(crate::kernel::room_in_container().unwrap_or(u64::MAX));
    usize::try_from(available.min(in_group)).ok()
}

/// The limits of the process's group and its ancestors, or else those of the container as a whole.
fn group(system: &mut System) -> Option<CGroupLimits> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    system.process(pid).and_then(|own| own.cgroup_limits()).or_else(|| system.cgroup_limits())
}

/// `free_memory` takes cached files for used, though they yield, so it is near zero in any group
/// that has read enough. `rss` leaves out shared memory and other groups, which do not yield. What
/// can yield is no more than either the rest of the group's memory or the `cache` of the machine.
fn room_in(group: &CGroupLimits, cache: u64) -> u64 {
    group.total_memory.saturating_sub(group.rss).min(group.free_memory.saturating_add(cache))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cached_files_yield() {
        let full = CGroupLimits { total_memory: 1000, free_memory: 10, free_swap: 0, rss: 100 };
        assert_eq!(room_in(&full, 5000), 900);
        assert_eq!(room_in(&full, 40), 50);
    }

    #[test]
    #[cfg(any(target_os = "linux", target_os = "macos", windows))]
    fn this_machine_has_a_limit() {
        assert!(room().is_some_and(|bytes| (1 << 20..1 << 50).contains(&(bytes as u64))));
    }
}
