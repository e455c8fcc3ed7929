//! What tools leave among a program's files: environments, build folders and documentation.

use std::collections::HashMap;

/// Folders that tools fill, some with sources and links of their own.
pub const FOLDERS: [&str; 4] = ["node_modules", "venv", "site-packages", "CMakeFiles"];

/// Whether a path, from the folder that holds a tool's mark, is that tool's work. Not all of the
/// folder need be, since some people run the tool in the folder of their sources.
type IsMade = fn(&[String]) -> bool;

/// A mark that starts with a dot is the end of a name.
#[rustfmt::skip]
const MARKS: [(&str, IsMade); 14] = [
    ("pyvenv.cfg", of_environment), ("conda-meta", of_environment),
    ("element-list", of_site), ("package-list", of_site), ("allclasses-index.html", of_site),
    ("doxygen.css", of_site), ("searchindex.js", of_site), ("jacoco-sessions.html", of_site),
    ("Cargo.toml", of_build), ("pom.xml", of_build),
    ("build.gradle", of_gradle), ("build.gradle.kts", of_gradle),
    (".csproj", of_dotnet), ("project.assets.json", of_restore),
];

fn of_environment(path: &[String]) -> bool {
    let folders =
        ["bin", "lib", "lib64", "include", "share", "scripts", "conda-meta", "pyvenv.cfg"];
    folders.contains(&path[0].to_lowercase().as_str())
}

fn of_site(path: &[String]) -> bool {
    let extension = super::split_extension(&path[path.len() - 1]).1;
    [".js", ".html", ".css", ".png", ".svg", ".gif"].contains(&extension)
}

fn of_build(path: &[String]) -> bool {
    path[0] == "target"
}

fn of_gradle(path: &[String]) -> bool {
    path.len() > 1 && ["build", "buildSrc"].contains(&path[0].as_str())
}

/// The mark lies in `obj`, which may have come without the project's file.
fn of_restore(path: &[String]) -> bool {
    path.len() > 1 && ["Debug", "Release"].contains(&path[0].as_str())
}

fn of_dotnet(path: &[String]) -> bool {
    path.len() > 1 && ["bin", "obj"].contains(&path[0].as_str())
}

/// For each path that a tool made, how many of its parts name the folder to blame.
pub fn find(paths: &[&[String]]) -> Vec<Option<usize>> {
    let mut marked = HashMap::<&[String], Vec<IsMade>>::new();
    for path in paths {
        let marks = path.iter().enumerate().filter_map(|(depth, name)| {
            let is_it = |mark: &str| mark == name || mark.starts_with('.') && name.ends_with(mark);
            Some((&path[..depth], MARKS.iter().find(|(mark, _)| is_it(mark))?.1))
        });
        marks.for_each(|(folder, is_made)| marked.entry(folder).or_default().push(is_made));
    }
    let blame = |path: &&[String]| {
        (0..path.len()).find_map(|depth| {
            let mut tools = marked.get(&path[..depth]).into_iter().flatten();
            let by_mark = tools.any(|is_made| is_made(&path[depth..])).then_some(depth.max(1));
            by_mark.or(FOLDERS.contains(&path[depth].as_str()).then_some(depth + 1))
        })
    };
    paths.iter().map(blame).collect()
}
