//! Grading an unchanged class again, where that is more than reading the kept results.

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds};
use crate::{SOLUTION, Target, against, row};

const STUDENTS: usize = 30;

pub fn unchanged_class(lab: &Lab) -> Result<()> {
    let hand_in = |number: usize, mistake: &str| {
        let source =
            format!("#include <bits/stdc++.h>\nint student = {number};\n{mistake}\n{SOLUTION}");
        lab.write(&format!("class/{number}.cpp"), source)
    };
    (0..STUDENTS).try_for_each(|number| hand_in(number, ""))?;
    // As many files and folders as a virtual environment with a few large packages.
    for number in 0..20_000 {
        let (package, folder) = (number / 1000, number / 10);
        let file = format!("venv/lib/python3/site-packages/p{package}/m{folder}/{number}.py");
        lab.write(&file, "pass\n")?;
    }
    lab.write("config.toml", "[sandbox]\nreadable = ['venv']\n")?;
    measure(lab, &format!("{STUDENTS} C++ students again, with 20,000 files under `readable`"))?;

    for number in 0..3 {
        hand_in(number, "int unfinished")?;
        hand_in(number + 3, "int crash = (std::abort(), 0);")?;
    }
    measure(lab, "The same, with 3 `CE` and 3 `RE` to try again")
}

fn measure(lab: &Lab, work: &str) -> Result<()> {
    let grade = || seconds(&mut lab.gradelight("grade class -p mirror-install -o results"));
    lab.remove("cache");
    lab.remove("results");
    let cold = grade()?;
    let (again, _) = interleave(3, grade, || Ok(cold))?;
    row(
        work,
        100.0 * again / cold,
        "% of the cold time",
        Target::AtMost(5.0),
        &against(again, cold),
    );
    Ok(())
}
