//! The memory limit: as typed, and by default.

use std::fs::read_to_string;
use std::path::Path;

/// Bytes, from a size such as `512M`, `1.5 GiB` or `2gb`. Units are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let shift = match text[number.len()..]
        .trim_end_matches('b')
        .trim_end_matches('i')
    {
        "" => Some(0),
        "k" => Some(10),
        "m" => Some(20),
        "g" => Some(30),
        "t" => Some(40),
        _ => None,
    };
    match (number.trim().parse::<f64>(), shift) {
        (Ok(number), Some(0)) if number < 65536.0 => Err("give a unit, as in 512M or 4G".into()),
        (Ok(number), Some(shift)) if number > 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => Err("write a size such as 512M or 4G".into()),
    }
}

/// Three quarters of what the machine has or its control groups allow. Only Linux tells.
pub fn default_limit() -> Option<u64> {
    Some(installed()?.min(cgroup_limit().unwrap_or(u64::MAX)) / 4 * 3)
}

fn installed() -> Option<u64> {
    let info = read_to_string("/proc/meminfo").ok()?;
    let kilobytes = info.strip_prefix("MemTotal:")?.split_whitespace().next()?;
    kilobytes.parse::<u64>().ok()?.checked_mul(1024)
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
        let files = Path::new(group)
            .ancestors()
            .map(|group| Path::new(root).join(group).join(file));
        files
            .filter_map(|file| read_to_string(file).ok()?.trim().parse().ok())
            .min()
    });
    limits.min()
}
