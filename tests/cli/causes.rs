//! The one line of a failure names its cause.

use crate::grade::classroom::Classroom;
use crate::support::needs;

/// Each row is a submission's file, its text, and what its note in the gradebook must hold.
fn notes_hold(rows: &[(&str, &str, &str)]) {
    let room = Classroom::new();
    rows.iter().for_each(|&(file, text, _)| room.hand_in(&[(file, text)]));
    room.grade("class --case 1").exits(0);
    for (file, _, cause) in rows {
        let note = &room.row(file.split(['.', '/']).next().unwrap())["note"];
        assert!(note.contains(cause), "{file}: {note}");
    }
}

#[test]
fn in_c() {
    let twice = "int twice = 1;\n";
    notes_hold(&[
        ("a/main.c", "int twice = 2; int main(void) {}", "multiple definition of `twice' (gcc"),
        ("a/other.c", twice, ""),
        ("b.c", "int add(void); int main(void) { return add(); }", "undefined reference to `add'"),
        ("c.c", "#warning no error here\nint main(void) { return x; }", "c.c:2:25: error: "),
        (
            "d.c",
            "#include <assert.h>\nint main(void) { assert(1 > 2); }",
            "Assertion `1 > 2' failed",
        ),
        (
            "e.c",
            "#include <stdio.h>\nint main(void) { fputs(\"no input\\n\", stderr); return 3; }",
            "no input (exit code 3)",
        ),
    ]);
}

#[test]
fn in_cpp() {
    needs!("g++");
    let source = "#include <stdexcept>\nint main() { throw std::out_of_range(\"too far\"); }";
    notes_hold(&[("a.cpp", source, "1: std::out_of_range: too far (killed by SIGABRT)")]);
}

#[test]
fn in_python() {
    needs!("python3");
    notes_hold(&[
        ("a.py", "import absent", "1: ModuleNotFoundError: No module named 'absent' (exit code 1)"),
        ("b.py", "print('an error: ' 1", "SyntaxError: "),
        (
            "c.py",
            "class Stop(Exception): pass\ntry: 1 / 0\nexcept: raise Stop('a\\nb')",
            "Stop: a (exit",
        ),
        ("d.py", "if 1:\npass", "IndentationError: "),
    ]);
}

#[test]
fn in_java() {
    needs!("javac", "java");
    notes_hold(&[
        (
            "a.java",
            "class a { static int n = 1 / \"\".length(); public static void main(String[] s) {} }",
            "1: java.lang.ArithmeticException: / by zero",
        ),
        (
            "b.java",
            "class b { public static void main(String[] s) { int n } }",
            "b.java:1: error: ';' expected",
        ),
    ]);
}

#[test]
fn in_javascript() {
    needs!("node");
    notes_hold(&[
        ("a.js", "require('absent')", "1: Error: Cannot find module 'absent'"),
        ("b.js", "console.error('an error: ' 1)", "SyntaxError: "),
        ("c.js", "null.length", "1: TypeError: Cannot read"),
    ]);
}

#[test]
fn in_rust() {
    needs!("rustc");
    notes_hold(&[
        (
            "a.rs",
            "fn main() { \"x\".parse::<u8>().expect(\"a number\"); }",
            "1: a number: ParseIntError",
        ),
        ("b.rs", "fn main() { absent(); }", "error[E0425]: cannot find function `absent`"),
    ]);
}
