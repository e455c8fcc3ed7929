//! Leaks and bad accesses: a second run of a case, under valgrind or LeakSanitizer.
//!
//! The first run is the plain program's, so the tool changes no time, output or exit code.

mod log;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::CaseRun;
use crate::build::{BuildRule, MEMORY_LOG, MEMORY_MARK, MemoryTool, Program, Role, Variant};
use crate::config::Leaks;
use crate::files;
use crate::model::{Bytes, CaseResult, Limits, Verdict};
use crate::problem::{CaseRules, LoadedCase};
use crate::run::{self, Attempt, Failure, HELPER_LIMITS, Runner};
use crate::sandbox::{End, Limit};
use crate::source::{ProgramSpec, Source, SourceFile};
use log::MemoryFault;

/// Valgrind slows a build that is not optimised by up to about this much.
const SLOWDOWN: u32 = 50;
const START_UP: Duration = Duration::from_secs(10);
const LARGEST_LOG: Bytes = Bytes::mib(16);
const LEAKING: &str = "#include <stdlib.h>\nint main(void) {\n  for (int i = 0; i < 9; i++) if (!malloc(8)) return 1;\n}\n";

enum Inspection {
    Clean,
    Faulty(MemoryFault),
    /// The tool did not get to the end, for this reason.
    Unfinished(Verdict, String),
}

/// The fault that fails the case, or explains why it failed, if the case asks for a check.
pub fn check(run: &CaseRun<'_>, result: &mut CaseResult) -> Result<Option<MemoryFault>> {
    let is_telling =
        matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::RuntimeError);
    if run.case.rules.run.leaks == Leaks::Allowed || !is_telling {
        return Ok(None);
    }
    let inspection = run.program.variant(Variant::Leaks).and_then(|checked| match checked {
        Some(checked) => inspect(run, checked),
        None if run.program.sources.is_empty() => {
            bail!("the check of memory must build the program itself; name its sources")
        }
        None => Ok(Inspection::Clean),
    });
    let has_passed = result.verdict == Verdict::Accepted;
    match inspection {
        Ok(Inspection::Faulty(fault)) if has_passed || !fault.is_leak => {
            if result.verdict != Verdict::WrongAnswer {
                let end = result.message.take().filter(|_| !has_passed);
                let end = end.map(|end| format!(" ({end})")).unwrap_or_default();
                result.verdict = Verdict::RuntimeError;
                result.message = Some(format!("{}{end}", fault.summary));
                (result.credit, result.points) = (None, None);
            }
            return Ok(Some(fault));
        }
        Ok(Inspection::Unfinished(verdict, reason)) if has_passed => {
            try_out(run.runner)
                .context("memory cannot be checked here; see `gradelight doctor`")?;
            (result.verdict, result.message) = (verdict, Some(reason));
            (result.credit, result.points) = (None, None);
        }
        Err(error) if has_passed => return Err(error),
        _ => {}
    }
    Ok(None)
}

/// Adds `fault` to a result that has its other evidence.
pub fn add_evidence(fault: MemoryFault, result: &mut CaseResult) {
    let detail = result.detail.get_or_insert_default();
    detail.stderr = Some(fault.trace);
    // The line is named now, but a teacher's hint stays.
    detail.hint.take_if(|hint| hint.starts_with("`--debug`"));
    if result.verdict == Verdict::WrongAnswer {
        detail.hint.get_or_insert(fault.summary);
    }
}

fn inspect(run: &CaseRun<'_>, program: &Program) -> Result<Inspection> {
    let (Some(tool), rules) = (program.memory_tool(), &run.case.rules) else {
        let is_c =
            program.sources.iter().any(|file| ["c", "cc", "cpp"].contains(&file.extension()));
        ensure!(!is_c, "the build makes no executable whose memory could be checked");
        return Ok(Inspection::Clean);
    };
    ensure!(
        rules.run.leaks != Leaks::All || matches!(tool, MemoryTool::Valgrind(_)),
        "leaks = \"all\" needs valgrind, which is not on PATH; install it"
    );
    let limits = Limits {
        cpu: run.limits.cpu * SLOWDOWN + START_UP,
        wall: run.limits.cpu * SLOWDOWN + START_UP + run.limits.wall,
        memory: Bytes(run.limits.memory.0 * 4 + Bytes::mib(512).0),
        ..run.limits
    };
    let mut remains = CaseRun { program, limits, attempt: Attempt::Alone, ..*run }.invoke()?;
    let folder = remains.workspace.scratch();
    let names = fs::read_dir(&folder)?.flatten().filter_map(|it| it.file_name().into_string().ok());
    let mut names = Vec::from_iter(names);
    alphanumeric_sort::sort_str_slice(&mut names);
    for name in names.iter().filter(|name| name.starts_with(MEMORY_LOG)) {
        let log = read_log(&folder.join(name));
        ensure!(
            !log.contains("Unrecognised instruction"),
            "valgrind does not know an instruction of the program's; build without -march"
        );
        if let Some(fault) = log::first_fault(&log, rules.run.leaks, program) {
            return Ok(Inspection::Faulty(fault));
        }
    }
    let mut started = names.iter().filter_map(|name| name.strip_prefix(MEMORY_MARK)).peekable();
    let is_whole = |id: &str| log::is_whole(&read_log(&folder.join(format!("{MEMORY_LOG}{id}"))));
    let (execution, name) = (&remains.execution, tool.name());
    Ok(match run::failure(execution, &limits) {
        _ if rules.waits() && execution.end == End::Stopped(Limit::Dismissed) => Inspection::Clean,
        Some(failure @ Failure::Over(_)) => {
            let reason = format!("under {name}: {}", failure.describe(execution, &limits));
            Inspection::Unfinished(failure.verdict(), reason)
        }
        _ if started.peek().is_some() && started.all(is_whole) => Inspection::Clean,
        _ => Inspection::Unfinished(
            Verdict::RuntimeError,
            format!("it ended before {name} could look for leaks; return from main, or call exit"),
        ),
    })
}

/// The program is dead by now, but may have left a link or a pipe in place of a log.
fn read_log(path: &Path) -> String {
    let is_file = fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
    let bytes = is_file.then(|| files::read_at_most(path, LARGEST_LOG).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

/// Fails unless the tool finds the line of a leak that is known.
pub fn try_out(runner: &Runner<'_>) -> Result<()> {
    let source = SourceFile { path: "leak.c".to_owned(), bytes: LEAKING.into() };
    let spec = ProgramSpec::new("leak.c", Source::Files(vec![source]));
    let rule = BuildRule { variants: [Variant::Leaks].into(), ..BuildRule::default() };
    let plan = runner.builder.plan(&spec, Role::Candidate(&rule));
    let program = plan.and_then(|plan| runner.builder.build(&plan));
    let program = &program.map_err(|error| error.of("a program that leaks"))?;
    let checked = program.variant(Variant::Leaks)?.context("C is not built by gcc or clang")?;
    let mut rules = CaseRules::default();
    rules.run.leaks = Leaks::Lost;
    let case = &LoadedCase { rules: rules.into(), ..LoadedCase::default() };
    let run = CaseRun { runner, program, limits: HELPER_LIMITS, case, attempt: Attempt::Alone };
    let inspection = inspect(&run, checked);
    runner.release(program);
    let name = runner.builder.memory_tool().name();
    match inspection? {
        Inspection::Faulty(fault) if fault.summary.contains("leak.c:3") => Ok(()),
        Inspection::Faulty(fault) => {
            bail!("{name} does not name the line of a leak: {}", fault.summary)
        }
        _ => bail!("{name} does not find a leak"),
    }
}
