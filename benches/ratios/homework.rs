//! A homework against its problems, graded one by one.

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds};
use crate::{SUM, Target, against, row, write_cases};

const PROBLEMS: [&str; 4] = ["first", "second", "third", "fourth"];

pub fn against_its_problems(lab: &Lab) -> Result<()> {
    let tables = PROBLEMS.map(|name| format!("[problems.{name}]\n")).concat();
    let points = PROBLEMS.map(|name| format!("{name} = 5")).join(", ");
    lab.write("config.toml", format!("{tables}[homework.all]\nproblems = {{ {points} }}\n"))?;
    PROBLEMS.iter().try_for_each(|name| write_cases(lab, &format!("cases/{name}"), 10))?;

    let (together, apart) = measure(lab, 40)?;
    let (work, unit) = ("A homework of 4 problems, 40 C students", "of its problems one by one");
    row(work, together / apart, unit, Target::AtMost(1.0), &against(together, apart));
    // Alone, a problem has one build, and so one busy worker.
    let (together, apart) = measure(lab, 1)?;
    let work = "The same for one student, whose builds share the workers";
    row(work, together / apart, unit, Target::AtMost(0.8), &against(together, apart));
    Ok(())
}

fn measure(lab: &Lab, students: usize) -> Result<(f64, f64)> {
    for (number, name) in (0..students).flat_map(|number| PROBLEMS.map(|name| (number, name))) {
        let source = format!("int {name} = {number};\n{SUM}");
        lab.write(&format!("all-{students}/student{number}/{name}.c"), &source)?;
        lab.write(&format!("{name}-{students}/student{number}.c"), &source)?;
    }
    let from_cold = |names: &[&str]| {
        lab.remove("cache");
        let grade = |name: &&str| {
            lab.remove("results");
            seconds(
                &mut lab.gradelight(&format!("grade {name}-{students} -p {name} -o results -j 2")),
            )
        };
        names.iter().map(grade).sum()
    };
    interleave(5, || from_cold(&["all"]), || from_cold(&PROBLEMS))
}
