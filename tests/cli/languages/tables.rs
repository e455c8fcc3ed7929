//! Which table a program gets: `--language`, `like`, and users' own tables.

use crate::support::{Folder, needs};

const TWO_SHELLS: &str =
    "[languages.shell]\nextensions = ['sh']\nmodules = ['sh']\nrun = 'sh {main}'
env = { WORD = 'plain', END = '!' }\n[languages.loud]\nlike = 'shell'\nenv = { WORD = 'LOUD' }\n";

#[test]
fn language_means_the_same_in_test_grade_and_stress() {
    let folder = Folder::new();
    folder.write("config.toml", TWO_SHELLS).case("t/1", "1\n", "LOUD!\n");
    folder.write("class/ann.sh", "echo $WORD$END").write("class/bo.txt", "echo $WORD$END");
    folder.write("class/cy.c", "int main() {}").write("ref.sh", "echo LOUD!; : $WORD");
    folder.run("test class/ann.sh -d t").exits(1).says("plain!");
    folder.run("test class/ann.sh -d t --language loud").exits(0);
    folder.run("test class/bo.txt -d t --language loud").exits(0);

    let scores = |flags: &str| {
        folder.run(&format!("grade class -d t -o out {flags}")).exits(0);
        let report = folder.json("out/report.json");
        let students = report["submissions"].as_array().unwrap().iter().take(2);
        Vec::from_iter(students.map(|one| one["score"].as_f64().unwrap()))
    };
    assert_eq!(scores("--language shell"), [0.0, 0.0]);
    assert_eq!(scores("--language loud"), [100.0, 100.0]);
    folder.run("grade class -d t -o out --language loud").says("look at these: cy");

    // The reference keeps its own language.
    folder.write("ref.sh", "[ $WORD = plain ] && echo LOUD!");
    let stress = "stress class/bo.txt --ref ref.sh --input N:1..9 --runs 3 --language";
    folder.run(&format!("{stress} loud")).exits(0);
    folder.run(&format!("{stress} shell")).exits(1);

    folder.run("test class/ann.sh -d t --language lout").exits(2).says("did you mean `loud`?");
    folder.run("test -c cat -d t --language loud").exits(2).says("--language is for sources");
}

#[test]
fn a_named_language_gives_a_source_the_extension_that_its_compiler_needs() {
    needs!("gcc");
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main(void) { int class = 5; printf(\"%d\\n\", class); }";
    folder.case("t/1", "", "5\n").write("a.cpp", source);
    folder.write("s/answer.txt", source).write("s/notes.txt", "It prints 5.");
    folder.run("test a.cpp -d t --language c").exits(0).says("a.cpp was built as a.c");
    folder.run("test s -d t --language C").exits(0);
}

#[test]
fn a_problem_that_allows_only_a_like_table_runs_by_it() {
    let folder = Folder::new();
    let problem = "[problems.p]\ncases = 't'\nlanguages = ['loud', 'c']";
    folder.write("config.toml", format!("{TWO_SHELLS}{problem}")).case("t/1", "", "LOUD\n");
    folder.write("a.sh", "echo $WORD").run("test a.sh -p p").exits(0);
    folder.run("test a.sh -p p --language shell").exits(1).says("allows only loud, c");
    folder.write("config.toml", "[languages.a]\nlike = 'nothing'");
    folder.run("test a.sh -d t").exits(2).says("[languages.a] `like` must name a table");
}

#[test]
fn a_users_whole_table_for_a_built_in_language_stands_alone() {
    for (key, extension) in [("go", "go"), ("golang", "go"), ("kotlin", "kt"), ("mono", "cs")] {
        let folder = Folder::new();
        let config = format!(
            "[languages.{key}]\nextensions = ['{extension}']\nrun = 'sh {{main}}'\n\
             [problems.p]\ncases = 't'\nlanguages = '{extension}'"
        );
        folder.write("config.toml", config).case("t/1", "", "clean\n");
        folder.write(&format!("a.{extension}"), "echo clean$GOPROXY$MONO_GC_PARAMS");
        folder.run(&format!("test a.{extension} -p p")).exits(0).says("(2 s, 256 MiB");
    }
}

#[test]
fn an_unknown_extension_names_the_table_to_add() {
    let folder = Folder::new();
    folder.case("t/1", "", "").write("a.rb", "p 1").write("a.zz", "p 1").write("a.pdf", "%PDF");
    folder.run("test a.rb -d t").exits(1).says("add [languages.ruby] to config.toml");
    folder.run("test a.zz -d t").says("[languages.zz]").says("extensions = [\"zz\"]");
    folder.run("test a.pdf -d t").says("nothing to run").never_says("[languages.");
}
