//! The limit on the memory of a scene's textures and meshes together.
//!
//! It is checked from headers and counts, before anything is decoded or built: a process that runs
//! out of memory is killed, and cannot say why.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Resource, getrlimit};

use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

const MEGABYTE: u64 = 1_000_000;
/// The memory kept back for the program itself, the driver and the picture.
const RESERVE: u64 = 300 * MEGABYTE;
/// The address space kept back for libraries and threads, which map far more than they use.
const ADDRESS_RESERVE: u64 = 600 * MEGABYTE;
const ADDRESS_RESERVE_FOR_EACH_CORE: u64 = 200 * MEGABYTE;

/// The limit in bytes: three quarters of the machine's memory, or less under a cgroup or a
/// `ulimit`.
static LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let system = rustix::system::sysinfo();
    let installed = system.totalram * u64::from(system.mem_unit);
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    let address_caps = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    let address_caps = address_caps.into_iter().flatten().map(|cap| {
        // With many cores the C library shares heaps once the address space runs short.
        cap.saturating_sub(ADDRESS_RESERVE + cores * ADDRESS_RESERVE_FOR_EACH_CORE).max(cap / 8)
    });
    let cgroup_caps = cgroup_caps().into_iter().map(|cap| cap.saturating_sub(RESERVE).max(cap / 8));
    address_caps.chain(cgroup_caps).fold(installed / 4 * 3, u64::min)
});

/// The memory that concurrent loads have claimed together.
#[derive(Default)]
pub struct Budget(AtomicU64);

/// One load's share of a [`Budget`]. Dropping it gives the share back.
pub struct Reservation<'a> {
    budget: &'a Budget,
    bytes: AtomicU64,
}

impl Budget {
    /// Counts memory that is in use already, and stays so.
    pub fn spend(&self, bytes: u64) {
        self.0.fetch_add(bytes, Relaxed);
    }

    /// A new reservation of zero bytes.
    pub fn reservation(&self) -> Reservation<'_> {
        Reservation { budget: self, bytes: AtomicU64::new(0) }
    }
}

impl Reservation<'_> {
    /// Claims memory that is about to be allocated, or refuses it.
    pub fn add(&self, bytes: u64) -> Result<()> {
        self.bytes.fetch_add(bytes, Relaxed);
        check(self.budget.0.fetch_add(bytes, Relaxed) + bytes)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.0.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}

/// The bytes that a mesh takes on the CPU and in the driver together, as measured with llvmpipe.
pub fn mesh_bytes(vertices: u64, triangles: u64) -> u64 {
    64 * vertices + 48 * triangles
}

/// The limit in bytes.
pub fn limit() -> u64 {
    *LIMIT
}

/// Refuses textures and meshes that would need more than the limit together.
pub fn check(needed_bytes: u64) -> Result<()> {
    if needed_bytes <= *LIMIT {
        return Ok(());
    }
    Err(Problem::new(
        tr!(
            "The textures and meshes would need {needed} MB of memory, and the limit here is {limit} MB.",
            needed = grouped(needed_bytes.div_ceil(MEGABYTE)),
            limit = grouped(*LIMIT / MEGABYTE)
        ),
        tr!("Use fewer or smaller images and fewer triangles, or a machine with more memory."),
    ))
}

/// The memory caps of this process's cgroups and of those above them, in version 2 or 1.
fn cgroup_caps() -> Vec<u64> {
    let membership = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut caps = Vec::new();
    for line in membership.lines() {
        let (root, file, group) = match Vec::from_iter(line.splitn(3, ':'))[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let cap = std::fs::read_to_string(Path::new(root).join(group).join(file));
            caps.extend(cap.ok().and_then(|text| text.trim().parse::<u64>().ok()));
        }
    }
    caps
}
