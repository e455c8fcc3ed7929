//! Which language a set of files is in, and which of them starts the program.

use super::java::Outline;
use super::plan::Recipe;
use super::{BuildError, Builder, ProgramSpec, SourceFile};
use crate::config::Language;
use crate::text;

const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;
const MAIN_NAMES: [&str; 2] = ["main", "__main__"];
const LIKELY_NAMES: [&str; 5] = ["solution", "sol", "solve", "index", "app"];

impl<'a> Builder<'a> {
    /// The language with the most files, and its key.
    pub(super) fn language_of(
        &self,
        spec: &ProgramSpec,
        files: &[SourceFile],
    ) -> Result<Option<(&'a str, &'a Language)>, BuildError> {
        let mut languages =
            self.config.languages.iter().map(|(key, language)| (key.as_str(), language));
        if let Some(wanted) = &spec.language {
            let unknown =
                || BuildError::NotInstalled(format!("config.toml has no [languages.{wanted}]"));
            return languages.find(|(key, _)| key == wanted).ok_or_else(unknown).map(Some);
        }
        let scored = languages.map(|(key, language)| {
            let own: Vec<&SourceFile> =
                files.iter().filter(|file| has_extension(file, &language.extensions)).collect();
            let exact = own
                .iter()
                .filter(|file| language.extensions.iter().any(|one| one == file.extension()));
            let has_main = own.iter().any(|file| is_named(file, &MAIN_NAMES));
            ((own.len(), exact.count(), has_main), (key, language))
        });
        let best = scored.filter(|(score, _)| score.0 > 0).max_by_key(|(score, _)| *score);
        Ok(best.map(|(_, language)| language))
    }
}

/// `A.CPP` is `.cpp`, but `a.c` is not `.C`.
fn has_extension(file: &SourceFile, extensions: &[String]) -> bool {
    extensions
        .iter()
        .any(|one| one == file.extension() || *one == file.extension().to_ascii_lowercase())
}

fn is_named(file: &SourceFile, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(file.stem()))
}

/// The interpreter and its arguments.
pub fn shebang(bytes: &[u8]) -> Option<Vec<String>> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let line = bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let words = str::from_utf8(line).ok()?.split_whitespace();
    let words: Vec<String> = words
        .skip_while(|word| word.ends_with("/env") || *word == "-S")
        .map(str::to_owned)
        .collect();
    (!words.is_empty()).then_some(words)
}

/// The files as the compiler will get them, and what the placeholders stand for.
pub fn arrange(
    mut own: Vec<SourceFile>,
    mut neighbours: Vec<SourceFile>,
    language: &Language,
    entry: Option<&str>,
    encoding: Option<text::Encoding>,
) -> Result<(Vec<SourceFile>, Recipe), BuildError> {
    let by_class = language.run.uses("{class}");
    let is_alone = own.len() == 1;
    let is_source = |file: &SourceFile| has_extension(file, &language.extensions);
    let is_code = |file: &SourceFile| is_source(file) || has_extension(file, &language.modules);
    for file in own.iter_mut().chain(&mut neighbours).filter(|file| is_code(file)) {
        file.bytes = text::decode_file(&file.bytes, encoding).into_bytes();
        if by_class {
            file.path = Outline::of(&file.bytes).path(file);
        } else if is_source(file) && !language.extensions.iter().any(|one| one == file.extension())
        {
            let extension = file.path.len() - file.extension().len();
            file.path[extension..].make_ascii_lowercase();
        }
    }
    own.sort_by(|a, b| a.path.cmp(&b.path));
    own.dedup();
    if let Some(twins) = own.windows(2).find(|pair| pair[0].path == pair[1].path) {
        return Err(BuildError::rejected(format!(
            "two different files are both {}; hand in only one",
            twins[0].path
        )));
    }
    let is_unfit = |file: &&SourceFile| {
        let is_also_a_folder =
            |folder: &str| own.binary_search_by(|other| other.path.as_str().cmp(folder)).is_ok();
        file.path.len() > MAX_PATH
            || file.path.split('/').any(|part| part.len() > MAX_NAME)
            || file.path.match_indices('/').any(|(end, _)| is_also_a_folder(&file.path[..end]))
    };
    if let Some(unfit) = own.iter().find(is_unfit) {
        return Err(BuildError::rejected(format!(
            "no file can be named {}",
            text::shorten(&unfit.path, 80)
        )));
    }
    neighbours.retain(|neighbour| own.iter().all(|file| file.path != neighbour.path));

    // A language that was asked for by name may have no file with its own extension.
    let mut sources: Vec<&SourceFile> =
        own.iter().filter(|file| is_alone || is_source(file)).collect();
    if sources.is_empty() {
        sources.extend(own.iter().filter(|file| is_code(file)));
    }
    let included: Vec<&str> = own.iter().flat_map(included_names).collect();
    if sources.iter().any(|file| !included.contains(&file.name())) {
        sources.retain(|file| !included.contains(&file.name()));
    }
    let mut recipe = Recipe {
        sources: sources.iter().map(|file| file.path.clone()).collect(),
        ..Recipe::default()
    };
    if by_class {
        recipe.class = match entry {
            Some(class) => class.to_owned(),
            None => main_class(&sources)?,
        };
    } else if [&language.build, &language.run].iter().any(|command| command.uses("{main}")) {
        let named = sources
            .iter()
            .find(|file| Some(file.path.as_str()) == entry || Some(file.name()) == entry);
        recipe.main = named.copied().map_or_else(|| main_file(&sources), Ok)?.path.clone();
    }
    own.append(&mut neighbours);
    Ok((own, recipe))
}

