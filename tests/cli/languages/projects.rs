//! Projects as each language's own tools lay them out.

use std::collections::BTreeMap;

use walkdir::WalkDir;

use crate::support::{Folder, needs};

fn with_sum(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.case("t/1", "2 3\n", "5\n");
    for (path, text) in files {
        folder.write(path, text);
    }
    folder
}

const GO_MAIN: &str = "package main\n\nimport (\n\t\"fmt\"\n\t\"example.com/hw/calc\"\n)\n
func main() {\n\twipe()\n\ta, b := read()\n\tfmt.Println(calc.Add(a, b))\n}\n";
const GO_READ: &str =
    "package main\nimport \"fmt\"\nfunc read() (a, b int) { fmt.Scan(&a, &b); return }";
const GO_TEST: &str = "package calc\nimport (\n\"testing\"\n\"example.org/assert\"\n)
func TestAdd(t *testing.T) { assert.Equal(Add(1, 1), 2) }";

#[test]
fn a_go_module_builds_with_its_packages_and_without_its_tests() {
    needs!("go");
    let folder = with_sum(&[
        ("s/report.txt", "Done."),
        ("s/hw/go.mod", "module example.com/hw\n\ngo 1.999.1\n\ntoolchain go1.999.2\n"),
        ("s/hw/cmd/sum/main.go", GO_MAIN),
        ("s/hw/cmd/sum/read.go", GO_READ),
        ("s/hw/cmd/sum/main_old.go", "package main\nfunc main() {}"),
        ("s/hw/cmd/sum/clear_windows.go", "package main\nfunc wipe() { cls() }"),
        ("s/hw/cmd/sum/clear.go", "//go:build !windows\n\npackage main\nfunc wipe() {}"),
        ("s/hw/cmd/sum/trace.go", "//go:build trace && unix\n\npackage main\nfunc wipe() {}"),
        ("s/hw/calc/add.go", "package calc\nfunc Add(a, b int) int { return a + b }"),
        ("s/hw/calc/add_test.go", GO_TEST),
    ]);
    folder.run("test s -d t --sandbox reduced").exits(0).says("go.mod asks for Go 1.999");

    folder.write("s/hw/go.mod", "module example.com/hw\n\ngo 1.18\n");
    folder.write(
        "config.toml",
        "[problems.p]\ncases = 't'\nbuild = 'go build -o sum ./cmd/sum'\nrun = './sum'",
    );
    std::fs::remove_file(folder.path("s/hw/cmd/sum/main_old.go")).unwrap();
    folder.run("test s/hw -p p").exits(0);
}

#[test]
fn go_builds_share_the_standard_library_and_nothing_of_a_students() {
    needs!("go");
    let program = |mark: &str| {
        format!("package main\nimport _ \"errors\"\nfunc main() {{ println(\"mark-of-{mark}\") }}")
    };
    let folder = Folder::new();
    folder.case("t/1", "", "").write("a.go", program("a")).write("b.go", program("b"));
    // A cache of its own, so that no other test adds to the library meanwhile.
    let cache = folder.path("cache");
    let run = |line: &str| {
        crate::support::Run::of(folder.command(line).env("XDG_CACHE_HOME", &cache)).exits(0)
    };
    let shared = || {
        let files = WalkDir::new(&cache).into_iter().flatten().map(|entry| entry.into_path());
        let cached = files.filter(|path| path.file_name().unwrap().len() == 66);
        BTreeMap::from_iter(cached.map(|path| (path.clone(), std::fs::read(path).unwrap())))
    };
    run("test a.go -d t");
    let before = shared();
    assert!(!before.is_empty());
    assert!(before.values().all(|bytes| memchr::memmem::find(bytes, b"mark-of-").is_none()));
    run("test b.go -d t");
    assert!(before == shared());

    // As after a power cut.
    before.keys().for_each(|path| std::fs::write(path, "").unwrap());
    folder.write("c_test.go", program("c"));
    run("test c_test.go -d t");
}

