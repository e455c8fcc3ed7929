//! Which other files a source needs, so that a helper goes along with it.

use std::collections::HashSet;

use crate::config::Config;
use crate::source::{SourceFile, code, resolve};

/// What one source mentions.
pub struct Mentions<'a> {
    user: &'a SourceFile,
    /// Paths that it quotes, and modules that it imports by name, with or without an extension.
    paths: HashSet<String>,
    /// Words that may be the name of a file or of a package.
    words: HashSet<String>,
    is_header: bool,
}

impl<'a> Mentions<'a> {
    pub fn of(user: &'a SourceFile, config: &Config) -> Self {
        let text = user.text();
        let module = |line| {
            let mut words = code::words(line);
            words.next().filter(|first| ["import", "from", "mod"].contains(first)).and(words.next())
        };
        let quoted = code::strings(&text).filter(|path| path.contains(['.', '/']));
        let paths = quoted.chain(text.lines().filter_map(module));
        let language = config.language_of(user.extension()).ok().flatten();
        let mut words = code::imported(&text);
        if language.is_some_and(|(_, language)| language.starts_by_class()) {
            words.extend(code::words(&text));
        }
        Self {
            user,
            paths: paths.filter_map(|path| resolve(user.folder(), path)).collect(),
            words: words.into_iter().map(str::to_owned).collect(),
            is_header: !config.is_source(user.path.as_ref()),
        }
    }

    /// Whether the source names this very file, or is its header.
    pub fn surely_needs(&self, file: &SourceFile) -> bool {
        let bare = file.path.strip_suffix(file.extension()).unwrap_or_default();
        let is_beside = file.folder() == self.user.folder() && file.stem() == self.user.stem();
        self.paths.contains(&file.path)
            || (file.extension() == self.user.extension()
                && self.paths.contains(bare.trim_end_matches('.')))
            || (self.is_header && is_beside)
    }

    /// Whether the source may mean this code. `#include <list>` may as well not mean `list.cpp`.
    pub fn may_need(&self, code: &SourceFile) -> bool {
        let package = code.folder().rsplit('/').next().filter(|_| code.stem() == "__init__");
        self.words.contains(package.unwrap_or(code.stem())) && code.stem() != "Main"
    }
}
