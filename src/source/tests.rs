//! The rule for the entry point, a row a submission.

use super::*;
use crate::config::Config;

const PY: &str = "a, b = map(int, input().split())\nprint(a + b)";
const PY_LIB: &str = "def add(a, b):\n    return a + b";
const PY_SELF_TEST: &str =
    "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(add(1, 2))";
const PY_USER: &str = "from lib import add\nprint(add(*map(int, input().split())))";
const C: &str = "int main(void) { scanf(\"%d\", &a); return add(a, a); }";
const C_QUIET: &str = "int\nmain(void)\n{ return 0; }";
const C_LIB: &str = "int add(int a, int b) { return a + b; }";
const JAVA: &str =
    "public class Sum { public static void main(String[] a) { Lib.add(System.in); } }";
const JAVA_LIB: &str = "class Lib { static void main() {} }";
const JAVA_SELF_TEST: &str = "class Lib { public static void main(String... a) {} }";
const JUNIT: &str = "import org.junit.Test;\nclass SumTest { Sum s; }";

/// The language, the entry point, and then the other sources that are taken.
fn chosen(files: &[(&str, &str)], wanted: Wanted<'_>) -> String {
    let config: Config = Config::load(None, Some(".".as_ref())).unwrap();
    let file = |&(path, text): &(&str, &str)| SourceFile { path: path.into(), bytes: text.into() };
    let files = Vec::from_iter(files.iter().map(file));
    let Ok(choice) = choose(&files, &config, wanted) else { return "undecided".to_owned() };
    let others = choice.sources.iter().filter(|&&place| place != choice.entry);
    let mut others = Vec::from_iter(others.map(|&place| files[place].path.as_str()));
    others.sort_unstable();
    [&[choice.key, &files[choice.entry].path][..], &others].concat().join(" ")
}

#[test]
fn evidence_decides_in_any_order_of_the_files() {
    #[rustfmt::skip]
    let table: &[(&[(&str, &str)], &str)] = &[
        (&[("test.py", PY), ("README.md", "")], "python3 test.py"),
        (&[("solution.py", PY), ("test_solution.py", "import solution\nassert 1")], "python3 solution.py"),
        (&[("hw.py", PY), ("t.py", "import unittest, hw\nunittest.main()")], "python3 hw.py"),
        (&[("hw.py", PY), ("bench.py", "import hw\nprint(1)")], "python3 hw.py"),
        (&[("test.py", PY_USER), ("lib.py", PY_LIB)], "python3 test.py lib.py"),
        (&[("hw.py", PY_USER), ("lib.py", PY_SELF_TEST)], "python3 hw.py lib.py"),
        (&[("hw.py", PY), ("main.py", "print('Hi, PyCharm')")], "python3 hw.py"),
        (&[("hw.py", PY), ("hw (1).py", "print(input())"), ("old/hw.py", "input()")], "python3 hw.py"),
        (&[("a.py", PY), ("b.py", "print(input())")], "undecided"),
        (&[("a.py", PY), ("b.py", PY)], "python3 a.py|python3 b.py"),
        (&[("main.c", C), ("a.py", PY), ("b.py", PY)], "c main.c"),
        (&[("hw.c", C), ("a.py", "print(1)"), ("b.py", "print(2)")], "c hw.c"),
        (&[("hw.py", PY), ("fast.c", C_LIB), ("more.c", "")], "python3 hw.py"),
        (&[("main.c", C), ("main_old.c", C_QUIET), ("add.c", C_LIB)], "c main.c add.c"),
        (&[("hw.c", C), ("add.c", C_LIB), ("add_backup.c", C_LIB)], "c hw.c add.c"),
        (&[("hw.c", C), ("prime_test.c", C_LIB)], "c hw.c prime_test.c"),
        (&[("hw.c", C), ("add.c", "#ifdef SELF\nint main() {}\n#endif\n// int main() {")], "c hw.c add.c"),
        (&[("src/hw.c", C), ("tests/run.c", C), ("tests/unity.c", "")], "c src/hw.c"),
        (&[("a/main.c", C), ("b/main.c", "int main() { getchar(); }")], "undecided"),
        (&[("main.cpp", C), ("add.c", C_LIB)], "cpp main.cpp add.c"),
        (&[("main.c", C), ("add.cpp", C_LIB)], "cpp main.c add.cpp"),
        (&[("hw.cpp", C), ("t.cpp", "#include <gtest/gtest.h>")], "cpp hw.cpp"),
        (&[("Sum.java", JAVA), ("Lib.java", JAVA_LIB)], "java Sum.java Lib.java"),
        (&[("Sum.java", JAVA), ("Lib.java", JAVA_SELF_TEST)], "java Sum.java Lib.java"),
        (&[("src/main/Sum.java", JAVA), ("src/test/SumTest.java", JUNIT)], "java src/main/Sum.java"),
        (&[("Sum.java", JAVA), ("Sum - Copy.java", "public class Sum { void main(String[] a) {} }")], "java Sum.java"),
        (&[("Sum.java", JAVA), ("a.js", "f()"), ("b.js", "g()")], "java Sum.java"),
        (&[("src/main.c", C_QUIET), ("aux/src/main.rs", "fn main() {}")], "c src/main.c"),
        (&[("hw.rs", "mod add;\nfn main() {}"), ("add.rs", "")], "rust hw.rs add.rs"),
        (&[("hw.js", "process.stdin.on()"), ("index.test.js", "test('a', f)")], "javascript hw.js"),
    ];
    for &(files, expected) in table {
        for files in [files.to_vec(), files.iter().rev().copied().collect()] {
            let found = chosen(&files, Wanted::default());
            assert!(expected.split('|').any(|one| one == found), "{found} from {files:?}");
        }
    }
}

#[test]
fn what_is_asked_for_comes_first() {
    let files = [("main.py", PY), ("two_sum.py", "print(input())"), ("a.c", C)];
    let none = Wanted::default();
    assert_eq!(chosen(&files, none), "python3 main.py");
    assert_eq!(chosen(&files, Wanted { problem: "two-sum", ..none }), "python3 two_sum.py");
    assert_eq!(chosen(&files, Wanted { entry: Some("two_sum.py"), ..none }), "python3 two_sum.py");
    assert_eq!(chosen(&files, Wanted { language: Some("c"), ..none }), "c a.c");
}
