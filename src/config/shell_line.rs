//! A line for `sh`, as a problem's `build` and `run` are, and the programs that it starts.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::Template;

/// Words after which the name of a command is still to come.
#[rustfmt::skip]
const BEFORE_COMMAND: [&str; 10] =
    ["!", "{", "if", "then", "elif", "else", "while", "until", "do", "exec"];
/// Programs that start the one which is named after their options.
const STARTERS: [&str; 5] = ["env", "nice", "nohup", "timeout", "stdbuf"];
#[rustfmt::skip]
const BUILT_IN: [&str; 33] = [
    ".", ":", "[", "}", "alias", "break", "cd", "command", "continue", "done", "echo", "eval",
    "exit", "export", "false", "fi", "for", "kill", "local", "printf", "pwd", "read", "return",
    "set", "shift", "test", "trap", "true", "type", "ulimit", "umask", "unset", "wait",
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\(\([^)]*\)\)|[^\s;&|()<>`'"\\])+"#;
    let pattern = format!(r"(?s)\\\n|#[^\n]*|\d*[<>]+&?|[;&|()`\n]|{word}");
    Regex::new(&pattern).expect("the pattern is fixed")
});

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ShellLine(pub String);

/// A word of a line, without its quotes.
pub struct ShellWord {
    pub text: String,
    pub place: Range<usize>,
    /// Whether the shell looks for a program of this name.
    pub is_program: bool,
}

impl TryFrom<String> for ShellLine {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        // These two are for `run_one`.
        let rest = line.replace("{name}", "name").replace("{classname}", "class");
        match Template::try_from(rest)?.0.is_empty() {
            true => Err("the line is empty; leave the key out to use the language's".to_owned()),
            false => Ok(Self(line.trim().to_owned())),
        }
    }
}

impl ShellLine {
    /// The words up to the first `case`, function or here-document, past which names are unsure.
    pub fn words(&self) -> Vec<ShellWord> {
        let (mut words, mut is_first, mut is_quoted) = (Vec::<ShellWord>::new(), true, false);
        let mut tokens = TOKEN.find_iter(&self.0);
        while let Some(token) = tokens.next() {
            match token.as_str() {
                "<<" => break,
                "case" if is_first => break,
                _ if self.0[token.end()..].trim_start().starts_with("()") => break,
                ";" | "&" | "|" | "(" | "\n" => is_first = true,
                ")" => is_first = false,
                "`" => (is_first, is_quoted) = (!is_quoted, !is_quoted),
                other if other.starts_with('#') || other == "\\\n" => {}
                other if other.ends_with(['<', '>', '&']) => drop(tokens.next()),
                other => {
                    let text = shlex::split(other).unwrap_or_default().concat();
                    let is_before = BEFORE_COMMAND.contains(&other)
                        || text.contains('=')
                        || text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
                    let is_program = is_first
                        && !is_before
                        && !BUILT_IN.contains(&other)
                        && !text.contains(['$', '{', '*']);
                    is_first &= is_before || STARTERS.contains(&other);
                    words.push(ShellWord { text, place: token.range(), is_program });
                }
            }
        }
        words
    }

    /// The line's words, if it only starts one program and so needs no shell.
    pub fn as_command(&self) -> Option<Vec<String>> {
        let mut bare = self.0.clone();
        for memory in ["{memory_mb}", "{heap_mb}", "{stack_kb}"] {
            bare = bare.replace(memory, "");
        }
        let is_plain = !bare.contains(|one| ";&|()<>`$*?[{~#\n".contains(one));
        shlex::split(&self.0)
            .filter(|_| is_plain && self.words().first().is_some_and(|it| it.is_program))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_programs_of_a_line_are_found_and_nothing_else() {
        for (line, programs) in [
            ("make list", "make"),
            ("CC=gcc make -s 2>&1 >log && ./list 'a;b' | sort", "make ./list sort"),
            ("cd src; gcc $(pkg-config --libs z) a.c `ls` b.c", "gcc pkg-config ls"),
            ("for f in *.c; do $CC -c $f; done # then link\nld *.o", "ld"),
            ("timeout 5 env A=1 \"/a b/python\" x.py", "timeout env /a b/python"),
            ("if test -f a; then javac \\\n A.java; fi; echo $((a + b))", "javac"),
            ("cat <<END\nhello\nEND", "cat"),
            ("go() { true; }; go", ""),
            ("{program} < in", ""),
        ] {
            let words = ShellLine(line.to_owned()).words();
            let found = words.iter().filter(|word| word.is_program).map(|word| &*word.text);
            assert_eq!(Vec::from_iter(found).join(" "), programs, "{line}");
        }
    }
}
