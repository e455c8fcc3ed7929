//! The folders under `data/`, as they are on disk.

use std::collections::BTreeMap;

use anyhow::Result;

use super::dir::{self, PackageDir, PathKind};
use super::yaml::{Constants, Yaml};
use super::{MOST_NAMED, Remarks};
use crate::text::{some_of, visible};

pub const PROBE_FOLDERS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];

const GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args full_feedback";
const OTHER_KEYS: &str = "input_visualizer_args output_visualizer_args static_validator_args \
    static_validation_score hint description scoring";

pub struct DataFolder {
    /// The folder's path from `data/`, which itself is named "".
    pub name: String,
    /// The folder's `test_group.yaml` or `testdata.yaml`.
    pub config: Yaml,
    pub has_config: bool,
    /// The folder's cases and folders, in the order that they run.
    pub items: Vec<CaseOrFolder>,
}

pub enum CaseOrFolder {
    Case(StoredCase),
    Folder(DataFolder),
}

/// The files of a case, which all have its name.
pub struct StoredCase {
    /// The case's path from `data/`, with no extension.
    pub name: String,
    /// Whether there is a `.ans`, a `.out` and a `.files`.
    pub has_answer: bool,
    pub has_output: bool,
    pub has_files: bool,
    pub config: Option<Yaml>,
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            CaseOrFolder::Folder(folder) => Some(folder),
            CaseOrFolder::Case(_) => None,
        })
    }

    /// The number of cases in this folder and below it.
    pub fn case_count(&self) -> usize {
        let direct = self.items.len() - self.folders().count();
        direct + self.folders().map(Self::case_count).sum::<usize>()
    }

    /// Whether the config of this folder, or of one below it, has one of these keys.
    pub fn uses_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.config.has(key)) || self.folders().any(|one| one.uses_any(keys))
    }
}

impl StoredCase {
    pub fn path(&self, extension: &str) -> String {
        format!("data/{}.{extension}", self.name)
    }
}

/// Reads `data/` with `sample/` and `secret/` in it, and the folders that test the validators.
pub fn read(
    dir: &PackageDir,
    constants: &Constants,
    remarks: &mut Remarks,
) -> Result<(DataFolder, Vec<DataFolder>)> {
    let mut scanner =
        FolderScanner { dir, constants, remarks, lost: Vec::new(), ignored: Vec::new() };
    let mut root = scanner.empty_folder("data")?;
    let mut probes = Vec::new();
    for entry in dir.list("data")? {
        if ["sample", "secret"].contains(&entry.name.as_str()) {
            root.items.push(CaseOrFolder::Folder(scanner.folder(&entry.path)?));
        } else if PROBE_FOLDERS.contains(&entry.name.as_str()) {
            probes.push(scanner.folder(&entry.path)?);
        } else if entry.is_folder() || entry.name.ends_with(".in") {
            let note = "is not used: cases are in data/sample and data/secret";
            scanner.remarks.notes.push(format!("{} {note}", dir.show(&entry.path)));
        }
    }
    let FolderScanner { lost, ignored, .. } = scanner;
    for (names, why) in [
        (lost, "the .in file is missing or a broken link"),
        (ignored, "the format allows only letters, digits, _, . and - in a name"),
    ] {
        if !names.is_empty() {
            remarks.flaws.push(format!("left out, since {why}: {}", some_of(&names, MOST_NAMED)));
        }
    }
    Ok((root, probes))
}

struct FolderScanner<'a> {
    dir: &'a PackageDir,
    constants: &'a Constants,
    remarks: &'a mut Remarks,
    /// Files of cases that have no input.
    lost: Vec<String>,
    /// Cases and folders whose names the format does not allow.
    ignored: Vec<String>,
}

impl FolderScanner<'_> {
    fn empty_folder(&mut self, path: &str) -> Result<DataFolder> {
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| format!("{path}/{file}"));
        let found = files.iter().find(|file| self.dir.has(file));
        let config = self.config(found.unwrap_or(&files[0]))?;
        let name = path.strip_prefix("data/").unwrap_or("").to_owned();
        Ok(DataFolder { name, config, has_config: found.is_some(), items: Vec::new() })
    }

    fn config(&mut self, path: &str) -> Result<Yaml> {
        let config = Yaml::read(self.dir, path, self.constants)?;
        config.check_keys(GROUP_KEYS, OTHER_KEYS, self.remarks)?;
        Ok(config)
    }

    fn folder(&mut self, path: &str) -> Result<DataFolder> {
        let mut folder = self.empty_folder(path)?;
        let entries = self.dir.list(path)?;
        let kinds: BTreeMap<&str, PathKind> =
            entries.iter().map(|one| (&*one.name, one.kind)).collect();
        let mut items = Vec::new();
        for entry in &entries {
            let (stem, extension) = entry.name.rsplit_once('.').unwrap_or((&entry.name, ""));
            let sibling = |extension: &str| kinds.get(&*format!("{stem}.{extension}")).copied();
            let is_data = ["in", "ans"].contains(&extension);
            if entry.kind == PathKind::Outside && (is_data || self.dir.path(&entry.path).is_dir()) {
                self.dir.ensure_inside(&entry.path)?;
            }
            let is_folder = entry.is_folder() && extension != "files";
            if !dir::is_legal_name(&entry.name) {
                self.ignored.extend((is_folder || extension == "in").then(|| visible(&entry.path)));
            } else if is_folder {
                items.push((&*entry.name, CaseOrFolder::Folder(self.folder(&entry.path)?)));
            } else if extension == "in" && entry.is_file() {
                let name = format!("{}/{stem}", folder.name);
                let config =
                    sibling("yaml").filter(|_| !["testdata", "test_group"].contains(&stem));
                let config = config.map(|_| self.config(&format!("data/{name}.yaml")));
                let files = StoredCase {
                    has_answer: sibling("ans") == Some(PathKind::File),
                    has_output: sibling("out") == Some(PathKind::File),
                    has_files: sibling("files").is_some(),
                    config: config.transpose()?,
                    name,
                };
                items.push((stem, CaseOrFolder::Case(files)));
            } else if extension == "in" || (extension == "ans" && sibling("in").is_none()) {
                self.lost.push(visible(&entry.path));
            }
        }
        items.sort_by_key(|(name, _)| *name);
        folder.items = items.into_iter().map(|(_, item)| item).collect();
        Ok(folder)
    }
}
