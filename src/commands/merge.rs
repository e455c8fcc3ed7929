//! Joins the shards of one `grade` run into the report that a single run would have made.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::grade::{Gradebook, LARGEST_REPORT, REPORT_FILE};
use crate::class::{Addressee, read_adjustments};
use crate::model::{REPORT_VERSION, Report, Shard};

const MOST_NAMED: usize = 20;

struct ShardReport<'a> {
    folder: &'a Path,
    shard: Shard,
    report: Report,
}

/// Also gives the warnings that each shard's run began with.
pub fn merge(folders: &[PathBuf]) -> Result<(Gradebook, Vec<String>)> {
    let mut parts = BTreeMap::<u32, ShardReport<'_>>::new();
    for folder in folders {
        let part = read(folder)?;
        if let Some(other) = parts.values().next() {
            check_same_run(other, &part)?;
        }
        let Shard { index, count, .. } = part.shard;
        if let Some(twin) = parts.insert(index, part) {
            let (first, second) = (twin.folder.display(), folder.display());
            bail!("{first} and {second} are both shard {index}/{count}; give each shard once");
        }
    }
    let count = parts.values().next().context("there are no shards to merge")?.shard.count;
    let missing = (1..=count).filter(|index| !parts.contains_key(index)).take(MOST_NAMED);
    let missing: Vec<String> = missing.map(|index| format!("{index}/{count}")).collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}; grade what is missing, and give every shard's folder",
        missing.join(", ")
    );
    join(parts.into_values().collect())
}

/// Puts the adjustments in `file` in place of those that the shards were graded with. Gives the
/// warnings on it.
pub fn adjust(Gradebook { report, sheet, .. }: &mut Gradebook, file: &Path) -> Result<Vec<String>> {
    let gaps = sheet.iter().flat_map(|sheet| &sheet.gaps);
    let in_sheet = HashMap::<&str, &String>::from_iter(gaps.map(|gap| (&*gap.id, &gap.name)));
    let students = Vec::from_iter(report.submissions.iter().map(|one| {
        let alias = one.id.as_deref().and_then(|id| in_sheet.get(id).copied());
        let aliases = alias.map(std::slice::from_ref).unwrap_or_default();
        Addressee { name: &one.name, id: one.id.as_deref(), aliases }
    }));
    let (adjustments, warnings) = read_adjustments(file, &students, None)?;
    report.submissions.iter_mut().zip(adjustments).for_each(|(one, its)| one.adjust(its));
    Ok(warnings)
}

fn read(folder: &Path) -> Result<ShardReport<'_>> {
    let path = folder.join(REPORT_FILE);
    let shown = path.display();
    let file = File::open(&path).with_context(|| {
        format!("cannot read {shown}; give the -o folder of a `grade --shard` that finished")
    })?;
    let size = file.metadata()?.len();
    ensure!(size <= LARGEST_REPORT.0, "{shown} is larger than {LARGEST_REPORT}, the limit");
    let mut report: Report = serde_json::from_reader(BufReader::new(file))
        .with_context(|| format!("{shown} is not a whole report; grade that shard again"))?;
    ensure!(report.version == REPORT_VERSION, "{shown} is from another release of gradelight");
    let Some(shard) = report.shard.take() else {
        bail!("{shown} is not a shard's report; only `grade --shard I/N` makes one");
    };
    let is_whole = report.error.is_none()
        && (1..=shard.count).contains(&shard.index)
        && shard.places.len() == report.submissions.len()
        && report.submissions.iter().all(|one| one.cases.len() == report.cases.len());
    ensure!(is_whole, "{shown} is not a whole report; grade that shard again");
    Ok(ShardReport { folder, shard, report })
}

fn check_same_run(a: &ShardReport<'_>, b: &ShardReport<'_>) -> Result<()> {
    let difference = if a.shard.count != b.shard.count {
        format!("one is out of {} shards and the other of {}", a.shard.count, b.shard.count)
    } else if a.report.problem != b.report.problem {
        format!("one is for {} and the other for {}", a.report.problem, b.report.problem)
    } else if a.shard.fingerprint != b.shard.fingerprint
        || a.report.cases.len() != b.report.cases.len()
    {
        "their submissions, roster, adjustments, cases, limits, options or release of gradelight differ \
         (a package may derive another time limit on each machine, which -t prevents)"
            .into()
    } else {
        return Ok(());
    };
    let (a, b) = (a.folder.display(), b.folder.display());
    bail!("{a} and {b} are not shards of one run: {difference}; grade them again with one command")
}

fn join(mut parts: Vec<ShardReport<'_>>) -> Result<(Gradebook, Vec<String>)> {
    let mut placed = Vec::new();
    for part in &mut parts {
        placed.extend(part.shard.places.drain(..).zip(part.report.submissions.drain(..)));
    }
    let ShardReport { shard, mut report, .. } = parts.remove(0);
    placed.sort_by_key(|&(place, _)| place);
    ensure!(
        placed.iter().map(|&(place, _)| place).eq(0..shard.class_size),
        "the shards do not hold each of the {} students once; grade them again",
        shard.class_size
    );
    report.submissions = placed.into_iter().map(|(_, submission)| submission).collect();
    for part in parts {
        report.sandbox = report.sandbox.min(part.report.sandbox);
        report.findings.extend(part.report.findings);
        // A shard has a case's input only if one of its own students failed on it.
        for (case, other) in report.cases.iter_mut().zip(part.report.cases) {
            if case.input.is_none() && case.beams.is_empty() {
                *case = other;
            }
        }
    }
    Ok((Gradebook { report, sheet: shard.sheet, unchanged: 0 }, shard.warnings))
}
