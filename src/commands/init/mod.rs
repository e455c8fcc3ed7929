//! `init`: a small working problem to edit.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, File, include_dir};

use crate::files;

static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/commands/init/template");

/// Writes all of the files, or none if one of them is there already. Returns the problem's name.
pub fn write(folder: &Path) -> Result<String> {
    let template = files_in(&TEMPLATE);
    for file in &template {
        let path = folder.join(file.path());
        let is_free = fs::symlink_metadata(&path).is_err();
        ensure!(is_free, "{} exists already; give init a new folder", path.display());
    }
    let cannot_make = || format!("cannot make the folder {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot_make)?;
    let problem = name_for(&folder.canonicalize().with_context(cannot_make)?);
    let key = if problem.is_ascii() { problem.clone() } else { format!("\"{problem}\"") };

    for (done, file) in template.iter().enumerate() {
        let text = String::from_utf8_lossy(file.contents()).replace("PROBLEM", &key);
        let written =
            files::write_whole(
                &folder.join(file.path()),
                |out| Ok(out.write_all(text.as_bytes())?),
            );
        if written.is_err() {
            for earlier in &template[..done] {
                let _ = fs::remove_file(folder.join(earlier.path()));
            }
        }
        written?;
    }
    Ok(problem)
}

fn files_in<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let is_wanted =
        |path: &Path| !path.iter().any(|part| files::is_clutter(&part.to_string_lossy()));
    let all = folder.files().chain(folder.dirs().flat_map(files_in));
    all.filter(|file| is_wanted(file.path())).collect()
}

/// The folder's name, as one word that `-p` takes and no built-in problem has.
fn name_for(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match name.as_str() {
        "" => "my-problem".to_owned(),
        taken if crate::builtin::find(taken).is_some() => format!("my-{name}"),
        _ => name,
    }
}
