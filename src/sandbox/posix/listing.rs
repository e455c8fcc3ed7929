//! A run's processes at one moment, as `ps` shows them. POSIX has no call that does.

use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::model::Bytes;

/// `rss` and `stat` are not in POSIX, but the `ps` of Linux, macOS and BusyBox all have them.
const COLUMNS: [&str; 6] = ["pid=", "ppid=", "pgid=", "rss=", "stat=", "time="];

#[derive(Debug, PartialEq)]
struct ListedProcess {
    pid: i32,
    parent: i32,
    group: i32,
    resident: Bytes,
    state: char,
    cpu: Duration,
}

/// It is empty where there is no `ps`.
pub struct ProcessListing(Vec<ListedProcess>);

pub fn has_ps() -> bool {
    !all_processes().is_empty()
}

impl ProcessListing {
    /// Our descendants, and the members of `group`.
    pub fn now(group: Option<Pid>) -> Self {
        let mut others = all_processes();
        let (mut ours, mut parents) = (Vec::new(), HashSet::from([getpid().as_raw_pid()]));
        loop {
            let known = ours.len();
            ours.extend(others.extract_if(.., |one| {
                parents.contains(&one.parent) || Some(one.group) == group.map(Pid::as_raw_pid)
            }));
            if ours.len() == known {
                return Self(ours);
            }
            parents.extend(ours[known..].iter().map(|one| one.pid));
        }
    }

    pub fn pids(&self) -> impl Iterator<Item = Pid> {
        self.0.iter().filter_map(|one| Pid::from_raw(one.pid))
    }

    pub fn alive(&self) -> u64 {
        self.0.iter().filter(|one| one.state != 'Z').count() as u64
    }

    /// Not the sum, which would count a shared page many times.
    pub fn largest(&self) -> Bytes {
        self.0.iter().map(|one| one.resident).max().unwrap_or_default()
    }

    pub fn cpu(&self) -> Duration {
        self.0.iter().map(|one| one.cpu).sum()
    }

    /// Whether a process is on a CPU, or waits for one.
    pub fn is_runnable(&self) -> bool {
        self.0.iter().any(|one| one.state == 'R')
    }
}

fn all_processes() -> Vec<ListedProcess> {
    let mut ps = Command::new("ps");
    ps.env_clear().env("PATH", "/bin:/usr/bin").arg("-A");
    ps.args(COLUMNS.iter().flat_map(|column| ["-o", column]));
    ps.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let Ok(ps) = ps.spawn() else { return Vec::new() };
    let itself = ps.id() as i32;
    let table = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let table = String::from_utf8_lossy(&table);
    table.lines().filter_map(parse).filter(|one| one.pid != itself).collect()
}

fn parse(line: &str) -> Option<ListedProcess> {
    let [pid, parent, group, resident, state, cpu] = Vec::from_iter(line.split_whitespace())[..]
    else {
        return None;
    };
    // BusyBox shortens large sizes, as to `1.2g`.
    let (size, unit) = [('m', 20), ('g', 30)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((resident.strip_suffix(suffix)?, unit)))
        .unwrap_or((resident, 10));
    // `[[DAYS-]HOURS:]MINUTES:SECONDS`. Only macOS gives a fraction.
    let parts = cpu.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86_400.0]);
    let seconds = parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit));
    Some(ListedProcess {
        pid: pid.parse().ok()?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        resident: Bytes((size.parse::<f64>().ok()? * f64::from(1 << unit)) as u64),
        state: state.chars().next()?,
        cpu: seconds.sum::<Option<f64>>().and_then(|all| Duration::try_from_secs_f64(all).ok())?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_ps_is_read() {
        let read = |line| parse(line).map(|one| (one.resident, one.state, one.cpu.as_millis()));
        assert_eq!(read("  7  1  7  2048 Rs 1-00:01:02"), Some((Bytes::mib(2), 'R', 86_462_000)));
        assert_eq!(read("  7  1  7  2048 S+    1:02.50"), Some((Bytes::mib(2), 'S', 62_500)));
        assert_eq!(read("  7  1  7  1.5g R     0:03"), Some((Bytes::mib(1536), 'R', 3000)));
        assert_eq!(read("PID PPID PGID RSS STAT TIME"), None);
    }
}
