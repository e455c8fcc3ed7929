//! Reading the log of valgrind or of a sanitizer, and saying its first fault in plain words.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::build::Program;
use crate::config::Leaks;
use crate::text;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

/// A frame of either tool: its function, and its file and line if those are known.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s+(?:(?:at|by) 0x\w+:|#\d+ 0x\w+(?: in)?) +(.*?)(?: \(?(\S+?):(\d+)(?::\d+)?\)?| ?\((?:in )?[^()]*\))?$",
    )
});
static LEAK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:([\d,]+) (?:\(.*\) )?bytes in .* are (\w+ \w+) in loss record|(\w+) leak of (\d+) byte)",
    )
});

pub struct MemoryFault {
    pub is_leak: bool,
    /// One line, with the place in the program's own source.
    pub summary: String,
    /// The tool's report, with only the program's own frames.
    pub trace: String,
}

/// Whether the tool lived to search for leaks.
pub fn is_whole(log: &str) -> bool {
    let last = log.lines().last().unwrap_or_default();
    last.contains("== ERROR SUMMARY: 0 errors")
        || (log.contains("==Processing thread") && !log.contains("fatal error"))
}

pub fn first_fault(log: &str, leaks: Leaks, program: &Program) -> Option<MemoryFault> {
    let is_own = |path: &str| {
        let name = path.rsplit('/').next();
        program.sources.iter().any(|file| Some(file.name()) == name)
    };
    find(log, leaks, &is_own)
}

fn find(log: &str, leaks: Leaks, is_own: &dyn Fn(&str) -> bool) -> Option<MemoryFault> {
    // Each line of valgrind's starts with `==PID== `, and some of a sanitizer's with `==PID==`.
    let lines = Vec::from_iter(log.lines().map(|line| {
        let rest = line.strip_prefix("==").and_then(|rest| rest.split_once("=="));
        rest.map_or(line, |(_, rest)| rest.strip_prefix(' ').unwrap_or(rest))
    }));
    let (start, what, is_leak) = (0..lines.len()).find_map(|at| {
        let has_frames = lines.get(at + 1).is_some_and(|next| FRAME.is_match(next));
        let (what, is_leak) = heading(lines[at], has_frames, leaks)?;
        Some((at, what, is_leak))
    })?;
    let is_over = |line: &&&str| match lines[start].starts_with("ERROR: ") {
        true => line.starts_with("SUMMARY") || line.starts_with("Address "),
        false => line.trim().is_empty(),
    };
    let (mut trace, mut place, mut function) = (vec![what.clone()], None, None);
    for line in lines[start + 1..].iter().take_while(|line| !is_over(line)) {
        let Some(frame) = FRAME.captures(line) else {
            let words = line.split_whitespace().filter(|word| !word.contains("0x"));
            trace.extend(Some(Vec::from_iter(words).join(" ")).filter(|it| !it.is_empty()));
            continue;
        };
        match frame.get(2).map(|file| file.as_str()).filter(|file| is_own(file)) {
            Some(file) => {
                let name = file.rsplit('/').next().unwrap_or(file);
                let own = format!("at {name}:{}, in {}", &frame[3], &frame[1]);
                trace.push(format!("  {own}"));
                place.get_or_insert(own);
            }
            None if line.contains(".checked") => {
                function.get_or_insert(format!("in {}", &frame[1]));
            }
            None => {}
        }
    }
    let place = place.or(function).map(|place| format!(" {place}")).unwrap_or_default();
    let summary =
        if is_leak { format!("{what}, allocated{place}") } else { format!("{what}{place}") };
    let summary = text::excerpt(summary.trim_end_matches(", allocated").as_bytes(), 1, 160);
    Some(MemoryFault {
        is_leak,
        summary,
        trace: text::excerpt(trace.join("\n").as_bytes(), 14, 160),
    })
}

/// What the report that starts with `line` is about, and whether that is a leak.
fn heading(line: &str, has_frames: bool, leaks: Leaks) -> Option<(String, bool)> {
    if let Some(leak) = LEAK.captures(line) {
        let bytes = leak.get(1).or(leak.get(4))?.as_str();
        let bytes = if bytes == "1" { "1 byte".to_owned() } else { format!("{bytes} bytes") };
        return match leak.get(2).or(leak.get(3))?.as_str() {
            "definitely lost" | "Direct" | "Indirect" => Some((format!("a leak of {bytes}"), true)),
            "indirectly lost" => None,
            _ => (leaks == Leaks::All).then(|| (format!("{bytes} never freed"), true)),
        };
    }
    if let Some(error) = line.strip_prefix("ERROR: AddressSanitizer: ") {
        let kind = error.split(" on ").next()?.split(" 0x").next()?.split(':').next()?;
        return Some((format!("a bad access ({kind})"), false));
    }
    let is_remark = line.starts_with(' ') || line.starts_with("Process terminating");
    let plain = match line {
        _ if !has_frames || is_remark || line.is_empty() => return None,
        _ if line.contains("uninitialised") => "a value that was never set is used".to_owned(),
        _ if line.starts_with("Invalid free") => "a bad or second free".to_owned(),
        _ => format!("a bad access ({})", line.to_lowercase()),
    };
    Some((plain, false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_frame_of_the_programs_own_is_the_place() {
        for (log, summary) in [
            (
                "==1== 8 bytes in 1 blocks are still reachable in loss record 1 of 2\n\
                 ==1==    at 0x1: main (l.c:2)\n==1== \n\
                 ==1== 1,032 (16 direct, 1,016 indirect) bytes in 1 blocks are definitely lost in loss record 2 of 2\n\
                 ==1==    at 0x48: operator new(unsigned long) (in /lib/preload.so)\n\
                 ==1==    by 0x49: strdup (strdup.c:42)\n==1==    by 0x10: push(int) (l.c:5)\n",
                "a leak of 1,032 bytes, allocated at l.c:5, in push(int)",
            ),
            (
                "==2==ERROR: AddressSanitizer: heap-use-after-free on address 0x6 at pc 0x5\n\
                 READ of size 1 at 0x6 thread T0\n    #0 0x56 in top /box/l.c:7:3\n",
                "a bad access (heap-use-after-free) at l.c:7, in top",
            ),
            (
                "==3== Invalid write of size 4\n==3==    at 0x1: fill (in /box/a.checked)\n",
                "a bad access (invalid write of size 4) in fill",
            ),
        ] {
            let found = find(log, Leaks::Lost, &|path| path.ends_with("l.c"));
            assert_eq!(found.unwrap().summary, summary);
        }
    }
}
