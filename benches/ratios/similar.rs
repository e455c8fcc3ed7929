//! What it costs to find similar sources.
//!
//! No flag turns the search off, so the same class is graded again under an extension that the
//! search does not know. A regrade runs nothing, which leaves the search as the only difference.

use anyhow::{Result, ensure};

use crate::lab::{Lab, interleave, seconds};
use crate::{Target, against, row, write_cases};

const STUDENTS: usize = 2000;
const CONFIG: &str = "[languages.c]\nextensions = ['c', 'unknown']\n\
    build = 'gcc -O2 -x c {sources} -o {program}'\n";

pub fn search(lab: &Lab) -> Result<()> {
    write_cases(lab, "test", 10)?;
    lab.write("config.toml", CONFIG)?;
    // Those that are never called cost the compiler little, and the search as much as any.
    let functions =
        (0..40).map(|at| format!("static int f{at}(int a, int b) {{ return a * {at} + b; }}\n"));
    let source = crate::SUM.to_owned() + &String::from_iter(functions);
    let grade = |class: &str| {
        seconds(&mut lab.gradelight(&format!("grade {class} -d test -o {class}-out")))
    };
    let cost = |students: usize| {
        let (searched, passed_over) = (format!("c{students}"), format!("unknown{students}"));
        for number in 0..students {
            // Every tenth student has a copy.
            let text = format!("{source}int mark = {};\n", number - usize::from(number % 10 == 1));
            lab.write(&format!("{searched}/{number}.c"), &text)?;
            lab.write(&format!("{passed_over}/{number}.unknown"), &text)?;
        }
        lab.remove("cache");
        let cold = grade(&searched)?;
        grade(&passed_over)?;
        let marks = std::fs::read_to_string(lab.path(&format!("{passed_over}-out/grades.csv")))?;
        let passed = marks.lines().filter(|row| row.contains(",100,AC,")).count();
        ensure!(passed == students, "the other class did not pass");
        let rows = std::fs::read_to_string(lab.path(&format!("{searched}-out/similar.csv")))?;
        ensure!(rows.lines().count() == 1 + students / 5, "the copies were not all found");
        let (with, without) = interleave(11, || grade(&searched), || grade(&passed_over))?;
        anyhow::Ok((cold, with, without))
    };
    let (cold, with, without) = cost(STUDENTS)?;
    let search = (with - without).max(0.0);
    let work = "Finding similar sources among 2,000 C students";
    row(
        work,
        100.0 * search / cold,
        "% of grading them",
        Target::AtMost(5.0),
        &against(search, cold),
    );
    // The search alone is too short to divide by, so the whole regrade that holds it is compared.
    let (_, quarter, _) = cost(STUDENTS / 4)?;
    let work = "Their regrade, with that search";
    row(work, with / quarter, "times that of 500", Target::AtMost(5.0), &against(with, quarter));
    Ok(())
}
