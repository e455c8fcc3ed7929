//! ICPC's convention: exit code 42 or 43, and files in a feedback folder.

use super::{Ruling, number};
use crate::model::Verdict;
use crate::problem::ScoreRule;

pub const ACCEPTED: i32 = 42;
pub const REJECTED: i32 = 43;

#[derive(Default)]
pub struct Feedback {
    /// The messages for judges and for the team, or else standard error.
    pub said: String,
    pub score: Option<String>,
    pub multiplier: Option<String>,
}

/// `scale` is the score that stands for full marks, outside a package.
pub fn ruling(code: i32, feedback: &Feedback, rule: ScoreRule, scale: Option<f64>) -> Ruling {
    let said = &feedback.said;
    match code {
        ACCEPTED => {
            scored(feedback, rule, scale).unwrap_or_else(|fault| Ruling::broken(&fault, said))
        }
        // A score beside a rejection is against the format, but published validators write one.
        REJECTED => Ruling::new(Verdict::WrongAnswer, said),
        _ => Ruling::broken(&format!("exited with code {code}, not 42 or 43"), said),
    }
}

fn scored(feedback: &Feedback, rule: ScoreRule, scale: Option<f64>) -> Result<Ruling, String> {
    let accepted = Ruling::new(Verdict::Accepted, &feedback.said);
    if rule == ScoreRule::Ignored {
        return Ok(accepted);
    }
    let read = |text: &Option<String>, file: &str| {
        let parsed =
            text.as_deref().map(|text| number(text).ok_or(format!("wrote no number in {file}")));
        parsed.transpose()
    };
    let score = read(&feedback.score, "score.txt")?;
    let multiplier = read(&feedback.multiplier, "score_multiplier.txt")?;
    match (rule, score, multiplier) {
        (_, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        (ScoreRule::Required, None, _) => Err("wrote no score.txt".to_owned()),
        (_, None, None) => Ok(accepted),
        (ScoreRule::Forbidden | ScoreRule::Ignored, ..) => {
            Err("wrote a score for a case that takes none".to_owned())
        }
        (_, _, Some(part)) if !(0.0..=1.0).contains(&part) => {
            Err(format!("wrote a multiplier of {part}, outside 0 to 1"))
        }
        (ScoreRule::Scaled, _, Some(part)) => Ok(Ruling::scaled(part, 1.0, &feedback.said)),
        (ScoreRule::Scaled, Some(score), _) => {
            Ok(Ruling::scaled(score, scale.unwrap_or(1.0), &feedback.said))
        }
        (_, _, Some(part)) => Ok(Ruling { credit: Some(part), ..accepted }),
        // A third of 100 can only be written rounded.
        (ScoreRule::AtMost(most), Some(score), _) if !(0.0..=most + 1e-6).contains(&score) => {
            Err(format!("gave {score} points to a case that is worth {most}"))
        }
        (ScoreRule::AtMost(most), Some(score), _) => {
            Ok(Ruling { credit: Some(if score < most { score / most } else { 1.0 }), ..accepted })
        }
        (ScoreRule::Points | ScoreRule::Required, points, _) => Ok(Ruling { points, ..accepted }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ScoreRule::*;
    use Verdict::{Accepted, JudgeError, WrongAnswer};

    #[test]
    fn scores_count_only_where_the_format_allows_them() {
        for (code, rule, score, multiplier, expected) in [
            (42, Forbidden, None, None, (Accepted, None, None)),
            (0, Forbidden, None, None, (JudgeError, None, None)),
            (43, Required, Some("0"), None, (WrongAnswer, None, None)),
            (42, Required, Some("-2.5\n"), None, (Accepted, None, Some(-2.5))),
            (42, Required, None, None, (JudgeError, None, None)),
            (42, Required, Some("nan"), None, (JudgeError, None, None)),
            (42, Forbidden, Some("1"), None, (JudgeError, None, None)),
            (42, Ignored, Some("x"), None, (Accepted, None, None)),
            (42, AtMost(20.0), Some("5"), None, (Accepted, Some(0.25), None)),
            (42, AtMost(20.0), Some("21"), None, (JudgeError, None, None)),
            (42, AtMost(20.0), None, Some("0.5"), (Accepted, Some(0.5), None)),
            (42, AtMost(20.0), None, Some("1.5"), (JudgeError, None, None)),
            (42, AtMost(20.0), Some("5"), Some("0.5"), (JudgeError, None, None)),
            (42, Scaled, None, Some("0.5"), (WrongAnswer, Some(0.5), None)),
        ] {
            let [score, multiplier] =
                [score, multiplier].map(|text: Option<&str>| text.map(Into::into));
            let got =
                ruling(code, &Feedback { said: String::new(), score, multiplier }, rule, None);
            assert_eq!((got.verdict, got.credit, got.points), expected, "{code} {rule:?} {got:?}");
        }
    }
}
