//! Generating, validating and stress-testing from a description of the input.

use std::fs::{self, File};
use std::process::Command;

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds, seconds_and_peak};
use crate::{SOLUTION, Target, against, row};

/// `MOST` stands for the greatest count.
const FORMATS: [(&str, &str); 6] = [
    ("an array", "N:1..MOST K:0..1e9; A[N]:1..1e9"),
    ("T tests", "T:1..1e4; T times (N:1..MOST; A[N]:0..1e9); where sum(N) <= MOST"),
    ("a tree", "N:2..MOST; N-1 times u,v:1..N tree"),
    ("a graph", "N:2..MOST/2 M:N-1..MOST; M times u,v:1..N w:1..1e9 simple connected"),
    ("a grid", r#"H:1..MOST/200 W:1..1000; H times s[W]:".#SG" once "SG""#),
    ("queries", "N,Q:1..MOST; A[N]:-1e9..1e9; Q times 1 l:1..N r:l..N x:-1e9..1e9 | 2 l x | 3 l r"),
];
const FULL: u32 = 1_000_000_000;

pub fn inputs(lab: &Lab) -> Result<()> {
    for (name, format) in FORMATS {
        let megabytes = prepare(lab, format, 200_000)?;
        let (full, least) = interleave(
            11,
            || seconds(&mut generate(lab, FULL)),
            || seconds(&mut generate(lab, 1)),
        )?;
        rate(&format!("Generating {name}"), megabytes, full - least);
        // `stress` first validates the cases in `test/`.
        let validate = |case: &str| {
            fs::copy(lab.path(case), lab.path("test/1.in"))?;
            seconds(&mut lab.gradelight("stress sum --input description --runs 1 -j 1"))
        };
        let (full, least) = interleave(11, || validate("full"), || validate("least"))?;
        rate(&format!("Validating {name}"), megabytes, full - least);
    }
    let (mut growth, mut memory) = ((0.0, ""), (0.0, ""));
    for (name, format) in FORMATS {
        let measure = |most: u32| -> Result<(f64, f64)> {
            let megabytes = prepare(lab, format, most)?;
            let (time, peak) = seconds_and_peak(&mut generate(lab, FULL))?;
            let checking = &mut lab.gradelight("stress sum --input description --runs 1 -j 1");
            fs::copy(lab.path("full"), lab.path("test/1.in"))?;
            let (checking, checking_peak) = seconds_and_peak(checking)?;
            Ok(((time + checking) / megabytes, peak.max(checking_peak) / megabytes))
        };
        let (small, large) = (measure(1_000_000)?, measure(4_000_000)?);
        growth = if large.0 / small.0 > growth.0 { (large.0 / small.0, name) } else { growth };
        memory = if large.1 > memory.0 { (large.1, name) } else { memory };
    }
    let worst = |name: &str| format!("{name}, the worst of six");
    let (work, unit) = ("Both, on 4 times the input", "times the time a byte");
    row(work, growth.0, unit, Target::AtMost(1.5), &worst(growth.1));
    row("Their memory", memory.0, "times the input", Target::AtMost(5.0), &worst(memory.1));
    lab.remove("test");
    small_rounds(lab)
}

/// Writes the description, and its least and its full input. Gives the size of that in MB.
fn prepare(lab: &Lab, format: &str, most: u32) -> Result<f64> {
    lab.write("description", format.replace("MOST", &most.to_string()))?;
    lab.write("test/1.out", "")?;
    for (name, size) in [("least", 1), ("full", FULL)] {
        seconds(generate(lab, size).stdout(File::create(lab.path(name))?))?;
    }
    Ok(fs::metadata(lab.path("full"))?.len() as f64 / 1e6)
}

fn generate(lab: &Lab, size: u32) -> Command {
    lab.gradelight(&format!("gen --input description --shape random --seed 1 --size {size}"))
}

fn rate(work: &str, megabytes: f64, seconds: f64) {
    let from = format!("{megabytes:.1} MB, less the time for the least input");
    row(work, megabytes / seconds, "MB/s", Target::AtLeast(100.0), &from);
}

/// The same problem and the same solution both ways, which is its own reference solution.
fn small_rounds(lab: &Lab) -> Result<()> {
    lab.write("solution.cpp", SOLUTION)?;
    lab.write("house", r##"N:2..50; a[N]:"#.!" once "#"; N-2 times s[N]:".!*"; a[N] once "#""##)?;
    let stress = |problem: &str, runs: u32| {
        let line = format!("stress solution.cpp {problem} --size 6 --runs {runs} --seed 1 -j 2");
        seconds(&mut lab.gradelight(&line))
    };
    let (described, built_in) = ("--input house --ref solution.cpp", "-p mirror-install");
    stress(described, 1)?;
    let (ours, theirs) = interleave(5, || stress(described, 4000), || stress(built_in, 4000))?;
    let (work, unit) = ("`stress --input` at small sizes", "of a built-in problem's rate");
    row(work, theirs / ours, unit, Target::AtLeast(0.4), &against(ours, theirs));
    Ok(())
}
