//! What this machine has to offer: its processor's name, and the memory that the process may use.

use std::sync::LazyLock;
use std::time::Duration;

use memmap2::MmapMut;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

const MEMORY_IF_UNKNOWN: u64 = 4 << 30;

pub fn processor_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.as_ref().ok().and_then(|system| system.cpus().first()).map(|cpu| cpu.brand().trim());
        brand.filter(|brand| !brand.is_empty()).unwrap_or(std::env::consts::ARCH).to_owned()
    });
    &NAME
}

/// Returns the bytes that this process may use.
pub fn available_memory() -> u64 {
    static AVAILABLE: LazyLock<u64> = LazyLock::new(memory_for_this_process);
    *AVAILABLE
}

/// Returns a number that no other running copy of the program has.
pub fn instance_number() -> u32 {
    std::process::id()
}

/// Returns the processor time that this thread has used, where the system tells.
pub fn thread_time() -> Option<Duration> {
    #[cfg(target_os = "linux")]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(target_os = "linux"))]
    None
}

/// A slab is zeroed memory that is aligned for any vector, and costs nothing until it is written.
pub type Slab = MmapMut;

/// Gives `None` if there is not enough memory.
pub fn new_slab(bytes: usize) -> Option<Slab> {
    let slab = MmapMut::map_anon(bytes).ok()?;
    // Large pages are far quicker to fault in, and to walk.
    #[cfg(target_os = "linux")]
    drop(slab.advise(memmap2::Advice::HugePage));
    Some(slab)
}

/// The machine's memory, or less if a container, systemd, a batch system or `ulimit` says so.
fn memory_for_this_process() -> u64 {
    let ram = MemoryRefreshKind::nothing().with_ram();
    let Ok(mut system) = System::new_with_specifics(RefreshKind::nothing().with_memory(ram)) else {
        return MEMORY_IF_UNKNOWN;
    };
    let machine = if system.total_memory() == 0 { MEMORY_IF_UNKNOWN } else { system.total_memory() };
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let groups = [own_group, system.cgroup_limits()].into_iter().flatten().map(|limits| limits.total_memory);
    groups.chain(resource_limits()).fold(machine, u64::min)
}

#[cfg(target_os = "linux")]
fn resource_limits() -> Vec<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].into_iter().filter_map(|resource| getrlimit(resource).current).collect()
}

#[cfg(not(target_os = "linux"))]
fn resource_limits() -> Vec<u64> {
    Vec::new()
}

/// Tells whether the keyboard has Cmd where others have Ctrl.
pub fn is_from_apple() -> bool {
    cfg!(target_os = "macos")
}
