//! C# with the compiler inside the .NET SDK, called directly.
//!
//! `dotnet build` takes seconds longer, may want the network, and obeys the student's project file.
//! So this does the little that it would: names the libraries, adds the implicit usings, and says
//! which runtime starts the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::plan::CopyPlan;
use super::toolchain::Toolchain;
use crate::source::{self, SourceFile};

/// The file of options that `{csc}` gives the compiler.
pub const OPTIONS: &str = ".csc.rsp";
/// The usings that a project file asks for, and those that we supply where there is no project file.
const STATED_USINGS: &str = ".usings";
pub const GUESSED_USINGS: &str = ".guessed-usings";
/// What the compiler says of a name that two usings both offer.
pub const AMBIGUOUS: &str = "error CS0104";

#[rustfmt::skip]
const IMPLICIT: [&str; 7] = [
    "System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http",
    "System.Threading", "System.Threading.Tasks",
];
/// The first .NET whose compiler knows `global using`.
const OLDEST: u32 = 6;

pub struct Sdk {
    compiler: PathBuf,
    libraries: PathBuf,
    major: u32,
}

impl Sdk {
    /// The newest SDK beside `dotnet`, which may also come with a runtime alone.
    pub fn find(dotnet: &Toolchain) -> Option<Self> {
        let root = dotnet.executable.canonicalize().ok()?.parent()?.to_owned();
        let packs = versions(&root.join("packs/Microsoft.NETCore.App.Ref"));
        versions(&root.join("sdk")).into_iter().find_map(|(major, sdk)| {
            let pack = &packs.iter().find(|(its, _)| *its == major && major >= OLDEST)?.1;
            let compiler = sdk.join("Roslyn/bincore/csc.dll");
            let libraries = pack.join(format!("ref/net{major}.0"));
            (compiler.is_file() && libraries.is_dir()).then_some(Self {
                compiler,
                libraries,
                major,
            })
        })
    }

    /// Puts the compiler in place of `{csc}`, and adds the files that it and the runtime read.
    pub fn prepare(&self, copy: &mut CopyPlan) {
        let compiler =
            [self.compiler.display().to_string(), "-noconfig".into(), format!("@{OPTIONS}")];
        let words = std::mem::take(&mut copy.recipe.build.0).into_iter();
        copy.recipe.build.0 =
            words.flat_map(|it| if it == "{csc}" { compiler.to_vec() } else { vec![it] }).collect();

        let libraries = fs::read_dir(&self.libraries).into_iter().flatten().flatten();
        let libraries = libraries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut libraries = Vec::from_iter(libraries.filter(|name| name.ends_with(".dll")));
        libraries.sort();
        let (usings_file, usings) = match project(copy) {
            Some(project) => (STATED_USINGS, stated_usings(&project.text())),
            None => (GUESSED_USINGS, IMPLICIT.map(str::to_owned).to_vec()),
        };
        let options = format!(
            "-nologo -nostdlib -target:exe -out:program.dll -define:TRACE -define:NET\n\
             -lib:\"{}\"\n-reference:{}\n{usings_file}\n",
            self.libraries.display(),
            libraries.join(","),
        );
        let usings = usings.iter().map(|name| format!("global using {name};\n")).collect();
        let runtime = serde_json::json!({ "runtimeOptions": { "framework": {
            "name": "Microsoft.NETCore.App", "version": format!("{}.0.0", self.major),
        }}});
        let added = [
            (OPTIONS, options),
            (usings_file, usings),
            ("program.runtimeconfig.json", runtime.to_string()),
        ];
        let added = added.map(|(path, text)| SourceFile { path: path.into(), bytes: text.into() });
        source::lay_over(&mut copy.files, &added);
    }
}

/// The folders in `folder` that are named as versions, newest first, each with its first number.
fn versions(folder: &Path) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found = Vec::from_iter(entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let numbers: Result<Vec<u32>, _> = name.split('.').map(str::parse).collect();
        Some((numbers.ok()?, entry.path()))
    }));
    found.sort();
    found.into_iter().rev().map(|(numbers, path)| (numbers[0], path)).collect()
}

/// The project file nearest above the entry point.
fn project(copy: &CopyPlan) -> Option<&SourceFile> {
    let main = Path::new(&copy.recipe.input.main);
    let projects = copy.files.iter().filter(|file| file.extension() == "csproj");
    projects.filter(|file| main.starts_with(file.folder())).max_by_key(|file| file.folder().len())
}

/// What follows `global using`, for each that a project file asks for.
fn stated_usings(project: &str) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?i)<ImplicitUsings>\s*(enable|true)",
            r#"<Using\s+(Include|Remove)="([\w.]+)"(?:\s+(Static)="[Tt]rue"|\s+Alias="(\w+)")?"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [implicit, using] = &*PATTERNS;
    let mut usings = Vec::new();
    usings.extend(IMPLICIT.map(str::to_owned).into_iter().filter(|_| implicit.is_match(project)));
    for found in using.captures_iter(project) {
        match (&found[1], &found[2], found.get(3), found.get(4)) {
            ("Remove", name, ..) => usings.retain(|it| it != name),
            (_, name, Some(_), _) => usings.push(format!("static {name}")),
            (_, name, _, Some(alias)) => usings.push(format!("{} = {name}", alias.as_str())),
            (_, name, ..) => usings.push(name.to_owned()),
        }
    }
    usings
}
