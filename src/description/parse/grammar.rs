//! From text to syntax. Once a construct has begun, a failure is final and says what was expected.

use winnow::ascii::{digit1, space0, space1};
use winnow::combinator::{
    alt, cut_err, delimited, eof, fail, not, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::syntax::{Clause, Domain, Extent, Form, Formula, RowPart, RuleWord};
use crate::description::expression::Operator;
use crate::description::mistake::Flaw;

type Refusal = ErrMode<ContextError<&'static str>>;
type Parsed<T> = Result<T, Refusal>;

pub const RULES: [&str; 9] =
    ["distinct", "sorted", "increasing", "tree", "dag", "simple", "connected", "directed", "once"];
const DEEPEST_GROUP: usize = 8;
const DEEPEST_FORMULA: usize = 16;
const LONGEST_FORMULA: usize = 200;

pub fn parse(text: &str) -> Result<Vec<Clause<'_>>, Flaw> {
    let mut rest = text.trim_start_matches('\u{feff}');
    let whole = terminated(|rest: &mut _| clauses(rest, 0), need(eof, "this `)` closes nothing"))
        .parse_next(&mut rest);
    whole.map_err(|refusal| {
        let cause = refusal.into_inner().ok().and_then(|error| error.context().next().copied());
        Flaw::new(text.len() - rest.len(), cause.unwrap_or("this was not expected here"))
    })
}

fn need<'a, T>(
    parser: impl Parser<&'a str, T, Refusal>,
    cause: &'static str,
) -> impl Parser<&'a str, T, Refusal> {
    cut_err(parser).context(cause)
}

fn sees<'a, T>(rest: &mut &'a str, parser: impl Parser<&'a str, T, Refusal>) -> bool {
    matches!(opt(parser).parse_next(rest), Ok(Some(_)))
}

/// Blank space of any kind, and comments.
fn gap(rest: &mut &str) -> Parsed<()> {
    let blank = take_while(1.., [' ', '\t', '\r', '\n']).void();
    repeat(0.., alt((blank, ('#', take_till(0.., '\n')).void()))).parse_next(rest)
}

fn clauses<'a>(rest: &mut &'a str, depth: usize) -> Parsed<Vec<Clause<'a>>> {
    let mut all = Vec::new();
    gap(rest)?;
    while all.is_empty() || !(rest.is_empty() || rest.starts_with(')')) {
        all.push(clause(rest, depth)?);
        let end = peek(alt((one_of([';', '\r', '\n', '#', ')']).void(), eof.void())));
        let cause = match rest.trim_start().starts_with(['<', '>', '=']) {
            true => "a range is written as N:1..100, and a condition begins with `where`",
            false => "expected a name, a rule, `|` or `;`. An expression has no spaces in it",
        };
        (space0, need(end, cause), gap, repeat::<_, _, (), _, _>(0.., (';', gap)))
            .parse_next(rest)?;
    }
    Ok(all)
}

fn clause<'a>(rest: &mut &'a str, depth: usize) -> Parsed<Clause<'a>> {
    if sees(rest, keyword("where")) {
        let side = |rest: &mut &'a str| delimited(space0, formula(true), space0).parse_next(rest);
        let sign = || alt(("<=", ">=", "==", "!=", "<", ">"));
        let cause = "expected one of < <= == != >= >";
        let (first, more) = (side, need(repeat(1.., (sign(), side)), cause)).parse_next(rest)?;
        return Ok(Clause::Where(first, more));
    }
    // Only the word `times` tells a count from the start of a row or a group.
    let mut ahead = *rest;
    let count = (extent, space1, keyword("times"), gap).parse_next(&mut ahead).ok();
    let count = count.inspect(|_| *rest = ahead).map(|(count, ..)| count);
    if rest.starts_with('(') {
        if depth == DEEPEST_GROUP {
            return need(fail, "groups may be at most 8 deep").parse_next(rest);
        }
        let inside = |rest: &mut _| clauses(rest, depth + 1);
        let clauses = delimited('(', inside, need(')', "expected `)`")).parse_next(rest)?;
        let end = not((space1, rule));
        need(end, "a rule follows a row, so put it inside the brackets").parse_next(rest)?;
        return Ok(Clause::Group { count, clauses });
    }
    let row = separated(1.., part, space1).map(|parts: Vec<_>| parts);
    let row = need(row, "expected a row, such as `N:1..100`");
    let rows = separated(1.., row, (gap, '|', gap)).parse_next(rest)?;
    let rules = repeat(0.., preceded(space1, rule)).parse_next(rest)?;
    let stray = not((space1, keyword("times")));
    need(stray, "`times` follows one count with no spaces in it, at the start of a line")
        .parse_next(rest)?;
    Ok(Clause::Rows { count, rows, rules })
}

fn rule<'a>(rest: &mut &'a str) -> Parsed<RuleWord<'a>> {
    let word = identifier.verify(|word| RULES.contains(word)).parse_next(rest)?;
    let cause = "`once` needs its characters, as in once \"SG\"";
    let letters = match word {
        "once" => preceded(space0, need(quoted, cause)).parse_next(rest)?,
        _ => "",
    };
    Ok(RuleWord { word, letters })
}

