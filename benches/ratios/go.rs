//! An edit of a Go program, against `go build` with its cache warm.

use std::cell::Cell;

use anyhow::Result;

use crate::lab::{Lab, interleave, on_path, seconds};
use crate::{Target, against, row, write_cases};

const SUM: &str = r#"package main
import ("bufio"; "fmt"; "os")
func main() { var a, b int; fmt.Fscan(bufio.NewReader(os.Stdin), &a, &b); fmt.Println(a + b + 0*EDIT) }
"#;

pub fn rebuild(lab: &Lab) -> Result<()> {
    let work = "An edited Go program, built and run on one case";
    if on_path("go").is_none() {
        println!("| {work} | not measured | | | `go` is not on PATH |");
        return Ok(());
    }
    write_cases(lab, "test", 1)?;
    let edits = Cell::new(0);
    let edit =
        || lab.write("sum.go", SUM.replace("EDIT", &edits.replace(edits.get() + 1).to_string()));
    let ours = || edit().and_then(|()| seconds(&mut lab.gradelight("test sum.go -d test")));
    let theirs = || {
        edit()?;
        seconds(lab.command("go", "build -o built sum.go").env("CGO_ENABLED", "0"))
    };
    // Each compiles the standard library once.
    ours().and(theirs())?;
    let (ours, theirs) = interleave(11, ours, theirs)?;
    row(work, ours / theirs, "times `go build`", Target::AtMost(1.5), &against(ours, theirs));
    Ok(())
}
