//! What a search found, and keeping it as a case.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::trial::{FailedCase, Trial};
use crate::blob::Blob;
use crate::digest::Digest;
use crate::formats::folder::{save_case, save_unanswered};

use crate::model::{Bytes, CaseResult, Counterexample, Shrinking, ShrinkingEnd};
use crate::problem::LoadedCase;

/// A report holds this much of each text. The saved case is always whole.
const MAX_REPORTED: Bytes = Bytes::kib(64);
const MAX_DRAWN_INPUT: Bytes = Bytes::kib(4);
const MAX_NAMESAKES: usize = 100;

/// What a search found: as a report tells it, and in full.
pub struct Find {
    pub counterexample: Counterexample,
    case: LoadedCase,
    lacks_answer: bool,
}

impl Find {
    pub(super) fn new(
        Trial { problem, answers, .. }: &Trial<'_>,
        FailedCase { mut case, result, output }: FailedCase,
        seed: u64,
        from_bytes: u64,
        end: ShrinkingEnd,
    ) -> Result<Self> {
        // What was found beyond the reference solution's reach may have shrunk into it.
        if answers.lacks_answer(&case) && end != ShrinkingEnd::Interrupted {
            case = answers.answered(case.input.clone(), &case.name).unwrap_or(case);
        }
        let start = |text: &Blob| -> Result<String> {
            Ok(String::from_utf8_lossy(&text.slice(0, MAX_REPORTED.0 as usize)?).into_owned())
        };
        let input = start(&case.input)?;
        // The same input has the same name, so finding it again adds no case.
        let hash = Digest::default().part(case.input.bytes()?).finish();
        let name = format!("{}-{}", result.verdict.code().to_lowercase(), &hash[..6]);
        let counterexample = Counterexample {
            beams: if case.input.len() <= MAX_DRAWN_INPUT.0 {
                problem.draw(input.as_bytes())
            } else {
                Vec::new()
            },
            input,
            expected: start(&case.answer)?,
            actual: start(&output)?,
            seed,
            result: CaseResult { name, ..result },
            truncated: [&case.input, &case.answer, &output]
                .iter()
                .any(|text| text.len() > MAX_REPORTED.0),
            saved: None,
            shrinking: Shrinking { from_bytes, to_bytes: case.input.len(), end },
        };
        Ok(Self { counterexample, lacks_answer: answers.lacks_answer(&case), case })
    }

    /// Keeps it as a case under `folder`, and never in place of another.
    pub fn save(&mut self, folder: &Path) -> Result<PathBuf> {
        let name = &self.counterexample.result.name;
        let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{name}-{number}"));
        for case in std::iter::once(name.clone()).chain(numbered).map(|name| folder.join(name)) {
            let (input, answer) = (self.case.input.clone(), self.case.answer.clone());
            let is_saved = match self.lacks_answer {
                true => save_unanswered(input, &case)?,
                false => save_case(input, self.case.rules.needs_answer().then_some(answer), &case)?,
            };
            if is_saved {
                self.counterexample.saved = Some(case.display().to_string());
                return Ok(case);
            }
        }
        bail!("{} has {MAX_NAMESAKES} other cases named {name}; remove some", folder.display())
    }
}
