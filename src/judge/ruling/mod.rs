//! What a checker or an interactor meant by the way that it ended.

pub mod icpc;
pub mod testlib;

use crate::model::Verdict;
use crate::text;

const MESSAGE_LINES: usize = 40;
const MESSAGE_WIDTH: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// `AC`, `WA` or `JE`.
    pub verdict: Verdict,
    /// Made visible. It may have several lines, or none.
    pub message: String,
    /// What a student is told in place of `message`, where that is for the teacher.
    pub team_message: Option<String>,
    pub credit: Option<f64>,
    pub points: Option<f64>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl AsRef<[u8]>) -> Self {
        let message = excerpt(message.as_ref());
        Self { verdict, message, team_message: None, credit: None, points: None }
    }

    /// Keeps the ruling's message for the teacher, and tells a student only `said`.
    pub fn telling_student(self, said: &str) -> Self {
        let team_message = Some(excerpt(said.as_bytes())).filter(|said| *said != self.message);
        Self { team_message, ..self }
    }

    /// `fault` goes on from the program's name, as in "exited with code 5".
    pub fn broken(fault: &str, said: impl AsRef<[u8]>) -> Self {
        let said = said.as_ref().trim_ascii();
        // The last line of a traceback names the error.
        let lines = said.split(|&byte| byte == b'\n');
        let mut from_the_end = lines.rev().take(MESSAGE_LINES - 1).collect::<Vec<_>>();
        from_the_end.reverse();
        let separator: &[u8] = if from_the_end.len() == 1 { b": " } else { b"\n" };
        match said.is_empty() {
            true => Self::new(Verdict::JudgeError, fault),
            false => {
                let parts = [fault.as_bytes(), separator, &from_the_end.join(&b'\n')];
                Self::new(Verdict::JudgeError, parts.concat())
            }
        }
    }

    /// Short of the whole, it is a wrong answer that keeps its part.
    fn scaled(score: f64, scale: f64, said: &str) -> Self {
        if !(0.0..=scale).contains(&score) {
            let fault = format!(
                "gave a score of {score}, outside 0 to {scale}; `checker_scale` sets the full mark"
            );
            return Self::broken(&fault, "");
        }
        if score == scale {
            return Self::new(Verdict::Accepted, said);
        }
        let separator = if said.trim().is_empty() { "" } else { ": " };
        let message = format!("scored {score} of {scale}{separator}{}", said.trim());
        Self { credit: Some(score / scale), ..Self::new(Verdict::WrongAnswer, message) }
    }
}

fn excerpt(said: &[u8]) -> String {
    text::excerpt(said.trim_ascii(), MESSAGE_LINES, MESSAGE_WIDTH)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
