//! What arguments and files add to the cost of a case.

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds};
use crate::{Target, against, row, write_cases};

const ADD_FILES: &str = "#include <stdio.h>
int main(int count, char **names) {
    int sum = 0, number;
    while (--count) if (fscanf(fopen(names[count], \"r\"), \"%d\", &number) == 1) sum += number;
    printf(\"%d\\n\", sum);
}";

pub fn cases_with_files(lab: &Lab) -> Result<()> {
    lab.compile("gcc", "add.c", ADD_FILES)?;
    write_cases(lab, "plain", 1000)?;
    for number in 0..1000 {
        let keys = format!("args = ['a', 'b', 'c']\nexpected = '{}'\n", 3 * number);
        lab.write(&format!("stated/{number}/case.toml"), keys)?;
        for name in ["a", "b", "c"] {
            lab.write(&format!("stated/{number}/files/{name}"), format!("{number}\n"))?;
        }
    }
    let time = |args: &str| seconds(&mut lab.gradelight(args));
    let (stated, plain) =
        interleave(11, || time("test add -d stated -j 1"), || time("test sum -d plain -j 1"))?;
    let work = "1,000 cases with arguments and three small files";
    row(work, stated / plain, "times plain cases", Target::AtMost(2.0), &against(stated, plain));
    Ok(())
}
