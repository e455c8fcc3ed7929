//! `cargo bench` prints the table in docs/performance.md. Words after `--` choose parts of it.

mod again;
mod coursework;
mod described;
mod go;
mod homework;
mod interpreted;
mod lab;
mod similar;
mod unit_tests;

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;

use lab::{Lab, interleave, on_path, seconds, seconds_and_peak};

const SUM: &str = "#include <stdio.h>
int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }";
const SOLUTION: &str = include_str!("../../reference/mirror-install/accepted/solution.cpp");

type Part = fn(&Lab) -> Result<()>;

const PARTS: [(&str, Part); 17] = [
    ("tiny", tiny_cases),
    ("files", coursework::cases_with_files),
    ("other", other_binary),
    ("stress", stress),
    ("input", described::inputs),
    ("class", classes),
    ("python", interpreted::python),
    ("java", interpreted::java_and_node),
    ("go", go::rebuild),
    ("mixed", interpreted::mixed_class),
    ("again", again::unchanged_class),
    ("homework", homework::against_its_problems),
    ("similar", similar::search),
    ("unit", unit_tests::pytest),
    ("one", one_case),
    ("scale", scale),
    ("compare", huge_output),
];

fn main() -> Result<()> {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    if std::env::args().all(|word| word != "--bench") {
        return Ok(());
    }
    println!("| Work | Measured | Target | Met | From |\n|---|---|---|---|---|");
    for (_, part) in
        PARTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name))
    {
        let lab = Lab::new()?;
        lab.compile("gcc", "sum.c", SUM)?;
        part(&lab)?;
    }
    Ok(())
}

enum Target {
    AtMost(f64),
    AtLeast(f64),
}

fn row(work: &str, value: f64, unit: &str, target: Target, from: &str) {
    let (met, target) = match target {
        Target::AtMost(most) => (value <= most, format!("at most {most}")),
        Target::AtLeast(least) => (value >= least, format!("at least {least}")),
    };
    let digits = if value < 0.1 {
        3
    } else if value < 10.0 {
        2
    } else {
        0
    };
    println!(
        "| {work} | {value:.digits$} {unit} | {target} | {} | {from} |",
        if met { "yes" } else { "NO" }
    );
}

fn against(ours: f64, theirs: f64) -> String {
    let time = |seconds: f64| {
        if seconds < 0.5 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
    };
    format!("{} against {}", time(ours), time(theirs))
}

fn without_oj(work: &str) -> Result<()> {
    println!("| {work} | not measured | | | `oj` is not on PATH |");
    Ok(())
}

fn write_cases(lab: &Lab, folder: &str, count: usize) -> Result<()> {
    (0..count).try_for_each(|number| {
        lab.write(&format!("{folder}/{number}.in"), format!("{number} 1\n"))?;
        lab.write(&format!("{folder}/{number}.out"), format!("{}\n", number + 1))
    })
}

fn tiny_cases(lab: &Lab) -> Result<()> {
    write_cases(lab, "test", 1000)?;
    let ours = |jobs: u32| seconds(&mut lab.gradelight(&format!("test sum -d test -j {jobs}")));
    let bare = || lab.bare_loop("sum", "", (0..1000).map(|number| format!("test/{number}.in")));
    let (one, bare) = interleave(11, || ours(1), bare)?;
    row(
        "1,000 tiny cases, `-j 1`",
        one / bare,
        "times the bare loop",
        Target::AtMost(1.1),
        &against(one, bare),
    );
    let work = "The same, `-j 2`";
    let Some(oj) = on_path("oj") else { return without_oj(work) };
    let (two, oj) =
        interleave(5, || ours(2), || seconds(&mut lab.command(&oj, "test -c ./sum -j 2")))?;
    row(work, oj / two, "times as fast as `oj test`", Target::AtLeast(9.0), &against(two, oj));
    Ok(())
}

