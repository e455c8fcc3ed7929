//! Go, Kotlin, C# and PyPy with their real toolchains, and `--language`.

mod projects;
mod tables;

use crate::support::{Folder, needs};

/// Each program reads a number, and then does as the case of that number is named.
const ACTS: [&str; 7] = ["AC", "WA", "RE", "TLE", "MLE", "AC-garbage", "AC-deep"];

const GO: &str = r#"package main

import "fmt"

var kept [][]byte

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) + 1
}

func block() []byte {
	b := make([]byte, 1<<20)
	for i := 0; i < len(b); i += 4096 {
		b[i] = 1
	}
	return b
}

func main() {
	var act int
	fmt.Scan(&act)
	switch act {
	case 1:
		act++
	case 2:
		panic("no such act")
	case 3:
		for {
		}
	case 4:
		for i := 0; i < 600; i++ {
			kept = append(kept, block())
		}
	case 5:
		kept = make([][]byte, 120)
		for i := 0; i < 500; i++ {
			kept[i%120] = block()
		}
	case 6:
		act = depth(200000) - 199994
	}
	fmt.Println(act)
}
"#;

const KOTLIN: &str = r#"fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main() {
    var act = readLine()!!.trim().toInt()
    val kept = arrayOfNulls<ByteArray>(600)
    when (act) {
        1 -> act++
        2 -> error("no such act")
        3 -> while (true) {}
        4 -> for (i in 0 until 600) kept[i] = ByteArray(1 shl 20) { 1 }
        5 -> for (i in 0 until 500) kept[i % 120] = ByteArray(1 shl 20)
        6 -> act = depth(200000) - 199994
    }
    println(act)
}
"#;

const CSHARP: &str = r#"using System;
class Acts {
    static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) + 1; }
    static byte[] Block() {
        var block = new byte[1 << 20];
        for (int i = 0; i < block.Length; i += 4096) block[i] = 1;
        return block;
    }
    static void Main() {
        int act = int.Parse(Console.ReadLine());
        var kept = new byte[600][];
        if (act == 1) act = -1;
        if (act == 2) throw new InvalidOperationException("no such act");
        while (act == 3) {}
        if (act == 4) for (int i = 0; i < 600; i++) kept[i] = Block();
        if (act == 5) for (int i = 0; i < 500; i++) kept[i % 120] = Block();
        if (act == 6) act = Depth(200000) - 199994;
        Console.WriteLine(new System.Numerics.BigInteger(act));
        GC.KeepAlive(kept);
    }
}
"#;

const PYPY: &str = r#"import sys
assert sys.implementation.name == "pypy"
sys.setrecursionlimit(10**6)
def depth(n): return n and depth(n - 1) + 1
act, kept = int(input()), [None] * 600
if act == 1: act += 1
elif act == 2: raise ValueError("no such act")
while act == 3: pass
if act == 4:
    for i in range(600): kept[i] = b"x" * (2**20 + i)
if act == 5:
    for i in range(500): kept[i % 20] = b"x" * (2**20 + i)
if act == 6: act = depth(20000) - 19994
print(act)
"#;

/// `source` gets every verdict at both levels, and `broken` is a `CE` for the reason in `cause`.
fn gets_each_verdict(file: &str, flags: &str, source: &str, (broken, cause): (&str, &str)) {
    let folder = Folder::new();
    folder.write(file, source);
    for (number, name) in ACTS.iter().enumerate() {
        folder.case(&format!("t/{number}-{name}"), format!("{number}\n"), format!("{number}\n"));
    }
    let line = format!("test {file} {flags} -d t -m 256 --wall-time 60 --json -");
    for level in ["full", "reduced"] {
        if folder.run(&format!("test -c cat -d t --sandbox {level}")).code != Some(0) {
            crate::support::available(&format!("the {level} sandbox"), false);
            continue;
        }
        let run = folder.run(&format!("{line} --sandbox {level} -t 20 --case '[!3]-*'"));
        let expected = ACTS.iter().enumerate().filter(|(_, name)| **name != "TLE");
        let expected = expected
            .map(|(number, name)| format!("{number}-{name}:{}", name.split('-').next().unwrap()));
        assert_eq!(run.verdicts(), Vec::from_iter(expected), "{level}: {}", run.both());
        let message = &run.json()["submissions"][0]["cases"][2]["message"];
        assert!(message.as_str().unwrap().contains("no such act"), "{message}");
        let looping = folder.run(&format!("{line} --sandbox {level} -t 0.5 --case '3-*'"));
        assert_eq!(looping.verdicts(), ["3-TLE:TLE"]);
    }
    let rejected = folder.write(file, broken).run(&line).exits(1).json();
    let rejected = &rejected["submissions"][0];
    assert_eq!(rejected["verdict"], "CE", "{rejected}");
    assert!(rejected["message"].as_str().unwrap().contains(cause), "{rejected}");
}

#[test]
fn go_gets_each_verdict() {
    needs!("go");
    gets_each_verdict("a.go", "", GO, ("package main\nfunc main() { nope() }", "undefined: nope"));
}

#[test]
fn kotlin_gets_each_verdict() {
    needs!("kotlinc", "java");
    gets_each_verdict("1-a.kt", "", KOTLIN, ("fun main() { nope() }", "nope"));
}

#[test]
fn csharp_gets_each_verdict() {
    needs!("dotnet");
    gets_each_verdict("a.cs", "", CSHARP, ("Nope();", "error CS0103"));
}

#[test]
fn mono_gets_each_verdict() {
    needs!("mcs", "mono");
    let broken = "class A { static void Main() { Nope(); } }";
    gets_each_verdict("a.cs", "--language mono", CSHARP, (broken, "error CS0103"));
}

#[test]
fn pypy_gets_each_verdict() {
    needs!("pypy3");
    gets_each_verdict("a.py", "--language pypy", PYPY, ("print(", "SyntaxError"));
}

#[test]
fn a_package_runs_its_go_and_csharp_and_its_python_by_the_preferred_table() {
    needs!("go", "dotnet", "pypy3");
    let folder = Folder::new();
    let python = "import sys\nassert sys.implementation.name == 'pypy'\nprint(input())";
    folder.write("p/problem.yaml", "name: Echo\nlimits:\n  time_limit: 20\n");
    folder.write("p/data/secret/1.in", "0\n").write("p/data/secret/1.ans", "0\n");
    for (name, source) in [("a.go", GO), ("a.cs", CSHARP), ("a.py", python)] {
        folder.write(&format!("p/submissions/accepted/{name}"), source);
    }
    folder.write("config.toml", "[languages.pypy3]\nextensions = ['py']");
    folder.run("verify -p ./p").says("3 of 3 solutions as expected");
}
