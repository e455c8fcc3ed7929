//! What a program may see of the file system.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::model::Bytes;

/// Programs and libraries, but not `/usr/src` or `/opt`, where containers keep projects.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64",
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
    "/usr/local/include", "/nix/store", "/gnu/store",
    "/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/openssl.cnf", "/etc/crypto-policies",
    // Tables that standard libraries look things up in. They say nothing of any user.
    "/etc/localtime", "/etc/timezone", "/etc/os-release", "/etc/protocols", "/etc/services",
    "/etc/mime.types", "/etc/httpd/conf/mime.types", "/etc/apache2/mime.types",
];
/// The starts of names under `/etc` where distributions keep parts of a language's runtime.
const RUNTIME_SETTINGS: &[&str] = &["java", "ld-musl", "mono", "fpc"];
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub struct View {
    /// Absolute paths that the program may read, besides the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Folders that the program may list to find its files, as Python does for an import.
    pub listable: Vec<PathBuf>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Candidate,
    Build,
    /// One of the problem's own programs, such as a checker.
    Helper,
}

impl Purpose {
    pub fn scratch(self) -> Bytes {
        match self {
            Self::Candidate => Bytes::mib(256),
            Self::Build => Bytes::mib(512),
            // A checker's folder holds an input, an answer and an output.
            Self::Helper => Bytes::mib(4096),
        }
    }
}

/// A view with its symbolic links resolved and the secrets cut out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ViewLayout {
    /// Files and folders to read whole. None lies in another.
    pub trees: BTreeSet<PathBuf>,
    /// Folders to list, with only some of their entries in `trees`.
    pub partial: BTreeSet<PathBuf>,
    /// The links, with their targets, on the way to the trees.
    pub links: BTreeSet<(PathBuf, PathBuf)>,
}

static SYSTEM_LAYOUT: LazyLock<ViewLayout> = LazyLock::new(|| {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        RUNTIME_SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    let mut layout = ViewLayout::default();
    for path in SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())) {
        layout.trees.extend(resolve(&path, &mut layout.links));
    }
    layout
});

/// Whether every program sees this path, which holds no symbolic link.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_LAYOUT.covers(path)
}

impl ViewLayout {
    /// Resolves `view` and cuts out `secrets`, which are canonical paths. A secret that the view
    /// names itself stays readable.
    pub fn new(view: &View, secrets: &BTreeSet<PathBuf>) -> Self {
        let mut wanted = SYSTEM_LAYOUT.clone();
        for path in &view.readable {
            wanted.trees.extend(resolve(path, &mut wanted.links));
        }
        let partial = view.listable.iter().filter_map(|path| resolve(path, &mut wanted.links));
        let partial = partial.collect();
        let mut layout = Self { trees: BTreeSet::new(), partial, links: wanted.links };
        for tree in wanted.trees {
            layout.add(tree, secrets);
        }
        let links = std::mem::take(&mut layout.links);
        layout.links = links.into_iter().filter(|(link, _)| !layout.covers(link)).collect();
        layout
    }

    fn add(&mut self, tree: PathBuf, secrets: &BTreeSet<PathBuf>) {
        if self.covers(&tree) {
            return;
        }
        let mut later = secrets.range::<PathBuf, _>((Bound::Excluded(&tree), Bound::Unbounded));
        if !later.next().is_some_and(|secret| secret.starts_with(&tree)) {
            self.trees.insert(tree);
            return;
        }
        for path in fs::read_dir(&tree).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if secrets.contains(&path) {
                continue;
            }
            match fs::read_link(&path) {
                Ok(target) => drop(self.links.insert((path, target))),
                Err(_) => self.add(path, secrets),
            }
        }
        self.partial.insert(tree);
    }

    fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.trees.contains(ancestor))
    }
}

/// Like `fs::canonicalize`, but notes each link that it follows.
fn resolve(path: &Path, links: &mut BTreeSet<(PathBuf, PathBuf)>) -> Option<PathBuf> {
    let mut remaining = path.to_owned();
    'follow: for _ in 0..MAX_LINKS {
        let mut real = PathBuf::new();
        let mut components = remaining.components();
        while let Some(component) = components.next() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            if fs::symlink_metadata(&real).ok()?.is_symlink() {
                let target = fs::read_link(&real).ok()?;
                remaining = real.parent()?.join(&target).join(components.as_path());
                links.insert((real, target));
                continue 'follow;
            }
        }
        return Some(real);
    }
    None
}
