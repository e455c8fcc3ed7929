//! A built-in problem, with the cases that are compiled in.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::folder::discover;
use crate::builtin::Builtin;
use crate::config::LimitSettings;
use crate::problem::{ANSWER_FILE, Case, INPUT_FILE, Input, Problem, RECIPE_FILE, Text};

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub fn problem(builtin: &'static dyn Builtin) -> Problem {
    let about = builtin.about();
    Problem {
        name: about.name.to_owned(),
        statement: Some(about.statement.to_owned()),
        builtin: Some(builtin),
        limits: LimitSettings {
            time: Some(about.time),
            memory: Some(about.memory),
            ..LimitSettings::default()
        },
        ..Problem::default()
    }
}

pub fn cases(problem: &str) -> Result<Vec<Case>> {
    let folders = CASES.get_dir(problem).into_iter().flat_map(Dir::dirs);
    // What `stress` saved in the checkout that this was built from is not shipped.
    folders.filter(|folder| !folder.path().ends_with("found")).map(case).collect()
}

fn case(folder: &Dir<'_>) -> Result<Case> {
    let file = |name: &str| folder.get_file(folder.path().join(name));
    let text = |name: &str| file(name).map(|file| Text::Memory(file.contents().into()));
    let input = match file(RECIPE_FILE) {
        Some(recipe) => Input::Recipe(discover::recipe(recipe.contents(), recipe.path())?),
        None => Input::Text(
            text(INPUT_FILE)
                .with_context(|| format!("{} has no input", folder.path().display()))?,
        ),
    };
    let name = folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Case::new(name, input, text(ANSWER_FILE)))
}
