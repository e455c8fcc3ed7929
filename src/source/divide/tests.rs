use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each problem's files, with `?` where a zero would be in doubt, and then the notes.
/// A problem is `name` or `name=pattern,pattern`, and a file is `path` or `path:text`.
fn divided(problems: &str, files: &[&str]) -> String {
    let problem = |word: &str| {
        let (name, patterns) = word.split_once('=').unwrap_or((word, ""));
        let patterns = Vec::from_iter(patterns.split_terminator(',').map(str::to_owned));
        (name.to_owned(), Submit::new(&patterns).unwrap())
    };
    let problems = Vec::from_iter(problems.split(' ').map(problem));
    let problems =
        Vec::from_iter(problems.iter().map(|(name, submit)| Destination { name, submit }));
    let file = |word: &&str| {
        let (path, text) = word.split_once(':').unwrap_or((word, ""));
        SourceFile { path: path.to_owned(), bytes: text.into() }
    };
    let mut own = Vec::from_iter(files.iter().map(file));
    let wrapper = unwrap_folders(&mut own);
    let files = ProgramFiles { own, wrapper, ..ProgramFiles::default() };
    let whole = ProgramSpec::new("student", Source::Files(Vec::new()));
    let division =
        divide(whole, files, &problems, &Config::load(None, Some(".".as_ref())).unwrap());
    let show = |share: &Share| {
        let paths = match share.program.as_ref().map(|spec| &spec.source) {
            Ok(Source::Files(files)) => Vec::from_iter(files.iter().map(|it| &*it.path)).join(" "),
            _ => "-".to_owned(),
        };
        paths + if share.is_disputable { "?" } else { "" }
    };
    Vec::from_iter(division.shares.iter().map(show).chain(division.notes)).join(" | ")
}

#[test]
fn a_name_is_found_as_students_spell_it() {
    for name in ["Stairs.java", "STAIRS.PY", "hw1_stairs.c", "stairs (1).py", "KimStairs2.java"] {
        assert_eq!(
            divided("stairs list", &[name, "linked-list.c"]),
            format!("{name} | linked-list.c")
        );
    }
    for name in ["stair.py", "stiars.py", "kimstairs.py"] {
        assert_eq!(divided("stairs list", &[name, "list.c"]), format!("{name}? | list.c"));
    }
    assert_eq!(divided("sum sum-pairs", &["my_SumPairs.c", "sum.c"]), "sum.c | my_SumPairs.c");
    assert_eq!(divided("part1 part2 part12", &["Part_1.c", "part12.c"]), "Part_1.c | - | part12.c");
}

#[test]
fn a_folder_says_more_than_a_file_in_it() {
    let files = ["hw/list/main.py", "hw/stats/list.py", "hw/stats/main.py"];
    assert_eq!(divided("list stats", &files), "main.py | list.py main.py");
    assert_eq!(divided("list stats", &["list_and_stats/list.py"]), "list.py | -");
    assert_eq!(divided("list stats", &["Stats/main.py"]), "- | main.py");
    assert_eq!(divided("list stats", &["list/list.py", "list/stats.py"]), "list.py | stats.py");
}

#[test]
fn a_helper_goes_with_those_that_use_it() {
    let files =
        ["a.c:#include \"util.h\"", "b.py:from tools import f", "tools.py", "util.c", "util.h"];
    assert_eq!(divided("a b", &files), "a.c util.c util.h | b.py tools.py");
    let files = ["list.cpp", "stats.cpp:#include <list>"];
    assert_eq!(divided("list stats", &files), "list.cpp | stats.cpp");
    let files = ["list.c", "list.h", "main.c:#include \"list.h\"", "stats.c:int main"];
    assert_eq!(divided("list stats", &files), "list.c list.h main.c | stats.c");
}

#[test]
fn submit_decides_before_a_name_alone() {
    assert_eq!(
        divided("a=one.c,util.h b=two.c,util.h", &["one.c", "two.c", "util.h"]),
        "one.c util.h | two.c util.h"
    );
    assert_eq!(
        divided("a=main.c b=main.c", &["a/main.c", "notes/x.pdf"]),
        "main.c | - | left out, as no problem's file: notes/x.pdf"
    );
    assert_eq!(divided("a=a.c b", &["a_final.c", "b.c"]), "a_final.c? | b.c");
    assert_eq!(divided("stairs stats=*.py", &["stairs.py"]), "stairs.py | -");
    assert_eq!(divided("list=node.c stats=list.c", &["list.c", "node.c"]), "node.c | list.c");
}

#[test]
fn a_file_for_no_problem_or_for_two_puts_a_zero_in_doubt() {
    let strays = "stairs.py? | -? | left out, as no problem's file: q2.py";
    assert_eq!(divided("stairs list", &["q2.py", "stairs.py"]), strays);
    assert_eq!(divided("stairs list", &["stairs_list.py"]), "stairs_list.py? | stairs_list.py?");
    assert_eq!(divided("a=main.c b=main.c", &["main.c"]), "main.c? | main.c?");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn no_file_is_dropped_in_silence(
        starts in prop::collection::vec("((list|Stats|src)/){0,2}(list|stat|stats|main|list_stats|q)", 1..6),
    ) {
        let paths = Vec::from_iter(starts.iter().zip(0..).map(|(start, at)| format!("{start}_{at}.c")));
        let said = divided("list stats=s*.c", &Vec::from_iter(paths.iter().map(String::as_str)));
        for at in 0..paths.len() {
            prop_assert!(said.contains(&format!("_{at}.c")), "{}", said);
        }
    }
}
