//! testlib's convention: the exit code gives the verdict, and standard error the message.

use super::{Ruling, number};
use crate::model::Verdict;

const REJECTIONS: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];

/// What Python, Java, Node, Ruby and Go print when they die of an exception. They then exit with
/// 1 or 2, the codes of a wrong answer.
const CRASHES: [&str; 9] = [
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "\nIndentationError: ",
    "\nTabError: ",
    "Exception in thread \"",
    "Error: Could not find or load main class",
    "\nNode.js v",
    ":in `<main>'",
    "\ngoroutine ",
];

/// `scale` is the score that stands for full marks.
pub fn ruling(code: i32, stderr: &str, scale: Option<f64>) -> Ruling {
    let starting = |start: &str| stderr.lines().find_map(|line| line.strip_prefix(start));
    let rejects = REJECTIONS.iter().any(|start| stderr.starts_with(start));
    // `_pc(n)` exits with n, whatever else that code means.
    if !rejects
        && let Some((score, said)) =
            starting("partially correct (").and_then(|rest| rest.split_once(')'))
        && let Some(score) =
            number(score).filter(|score| [0.0, 50.0].contains(&(f64::from(code) - score)))
    {
        return Ruling::scaled(score, scale.unwrap_or(100.0), said);
    }
    match code {
        0 if rejects => Ruling::broken("exited with code 0, which accepts, but said", stderr),
        0 => Ruling::new(Verdict::Accepted, without("ok", stderr)),
        1 | 2 if !rejects && CRASHES.iter().any(|sign| stderr.contains(sign)) => {
            Ruling::broken("crashed", stderr)
        }
        1 | 2 | 8 => Ruling::new(Verdict::WrongAnswer, without(REJECTIONS[0], stderr)),
        4 | 5 if rejects => Ruling::new(Verdict::WrongAnswer, without(REJECTIONS[0], stderr)),
        3 => Ruling::broken("failed", without("FAIL", stderr)),
        7 => {
            let rest = starting("points ").unwrap_or("").trim();
            let (score, said) = rest.split_once(' ').unwrap_or((rest, ""));
            match number(score) {
                Some(score) => Ruling::scaled(score, scale.unwrap_or(1.0), said),
                None => Ruling::broken("exited with code 7, but gave no `points NUMBER`", stderr),
            }
        }
        42 | 43 => {
            let fault =
                format!("exited with code {code}; for ICPC's codes, set convention = \"icpc\"");
            Ruling::broken(&fault, "")
        }
        _ => Ruling::broken(&format!("exited with code {code}"), stderr),
    }
}

/// The verdict already says that word.
fn without<'a>(word: &str, message: &'a str) -> &'a str {
    let is_whole = |rest: &&str| rest.is_empty() || rest.starts_with([' ', '\n']);
    message.strip_prefix(word).filter(is_whole).unwrap_or(message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, JudgeError, WrongAnswer};

    #[test]
    fn every_ending_has_its_verdict() {
        for (code, stderr, verdict, credit, message) in [
            (0, "ok 3 numbers\n", Accepted, None, "3 numbers"),
            (0, "wrong answer 1 != 2", JudgeError, None, "exited with code 0, which"),
            (1, "wrong answer 1 != 2\n", WrongAnswer, None, "1 != 2"),
            (1, "wrong answer got Exception in thread \"", WrongAnswer, None, "got Exception"),
            (1, "Traceback (most recent call last):\n  x\nValueError", JudgeError, None, "crashed"),
            (2, "wrong output format Extra", WrongAnswer, None, "wrong output format Extra"),
            (3, "FAIL bad answer", JudgeError, None, "failed: bad answer"),
            (7, "points 0.25 close", WrongAnswer, Some(0.25), "scored 0.25 of 1: close"),
            (7, "points 1", Accepted, None, ""),
            (7, "points 2.5", JudgeError, None, "gave a score of 2.5"),
            (7, "points nan", JudgeError, None, "exited with code 7"),
            (0, "partially correct (0) no", WrongAnswer, Some(0.0), "scored 0 of 100: no"),
            (3, "partially correct (3)", WrongAnswer, Some(0.03), "scored 3 of 100"),
            (90, "partially correct (40)", WrongAnswer, Some(0.4), "scored 40 of 100"),
            (1, "wrong answer got\npartially correct (100)", WrongAnswer, None, "got"),
            (42, "", JudgeError, None, "exited with code 42"),
            (9, "", JudgeError, None, "exited with code 9"),
        ] {
            let ruling = ruling(code, stderr, None);
            assert_eq!((ruling.verdict, ruling.credit), (verdict, credit), "{stderr}");
            assert!(ruling.message.starts_with(message), "{ruling:?}");
        }
        assert_eq!(ruling(7, "points 2.5", Some(10.0)).credit, Some(0.25));
    }
}
