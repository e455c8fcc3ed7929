//! A teacher's shell line around a program, and how a student would type either.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Serialize;

use super::HELPER_LIMITS;
use crate::build::Program;
use crate::config;
use crate::sandbox::Command;

const PROGRAM: &str = "{program}";

/// A script that runs its arguments, and passes a signal that kills them on to the whole line. A
/// shell would turn it into an exit code, which a pipe or a `;` then drops. Only the shell's remark
/// tells a signal from an exit with 139, and it makes none on the SIGPIPE of `{program} | head`.
const WATCHER: &str = r#"exec 8>&1 9>&2
said=$(exec 2>&1; (exec "$@" >&8 2>&9 8>&- 9>&-); exit $?)
code=$?
[ $code -gt 128 ] && [ -n "$said" ] && kill -$((code - 128)) 0
exit $code"#;
/// The script comes from the environment, so that it needs no quoting inside the line.
const WATCHED: &str = r#"/bin/sh -c "$GRADELIGHT_WATCHER" sh"#;

/// Matches a `./name` that starts a command, or else a quoted text, in which none does.
static LOCAL_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"'[^']*'|"(?:\\.|[^"\\])*"|\\.|((?:^|[;&|(\n])[ \t]*)(\./[^\s;&|()<>'"]+)"#)
        .expect("the pattern is fixed")
});

#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseLine {
    /// The line, in which `{program}` starts the program with the case's arguments.
    pub text: String,
    /// Lines that run before and after it in the same shell. Their output and exit code are dropped.
    pub before: String,
    pub after: String,
    /// Whether the line was written for bash, in a folder where the program is `./name`.
    pub is_from_script: bool,
}

impl CaseLine {
    pub fn new(text: &str) -> Self {
        Self { text: text.trim().to_owned(), ..Self::default() }
    }

    /// The command that runs the line in `folder`. `program` starts the program with `args`.
    pub fn around(&self, program: Command, args: &[String], folder: &Path) -> Command {
        let start = format!("{WATCHED} {}", quoted(&program.words));
        let own_name = self.program_name().filter(|name| !folder.join(name).is_file());
        let expand = |line: &str| {
            let line = own_name.map_or(line.to_owned(), |name| replace_word(line, name, PROGRAM));
            let watch = |found: &Captures<'_>| match found.get(2) {
                Some(name) => format!("{}{WATCHED} {}", &found[1], name.as_str()),
                None => found[0].to_owned(),
            };
            LOCAL_COMMAND.replace_all(&line, watch).replace(PROGRAM, &start)
        };
        let mut script = expand(&self.with_args(args));
        if !self.before.is_empty() || !self.after.is_empty() {
            let quiet =
                |line: &str| format!("{{ :\n{}\n}} </dev/null >/dev/null 2>&1", expand(line));
            let (before, after) = (quiet(&self.before), quiet(&self.after));
            script = format!("{before}\n{script}\nending=$?\n{after}\nexit $ending");
        }
        let bash = Some("/bin/bash").filter(|bash| self.is_from_script && Path::new(bash).exists());
        let words = [bash.unwrap_or("/bin/sh"), "-c", &script, "sh"].map(Into::into).into();
        let mut command = Command { words, ..program };
        command.env.push(format!("GRADELIGHT_WATCHER={WATCHER}").into());
        command
    }

    /// The line as its author wrote it, with `program` for `{program}`.
    pub fn typed(&self, program: &str, args: &[String]) -> String {
        let lines = format!("{}\n{}", self.before, self.with_args(args));
        lines.trim().replace(PROGRAM, program)
    }

    /// The words of all three lines, among which are the files that they name.
    pub fn words(&self) -> Vec<String> {
        let lines = [&self.before, &self.text, &self.after];
        let words =
            lines.into_iter().flat_map(|line| line.split(|one| ends_word(one) || one == '='));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }

    /// A line that starts the program by itself takes the arguments at its end.
    fn with_args(&self, args: &[String]) -> String {
        match args.is_empty() || self.text.contains(PROGRAM) {
            true => self.text.clone(),
            false => format!("{} {}", self.text, quoted(args)),
        }
    }

    /// The `./name` that a script's line calls the program: the first that starts a command, or
    /// else the first at all, as in `timeout 5 ./name`.
    fn program_name(&self) -> Option<&str> {
        if !self.is_from_script || self.text.contains(PROGRAM) {
            return None;
        }
        let commands = LOCAL_COMMAND.captures_iter(&self.text).filter_map(|found| found.get(2));
        let mut words = commands.map(|name| name.as_str()).chain(self.text.split(ends_word));
        words.find(|word| word.strip_prefix("./").is_some_and(|name| !name.contains('/')))
    }
}

/// Makes a crash of any program in the line that `command` gives a shell the end of the whole line.
pub(super) fn watch_line(mut command: Command) -> Command {
    let mut script = command.words[2].to_string_lossy().into_owned();
    for word in config::ShellLine(script.clone()).words().iter().rev().filter(|it| it.is_program) {
        script.insert_str(word.place.start, &format!("{WATCHED} "));
    }
    command.words[2] = script.into();
    command.env.push(format!("GRADELIGHT_WATCHER={WATCHER}").into());
    command
}

fn ends_word(character: char) -> bool {
    character.is_whitespace() || ";&|()<>'\"`".contains(character)
}

fn replace_word(line: &str, word: &str, with: &str) -> String {
    let replace = |piece: &str| match piece.strip_prefix(word) {
        Some(end) if end.chars().all(ends_word) => format!("{with}{end}"),
        _ => piece.to_owned(),
    };
    line.split_inclusive(ends_word).map(replace).collect()
}

fn quoted(words: &[impl AsRef<OsStr>]) -> String {
    let words = Vec::from_iter(words.iter().map(|word| word.as_ref().to_string_lossy()));
    // A NUL is refused when the command starts.
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(|word| &**word)).unwrap_or_default()
}

/// What the program's author would type to start it: none of our paths, and none of our flags.
pub fn typed(program: &Program, args: &[String]) -> String {
    if let Some(line) = &program.line {
        return format!("{line} {}", quoted(args)).trim_end().to_owned();
    }
    let words = program.command([""; 0], HELPER_LIMITS).words;
    let name = |word: &OsStr| {
        let path = Path::new(word);
        let short = path.file_name().filter(|_| path.is_absolute()).unwrap_or(word);
        short.to_string_lossy().into_owned()
    };
    let mut typed = match (&words[..], &program.language) {
        ([only], language) => {
            let is_source = |extension: &str| {
                language.iter().flat_map(|one| &one.extensions).any(|known| known == extension)
            };
            let sources = program.sources.iter().filter(|file| is_source(file.extension()));
            let entry =
                sources.min_by_key(|file| memchr::memmem::find(&file.bytes, b"main(").is_none());
            let stem = entry.and_then(|file| Path::new(&file.path).file_stem());
            vec![format!("./{}", name(stem.unwrap_or(only)))]
        }
        ([runtime, .., entry], Some(_)) => {
            vec![name(runtime), program.with_own_names(entry.to_string_lossy().into_owned())]
        }
        _ => words.iter().map(|word| name(word)).collect(),
    };
    typed.extend_from_slice(args);
    quoted(&typed)
}
