//! Reads an input in one pass, and refuses all that its description does not allow.

pub mod graph;
mod list;
mod plain;
mod repeat;
mod row;
pub mod tokens;

use super::document::{Document, Sequence, TokenKind};
use super::expression::{Condition, FieldId, Values};
use super::model::{Model, Statement};
pub use repeat::word_columns;

/// Why an input is not valid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line}{}: {cause}", value.as_ref().map_or(String::new(), |value| format!(", {value}")))]
pub struct Violation {
    pub line: usize,
    /// The value at fault, as in `A[3]`.
    pub value: Option<String>,
    pub cause: String,
    /// How many bytes were read. Of several readings, the one that got furthest is reported.
    reach: usize,
}

type Checked<T = ()> = Result<T, Box<Violation>>;

/// What is learnt from a valid input.
#[derive(Default)]
pub struct Observations {
    /// For each field, whether it was at its least, and whether at its greatest.
    pub reached: Vec<[bool; 2]>,
    /// The places in the description of the conditions on totals that were met exactly.
    pub exhausted: Vec<usize>,
    pub document: Option<Document>,
}

pub fn read(
    model: &Model,
    input: &[u8],
    document: Option<Document>,
) -> Result<Observations, Violation> {
    let observed = Observations {
        reached: vec![[false; 2]; model.fields.len()],
        document,
        ..Observations::default()
    };
    let mut reader = InputReader {
        model,
        input,
        at: 0,
        line: 1,
        is_inside_line: false,
        values: model.start(),
        observed,
        once: &[],
        once_seen: 0,
        letter_indexes: vec![Vec::new(); model.fields.len()],
        abandoned: None,
    };
    let result = reader.statements(&model.statements, true).and_then(|()| match reader.rest() {
        [] => Ok(()),
        [b'\n', ..] => reader.refuse("expected the end of the input, but found an empty line"),
        _ => reader.expected("the end of the input", None),
    });
    match (result, reader.abandoned) {
        (Ok(()), _) => Ok(reader.observed),
        (Err(last), Some(earlier)) if earlier.reach >= last.reach => Err(*earlier),
        (Err(last), _) => Err(*last),
    }
}

struct InputReader<'a> {
    model: &'a Model,
    input: &'a [u8],
    at: usize,
    line: usize,
    is_inside_line: bool,
    values: Values,
    observed: Observations,
    /// The letters that must come once in the rows at hand, and a bit for each that has.
    once: &'a [u8],
    once_seen: u128,
    /// For each field of letters that was met, the index of each byte among them.
    letter_indexes: Vec<Vec<u8>>,
    /// Why a repetition with no printed count was taken to have ended.
    abandoned: Option<Box<Violation>>,
}

impl<'a> InputReader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    #[cold]
    fn blame<T>(&self, id: Option<FieldId>, cause: String) -> Checked<T> {
        let value = id.map(|id| &self.model.fields[id]).map(|field| match field.list {
            Some(length) => format!("{}[{}]", field.name, self.values.fields[length + 1]),
            None => field.name.clone(),
        });
        Err(Box::new(Violation { line: self.line, value, cause, reach: self.at }))
    }

    fn refuse<T>(&self, cause: impl Into<String>) -> Checked<T> {
        self.blame(None, cause.into())
    }

    /// Refuses a line that has been read to its end.
    fn refuse_line<T>(&self, line: usize, cause: String) -> Checked<T> {
        Err(Box::new(Violation { line: line.max(1), value: None, cause, reach: self.at }))
    }

    fn expected<T>(&self, what: &str, id: Option<FieldId>) -> Checked<T> {
        self.blame(id, format!("expected {what}, but found {}", tokens::found(self.rest())))
    }

    fn broken(&self, condition: &Condition) -> String {
        let [left, right] = condition.sides.each_ref().map(|side| side.value(&self.values));
        let is_whole = self.model.fields.iter().all(|field| field.places == 0);
        let is_turned = condition.text.contains('>');
        let (left, right) = if is_turned { (right, left) } else { (left, right) };
        match is_whole && !condition.text.contains('.') {
            true => format!("{} does not hold: the sides are {left} and {right}", condition.text),
            false => format!("{} does not hold", condition.text),
        }
    }

    #[inline]
    fn record(&mut self, kind: TokenKind, value: i128) {
        if let Some(document) = &mut self.observed.document {
            document.tokens.push(kind);
            document.values.push(value);
        }
    }

    fn record_run(&mut self, length: FieldId) -> usize {
        let Some(document) = &mut self.observed.document else { return 0 };
        document.runs.push(Sequence { length, starts: vec![document.tokens.len() as u32] });
        document.runs.len() - 1
    }

    #[inline]
    fn record_turn(&mut self, run: usize) {
        if let Some(document) = &mut self.observed.document {
            document.runs[run].starts.push(document.tokens.len() as u32);
        }
    }

    /// Reads on, or where that fails leaves everything as it was.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let place = (self.at, self.line, self.once, self.once_seen);
        let (totals, reached) = (self.values.totals.clone(), self.observed.reached.clone());
        let recorded = self.observed.document.as_ref().map(|d| (d.tokens.len(), d.runs.len()));
        read(self).inspect_err(|_| {
            (self.at, self.line, self.once, self.once_seen) = place;
            (self.values.totals, self.observed.reached) = (totals, reached);
            self.is_inside_line = false;
            if let Some((document, (tokens, runs))) = self.observed.document.as_mut().zip(recorded)
            {
                document.tokens.truncate(tokens);
                document.values.truncate(tokens);
                document.runs.truncate(runs);
            }
        })
    }

    fn statements(&mut self, statements: &'a [Statement], is_outermost: bool) -> Checked {
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Row(alternatives) => self.any_row(alternatives)?,
                Statement::Repeat(length, body) => {
                    let later = if is_outermost { &statements[index..] } else { &[] };
                    let kept = later.iter().filter(|s| matches!(s, Statement::Row(_))).count();
                    self.repeat(*length, body, kept)?;
                }
                Statement::Check(check) if !check.holds(&self.values) => {
                    return self.refuse_line(self.line - 1, self.broken(check));
                }
                Statement::Check(check) => {
                    let is_exact =
                        check.sides[0].value(&self.values) == check.sides[1].value(&self.values);
                    if is_exact && !self.observed.exhausted.contains(&check.at) {
                        self.observed.exhausted.push(check.at);
                    }
                }
            }
        }
        Ok(())
    }
}
