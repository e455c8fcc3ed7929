//! Telling a user that a header which the compiler missed is there, outside the sandbox.

use std::path::{Path, PathBuf};

use super::command::full_path;
use super::fingerprint::paths_in;
use super::line_tools::quoted;
use super::plan::CopyPlan;
use super::{BuildError, Builder};
use crate::{files, text};

/// Where the user's own compiler looks, though a build's environment has none of them.
const SEARCH_PATHS: [&str; 3] = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];

impl Builder<'_> {
    /// Adds to `error` what we know of the header that it misses, if it misses one.
    pub(super) fn explain_missing_header(&self, error: BuildError, copy: &CopyPlan) -> BuildError {
        let BuildError::Rejected { reason, output: Some(output) } = &error else { return error };
        let Some(name) = output.lines().find_map(missing_header) else { return error };
        let has_it = |folder: &PathBuf| {
            let real = folder.join(name).canonicalize();
            real.is_ok_and(|real| real.is_file() && self.secret_around(&real).is_none())
        };
        let hidden = |folder: &Path| {
            let file = full_path(&folder.join(name));
            format!("the sandbox hides {}", file.canonicalize().unwrap_or(file).display())
        };
        // A student chooses the name, so it leads only into folders that the teacher has named.
        let is_plain = files::stays_inside(name);
        let stated = copy.language.iter().flat_map(|language| language.env.values());
        let named = copy.recipe.build.0.iter().chain(stated).flat_map(|word| paths_in(word));
        let mut named = named.map(Path::to_owned).chain(copy.recipe.headers.folders.clone());
        let is_hidden = |folder: &PathBuf| {
            let shown = self.readable.iter().chain(&copy.recipe.headers.folders);
            let real = folder.join(name).canonicalize().unwrap_or_default();
            !crate::sandbox::is_system_path(&real)
                && !shown.filter_map(|it| it.canonicalize().ok()).any(|it| real.starts_with(it))
        };
        if let Some(folder) = named.find(|it| is_plain && has_it(it) && is_hidden(it)) {
            return BuildError::NotInstalled(format!(
                "{}, where the build looks for it; list its folder in `include`, or in [sandbox] `readable`",
                hidden(&folder)
            ));
        }

        let searched = SEARCH_PATHS.into_iter().filter_map(std::env::var_os);
        let searched = searched.flat_map(|list| Vec::from_iter(std::env::split_paths(&list)));
        let nearby = copy.origin.iter().flat_map(|folder| folders_near(folder));
        let found = searched.filter(|_| is_plain).chain(nearby).find(has_it);
        let hint = match found {
            Some(folder) => format!("{}; add {}", hidden(&folder), flags_for(&folder, name)),
            None if copy.origin.is_some() => format!(
                "the sandbox hides all headers but the system's and the program's own; if you have {name}, name its folder with -I"
            ),
            None => return error,
        };
        let output = Some(format!("{output}\nhint: {}", text::visible(hint)));
        BuildError::Rejected { reason: reason.clone(), output }
    }
}

/// The name in gcc's or clang's words for a header that it could not open.
fn missing_header(line: &str) -> Option<&str> {
    let said = line.split_once("fatal error: ")?.1;
    let ends = [": No such file or directory", ": Permission denied", "': Permission denied"];
    let name =
        ends.iter().rev().chain(&["' file not found"]).find_map(|it| said.strip_suffix(it))?;
    Some(name.trim_start_matches("cannot open file ").trim_start_matches('\''))
}

/// The program's folder, the current one and the two above each, and then the folders in those.
fn folders_near(origin: &Path) -> Vec<PathBuf> {
    const MOST_ENTRIES: usize = 200;
    let raised = |steps: &str| [origin, Path::new(".")].map(|folder| folder.join(steps));
    let above = [".", "..", "../.."].map(raised).concat();
    let inside = above.iter().flat_map(|folder| {
        let mut paths = Vec::from_iter(files::entries(folder).take(MOST_ENTRIES));
        paths.sort();
        paths
    });
    above.iter().cloned().chain(inside).collect()
}

/// The flags with which `name` is found from `folder`.
fn flags_for(folder: &Path, name: &str) -> String {
    let flag = |folder: &Path| {
        let short = PathBuf::from_iter(folder.components().filter(|it| it.as_os_str() != "."));
        let shown = if short.as_os_str().is_empty() { ".".into() } else { short.to_string_lossy() };
        format!("-I {}", quoted(&shown))
    };
    let file = folder.join(name);
    match files::stays_inside(name) {
        true => flag(folder),
        false if Path::new(name).is_absolute() => flag(files::folder_of(&file)),
        // One folder is where the path starts, and the other opens where it ends.
        false => format!("{} {}", flag(folder), flag(files::folder_of(&file))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gcc_and_clang_name_the_header() {
        for line in [
            "a.c:1:10: fatal error: x/y.h: No such file or directory",
            "a.c:1:10: fatal error: x/y.h: Permission denied",
            "a.c:1:10: fatal error: 'x/y.h' file not found",
            "a.c:1:10: fatal error: cannot open file 'x/y.h': Permission denied",
        ] {
            assert_eq!(missing_header(line), Some("x/y.h"), "{line}");
        }
        assert_eq!(missing_header("a.c:1:1: error: expected ';'"), None);
    }
}
