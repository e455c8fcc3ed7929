//! From the text of a description to its model.

mod formulas;
mod grammar;
mod rules;
mod syntax;

use std::collections::HashMap;
use std::ops::Range;

use super::expression::{Expression, FieldId};
use super::interval::Interval;
use super::mistake::Flaw;
use super::model::{Field, FieldKind, Model, RowItem, Rules, Statement};
use syntax::{Clause, Domain, Extent, RowPart};

const LONGEST_TEXT: usize = 8192;
/// A list or a repetition takes two more, for its length and its position.
const MOST_FIELDS: usize = 300;

pub fn parse(text: &str) -> Result<Model, Flaw> {
    if text.len() > LONGEST_TEXT {
        return Err(Flaw::new(LONGEST_TEXT, "a description may have at most 8192 bytes"));
    }
    let clauses = grammar::parse(text)?;
    let mut resolver = Resolver { text, ..Resolver::default() };
    let statements = resolver.clauses(&clauses)?;
    Ok(Model { statements, ..resolver.model })
}

#[derive(Default)]
struct Resolver<'a> {
    text: &'a str,
    model: Model,
    scope: Scope,
    /// The scope as it was just after each field.
    scopes: Vec<Scope>,
    /// For each line, the fields of each of its alternatives.
    lines: Vec<Vec<Range<FieldId>>>,
    domains: HashMap<&'a str, Domain<'a>>,
}

#[derive(Default, Clone)]
struct Scope {
    /// The fields that have one value here.
    visible: Vec<FieldId>,
    loops: Vec<FieldId>,
    alternative: Option<FieldId>,
}

