//! What a candidate may be, and when it is built again.

use std::fs;

use crate::support::{Folder, Run, needs};

fn answering(answer: &str) -> Folder {
    let folder = Folder::new();
    folder.case("t/1", "5\n", format!("{answer}\n"));
    folder
}

#[test]
fn an_executable_a_script_a_folder_and_a_command() {
    needs!("gcc", "python3");
    let folder = answering("ok");
    folder.write("src/main.c", "#include \"lib/say.h\"\nint main() { say(); }\n");
    folder.write("src/lib/say.h", "void say(void);\n");
    folder.write("src/lib/say.c", "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n");
    Run::of(folder.program("gcc").args(["src/main.c", "src/lib/say.c", "-o", "it's [1]"])).exits(0);
    folder.write("script", "#!/usr/bin/env python3\r\nprint('ok')\r\n");
    folder
        .write("py/run.py", "from helper import word\nprint(word)\n")
        .write("py/helper.py", "word = 'ok'\n");
    for candidate in [
        "src",
        "\"it's [1]\"",
        "script",
        "py",
        "py/run.py",
        "-c 'python3 py/run.py'",
        "-c 'echo ok'",
    ] {
        folder.run(&format!("test {candidate} -d t")).exits(0);
    }
    assert_eq!(
        fs::read_dir(folder.path("py")).unwrap().count(),
        2,
        "nothing is built beside a source"
    );
}

#[test]
fn what_cannot_run_is_the_candidates_fault_only_if_it_is() {
    needs!("gcc", "python3");
    let folder = answering("ok");
    folder.write("a.pdf", "%PDF").run("test a.pdf -d t").exits(1).says("CE").says("nothing to run");
    folder.write("a.c", "int main( {").run("test a.c -d t").exits(1).says("CE").says("a.c:1:");
    folder.write("a.py", "print(").run("test a.py -d t").exits(1).says("CE").says("SyntaxError");
    folder
        .write("two/a.py", "print(1)")
        .write("two/b.py", "print(2)")
        .run("test two -d t")
        .exits(1)
        .says("cannot tell which");
    folder.write("b.py", "1 / 0").run("test b.py -d t").exits(1).says("File \"b.py\", line 1");
    folder.run("test nowhere.c -d t").exits(2).says("nowhere.c");
    folder.run("test -c no-such-program -d t").exits(2).says("no-such-program");
    Run::of(folder.command("test a.c -d t").env("PATH", "/nowhere")).exits(2).says("needs `gcc`");
    folder.write("config.toml", "[languages.c]\nbuild = 'gcc --no-such-flag {sources}'\n");
    folder.run("test a.c -d t").exits(2).says("cannot build even an empty program");
}

#[test]
fn sources_as_people_save_them() {
    needs!("g++", "python3", "javac", "node");
    let folder = answering("ok");
    let korean = b"\xb0\xc5\xbf\xef";
    let programs: [(&str, &[&[u8]]); 6] = [
        ("풀이 1.CPP", &[b"#include <cstdio>\r\n// ", korean, b"\r\n#ifdef ONLINE_JUDGE\r\nint main() { puts(\"ok\"); }\r\n#endif"]),
        ("-a.py", &[b"# ", korean, b"\r\nprint('ok')"]),
        ("my sol.rs", &[b"\xef\xbb\xbf#[cfg(ONLINE_JUDGE)]\r\nfn main() { println!(\"ok\"); }"]),
        ("a.js", &[b"\xef\xbb\xbfif (require('fs').readFileSync('/dev/stdin') == '5\\n') console.log('ok')"]),
        ("x-1.java", &[b"\xef\xbb\xbfpackage a.b;\r\npublic class Sol { public static void main(String[] a) { if (System.getProperty(\"ONLINE_JUDGE\") != null) System.out.println(\"ok\"); } }"]),
        ("Main.java", &[b"// ", korean, b"\nclass Helper {}\nclass Other { public static void main(String[] a) { System.out.println(\"ok\"); } }"]),
    ];
    for (name, parts) in programs {
        folder.write(name, parts.concat()).run(&format!("test './{name}' -d t")).exits(0);
    }
}

