//! Names that change with anything in a problem that could change a result.

use anyhow::Result;
use serde::Serialize;

use super::{Case, CaseRules, Data, Origin, Part, Problem};
use crate::config::LimitSettings;
use crate::digest::Digest;
use crate::run::Runner;

#[derive(Clone)]
pub struct Fingerprint {
    /// The name that any machine would find.
    pub content: String,
    /// The name that also covers this machine's toolchains.
    pub here: String,
}

impl Problem {
    /// The fingerprint of a case and of all that makes and judges it. Nothing is generated.
    pub fn fingerprint(&self, case: &Case, runner: &Runner<'_>) -> Result<Fingerprint> {
        let mut texts = Digest::default();
        for data in [&case.input].into_iter().chain(&case.answer) {
            if let Data::Generated(recipe) = data {
                texts = texts.settings(recipe);
                continue;
            }
            let blob = data.open()?;
            texts = texts.settings(&blob.len());
            blob.pieces(|piece| {
                texts.extend(piece);
                Ok(())
            })?;
        }
        let generator = match &case.input {
            Data::Generated(recipe) => self.generator_of(recipe).ok(),
            _ => None,
        };
        let generator = generator.as_deref();
        let solver = if case.answer.is_some() { &self.auditor } else { &self.solver }.as_deref();
        let parts = [generator.map(|one| one as &dyn Part), solver.map(|one| one as &dyn Part)];
        Ok(self.join(texts.finish(), &case.rules, parts.into_iter().flatten(), runner))
    }

    /// The fingerprint of all that a stress test uses.
    pub fn fingerprint_of_parts(&self, runner: &Runner<'_>) -> Fingerprint {
        self.join((), &self.rules, self.parts(), runner)
    }

    fn join<'a>(
        &self,
        texts: impl Serialize,
        rules: &'a CaseRules,
        parts: impl Iterator<Item = &'a dyn Part>,
        runner: &Runner<'_>,
    ) -> Fingerprint {
        let encoding = self.encoding.map(|encoding| encoding.0.name());
        // A flag beats the case's own limit even where it only repeats the problem's.
        let flags = (rules.limits != LimitSettings::default()).then_some(self.limits.fixed);
        let mut content = Digest::default().settings(&(texts, rules, encoding, flags));
        let parts = Vec::from_iter(parts);
        for arguments in parts.iter().map(|part| part.arguments()).filter(|all| !all.is_empty()) {
            content = content.settings(&arguments);
        }
        let mut here = content.clone();
        let checkers = rules.checkers().map(|checker| Origin::Program(&checker.helper));
        for origin in checkers.chain(parts.into_iter().map(Part::origin)) {
            let (anywhere, with_toolchain) = match origin {
                Origin::InProcess(name) => (name, name),
                // One that cannot be planned fails every case that needs it, and none is kept.
                Origin::Program(helper) => {
                    helper.plan(runner).map_or(("", ""), |plan| (&plan.content, &plan.fingerprint))
                }
            };
            (content, here) = (content.part(anywhere), here.part(with_toolchain));
        }
        Fingerprint { content: content.finish(), here: here.finish() }
    }
}
