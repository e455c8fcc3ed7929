//! A case as the files that state it, with its input and answer written out.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::formats::folder::{ANSWER_FILE, INPUT_FILE};
use crate::problem::LoadedCase;

/// Contents by their paths from the folder of cases.
pub type CaseContents = BTreeMap<String, Vec<u8>>;

pub fn of(case: &LoadedCase) -> Result<CaseContents> {
    let answer = case.rules.needs_answer().then_some((ANSWER_FILE, &case.answer));
    let texts = [(INPUT_FILE, &case.input)].into_iter().chain(answer);
    texts.map(|(file, text)| Ok((format!("{}/{file}", case.name), text.bytes()?.into()))).collect()
}
