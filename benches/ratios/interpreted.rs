//! Languages whose cost is their start-up: Python, which starts warm, and Java and Node.

use std::process::Stdio;

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds};
use crate::{SOLUTION, Target, against, row, write_cases};

const SUM_PYTHON: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const SUM_NODE: &str = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ');
console.log(Number(a) + Number(b));";
const SUM_JAVA: &str = "public class Sum { public static void main(String[] args) {
    var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
const SOLUTION_PYTHON: &str = include_str!("../../reference/mirror-install/accepted/solution.py");
const GENERATOR: &str = "import random, sys
rng, size = random.Random(int(sys.argv[1])), int(sys.argv[2])
print(rng.randint(0, size), rng.randint(0, 10**9))";

/// Measures `work` with warm starts, and with `warm = false`.
fn warm_and_cold(lab: &Lab, rounds: usize, work: impl Fn() -> Result<f64>) -> Result<(f64, f64)> {
    let with = |warm: bool| {
        lab.write("config.toml", format!("[languages.python3]\nwarm = {warm}\n"))?;
        work()
    };
    interleave(rounds, || with(true), || with(false))
}

/// Judges `source` on tiny cases, against a loop that starts `tool` with `args` on each.
fn tiny(
    lab: &Lab,
    title: &str,
    source: &str,
    tool: &str,
    args: &str,
    count: usize,
    most: f64,
) -> Result<()> {
    write_cases(lab, title, count)?;
    let ours =
        |rest: &str| seconds(&mut lab.gradelight(&format!("test {source} -d {title} {rest}")));
    ours("--case 0")?;
    let inputs = || (0..count).map(|number| format!("{title}/{number}.in"));
    let (ours, bare) = interleave(3, || ours("-j 1"), || lab.bare_loop(tool, args, inputs()))?;
    let work = format!("{count} tiny {title} cases, `-j 1`");
    row(&work, ours / bare, "times the bare loop", Target::AtMost(most), &against(ours, bare));
    Ok(())
}

/// What `tool` prints, which is how a version manager's shim names the real one.
fn ask(lab: &Lab, tool: &str, args: &str) -> Result<String> {
    let output = lab.command(tool, args).stdout(Stdio::piped()).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

pub fn python(lab: &Lab) -> Result<()> {
    lab.write("sum.py", SUM_PYTHON)?;
    let python = ask(lab, "python3", "-c print(__import__('sys').executable)")?;
    tiny(lab, "Python", "sum.py", &python, "sum.py", 200, 0.25)?;

    lab.write("reference.py", "print(sum(map(int, input().split())))\n")?;
    lab.write("generator.py", GENERATOR)?;
    stress(lab, "`stress` with three Python programs, `-j 2`", "--gen generator.py", 8.0)?;
    lab.write("format.txt", "A,B:0..1e9")?;
    stress(lab, "The same with `--input` for the generator", "--input format.txt", 12.0)?;

    for number in 0..30 {
        lab.write(
            &format!("class/{number}.py"),
            format!("{SOLUTION_PYTHON}\nSTUDENT = {number}\n"),
        )?;
    }
    let (warm, cold) = warm_and_cold(lab, 1, || grade_afresh(lab, "class"))?;
    let (work, unit) = ("30 Python students, cold cache", "of the time with `warm = false`");
    row(work, warm / cold, unit, Target::AtMost(0.33), &against(warm, cold));
    Ok(())
}

/// Measures a search whose inputs come from the flags `inputs`, against the three programs cold.
fn stress(lab: &Lab, work: &str, inputs: &str, least: f64) -> Result<()> {
    let rate = |warm: bool, inputs: &str, runs: u32| -> Result<f64> {
        lab.write("config.toml", format!("[languages.python3]\nwarm = {warm}\n"))?;
        let line = format!("stress sum.py --ref reference.py {inputs} --seed 1 -j 2");
        seconds(&mut lab.gradelight(&format!("{line} --runs 1")))?;
        Ok(f64::from(runs) / seconds(&mut lab.gradelight(&format!("{line} --runs {runs}")))?)
    };
    let (warm, cold) =
        interleave(3, || rate(true, inputs, 1000), || rate(false, "--gen generator.py", 100))?;
    let from = format!("{warm:.0} against {cold:.0} rounds a second");
    row(work, warm / cold, "times the rate with `warm = false`", Target::AtLeast(least), &from);
    Ok(())
}

fn grade_afresh(lab: &Lab, class: &str) -> Result<f64> {
    ["cache", "results"].into_iter().for_each(|folder| lab.remove(folder));
    seconds(&mut lab.gradelight(&format!("grade {class} -p mirror-install -o results")))
}

pub fn java_and_node(lab: &Lab) -> Result<()> {
    lab.write("Sum.java", SUM_JAVA)?;
    seconds(&mut lab.command("javac", "-d classes Sum.java"))?;
    let java = crate::lab::on_path("java").unwrap_or_default();
    tiny(lab, "Java", "Sum.java", &java.to_string_lossy(), "-cp classes Sum", 50, 1.1)?;
    lab.write("sum.js", SUM_NODE)?;
    tiny(lab, "Node", "sum.js", &ask(lab, "node", "-p process.execPath")?, "sum.js", 50, 1.1)
}

/// Grades five students in each of three languages together, and then each language alone.
pub fn mixed_class(lab: &Lab) -> Result<()> {
    let java = include_str!("../../reference/mirror-install/accepted/Main.java");
    let languages = [
        ("C++", "cpp", "//", SOLUTION),
        ("Python", "py", "#", SOLUTION_PYTHON),
        ("Java", "java", "//", java),
    ];
    let mut parts = Vec::new();
    for (title, extension, comment, source) in languages {
        for (number, class) in (0..5).flat_map(|number| [(number, extension), (number, "all")]) {
            let file = format!("{class}/{extension}{number}/Main.{extension}");
            lab.write(&file, format!("{source}\n{comment} {number}\n"))?;
        }
        parts.push((title, grade_afresh(lab, extension)?));
    }
    let (together, apart) = (grade_afresh(lab, "all")?, parts.iter().map(|one| one.1).sum::<f64>());
    let from = Vec::from_iter(parts.iter().map(|(title, time)| format!("{title} {time:.1} s")));
    let from = format!("{together:.1} s against {}", from.join(", "));
    let work = "15 students in three languages, cold cache";
    row(work, together / apart, "times each language alone, summed", Target::AtMost(1.1), &from);
    Ok(())
}