#[test]
fn a_dotnet_project_builds_without_its_clutter_and_its_tests() {
    needs!("dotnet");
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
        <ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
        <ItemGroup><Using Include="System.Console" Static="true" /></ItemGroup></Project>"#;
    let attribute = "[assembly: System.Reflection.AssemblyTitleAttribute(\"Sum\")]";
    let folder = with_sum(&[
        ("s/Sum.sln", ""),
        ("s/Sum/Sum.csproj", project),
        (
            "s/Sum/Program.cs",
            "\u{feff}using Hw;\r\n\r\nvar all = ReadLine()!.Split().Select(int.Parse);\r\nWriteLine(all.Total());\r\n",
        ),
        (
            "s/Sum/Tools/Ext.cs",
            "namespace Hw;\nstatic class Ext {\n    public static int Total(this IEnumerable<int> all) => all.Sum();\n}",
        ),
        ("s/Sum/obj/Debug/net8.0/Sum.AssemblyInfo.cs", attribute),
        ("s/Sum/obj/Release/net8.0/Sum.AssemblyInfo.cs", attribute),
        ("s/Sum/bin/Debug/net8.0/Sum.dll", "MZ"),
        (
            "s/Sum.Tests/UnitTest1.cs",
            "public class UnitTest1 {\n    [Fact]\n    public void Adds() {}\n}",
        ),
    ]);
    folder.run("test s -d t --sandbox reduced").exits(0);
}

#[test]
fn a_lone_csharp_file_has_the_implicit_usings_unless_they_clash() {
    needs!("dotnet");
    let older = "using System;\nusing Mine;\nnamespace Mine { class Task { public int Sum = 5; } }
        class A { static void Main() { Console.WriteLine(new Task().Sum); } }";
    let newer = "Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse));";
    let folder = with_sum(&[("older.cs", older), ("newer.cs", newer)]);
    folder.run("test newer.cs -d t").exits(0);
    folder.run("test older.cs -d t").exits(0);
}

#[test]
fn mono_stands_in_for_dotnet_and_says_so() {
    needs!("mcs", "mono");
    let source = "class A { static void Main() { System.Console.WriteLine(5); } }";
    let without = "[languages.csharp]\nbuild = 'no-dotnet {csc} {sources}'";
    let folder = with_sum(&[("a.cs", source), ("config.toml", without)]);
    folder.run("test a.cs -d t --sandbox reduced").exits(0).says("built as C# (Mono)");
}

#[test]
fn a_gradle_project_in_kotlin_builds() {
    needs!("kotlinc", "java");
    let main = "package org.example\n\nfun main() {\n    val (a, b) = readLine()!!.split(' ').map { Num(it.toInt()) }\n    println(shown(a + b))\n}";
    let folder = with_sum(&[
        ("s/settings.gradle.kts", "include(\"app\")"),
        ("s/gradlew", "#!/bin/sh\n"),
        ("s/app/build.gradle.kts", "plugins { application }"),
        ("s/app/build/generated/Main.kt", "fun main() { readLine() }"),
        ("s/app/src/main/kotlin/App.kt", main),
        ("s/app/src/main/kotlin/Num.kt", "package org.example\nclass Num(val n: Int)"),
        (
            "s/app/src/main/kotlin/Ops.kt",
            "package org.example\noperator fun Num.plus(o: Num) = Num(n + o.n)",
        ),
        (
            "s/app/src/main/kotlin/Show.kt",
            "package org.example\nfun shown(it: Num) = it.n\nfun main() { println(shown(Num(1))) }",
        ),
        (
            "s/app/src/test/kotlin/AppTest.kt",
            "import kotlin.test.Test\nclass AppTest { @Test fun adds() {} }",
        ),
    ]);
    folder.run("test s -d t --sandbox reduced").exits(0);
}
