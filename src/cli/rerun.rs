//! This process's command line, changed into the command that runs one case or one search again.

use std::path::Path;

/// Each takes a value, and a repeat must not overwrite their files.
const REPORTS: &str = "--json --junit --html --gradescope";
/// Each takes a value, and running a saved case needs none.
const ONLY_FOR_STRESS: &str =
    "--seed --size --shape --runs --time --shrink-time --save --input --gen --ref --validator";

/// After `test`.
pub fn one_case(name: &str) -> String {
    if name.starts_with('-') {
        as_command("test", "--case", &[&format!("--case={name}")])
    } else {
        as_command("test", "--case", &["--case", name])
    }
}

/// After `stress`. `joins_cases` says whether `test` finds the case among the problem's own.
pub fn saved_case(case: &Path, joins_cases: bool) -> String {
    match case.file_name().filter(|_| joins_cases) {
        Some(name) => {
            as_command("test", ONLY_FOR_STRESS, &["--case", &format!("found/{}", name.display())])
        }
        None => as_command("test", ONLY_FOR_STRESS, &["-d", &case.to_string_lossy()]),
    }
}

/// After `verify`: the search that keeps its find in `folder`.
pub fn search(
    solution: &Path,
    reference: Option<&Path>,
    problem: &str,
    seed: u64,
    folder: &Path,
) -> String {
    let (solution, folder, seed) =
        (solution.to_string_lossy(), folder.to_string_lossy(), seed.to_string());
    let mut added = vec![&solution, "-p", problem, "--seed", &seed, "--save", &folder];
    added.extend(reference.and_then(Path::to_str).into_iter().flat_map(|path| ["--ref", path]));
    as_command("stress", "-p --problem -d --dir --case", &added)
}

fn as_command(command: &str, dropped: &str, selection: &[&str]) -> String {
    let mut args = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut words = vec![args.next().unwrap_or_default(), command.to_owned()];
    let mut args = args.skip(1).filter(|word| word != "--watch");
    while let Some(word) = args.next() {
        // A value may be joined to its flag, as in `--dir=tests` or `-dtests`.
        let end = if word.starts_with("--") { word.find('=') } else { Some(2) };
        let flag = end.and_then(|end| word.get(..end)).unwrap_or(&word);
        if !dropped.split(' ').chain(REPORTS.split(' ')).any(|one| one == flag) {
            words.push(word);
        } else if flag == word {
            args.next();
        }
    }
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, selection.iter().map(|&word| word.to_owned()));
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}
