//! The problem's own files, which are laid over a submission's.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{SourceFile, code, left_out};
use crate::config::Config;
use crate::files;
use crate::model::Bytes;
use crate::text::{self, Encoding};

const MOST_FILES: usize = 5000;
const MOST_BYTES: Bytes = Bytes::mib(128);
/// `make` reads the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// The starts of executables, objects, archives and classes.
const BUILT: [&[u8]; 4] = [b"\x7fELF", b"!<arch>\n", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe"];

/// The files under `folder`, at their paths from it.
pub fn read_provided(folder: &Path) -> Result<Vec<SourceFile>> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "there is no folder {shown}; a path starts from the config's folder");
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
    let is_kept = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !files::is_clutter(&entry.file_name().to_string_lossy())
    };
    let (mut found, mut size) = (Vec::new(), 0);
    for entry in walk.into_iter().filter_entry(is_kept) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder)?.to_str();
            let path = path.with_context(|| format!("{:?} is not named in UTF-8", entry.path()))?;
            let bytes = files::read_at_most(entry.path(), MOST_BYTES)?;
            size += bytes.len() as u64;
            ensure!(
                found.len() < MOST_FILES && size <= MOST_BYTES.0,
                "{shown} holds more than {MOST_FILES} files or {MOST_BYTES}, the limit"
            );
            found.push(SourceFile { path: path.to_owned(), bytes });
        }
    }
    Ok(found)
}

pub fn is_makefile(file: &SourceFile) -> bool {
    MAKEFILES.contains(&file.name())
}

/// Adds `provided`, and takes out each of `own` that is in the way of one or would be read instead.
pub fn lay_over(own: &mut Vec<SourceFile>, provided: &[SourceFile]) {
    let clash = |a: &SourceFile, b: &SourceFile| {
        Path::new(&a.path).starts_with(&b.path)
            || Path::new(&b.path).starts_with(&a.path)
            || (is_makefile(a) && is_makefile(b) && a.folder() == b.folder())
    };
    own.retain(|file| !provided.iter().any(|other| clash(file, other)));
    own.extend_from_slice(provided);
}

/// Takes out what was built elsewhere, which `make` could take to be up to date. Gives a note.
pub fn drop_built(own: &mut Vec<SourceFile>) -> Option<String> {
    let is_built = |file: &mut SourceFile| BUILT.iter().any(|start| file.bytes.starts_with(start));
    left_out(&Vec::from_iter(own.extract_if(.., is_built).map(|it| it.path)), "as built elsewhere")
}

/// Makes the code among `files` UTF-8, as it is for a language's own build.
pub fn decode_code(files: &mut [SourceFile], config: &Config, encoding: Option<Encoding>) {
    for file in files {
        if config.is_code(file.path.as_ref()) && !code::declares_encoding(&file.bytes) {
            file.bytes = text::decode_file(&file.bytes, encoding).into_bytes();
        }
    }
}
