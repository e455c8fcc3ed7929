//! A description as it was typed. Each `&str` is a slice of the text, and so also a place in it.

use crate::description::expression::Operator;

#[derive(Debug, Clone)]
pub enum Clause<'a> {
    Rows {
        count: Option<Extent<'a>>,
        rows: Vec<Vec<RowPart<'a>>>,
        rules: Vec<RuleWord<'a>>,
    },
    Group {
        count: Option<Extent<'a>>,
        clauses: Vec<Clause<'a>>,
    },
    /// `a < b <= c` is the first formula, and then each sign with the next one.
    Where(Formula<'a>, Vec<(&'a str, Formula<'a>)>),
}

#[derive(Debug, Clone)]
pub enum RowPart<'a> {
    Literal(&'a str),
    Names { names: Vec<&'a str>, count: Option<Extent<'a>>, domain: Option<Domain<'a>> },
}

/// A range, or with the same formula twice a single count.
pub type Extent<'a> = [Formula<'a>; 2];

#[derive(Debug, Clone)]
pub enum Domain<'a> {
    Numbers(Extent<'a>),
    Letters(&'a str),
}

#[derive(Debug, Clone)]
pub struct RuleWord<'a> {
    pub word: &'a str,
    /// What follows `once`.
    pub letters: &'a str,
}

#[derive(Debug, Clone)]
pub struct Formula<'a> {
    pub text: &'a str,
    pub form: Form<'a>,
}

#[derive(Debug, Clone)]
pub enum Form<'a> {
    Number(&'a str),
    /// A name, or `len(name)`.
    Name(&'a str),
    Binary(Operator, Box<[Formula<'a>; 2]>),
    /// `sum`, `min` or `max` over every value of the formula.
    Total(Operator, Box<Formula<'a>>),
}

impl<'a> Formula<'a> {
    /// The names that are not inside a total.
    pub fn names(&self) -> Vec<&'a str> {
        match &self.form {
            Form::Name(name) => vec![name],
            Form::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
            Form::Number(_) | Form::Total(..) => Vec::new(),
        }
    }

    pub fn has_total(&self) -> bool {
        match &self.form {
            Form::Binary(_, sides) => sides.iter().any(Self::has_total),
            form => matches!(form, Form::Total(..)),
        }
    }
}
