//! The README's transcripts are what the commands in them print.

use regex_lite::Regex;

use crate::support::{BINARY, Folder, needs, repository};

#[test]
fn the_transcripts_are_true() {
    needs!("g++");
    let read = |path: &str| std::fs::read_to_string(repository(path)).unwrap();
    // Measured times and peaks, and the sandbox's level, depend on the machine.
    let varying = Regex::new(r" +\d+\.\d+ (ms|s|MiB)|sandbox (full|reduced)").unwrap();
    let readme = read("README.md").replace("\\\n", "");
    let blocks = Vec::from_iter(readme.split("```console\n$ gradelight ").skip(1));
    assert!(!blocks.is_empty() && blocks.len() == readme.matches("```console").count());
    for block in blocks {
        let (line, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        let folder = Folder::new();
        for path in line.split(' ').filter(|word| word.starts_with("reference/")) {
            folder.write(path, read(path));
        }
        let printed = folder.run(line).stdout.replace(BINARY, "gradelight");
        let (printed, shown) =
            (varying.replace_all(&printed, "…"), varying.replace_all(shown, "…"));
        assert!(printed == shown, "`gradelight {line}` printed:\n{printed}\nand not:\n{shown}");
    }
}
