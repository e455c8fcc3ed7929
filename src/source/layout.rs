//! The files as the compiler gets them, and those that the program finds in its working folder.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::evidence::PatternCache;
use super::java::Outline;
use super::{Choice, SourceFile, code, kotlin, left_out, names, resolve};
use crate::config::{Config, Language};
use crate::text;

const MAX_NAME: usize = 255;
const MAX_PATH: usize = 1024;
/// A larger file, such as a report, is left out unless a source names it.
const MAX_UNNAMED: usize = 1 << 20;
/// The folders that a build searches for `#include <...>`, by custom.
const HEADER_FOLDERS: [&str; 4] = ["include", "includes", "inc", "headers"];
/// The starts of executables, objects, classes and documents, which no program reads by chance.
const NOT_DATA: [&[u8]; 6] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ", b"\xca\xfe\xba\xbe", b"%PDF", b"PK\x03\x04"];

/// What the commands of a language are told about the files.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct CompilerInput {
    /// The paths that `{sources}`, `{main}` and `{class}` stand for.
    pub sources: Vec<String>,
    pub main: String,
    pub class: String,
    /// Where the compiler must look for headers that do not lie beside their users.
    pub header_folders: Vec<String>,
    /// Whether C++ calls its C sources as C, and so they must not be compiled as C++.
    pub has_c_linkage: bool,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub files: Vec<SourceFile>,
    pub input: CompilerInput,
    /// What each case's working folder starts with.
    pub data: Vec<SourceFile>,
    pub notes: Vec<String>,
}

/// The places in `choice` are those of `files`, in which a lone source's neighbours start at
/// `sources_end`. The error says what is wrong with a name.
pub fn lay_out(
    mut files: Vec<SourceFile>,
    choice: &Choice<'_>,
    config: &Config,
    sources_end: usize,
    encoding: Option<text::Encoding>,
) -> Result<Layout, String> {
    let (language, mut layout) = (choice.language, Layout::default());
    let is_code = |place: usize, file: &SourceFile| {
        choice.sources.contains(&place)
            || file.ends_in(&language.extensions)
            || file.ends_in(&language.modules)
    };
    let mut is_code = Vec::from_iter(files.iter().enumerate().map(|(at, file)| is_code(at, file)));
    let mut included = BTreeSet::new();
    if files.len() > 1 {
        (included, layout.input.header_folders) = follow_includes(&files, &choice.sources);
    }
    for (place, file) in files.iter_mut().enumerate() {
        is_code[place] |= included.contains(&place);
        if is_code[place] && !code::declares_encoding(&file.bytes) {
            file.bytes = text::decode_file(&file.bytes, encoding).into_bytes();
        }
    }
    // An interpreter may load any module, but a compiler reads only what it is given.
    let is_used = |place: usize| match language.build.uses("{sources}") && place < sources_end {
        true => choice.sources.contains(&place) || included.contains(&place),
        false => is_code[place],
    };
    let used = (0..files.len()).filter(|&place| is_used(place));
    let code = used.map(|place| String::from_utf8_lossy(&files[place].bytes));
    let code = code.collect::<Vec<_>>().join("\n");
    layout.input.has_c_linkage = !language.links.is_empty() && code.contains("extern \"C\"");
    layout.data = data(&files, &code, choice, config, &mut layout.notes);

    let mut kept = BTreeMap::<String, Vec<u8>>::new();
    for (place, mut file) in files.into_iter().enumerate() {
        let is_compiled = choice.sources.contains(&place) && !included.contains(&place);
        let is_too_large = file.bytes.len() > MAX_UNNAMED && !is_code[place];
        let is_unused_class = language.starts_by_class() && is_code[place] && !is_used(place);
        if is_unused_class || (is_too_large && !code.contains(file.name())) {
            continue;
        }
        if is_used(place) && !included.contains(&place) {
            let sent = (file.name().to_owned(), file.path.clone());
            if place == choice.entry || (is_compiled && language.build.uses("{sources}")) {
                file.path = with_fit_extension(&file, language, config);
            }
            if place == choice.entry && language.starts_by_class() {
                let class = match kotlin::is_kotlin(&file) {
                    true => kotlin::main_class(&file),
                    false => Outline::of(&file.bytes).main_class(&file),
                };
                layout.input.class = class.unwrap_or_default();
            }
            file.path = path_for_compiler(&file, language);
            if file.name() != sent.0 {
                layout.notes.push(format!("{} was built as {}", sent.1, file.name()));
            }
        }
        if place == choice.entry {
            layout.input.main.clone_from(&file.path);
        }
        if (is_compiled || place == choice.entry) && !layout.input.sources.contains(&file.path) {
            layout.input.sources.push(file.path.clone());
        }
        match kept.get(&file.path) {
            Some(other) if *other != file.bytes && place < sources_end => {
                return Err(format!(
                    "two different files are both {}; hand in only one",
                    file.path
                ));
            }
            Some(_) => {}
            None => drop(kept.insert(file.path, file.bytes)),
        }
    }
    let is_unfit = |path: &&String| {
        path.len() > MAX_PATH
            || path.split('/').any(|part| part.len() > MAX_NAME)
            || path.match_indices('/').any(|(end, _)| kept.contains_key(&path[..end]))
    };
    if let Some(unfit) = kept.keys().find(is_unfit) {
        return Err(format!("no file can be named {}", text::shorten(unfit, 80)));
    }
    layout.input.sources.sort();
    layout.files = kept.into_iter().map(|(path, bytes)| SourceFile { path, bytes }).collect();
    Ok(layout)
}