/// Side by side with the build that `GRADELIGHT_OTHER` names, such as the last release.
fn other_binary(lab: &Lab) -> Result<()> {
    let Some(other) = std::env::var_os("GRADELIGHT_OTHER") else {
        println!("| Against another binary | not measured | | | `GRADELIGHT_OTHER` is not set |");
        return Ok(());
    };
    let other = fs::canonicalize(other).context("cannot find GRADELIGHT_OTHER")?;
    write_cases(lab, "many", 1000)?;
    write_cases(lab, "one", 1)?;
    for (work, line, rounds) in [
        ("1,000 tiny cases, `-j 1`, side by side", "test sum -d many -j 1", 21),
        ("One case, already built, side by side", "test sum.c -d one", 101),
    ] {
        let ours = || seconds(&mut lab.gradelight(line));
        let theirs = || seconds(&mut lab.command(&other, &format!("{line} --sandbox full")));
        ours().and(theirs())?;
        let (ours, theirs) = interleave(rounds, ours, theirs)?;
        row(
            work,
            ours / theirs,
            "times the other binary",
            Target::AtMost(1.0),
            &against(ours, theirs),
        );
    }
    Ok(())
}

fn stress(lab: &Lab) -> Result<()> {
    const RUNS: f64 = 4000.0;
    /// Compiled and trivial, so that what is measured of `oj` is `oj`.
    const GENERATOR: &str = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            printf("5\n##...");
            for (int i = 0; i < 20; i++) printf(i % 5 ? "%c" : "\n%c", ".!"[getpid() >> i & 1]);
            puts("");
        }"#;
    let work = "`stress` at small sizes, `-j 2`";
    let Some(oj) = on_path("oj") else { return without_oj(work) };
    // `oj` builds nothing, so it gets the solution linked as gradelight links it.
    lab.write("solution.cpp", SOLUTION)?;
    seconds(
        &mut lab.command("g++", "-O2 solution.cpp -o solution -static-libstdc++ -static-libgcc"),
    )?;
    lab.compile("gcc", "generate.c", GENERATOR)?;
    seconds(&mut lab.gradelight("test solution.cpp -p mirror-install --case sample"))?;
    let line =
        format!("stress solution.cpp -p mirror-install --size 6 --runs {RUNS} --seed 1 -j 2");
    let ours = || Ok(RUNS / seconds(&mut lab.gradelight(&line))?);
    // It never ends on a right solution, so its rate is read from its log once it has started.
    let theirs = || {
        let log = File::create(lab.path("log"))?;
        let mut command = lab.command(
            &oj,
            "generate-input --hack-expected ./solution --hack-actual ./solution -j 2 ./generate 2",
        );
        let mut running =
            command.env("PYTHONUNBUFFERED", "1").stdout(log.try_clone()?).stderr(log).spawn()?;
        let rounds_after = |wait: u64| -> Result<(f64, Instant)> {
            std::thread::sleep(Duration::from_secs(wait));
            Ok((
                fs::read_to_string(lab.path("log"))?.matches("-th attempt").count() as f64,
                Instant::now(),
            ))
        };
        let counts = (rounds_after(2), rounds_after(4));
        running.kill()?;
        running.wait()?;
        let (first, last) = (counts.0?, counts.1?);
        anyhow::ensure!(last.0 > first.0, "oj logged no rounds");
        Ok((last.0 - first.0) / (last.1 - first.1).as_secs_f64())
    };
    let (ours, theirs) = interleave(3, ours, theirs)?;
    let from = format!("{ours:.0} against {theirs:.0} rounds a second");
    row(work, ours / theirs, "times the rate of `oj generate-input`", Target::AtLeast(4.0), &from);
    Ok(())
}

fn classes(lab: &Lab) -> Result<()> {
    for (students, rounds, most) in [(16, 3, 0.67), (100, 1, 0.4)] {
        lab.remove("class");
        for number in 0..students {
            lab.write(
                &format!("class/{number}.cpp"),
                format!("#include <bits/stdc++.h>\nint student = {number};\n{SOLUTION}"),
            )?;
        }
        let grade = || seconds(&mut lab.gradelight("grade class -p mirror-install -o results"));
        let cold = || {
            lab.remove("cache");
            lab.remove("results");
            grade()
        };
        let compile_all = || {
            let start = Instant::now();
            (0..students).par_bridge().try_for_each(|number| {
                seconds(&mut lab.command(
                    "g++",
                    &format!("-O2 -std=gnu++20 class/{number}.cpp -o {number}.out"),
                ))
                .map(drop)
            })?;
            Ok(start.elapsed().as_secs_f64())
        };
        let (cold, alone) = interleave(rounds, cold, compile_all)?;
        row(
            &format!("{students} C++ students, cold cache"),
            cold / alone,
            "of the time of `g++` alone",
            Target::AtMost(most),
            &against(cold, alone),
        );
        let (again, _) = interleave(3, grade, || Ok(cold))?;
        row(
            "That class again, unchanged",
            100.0 * again / cold,
            "% of the cold time",
            Target::AtMost(5.0),
            &against(again, cold),
        );
    }
    Ok(())
}

