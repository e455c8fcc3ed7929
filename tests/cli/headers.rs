//! `-I` and `-D`, their keys, and headers that the sandbox hides.

use crate::support::{Folder, Run, needs};

const PRINTS: &str =
    "#include <stdio.h>\n#include <my/lib>\nint main() { printf(\"%d\\n\", BASE + MORE); }\n";

/// `a.c` passes with `-I far/away/lib -D MORE=2`.
fn with_library() -> Folder {
    let folder = Folder::new();
    folder.case("t/1", "", "42\n").write("a.c", PRINTS);
    folder.write("far/away/lib/my/lib", "#define BASE 40\n");
    folder
}

#[test]
fn flags_and_keys_reach_every_build_and_an_edit_rebuilds() {
    needs!("gcc");
    let folder = with_library();
    folder.run("test a.c -d t -I far/away/lib -D MORE=2").exits(0).never_says("warning");
    folder.run("test a.c -d t -Ifar/away/lib -DMORE=2 --debug").exits(0);
    folder.run("test a.c -d t -Ifar/away/lib -DMORE").exits(1).says("-Ifar/away/lib -DMORE --case");
    folder.write("far/away/lib/my/lib", "#define BASE 41\n");
    folder.run("test a.c -d t -Ifar/away/lib -DMORE").exits(0);
    let line = "stress -c 'echo 42' --ref a.c --input N:1..9 --runs 2 -Ifar/away/lib -DMORE";
    folder.run(line).exits(0).never_says("changed nothing");

    let keys = "[languages.c]\ninclude = ['away/lib']\ndefine = ['MORE=7']\n";
    folder.write("far/c.toml", keys);
    folder.run("test a.c -d t --config far/c.toml").exits(1).says("48");
    folder.run("test a.c -d t --config far/c.toml -D MORE=1").exits(0);
    let own_build = "[problems.p]\ncases = '../t'\nbuild = 'cc -c a.c && cc a.o -o a'\n";
    folder.write("far/c.toml", format!("{keys}{own_build}"));
    folder.run("test a.c --config far/c.toml -D 'MORE=(3 - 2)'").exits(0);
}

#[test]
fn what_cannot_take_effect_is_said() {
    needs!("gcc");
    let folder = with_library();
    folder.run("test a.c -d t -I nowhere").exits(2).says("-I: there is no folder nowhere");
    folder.run("test a.c -d t -D 1x").exits(2).says("expected NAME or NAME=VALUE");
    folder.run("test -c 'echo 42' -d t -D X").exits(0).says("-I and -D changed nothing");
    folder.write("config.toml", "[languages.python3]\ndefine = ['X']\n");
    folder.run("test a.c -d t").exits(2).says("[languages.python3] has no C or C++ compiler");
    folder.write("config.toml", "[languages.c]\ninclude = ['gone']\n");
    folder.run("test a.c -d t").exits(2).says("gone to read headers from");
    folder.run("test -c 'echo 42' -d t").exits(0);
}

#[test]
fn a_folder_of_headers_opens_no_answer_and_a_hidden_header_has_a_hint() {
    needs!("gcc");
    let folder = with_library();
    if folder.run("test -c 'echo 42' -d t --json -").json()["sandbox"] == "off" {
        crate::support::available("a sandbox", false);
        return;
    }
    let includes =
        |name: &str| format!("int main() {{ __builtin_printf(\"%d\",\n#include <{name}>\n); }}");
    // The hint looks in neighbouring folders, and no other test's has a case of this name.
    folder.case("t/guarded", "", "42\n");
    folder.write("b.c", includes("t/guarded.out")).write("t/c.c", includes("1.out"));
    folder.run("test b.c -d t -I .").exits(1).says("CE").never_says("; add -I");
    folder.run("test t/c.c -d t -I t").exits(2).says("no program may read");
    Run::of(folder.command("test c.c -d . -I .").current_dir(folder.path("t"))).exits(1).says("CE");
    folder.write("class/ann.c", PRINTS);
    folder.run("grade class -d t -o out -I class").exits(2).says("among the submissions");

    folder.run("test a.c -d t").exits(1).says("if you have my/lib, name its folder with -I");
    folder.write("far/away/a.c", PRINTS);
    folder.run("test far/away/a.c -d t").exits(1).says("sandbox hides").says("add -I far/away/lib");
    folder.write("far/x/y/up.c", PRINTS.replace("<my/lib>", "\"../../away/lib/my/lib\""));
    let flags = "-I far/x/y -I far/x/y/../../away/lib/my";
    folder.run("test far/x/y/up.c -d t").exits(1).says(flags);
    folder.run(&format!("test far/x/y/up.c -d t -DMORE=2 {flags}")).exits(0);

    let library = folder.path("far/away/lib");
    let build = format!("gcc -I{} {{sources}} -o {{program}}", library.display());
    folder.write("config.toml", format!("[languages.c]\nbuild = '{build}'\n"));
    folder.run("grade class -d t -o out").exits(2).says("the sandbox hides");
}

#[test]
fn kept_results_and_shards_depend_on_the_headers_but_not_on_their_place() {
    needs!("gcc");
    let folder = with_library();
    folder.write("class/ann.c", PRINTS).write("copy/my/lib", "#define BASE 40\n");
    let grade = |rest: &str| folder.run(&format!("grade class -d t -DMORE=2 {rest}")).exits(0);
    grade("-o out -I copy");
    grade("-o out -I copy").says("Kept the results");
    grade("-o one --shard 1/2 -I far/away/lib");
    grade("-o two --shard 2/2 -I copy");
    folder.run("merge one two -o all").exits(0);

    folder.write("copy/my/lib", "#define BASE 0\n");
    grade("-o out -I copy").never_says("Kept the results");
    assert!(folder.read("out/grades.csv").contains("WA"));
    grade("-o two --shard 2/2 -I copy");
    folder.run("merge one two -o all").exits(2);
}