#[test]
fn a_runtime_that_is_refused_memory_is_mle_and_one_that_recurses_deeply_is_fine() {
    needs!("javac", "node");
    let folder = answering("200000");
    let java = |body: &str| {
        format!(
            "class M {{ static int f(int n) {{ return n == 0 ? 0 : 1 + f(n - 1); }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    folder.write("big.java", java("System.out.println(new long[200000000].length);"));
    folder.run("test big.java -d t").exits(1).says("MLE");
    // It makes a gigabyte of garbage and keeps little, which must not count against it.
    let churn = "int[][] keep = new int[500][]; for (int i = 0; i < 2500; i++) keep[i % 500] = new int[100000];";
    folder.write("deep.java", java(&format!("{churn} System.out.println(f(200000));")));
    folder.write("deep.js", "const f = n => n ? 1 + f(n - 1) : 0; console.log(f(200000))");
    folder.run("test deep.java -d t -t 30").exits(0);
    folder.write("fits.java", java("System.out.println(new long[23000000].length / 115);"));
    folder.run("test fits.java -d t -t 30 -m 256").exits(0);
    folder.run("test deep.js -d t").exits(0);
}

#[test]
fn a_changed_header_flag_or_compiler_builds_again() {
    needs!("gcc");
    let folder = answering("1");
    folder.write("a.c", "#include <stdio.h>\n#include \"n.h\"\n#ifndef M\n#define M 0\n#endif\nint main() { printf(\"%d\", N + M); }");
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let run = || {
        Run::of(
            folder
                .command("test a.c -d t")
                .env("PATH", &path)
                .env("XDG_CACHE_HOME", folder.path("cache")),
        )
    };
    let builds = || fs::read_dir(folder.path("cache/gradelight/builds")).unwrap().count();
    folder.write("n.h", "#define N 1\n");
    run().exits(0);
    let first = builds();
    folder.write("unrelated.h", "x");
    run().exits(0);
    assert_eq!(builds(), first);

    let stamp = fs::metadata(folder.path("n.h")).unwrap().modified().unwrap();
    folder.write("n.h", "#define N 2\n");
    fs::File::open(folder.path("n.h")).unwrap().set_modified(stamp).unwrap();
    run().exits(1).says("got 2");
    for extra in [3, 4] {
        folder.script(
            "bin/gcc",
            &format!("#!/bin/sh\nPATH=/usr/bin:/bin exec gcc -DM={extra} \"$@\"\n"),
        );
        run().says(&format!("got {}", 2 + extra));
    }
    folder.write("config.toml", "[languages.c]\nbuild = 'gcc -UM -DM=7 {sources} -o {program}'\n");
    run().says("got 9");

    for entry in fs::read_dir(folder.path("cache/gradelight/builds")).unwrap() {
        let _ = fs::write(entry.unwrap().path().join("program/program.out"), "");
    }
    run().says("got 9");
}

#[test]
fn an_unwritable_cache_only_costs_time() {
    needs!("gcc");
    let folder = answering("");
    folder.write("a.c", "int main() { return 0; }").write("file", "");
    Run::of(folder.command("test a.c -d t").env("XDG_CACHE_HOME", folder.path("file"))).exits(0);
}

#[test]
fn debug_names_the_line_of_a_crash() {
    needs!("g++");
    let folder = answering("ok");
    folder.write("a.cpp", "#include <cstdio>\nint main() {\n  int n, *a = new int[5];\n  scanf(\"%d\", &n);\n  return a[n];\n}\n");
    folder.run("test a.cpp -d t --debug").exits(1).says("RE").says("a.cpp:5");
}

#[test]
fn a_precompiled_header_changes_nothing_that_compiles() {
    needs!("g++");
    let folder = answering("ok");
    // A small header stands in for bits/stdc++.h, which takes many seconds.
    folder.write("config.toml", "[languages.cpp]\nprecompile = 'cassert'\n");
    let say = "extern \"C\" int puts(const char*);\nint main()";
    let class = [
        ("a", format!("// first\n#include <cassert>\n{say} {{ puts(\"ok\"); }}"), "AC"),
        ("b", format!("#include <cassert>\n{say} {{ assert(0); puts(\"ok\"); }}"), "RE"),
        (
            "c",
            format!("#define NDEBUG\n#include <cassert>\n{say} {{ assert(0); puts(\"ok\"); }}"),
            "AC",
        ),
        (
            "d",
            format!(
                "#include <cassert>\n#define NDEBUG\n#include <cassert>\n{say} {{ assert(0); puts(\"ok\"); }}"
            ),
            "AC",
        ),
        ("e", format!("{say} {{ assert(1); puts(\"ok\"); }}"), "CE"),
    ];
    for (copy, (name, source, _)) in
        (0..2).flat_map(|copy| class.iter().map(move |one| (copy, one)))
    {
        folder.write(&format!("class/{name}{copy}.cpp"), source);
    }
    Run::of(
        folder.command("grade class -d t -o out -j 1").env("XDG_CACHE_HOME", folder.path("cache")),
    )
    .exits(0);
    let report = folder.json("out/report.json");
    for (row, (_, _, verdict)) in report["submissions"].as_array().unwrap().chunks(2).zip(&class) {
        assert!(row.iter().all(|one| one["verdict"] == *verdict), "{row:?}");
    }
    let mut builds = fs::read_dir(folder.path("cache/gradelight/builds")).unwrap();
    assert!(builds.any(|entry| entry.unwrap().path().join("program/cassert.gch").exists()));
}

#[test]
fn the_cpp_library_is_linked_in() {
    needs!("g++");
    let folder = answering("ok");
    folder.write(
        "a.cpp",
        r#"#include <dlfcn.h>
        #include <iostream>
        int main() { std::cout << (dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD) ? "loaded" : "ok"); }"#,
    );
    folder.run("test a.cpp -d t").exits(0);
    folder.write("config.toml", "[languages.cpp]\nbuild = 'g++ {sources} -o {program}'\n");
    folder.run("test a.cpp -d t").exits(1).says("loaded");
}

#[test]
fn static_linking_changes_nothing_that_compiles() {
    needs!("g++");
    let folder = answering("ok");
    // The static library defines this too, in a part that the program needs.
    folder.write(
        "clash.cpp",
        r#"#include <iostream>
        namespace std { void __throw_length_error(const char*) { throw 1; } }
        int main() { std::cout << "ok"; }"#,
    );
    folder.run("test clash.cpp -d t").exits(0);
    folder.write("unlinked.cpp", "int absent();\nint unused() { return absent(); }\nint main() {}");
    folder.run("test unlinked.cpp -d t").exits(1).says("CE").says("absent");
}
