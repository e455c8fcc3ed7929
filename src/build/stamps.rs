//! Tells whether anything in a folder has changed, without reading a file.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use walkdir::WalkDir;

use crate::digest::Digest;
use crate::sandbox::FileStamp;
use crate::sync::lock;

/// A folder with more files than this counts as changed on every run.
const MAX_FILES: usize = 1_000_000;
/// Fewer files than this do not repay a thread.
const FILES_A_THREAD: usize = 2000;
/// What is in these is not stored anywhere, and is new at every look.
const NOT_FILES: [&str; 3] = ["/dev", "/proc", "/sys"];

/// Looks at each folder once a run.
pub struct Stamps {
    /// What no program reads, and a run may itself write in. Without symbolic links.
    left_out: HashSet<PathBuf>,
    known: Mutex<HashMap<PathBuf, String>>,
}

impl Stamps {
    pub fn new(left_out: impl Iterator<Item = PathBuf>) -> Self {
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        Self { left_out: left_out.map(real).collect(), known: Mutex::default() }
    }

    /// A digest that changes when a file at or under `paths` is written, added, removed or renamed.
    pub fn of<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) -> String {
        let (mut digest, mut roots) = (Digest::default(), Vec::new());
        for path in paths {
            let Ok(real) = path.canonicalize() else { continue };
            digest = digest.settings(&(path.as_os_str(), real.as_os_str()));
            let mut reached_from = real.ancestors().take_while(|one| !self.left_out.contains(*one));
            let is_covered = reached_from.any(|one| roots.iter().any(|root| root == one));
            if is_covered
                || NOT_FILES
                    .iter()
                    .any(|one| real.starts_with(one) && !real.starts_with("/dev/shm"))
            {
                continue;
            }
            digest = digest
                .part(lock(&self.known).entry(real.clone()).or_insert_with(|| self.walk(&real)));
            roots.push(real);
        }
        digest.finish()
    }

    fn walk(&self, root: &Path) -> String {
        let is_read = |path: &Path| {
            !self.left_out.contains(path) && !NOT_FILES.iter().any(|one| path == Path::new(one))
        };
        let walk = WalkDir::new(root).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || is_read(entry.path()));
        let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
        let files = Vec::from_iter(files.map(|entry| entry.into_path()).take(MAX_FILES + 1));
        if files.len() > MAX_FILES {
            return Digest::default().unique().finish();
        }
        let add = |digest: Digest, (path, stamp): (&PathBuf, _)| {
            digest.settings(&(path.as_os_str(), stamp))
        };
        files.iter().zip(states(&files)).fold(Digest::default(), add).finish()
    }
}

/// A file's stamp; or, for a link to a folder, where it leads.
type State = (Option<FileStamp>, Option<std::ffi::OsString>);

/// Looks files up on threads of its own: a waiting rayon worker could take a job that needs the lock.
fn states(files: &[PathBuf]) -> Vec<State> {
    let state = |path: &PathBuf| match fs::metadata(path) {
        Ok(file) if file.is_file() => (Some(FileStamp::of(&file)), None),
        _ => (None, fs::read_link(path).ok().map(PathBuf::into_os_string)),
    };
    let all = |files: &[PathBuf]| Vec::from_iter(files.iter().map(state));
    if files.len() <= FILES_A_THREAD {
        return all(files);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(cores).max(FILES_A_THREAD));
        let start = |share| (share, thread::Builder::new().spawn_scoped(scope, move || all(share)));
        let started = Vec::from_iter(shares.map(start));
        let finish = |(share, thread): (_, std::io::Result<thread::ScopedJoinHandle<'_, _>>)| {
            thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| all(share))
        };
        started.into_iter().flat_map(finish).collect()
    })
}
