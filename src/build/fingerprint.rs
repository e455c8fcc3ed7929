//! The name of a build, and of its results: all that building and running the program reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::plan::Placement;
use super::{BuildPlan, Builder};
use crate::digest::Digest;
use crate::sandbox::Purpose;
use crate::source::SourceFile;

impl Builder<'_> {
    /// The plan for `kind`, with its `content` and `fingerprint`, and no variants yet.
    pub(super) fn fingerprinted(&self, name: &str, purpose: Purpose, kind: Placement) -> BuildPlan {
        let (content, setting) = match &kind {
            Placement::InPlace(program) => {
                let paths = [&program.words, &program.files, &program.listable]
                    .map(|paths| Vec::from_iter(paths.iter().map(|path| path.as_os_str())));
                // The content covers a file, but only the start of a large folder.
                let is_covered = |word: &PathBuf| program.files.contains(word) && word.is_file();
                let words = program.words.iter().skip(1).filter(|word| !is_covered(word));
                let outside = self.outside_files(words.map(|word| word.to_string_lossy()));
                let setting = (paths, &program.toolchain, outside);
                (program.content(), Digest::default().settings(&setting))
            }
            Placement::Copied(copy) => {
                let add =
                    |digest: Digest, file: &SourceFile| digest.part(&file.path).part(&file.bytes);
                let (recipe, language) = (&copy.recipe, &copy.language);
                // A `#!` line is the candidate's own, and must not send us through the disk.
                let words = language.iter().flat_map(|language| {
                    recipe.build.0.iter().chain(&recipe.run.0).chain(language.env.values())
                });
                let named = recipe.lines.iter().flat_map(|lines| &lines.tools.files);
                let outside = match recipe.lines {
                    Some(_) => self.stamps.of(self.readable.iter().chain(named)),
                    None => self.outside_files(words),
                };
                let setting =
                    (recipe, language, outside, self.stamps.of(recipe.headers.folders.iter()));
                (
                    copy.files.iter().chain(&copy.data).fold(Digest::default(), add),
                    Digest::default().settings(&setting),
                )
            }
        };
        let content = content.finish();
        let fingerprint = setting.part(env!("CARGO_PKG_VERSION")).part(&content).finish();
        BuildPlan { name: name.into(), content, fingerprint, purpose, kind, variants: Vec::new() }
    }

    /// The state of the files under `[sandbox] readable`, and of those that `words` name.
    pub(super) fn outside_files(&self, words: impl Iterator<Item = impl AsRef<str>>) -> String {
        let mut named = BTreeSet::new();
        for word in words {
            named.extend(
                paths_in(word.as_ref()).filter(|path| !is_working_space(path)).map(Path::to_owned),
            );
        }
        self.stamps.of(self.readable.iter().chain(&named))
    }
}

/// The absolute paths in a word such as `-I/a`, `-Wl,-rpath,/a` or `/a.jar:/b/*`. A relative one
/// starts from the scratch folder, which holds only the program's own files.
pub(super) fn paths_in(word: &str) -> impl Iterator<Item = &Path> {
    // A space may be part of a name, or part the words of a shell's command.
    let pieces = word.split([':', ',', '=', '@']);
    let pieces = pieces.flat_map(|piece| piece.split([' ', '"', '\'', ';', '<']).chain([piece]));
    pieces.filter_map(|piece| {
        let (before, path) = piece.split_at(piece.find('/')?);
        let fixed = match path.find(['*', '{']) {
            Some(open) => &path[..path[..open].rfind('/')? + 1],
            None => path,
        };
        (before.is_empty() || before.starts_with('-') && !before.contains(['.', '{', ' ']))
            .then_some(Path::new(fixed))
    })
}

/// Whether a command names this to write there, as in `TMPDIR=/tmp`. It changes all the time.
fn is_working_space(path: &Path) -> bool {
    [Path::new("/"), Path::new("/tmp"), Path::new("/var/tmp"), &std::env::temp_dir()]
        .contains(&path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_however_a_command_names_them() {
        let table: [(&str, &[&str]); 10] = [
            ("/a/driver.c", &["/a/driver.c"]),
            ("-isystem/a", &["/a"]),
            ("-I/a b/c", &["/a", "/a b/c"]),
            ("-Wl,-rpath,/a", &["/a"]),
            ("--sysroot=/a", &["/a"]),
            ("@/a/flags", &["/a/flags"]),
            ("{folder}:/a.jar:/b/*", &["/a.jar", "/b"]),
            ("{folder}/run", &[]),
            ("-I../include", &[]),
            ("bits/stdc++.h", &[]),
        ];
        for (word, paths) in table {
            let expected = BTreeSet::from_iter(paths.iter().map(Path::new));
            assert_eq!(BTreeSet::from_iter(paths_in(word)), expected, "{word}");
        }
    }
}
