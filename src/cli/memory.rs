//! The memory limit: as typed, and by default.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

/// Bytes, from a size such as `512M`, `1.5 GiB` or `2gb`. Units are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text[number.len()..].trim_end_matches('b');
    let mut units = ["", "k", "m", "g", "t"].into_iter();
    let power = units.position(|name| name == unit.trim_end_matches('i'));
    match (number.trim().parse::<f64>(), power.map(|power| 10 * power)) {
        (Ok(number), Some(0)) if number < 65536.0 => Err("give a unit, as in 512M or 4G".into()),
        (Ok(number), Some(shift)) if number > 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => Err("write a size such as 512M or 4G".into()),
    }
}

/// Three quarters of what the machine has, its control groups allow, or Slurm has granted.
pub fn default_limit() -> Option<u64> {
    default_share(1)
}

/// The same for one of this many processes on the machine.
pub fn default_share(processes: usize) -> Option<u64> {
    static MACHINE: LazyLock<[Option<u64>; 2]> = LazyLock::new(|| [installed(), cgroup_limit()]);
    let processes = processes as u64;
    let granted = slurm_limit(|name| std::env::var(name).ok()?.parse().ok(), processes);
    let shares = MACHINE.iter().flatten().map(|bytes| bytes / processes);
    Some(shares.chain(granted).min()? / 4 * 3)
}

fn installed() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// Slurm states its grant in MiB, for the node or for each CPU. Zero means all that there is.
fn slurm_limit(variable: impl Fn(&str) -> Option<u64>, processes: u64) -> Option<u64> {
    let share = |name| variable(name).map(|whole| whole.div_ceil(processes));
    let cpus = variable("SLURM_CPUS_PER_TASK").or_else(|| share("SLURM_CPUS_ON_NODE"));
    let by_cpu = variable("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus.unwrap_or(1)));
    let grants = by_cpu.into_iter().chain(share("SLURM_MEM_PER_NODE"));
    let least = grants.filter(|&grant| grant > 0).min()?;
    Some(least.saturating_mul(1 << 20))
}

/// The tightest limit on this process's group or one above it, in either version of cgroups.
fn cgroup_limit() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controller, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controller {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| read_to_string(Path::new(root).join(group).join(file)).ok();
        let texts = Path::new(group).ancestors().filter_map(read);
        texts.filter_map(|text| text.trim().parse().ok()).min()
    });
    limits.min()
}