fn one_case(lab: &Lab) -> Result<()> {
    write_cases(lab, "test", 1)?;
    let ours = || seconds(&mut lab.gradelight("test sum.c -d test"));
    ours()?;
    let bare =
        || Ok(lab.bare_loop("sum", "", std::iter::repeat_n("test/0.in".to_owned(), 10))? / 10.0);
    let (ours, bare) = interleave(101, ours, bare)?;
    row(
        "`test` on one case, already built",
        ours / bare,
        "times one bare spawn",
        Target::AtMost(20.0),
        &against(ours, bare),
    );
    Ok(())
}

fn scale(lab: &Lab) -> Result<()> {
    let report =
        |work: &str, measure: &dyn Fn(usize) -> Result<(f64, f64)>, count: usize| -> Result<()> {
            let (before, (large, peak), after) =
                (measure(count / 10)?.0, measure(count)?, measure(count / 10)?.0);
            let small = (before + after) / 2.0;
            row(
                work,
                large / small / 10.0,
                "times linear from a tenth",
                Target::AtMost(1.2),
                &against(large, small),
            );
            row("The harness meanwhile", peak, "MB", Target::AtMost(200.0), "its peak");
            Ok(())
        };
    for count in [10, 10_000, 100_000] {
        write_cases(lab, &count.to_string(), count)?;
    }
    report(
        "100,000 cases",
        &|count| {
            seconds_and_peak(
                &mut lab.gradelight(&format!("test sum -d {count} --json report.json")),
            )
        },
        100_000,
    )?;
    let class = |count: usize| {
        ["class", "cache", "results"].into_iter().for_each(|folder| lab.remove(folder));
        for number in 0..count {
            // A third of them are wrong, so that there are diffs to keep.
            let source = SUM.replace("a + b", if number % 3 == 0 { "a - b" } else { "a + b" });
            lab.write(&format!("class/{number}.c"), format!("int student = {number};\n{source}"))?;
        }
        seconds_and_peak(&mut lab.gradelight("grade class -d 10 -o results"))
    };
    report("2,000 students", &class, 2000)
}

fn huge_output(lab: &Lab) -> Result<()> {
    const BLOCKS: usize = 2000;
    let block = "123456789\n".repeat(10_000);
    let printer = format!(
        "#include <string.h>\n#include <unistd.h>\nchar block[100000];\nint main(void) {{
            for (int i = 0; i < 100000; i += 10) memcpy(block + i, \"123456789\\n\", 10);
            for (int i = 0; i < {BLOCKS}; i++) if (write(1, block, 100000) < 0) return 1; }}"
    );
    lab.compile("gcc", "print.c", &printer)?;
    lab.write("test/1.in", "")?;
    for name in ["test/1.out", "copy"] {
        let mut file = File::create(lab.path(name))?;
        (0..BLOCKS).try_for_each(|_| file.write_all(block.as_bytes()))?;
        file.sync_all()?;
    }
    let judge = || lab.gradelight("test print -d test --output-limit 256");
    let cmp = on_path("cmp").context("`cmp` is not on PATH")?;
    let (ours, cmp) = interleave(
        11,
        || seconds(&mut judge()),
        || seconds(&mut lab.command(&cmp, "copy test/1.out")),
    )?;
    row(
        "Running and comparing a 200 MB output",
        ours / cmp,
        "times `cmp`",
        Target::AtMost(2.0),
        &against(ours, cmp),
    );
    row(
        "The harness meanwhile",
        seconds_and_peak(&mut judge())?.1,
        "MB",
        Target::AtMost(100.0),
        "its peak",
    );
    Ok(())
}
