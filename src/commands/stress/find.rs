use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::trial::FailedTest;
use crate::blob::Blob;
use crate::commands::save::save_case;
use crate::digest::Digest;
use crate::judge::Test;
use crate::model::{Bytes, CaseResult, Counterexample, Shrinking, ShrinkingEnd};
use crate::problem::Problem;

/// A report holds this much of each text. The saved case is always whole.
const MAX_REPORTED: Bytes = Bytes::kib(64);
const MAX_DRAWN_INPUT: Bytes = Bytes::kib(4);
const MAX_NAMESAKES: usize = 100;

/// What a search found: as a report tells it, and in full.
pub struct Find {
    pub counterexample: Counterexample,
    pub test: Test,
    has_answer: bool,
}

impl Find {
    pub(super) fn new(
        problem: &Problem,
        FailedTest { test, result, output }: FailedTest,
        seed: u64,
        from_bytes: u64,
        end: ShrinkingEnd,
    ) -> Result<Self> {
        let start = |text: &Blob| -> Result<String> {
            Ok(String::from_utf8_lossy(&text.slice(0, MAX_REPORTED.0 as usize)?).into_owned())
        };
        let input = start(&test.input)?;
        let builtin = problem.builtin.filter(|_| test.input.len() <= MAX_DRAWN_INPUT.0);
        // The same input has the same name, so finding it again adds no case.
        let hash = Digest::default().part(test.input.bytes()?).finish();
        let name = format!("{}-{}", result.verdict.code().to_lowercase(), &hash[..6]);
        let counterexample = Counterexample {
            beams: builtin.and_then(|one| one.beams(input.as_bytes()).ok()).unwrap_or_default(),
            input,
            expected: start(&test.answer)?,
            actual: start(&output)?,
            seed,
            result: CaseResult { name, ..result },
            truncated: [&test.input, &test.answer, &output]
                .iter()
                .any(|text| text.len() > MAX_REPORTED.0),
            saved: None,
            shrinking: Shrinking { from_bytes, to_bytes: test.input.len(), end },
        };
        Ok(Self { counterexample, test, has_answer: problem.interactor.is_none() })
    }

    /// Keeps it as a case under `folder`, and never in place of another.
    pub fn save(&mut self, folder: &Path) -> Result<PathBuf> {
        let name = &self.counterexample.result.name;
        let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{name}-{number}"));
        for case in std::iter::once(name.clone()).chain(numbered).map(|name| folder.join(name)) {
            if save_case(&self.test, self.has_answer, &case)? {
                self.counterexample.saved = Some(case.display().to_string());
                return Ok(case);
            }
        }
        bail!("{} has {MAX_NAMESAKES} other cases named {name}; remove some", folder.display())
    }
}
