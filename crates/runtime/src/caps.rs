//! The room under the process's own limits, `ulimit -v` and `ulimit -d`. To pass them is to have
//! an allocation fail. They count memory that is mapped, whether or not it is ever touched.

/// The bytes that can still be mapped, if there is a cap.
#[cfg(target_os = "linux")]
pub(crate) fn room() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};

    // sysinfo does not give `VmData`, and the one line is much quicker to read than a process.
    let under = |resource, usage| {
        let cap = getrlimit(resource).current?;
        let kilobytes = crate::kernel::number("/proc/self/status", usage).unwrap_or(0);
        usize::try_from(cap.saturating_sub(kilobytes * 1024)).ok()
    };
    [under(Resource::As, "VmSize:"), under(Resource::Data, "VmData:")].into_iter().flatten().min()
}

/// Elsewhere such caps are rare or not enforced, and a large allocation that fails is still an error.
#[cfg(not(target_os = "linux"))]
pub(crate) fn room() -> Option<usize> {
    None
}
