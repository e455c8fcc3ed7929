//! The arguments that a user writes after a program's name, as in `gen.cpp {size} 3 {seed}`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::problem::Recipe;
use crate::sandbox::permissions::is_executable;
use crate::source::{ProgramSpec, Source};

const PLACEHOLDERS: [&str; 3] = ["{seed}", "{size}", "{shape}"];

/// Parts a command into a program and the arguments that are added at each run: all that follow a
/// source file, which is then built, or else those from the first placeholder on.
pub fn split(spec: ProgramSpec) -> (ProgramSpec, Vec<String>) {
    let Source::Command { mut words, base } = spec.source.clone() else {
        return (spec, Vec::new());
    };
    let first = base.join(&words[0]);
    if first.is_file() && !starts_by_itself(&first) {
        return (ProgramSpec::at(first), words.split_off(1));
    }
    let fixed = 1 + words[1..].iter().take_while(|word| !has_placeholder(word)).count();
    let arguments = words.split_off(fixed);
    (ProgramSpec { source: Source::Command { words, base }, ..spec }, arguments)
}

/// A generator's arguments. What they do not place follows them, as `SEED SIZE SHAPE`.
pub fn fill(arguments: &[String], Recipe { shape, size, seed, .. }: &Recipe) -> Vec<String> {
    let (seed, size) = (seed.to_string(), size.to_string());
    let given = arguments.iter().filter(|word| shape.is_some() || *word != "{shape}");
    let mut filled = Vec::from_iter(given.map(|word| {
        let word = word.replace("{seed}", &seed).replace("{size}", &size);
        word.replace("{shape}", shape.as_deref().unwrap_or_default())
    }));
    let places = |name: &str| arguments.iter().any(|word| word.contains(name));
    if !places("{seed}") && !places("{size}") {
        filled.extend([seed, size]);
    }
    filled.extend(shape.clone().filter(|_| !places("{shape}")));
    filled
}

fn has_placeholder(word: &str) -> bool {
    PLACEHOLDERS.iter().any(|name| word.contains(name))
}

/// Some file systems mark every file as executable, so the first bytes must agree.
fn starts_by_itself(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_executable(path) && (!is_read || matches!(&start, b"#!" | b"\x7fE"))
}