impl<'a> Resolver<'a> {
    fn place(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn flaw<T>(&self, slice: &str, cause: impl Into<String>) -> Result<T, Flaw> {
        Err(Flaw::new(self.place(slice), cause))
    }

    fn clauses(&mut self, clauses: &[Clause<'a>]) -> Result<Vec<Statement>, Flaw> {
        let mut statements = Vec::new();
        for clause in clauses {
            let count = match clause {
                Clause::Rows { count, .. } | Clause::Group { count, .. } => count.as_ref(),
                Clause::Where(..) => None,
            };
            let length = count.map(|count| self.open("the number of rows", count)).transpose()?;
            let body = match clause {
                Clause::Rows { rows, rules, .. } => {
                    let rows = self.alternatives(rows)?;
                    self.apply_rules(rules, &rows, length)?;
                    vec![Statement::Row(rows)]
                }
                Clause::Group { clauses, .. } => self.clauses(clauses)?,
                Clause::Where(first, more) => self.conditions(first, more)?,
            };
            match length {
                Some(length) => {
                    self.close(length);
                    statements.push(Statement::Repeat(length, body));
                }
                None => statements.extend(body),
            }
        }
        Ok(statements)
    }

    /// Begins a repetition, and gives its length.
    fn open(&mut self, name: &str, count: &Extent<'a>) -> Result<FieldId, Flaw> {
        let at = count[0].text;
        let length = self.add_ranged(name, at, FieldKind::Length, count)?;
        if self.model.fields[length].places > 0 {
            return self.flaw(at, "a count must be a whole number");
        }
        self.scope.loops.push(length);
        let bounds = [Expression::Constant(1), Expression::Field(length)];
        self.add("i", at, FieldKind::Position, bounds)?;
        Ok(length)
    }

    fn close(&mut self, length: FieldId) {
        self.scope.loops.pop();
        self.scope.visible.retain(|&id| id <= length);
    }

    fn alternatives(&mut self, rows: &[Vec<RowPart<'a>>]) -> Result<Vec<Vec<RowItem>>, Flaw> {
        let (mut resolved, mut spans) = (Vec::new(), Vec::new());
        self.lines.push(Vec::new());
        for row in rows {
            let (first, outer) = (self.model.fields.len(), self.scope.clone());
            self.scope.alternative = (rows.len() > 1).then_some(first);
            let mut items = Vec::new();
            for part in row {
                self.part(part, &mut items)?;
            }
            if rows.len() > 1 {
                self.scope = outer;
            }
            resolved.push(items);
            spans.push(first..self.model.fields.len());
        }
        self.lines.pop();
        self.lines.push(spans);
        Ok(resolved)
    }

    fn part(&mut self, part: &RowPart<'a>, items: &mut Vec<RowItem>) -> Result<(), Flaw> {
        let (names, count, domain) = match part {
            RowPart::Names { names, count, domain } => (names, count, domain),
            RowPart::Literal(text) => {
                items.push(RowItem::Literal((*text).to_owned()));
                return Ok(());
            }
        };
        for &name in names {
            let Some(domain) = domain.as_ref().or(self.domains.get(name)).cloned() else {
                let rule = grammar::RULES.iter().find(|rule| strsim::osa_distance(rule, name) <= 2);
                return match rule.filter(|_| name.len() > 3) {
                    Some(rule) => {
                        self.flaw(name, format!("is this meant to be the rule `{rule}`?"))
                    }
                    None => self.flaw(name, format!("{name} needs a range, as in {name}:1..100")),
                };
            };
            let list = count.as_ref().map(|count| self.open(&format!("len({name})"), count));
            let list = list.transpose()?;
            let id = match &domain {
                Domain::Numbers(range) => self.add_ranged(name, name, FieldKind::Number, range)?,
                Domain::Letters(typed) => {
                    let letters = self.letters(typed)?;
                    let bounds = [0, letters.len() as i128 - 1].map(Expression::Constant);
                    let id = self.add(name, name, FieldKind::Letter(letters), bounds)?;
                    self.model.fields[id].typed[0] = (*typed).to_owned();
                    id
                }
            };
            self.model.fields[id].list = list;
            list.into_iter().for_each(|length| self.close(length));
            self.domains.insert(name, domain);
            items.push(RowItem::Field(id));
        }
        Ok(())
    }

    fn letters(&self, typed: &'a str) -> Result<Vec<u8>, Flaw> {
        let (mut letters, mut rest) = (Vec::new(), typed);
        while !rest.is_empty() {
            let (first, last, used) = match *rest.as_bytes() {
                [first, b'-', last, ..] => (first, last, 3),
                _ => (rest.as_bytes()[0], rest.as_bytes()[0], 1),
            };
            if first > last {
                return self.flaw(rest, "this range runs backwards. For a `-` itself, put it last");
            }
            let new: Vec<u8> = (first..=last).filter(|letter| !letters.contains(letter)).collect();
            letters.extend(new);
            rest = &rest[used..];
        }
        Ok(letters)
    }

    fn add_ranged(
        &mut self,
        name: &str,
        at: &str,
        kind: FieldKind,
        range: &Extent<'a>,
    ) -> Result<FieldId, Flaw> {
        let (bounds, places) = self.pair([&range[0], &range[1]], &self.scope.clone())?;
        let id = self.add(name, at, kind, bounds)?;
        self.model.fields[id].places = places;
        self.model.fields[id].typed = range.each_ref().map(|bound| bound.text.to_owned());
        Ok(id)
    }

    fn add(
        &mut self,
        name: &str,
        at: &str,
        kind: FieldKind,
        [low, high]: [Expression; 2],
    ) -> Result<FieldId, Flaw> {
        let id = self.model.fields.len();
        if id == MOST_FIELDS {
            return self.flaw(at, "a description may have at most 300 names, a count taking two");
        }
        let floor = if kind == FieldKind::Length { 0 } else { i128::MIN };
        let least = self.model.range(&low).low.max(floor);
        self.model.fields.push(Field {
            name: name.to_owned(),
            at: self.place(at),
            kind,
            range: Interval { low: least, high: self.model.range(&high).high.max(least) },
            low,
            high,
            typed: Default::default(),
            places: 0,
            loops: self.scope.loops.clone(),
            list: None,
            alternative: self.scope.alternative,
            checks: Vec::new(),
            terms: Vec::new(),
            rules: Rules::default(),
        });
        self.scope.visible.push(id);
        self.scopes.push(self.scope.clone());
        Ok(id)
    }
}