/// A source that another one includes is not compiled again by itself.
fn included_names(file: &SourceFile) -> impl Iterator<Item = &str> {
    let lines = str::from_utf8(&file.bytes).unwrap_or_default().lines();
    let includes = lines.filter_map(|line| line.trim_start().strip_prefix("#include"));
    includes.filter_map(|rest| rest.split('"').nth(1)?.rsplit('/').next())
}

fn main_class(sources: &[&SourceFile]) -> Result<String, BuildError> {
    let startable: Vec<&SourceFile> =
        sources.iter().copied().filter(|file| Outline::of(&file.bytes).has_main()).collect();
    // With no `main` at all, the compiler may have something more useful to say first.
    if startable.is_empty() {
        return Ok(String::new());
    }
    let file = main_file(&startable)?;
    Ok(Outline::of(&file.bytes).main_class(file).unwrap_or_default())
}

/// Only where one file stands out: running the wrong one would be a wrong verdict.
fn main_file<'a>(sources: &[&'a SourceFile]) -> Result<&'a SourceFile, BuildError> {
    let holds = |file: &SourceFile, text: &str| {
        memchr::memmem::find(&file.bytes, text.as_bytes()).is_some()
    };
    let is_used = |file: &SourceFile| {
        let importers = sources.iter().filter(|other| other.path != file.path);
        importers.into_iter().any(|other| {
            super::gather::mentions(
                &String::from_utf8_lossy(&other.bytes),
                file.name().as_ref(),
                false,
            )
        })
    };
    let signs: [&dyn Fn(&SourceFile) -> bool; 6] = [
        &|_| true,
        &|file| is_named(file, &MAIN_NAMES) && !file.path.contains('/'),
        &|file| is_named(file, &MAIN_NAMES),
        &|file| !file.bytes.is_empty() && !is_used(file),
        &|file| is_named(file, &LIKELY_NAMES),
        &|file| holds(file, "__main__") || holds(file, "fn main"),
    ];
    let only = |sign: &&dyn Fn(&SourceFile) -> bool| {
        let mut matching = sources.iter().copied().filter(|file| sign(file));
        matching.next().filter(|_| matching.next().is_none())
    };
    signs.iter().find_map(only).ok_or_else(|| {
        let names: Vec<&str> = sources.iter().map(|file| file.path.as_str()).collect();
        let names = text::shorten(&names.join(", "), 200);
        BuildError::rejected(format!(
            "cannot tell which file starts the program ({names}); name it main"
        ))
    })
}
