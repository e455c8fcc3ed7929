//! Warm starts: Python is started once in a launcher, and that process is copied for each run.
//!
//! This is the harness's side, which decides how a run starts. The launcher's side is
//! `launcher/interpreter.rs`, and the interpreter's is the Python in this folder.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Command;
use super::stream::Stdin;
use crate::model::Bytes;
use crate::sync::lock;

/// An interpreter's first runs are cold, since so few would not repay a warm start.
const COLD_RUNS: u32 = 2;
/// A copy maps fewer pages of the interpreter's code than a cold run, and holds our hook.
pub(super) const PEAK_ERROR: Bytes = Bytes::mib(4);
const HOOK: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("sitecustomize.py")),
    ("serve.py", include_str!("serve.py")),
    ("shutdown.py", include_str!("shutdown.py")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    Cold,
    /// Warm, after a trial on an empty program. An interpreter that ignored our hook would go on to
    /// run the real one, unwatched.
    Trial,
    Warm,
}

/// What is known of each interpreter, with its options and its environment.
#[derive(Default)]
pub(super) struct WarmStarts {
    known: Mutex<HashMap<Vec<OsString>, StartRecord>>,
    hook: OnceLock<Option<Stdin>>,
}

#[derive(Default)]
struct StartRecord {
    runs: u32,
    works: Option<bool>,
}

impl WarmStarts {
    /// How to start `command` and, unless that is cold, the archive with the hook.
    pub fn choose(&self, command: &Command) -> (Start, Option<BorrowedFd<'_>>) {
        let start = self.with_record(command, |record| {
            record.runs = record.runs.saturating_add(1);
            match record.works {
                Some(true) => Some(Start::Warm),
                None if record.runs > COLD_RUNS => Some(Start::Trial),
                _ => None,
            }
        });
        let hook = || self.hook.get_or_init(|| archive().ok()).as_ref().map(AsFd::as_fd);
        let warm = start.flatten().and_then(|start| Some((start, Some(hook()?))));
        warm.unwrap_or((Start::Cold, None))
    }

    pub fn note_trial(&self, command: &Command, works: bool) {
        self.with_record(command, |record| *record.works.get_or_insert(works) |= works);
    }

    fn with_record<T>(
        &self,
        command: &Command,
        act: impl FnOnce(&mut StartRecord) -> T,
    ) -> Option<T> {
        let interpreter = &command.words[..script_place(command)?];
        Some(act(lock(&self.known).entry([interpreter, &command.env].concat()).or_default()))
    }
}

/// The hook as a zip, which Python can import from a descriptor with no file in the sandbox.
fn archive() -> io::Result<Stdin> {
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, source) in HOOK {
        zip.start_file(name, stored)?;
        zip.write_all(source.as_bytes())?;
    }
    Stdin::of(zip.finish()?.into_inner())
}

/// Which word is the script, if this is `python3 [OPTIONS] SCRIPT [ARGUMENTS]` and may start warm.
pub(super) fn script_place(command: &Command) -> Option<usize> {
    let name = Path::new(command.words.first().filter(|_| command.warm)?).file_name()?.to_str()?;
    let is_python =
        name.trim_end_matches(|one: char| one.is_ascii_digit() || one == '.') == "python";
    let setting = |name: &str| {
        command.env.iter().find_map(|one| one.as_encoded_bytes().strip_prefix(name.as_bytes()))
    };
    // Copies share their hash seed, so it must be one that cold runs share too.
    let is_seeded = setting("PYTHONHASHSEED=")?.first().is_some_and(u8::is_ascii_digit);
    if !is_python || !is_seeded || setting("PYTHONPATH=").is_some() {
        return None;
    }
    let mut place = 1;
    loop {
        place += match command.words.get(place)?.as_encoded_bytes() {
            b"-X" | b"-W" => 2,
            [b'-', b'X' | b'W', ..] => 1,
            [b'-', letters @ ..] => {
                let is_harmless = |letter| b"bBOPqsu".contains(letter);
                (!letters.is_empty() && letters.iter().all(is_harmless)).then_some(1)?
            }
            _ => return Some(place),
        };
    }
}