fn part<'a>(rest: &mut &'a str) -> Parsed<RowPart<'a>> {
    if let Some(literal) = opt(alt((quoted, (opt('-'), number).take()))).parse_next(rest)? {
        return Ok(RowPart::Literal(literal));
    }
    let mut names = vec![name(rest)?];
    while sees(rest, (',', space0)) {
        names.push(need(name, "expected a name after the comma").parse_next(rest)?);
    }
    let count = opt(delimited('[', extent, need(']', "expected `]`"))).parse_next(rest)?;
    let cause = "expected `..` and the greatest value, with no spaces, as in 1..N-1";
    let range = (formula(false), need("..", cause), formula(false));
    let numbers = range.map(|(low, _, high)| Domain::Numbers([low, high]));
    let domain = alt((quoted.map(Domain::Letters), numbers));
    let domain = opt(preceded((':', space0), domain)).parse_next(rest)?;
    Ok(RowPart::Names { names, count, domain })
}

fn extent<'a>(rest: &mut &'a str) -> Parsed<Extent<'a>> {
    let (low, high) = (formula(false), opt(preceded("..", formula(false)))).parse_next(rest)?;
    Ok([low.clone(), high.unwrap_or(low)])
}

fn quoted<'a>(rest: &mut &'a str) -> Parsed<&'a str> {
    let inside = take_while(1.., (' ', '!', '#'..='~'));
    let inside = need(inside, "expected printable ASCII characters");
    let close = need('"', "expected the closing `\"`, after printable ASCII characters");
    delimited('"', inside, close).parse_next(rest)
}

fn identifier<'a>(rest: &mut &'a str) -> Parsed<&'a str> {
    let more = take_while(0.., ('a'..='z', 'A'..='Z', '0'..='9', '_'));
    (one_of(('a'..='z', 'A'..='Z', '_')), more).take().parse_next(rest)
}

fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, &'a str, Refusal> {
    identifier.verify(move |found: &str| found == word)
}

fn name<'a>(rest: &mut &'a str) -> Parsed<&'a str> {
    let is_free = |word: &str| !RULES.contains(&word) && word != "times" && word != "where";
    identifier.verify(is_free).parse_next(rest)
}

fn number<'a>(rest: &mut &'a str) -> Parsed<&'a str> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['-', '+'])), digit1);
    (digit1, opt(('.', digit1)), opt(exponent)).take().parse_next(rest)
}

fn formula<'a>(spaced: bool) -> impl Parser<&'a str, Formula<'a>, Refusal> {
    move |rest: &mut &'a str| Nesting { depth: 0, spaced }.operations(rest, 0)
}

#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    /// Spaces part the items of a row, but are harmless in a condition and inside brackets.
    spaced: bool,
}

/// Each sign, with how tightly it binds on its left and on its right.
const SIGNS: [(char, Operator, u8, u8); 6] = [
    ('+', Operator::Add, 1, 2),
    ('-', Operator::Subtract, 1, 2),
    ('*', Operator::Multiply, 2, 3),
    ('/', Operator::Divide, 2, 3),
    ('%', Operator::Remainder, 2, 3),
    ('^', Operator::Power, 3, 3),
];

impl Nesting {
    fn operations<'a>(self, rest: &mut &'a str, weakest: u8) -> Parsed<Formula<'a>> {
        if self.depth > DEEPEST_FORMULA {
            return need(fail, "an expression may be at most 16 deep").parse_next(rest);
        }
        let inner = Self { depth: self.depth + 1, ..self };
        let skip = |text: &'a str| if self.spaced { text.trim_start_matches(' ') } else { text };
        *rest = skip(rest);
        let start = *rest;
        let mut form = inner.operand(rest)?;
        loop {
            let left = Formula { text: &start[..start.len() - rest.len()], form };
            if left.text.len() > LONGEST_FORMULA {
                return need(fail, "an expression may have at most 200 characters")
                    .parse_next(rest);
            }
            let next =
                SIGNS.iter().find(|sign| skip(rest).starts_with(sign.0) && sign.2 >= weakest);
            let Some(&(_, operator, _, tightness)) = next else { return Ok(left) };
            *rest = &skip(rest)[1..];
            form = Form::Binary(operator, Box::new([left, inner.operations(rest, tightness)?]));
        }
    }

    fn operand<'a>(self, rest: &mut &'a str) -> Parsed<Form<'a>> {
        let start = *rest;
        let inside = |rest: &mut &'a str| Self { spaced: true, ..self }.operations(rest, 0);
        let close = || (space0, need(')', "expected `)`"));
        if sees(rest, '-') {
            let zero = Formula { text: &start[..0], form: Form::Number("0") };
            return Ok(Form::Binary(
                Operator::Subtract,
                Box::new([zero, self.operations(rest, 3)?]),
            ));
        }
        if sees(rest, '(') {
            return Ok(terminated(inside, close()).parse_next(rest)?.form);
        }
        let functions =
            ("sum(".value(Operator::Add), "min(".value(Operator::Min), "max(".value(Operator::Max));
        if let Some(operator) = opt(alt(functions)).parse_next(rest)? {
            let first = inside(rest)?;
            let most = if operator == Operator::Add { 0 } else { 16 };
            let more: Vec<_> =
                repeat(0..=most, preceded((space0, ','), inside)).parse_next(rest)?;
            close().parse_next(rest)?;
            if more.is_empty() {
                return Ok(Form::Total(operator, Box::new(first)));
            }
            let text = &start[..start.len() - rest.len()];
            let join = |a, b| Formula { text, form: Form::Binary(operator, Box::new([a, b])) };
            return Ok(more.into_iter().fold(first, join).form);
        }
        let length = ("len(", need((name, ')'), "expected a name and `)`")).take();
        let only_known = need(not('('), "the functions are min, max, sum and len");
        let name = alt((length, terminated(name, only_known))).map(Form::Name);
        let cause = "expected a number or a name. An expression has no spaces in it";
        need(alt((number.map(Form::Number), name)), cause).parse_next(rest)
    }
}
