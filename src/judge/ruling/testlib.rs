//! testlib's convention: the exit code gives the verdict, and standard error the message.

use super::{Ruling, number};
use crate::model::Verdict;

const PARTIAL: &str = "partially correct (";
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
    // The checker's own notes may come before its verdict, and the candidate's words after it.
    let rejection = REJECTIONS.iter().filter_map(|words| stderr.find(words)).min();
    let (rejects, before_rejection) = match rejection {
        Some(place) if [1, 2, 4, 5, 8].contains(&code) => (true, &stderr[..place]),
        _ => (false, stderr),
    };
    // `_pc(n)` exits with n, whatever else that code means.
    let partial = before_rejection.match_indices(PARTIAL).find_map(|(place, _)| {
        let (score, said) = stderr[place + PARTIAL.len()..].split_once(')')?;
        let score = number(score)?;
        [0.0, 50.0].contains(&(f64::from(code) - score)).then_some((score, said))
    });
    if let Some((score, said)) = partial {
        return Ruling::scaled(score, scale.unwrap_or(100.0), said);
    }
    match code {
        0 if rejection == Some(0) => {
            Ruling::broken("exited with code 0, which accepts, but said", stderr)
        }
        0 => Ruling::new(Verdict::Accepted, without("ok", stderr)),
        1 | 2 if CRASHES.iter().any(|sign| before_rejection.contains(sign)) => {
            Ruling::broken("crashed", stderr)
        }
        1 | 2 | 8 => Ruling::new(Verdict::WrongAnswer, without(REJECTIONS[0], stderr)),
        4 | 5 if rejects => Ruling::new(Verdict::WrongAnswer, without(REJECTIONS[0], stderr)),
        3 => Ruling::broken("failed", without("FAIL", stderr)),
        7 => match points(stderr) {
            Ok((score, said)) => Ruling::scaled(score, scale.unwrap_or(1.0), said),
            Err(fault) => Ruling::broken(fault, stderr),
        },
        42 | 43 => {
            let fault =
                format!("exited with code {code}; for ICPC's codes, set convention = \"icpc\"");
            Ruling::broken(&fault, "")
        }
        _ => Ruling::broken(&format!("exited with code {code}"), stderr),
    }
}

/// The ruling on a case whose only worth is the points that its checker gives.
pub fn ruling_with_points(code: i32, stderr: &str) -> Ruling {
    match (code, points(stderr)) {
        (7, Ok((points, said))) => {
            Ruling { points: Some(points), ..Ruling::new(Verdict::Accepted, said) }
        }
        (0, _) => Ruling::broken("gave no `points NUMBER`, which this package needs", stderr),
        _ => ruling(code, stderr, None),
    }
}

/// The score of `quitp`, and the rest of its line.
fn points(stderr: &str) -> Result<(f64, &str), &'static str> {
    let stated = |(place, word): (usize, &str)| {
        let rest = stderr[place + word.len()..].lines().next()?.trim();
        let (score, said) = rest.split_once(' ').unwrap_or((rest, ""));
        Some((stderr[..place].ends_with(' '), number(score)?, said))
    };
    let mut found: Vec<_> = stderr.match_indices("points ").filter_map(stated).collect();
    // After a space, the word is likelier to be part of a sentence.
    let all_follow_spaces = found.iter().all(|(follows_space, ..)| *follows_space);
    found.retain(|(follows_space, ..)| *follows_space == all_follow_spaces);
    found.dedup_by_key(|(_, score, _)| *score);
    match found[..] {
        [] => Err("exited with code 7, but gave no `points NUMBER`"),
        [(_, score, said)] => Ok((score, said)),
        _ => Err("exited with code 7, but gave several different `points NUMBER`"),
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
            (0, "n=3partially correct (0) no", WrongAnswer, Some(0.0), "scored 0 of 100: no"),
            (40, "n=3 partially correct (40)", WrongAnswer, Some(0.4), "scored 40 of 100"),
            (1, "n=3 wrong answer got partially correct (1)", WrongAnswer, None, "n=3"),
            (1, "n=3 wrong answer got Exception in thread \"", WrongAnswer, None, "n=3"),
            (4, "n=3 wrong output format", WrongAnswer, None, "n=3"),
            (7, "n=3 points 0.5 close", WrongAnswer, Some(0.5), "scored 0.5 of 1: close"),
            (7, "read points 1 ...points 0.5", WrongAnswer, Some(0.5), "scored 0.5"),
            (7, "points 0.5 got points 1", WrongAnswer, Some(0.5), "scored 0.5"),
            (7, "points 1\npoints 0.5", JudgeError, None, "exited with code 7, but gave several"),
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