/// A compiler goes by a source's extension, which may be any where the language was named.
fn with_fit_extension(file: &SourceFile, language: &Language, config: &Config) -> String {
    let linked = language.links.iter().filter_map(|key| config.languages.get(key));
    let fits = |one: &Language| file.ends_in(&one.extensions) || file.ends_in(&one.modules);
    match language.usual_extension().filter(|_| !linked.chain([language]).any(fits)) {
        Some(usual) => Path::new(&file.path).with_extension(usual).to_string_lossy().into_owned(),
        None => file.path.clone(),
    }
}

fn path_for_compiler(file: &SourceFile, language: &Language) -> String {
    let (mut path, extension) = (file.path.clone(), file.extension());
    if language.starts_by_class() && !kotlin::is_kotlin(file) {
        return Outline::of(&file.bytes).path(file);
    }
    if file.ends_in(&language.extensions) && !language.extensions.iter().any(|it| it == extension) {
        path[file.path.len() - extension.len()..].make_ascii_lowercase();
    }
    path
}

/// The files that `sources` include, at any depth, and the folders to search for them.
fn follow_includes(files: &[SourceFile], sources: &[usize]) -> (BTreeSet<usize>, Vec<String>) {
    let (mut included, mut folders, mut waiting) = (BTreeSet::new(), Vec::new(), sources.to_vec());
    while let Some(user) = waiting.pop().map(|place| &files[place]) {
        for (path, is_quoted) in code::includes(&code::without_comments(&user.text(), Some("//"))) {
            let beside = resolve(user.folder(), path).filter(|_| is_quoted);
            let beside = files.iter().position(|file| Some(&file.path) == beside.as_ref());
            let elsewhere = || {
                let holders = files.iter().enumerate().filter_map(|(place, file)| {
                    let folder = file.path.strip_suffix(path)?;
                    let folder = folder.strip_suffix('/').or(folder.is_empty().then_some("."))?;
                    let is_for_headers = HEADER_FOLDERS.contains(&folder.rsplit('/').next()?);
                    (is_quoted || is_for_headers).then_some((place, folder))
                });
                let (place, folder) = holders.min_by_key(|&(place, _)| {
                    let distance = usize::MAX - names::nearness(user, &files[place]);
                    (names::marks_aside(&files[place]), distance)
                })?;
                folders.extend((!folders.iter().any(|it| it == folder)).then(|| folder.to_owned()));
                Some(place)
            };
            waiting.extend(beside.or_else(elsewhere).filter(|&place| included.insert(place)));
        }
    }
    (included, folders)
}

/// The files that the program may open: those that it names, and all data if it opens any file.
/// Copying the rest for every case would only cost time.
fn data(
    files: &[SourceFile],
    code: &str,
    choice: &Choice<'_>,
    config: &Config,
    notes: &mut Vec<String>,
) -> Vec<SourceFile> {
    let is_code = |file: &SourceFile| config.is_code(file.path.as_ref());
    if matches!(files, [only] if !code.contains(only.name())) {
        return Vec::new();
    }
    let code = code::without_comments(code, choice.language.comment.as_deref());
    let opens = PatternCache::default().finds(&choice.language.opens_files, &code).unwrap_or(true);
    let lines = code.lines().filter(|line| code::includes(line).next().is_none());
    let named: HashSet<&str> =
        lines.flat_map(code::strings).filter_map(|path| path.rsplit('/').next()).collect();
    let is_data = |file: &&SourceFile| match named.contains(file.name()) {
        true => opens || !is_code(file),
        false => {
            let is_product = NOT_DATA.iter().any(|start| file.bytes.starts_with(start));
            opens && !is_code(file) && !is_product && file.bytes.len() <= MAX_UNNAMED
        }
    };
    let redirected = code::redirected(&code);
    let (streams, data): (Vec<_>, Vec<_>) =
        files.iter().filter(is_data).partition(|file| redirected.contains(file.name()));
    let streams = Vec::from_iter(streams.iter().map(|file| file.path.clone()));
    notes.extend(left_out(&streams, "as it would replace standard input or output"));

    // Its author may have started it from the top of the submission, or from its own folder.
    let own_folder = format!("{}/", files[choice.entry].folder());
    let mut placed = BTreeMap::from_iter(data.iter().map(|file| (file.path.as_str(), *file)));
    for (path, file) in data.iter().filter_map(|it| Some((it.path.strip_prefix(&own_folder)?, *it)))
    {
        let is_under = |a: &str, b: &str| a.strip_prefix(b).is_some_and(|it| it.starts_with('/'));
        if !placed.keys().any(|other| is_under(other, path) || is_under(path, other)) {
            placed.entry(path).or_insert(file);
        }
    }
    let copy = |(path, file): (&str, &SourceFile)| SourceFile { path: path.into(), ..file.clone() };
    placed.into_iter().map(copy).collect()
}

/// The data of a script or an executable, of which we know no more than the names in it.
pub fn named_by(program: &SourceFile, mut files: Vec<SourceFile>) -> Vec<SourceFile> {
    let is_named = |name: &str| memchr::memmem::find(&program.bytes, name.as_bytes()).is_some();
    files.retain(|file| file.path != program.path && is_named(file.name()));
    files
}
