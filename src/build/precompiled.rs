//! A precompiled `bits/stdc++.h`, which takes most of the time out of building a class.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::Builder;
use super::copy::copy_files;
use super::plan::{BuildCommands, CopyPlan, Shortcuts};
use crate::config::Template;
use crate::digest::Digest;
use crate::source::SourceFile;

impl Builder<'_> {
    /// A folder for the compiler to search first, if that cannot change what the sources mean.
    ///
    /// One worker makes it, when a class is large enough to repay that. The others do not wait.
    pub(super) fn precompiled(&self, copy: &CopyPlan) -> Option<PathBuf> {
        let language = copy.language.as_ref()?;
        let header = language.precompile.as_deref()?;
        let mut sources =
            copy.files.iter().filter(|file| copy.recipe.input.sources.contains(&file.path));
        if copy.recipe.debug || !sources.all(|file| begins_by_including(&file.bytes, header)) {
            return None;
        }
        let (build, compiler) = (&copy.recipe.build, &copy.recipe.compiler);
        let outside = self.outside_files(build.0.iter().chain(language.env.values()));
        let headers = &copy.recipe.headers;
        let key = Digest::default()
            .settings(&(header, build, compiler, &language.env, outside))
            .settings(&(headers, self.stamps.of(headers.folders.iter())))
            .finish();
        if let Some(folder) = self.cache.find(&key) {
            return Some(folder);
        }
        if !self.should_precompile.swap(false, Ordering::Relaxed) {
            return None;
        }
        let words = build.0.iter().flat_map(|word| match word.as_str() {
            "{sources}" => ["-x", "c++-header", "whole.h"].map(str::to_owned).to_vec(),
            "{program}" => vec![format!("{header}.gch")],
            _ => vec![word.clone()],
        });
        let file = |path: &str, directive: &str| SourceFile {
            path: path.to_owned(),
            bytes: format!("#{directive} <{header}>\n").into_bytes(),
        };
        let job = CopyPlan {
            // Beside the compiled header, the way to the real one, for a second `#include`.
            files: vec![file("whole.h", "include"), file(header, "include_next")],
            recipe: BuildCommands {
                build: Template(words.collect()),
                headers: headers.clone(),
                compiler: compiler.clone(),
                ..BuildCommands::default()
            },
            language: copy.language.clone(),
            ..CopyPlan::default()
        };
        self.compile(&job, Shortcuts::default(), |scratch| {
            self.cache.store(&key, |entry| copy_files(scratch, entry))
        })
        .ok()
    }
}

/// Whether only comments come before the `#include`: a macro could change the header's meaning.
fn begins_by_including(source: &[u8], header: &str) -> bool {
    let mut rest = str::from_utf8(source).unwrap_or_default().trim_start();
    while let Some(end) =
        [("//", "\n"), ("/*", "*/")].iter().find(|(start, _)| rest.starts_with(start))
    {
        let Some((comment, after)) = rest[2..].split_once(end.1) else { return false };
        // A backslash joins lines, which moves the comment's end.
        if comment.lines().any(|line| line.trim_end().ends_with('\\')) {
            return false;
        }
        rest = after.trim_start();
    }
    let included =
        rest.strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
    included.is_some_and(|rest| rest.trim_start().starts_with(&format!("<{header}>")))
}
