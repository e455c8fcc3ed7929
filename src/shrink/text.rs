//! Steps for an input whose format is unknown.

use std::ops::Range;
use std::sync::Arc;

use super::table::{TokenTable, integer, parts, token};
use super::{Step, counts, halvings};

/// In a longer text, only so many lines and so many tokens are worked on one by one.
const MOST_SINGLED_OUT: usize = 256;
/// Up to this size, every row of a square is tried with every column.
const LARGEST_FULLY_CUT: usize = 6;

/// Lists the ways to simplify a text: removals that keep a count true, then other removals, then
/// smaller numbers and plainer words.
pub fn text_steps(input: &[u8]) -> Vec<Step> {
    let mut steps = Steps { table: Arc::new(TokenTable::parse(input)), all: Vec::new() };
    steps.remove_counted();
    steps.remove_uncounted();
    steps.lower_numbers();
    steps.simplify_words();
    steps.all
}

struct Steps {
    table: Arc<TokenTable>,
    all: Vec<Step>,
}

impl Steps {
    fn add(&mut self, edit: impl Fn(&mut TokenTable) + Send + Sync + 'static) {
        let table = Arc::clone(&self.table);
        self.all.push(Box::new(move || {
            let mut simpler = TokenTable::clone(&table);
            edit(&mut simpler);
            (simpler != *table).then(|| simpler.text())
        }));
    }

    fn remove_counted(&mut self) {
        let mut cuts = Vec::new();
        for count in counts::guess(&self.table).into_iter().map(Arc::new) {
            let is_crossed = count.has_rows_and_columns() && count.value <= LARGEST_FULLY_CUT;
            for rows in parts(count.value) {
                let fits = |columns: &Range<usize>| {
                    *columns == rows || (is_crossed && columns.len() == rows.len())
                };
                let all_columns = parts(count.value).filter(fits);
                cuts.extend(all_columns.map(|columns| (Arc::clone(&count), rows.clone(), columns)));
            }
        }
        // The bold cuts of every guess come first, so a wrong guess cannot hold up the right one.
        cuts.sort_by_key(|(count, rows, _)| (count.value / rows.len()).ilog2());
        for (count, rows, columns) in cuts {
            self.add(move |table| count.remove(table, rows.clone(), columns.clone()));
        }
    }

    fn remove_uncounted(&mut self) {
        let table = Arc::clone(&self.table);
        for part in parts(table.lines.len()) {
            self.add(move |table| drop(table.lines.drain(part.clone())));
        }
        for (line, tokens) in table.lines.iter().enumerate().take(MOST_SINGLED_OUT) {
            for part in parts(tokens.len()).skip(1) {
                self.add(move |table| drop(table.lines[line].drain(part.clone())));
            }
        }
    }

    fn lower_numbers(&mut self) {
        let numbers: Vec<Option<i64>> = self.table.tokens().map(|token| integer(token)).collect();
        for part in parts(numbers.len()).filter(|part| part.len() > 1) {
            for plain in [0, 1] {
                let part = part.clone();
                self.add(move |table| {
                    let tokens = table.tokens_mut().take(part.end).skip(part.start);
                    let is_larger = |value: i64| !(0..=plain).contains(&value);
                    let larger = tokens.filter(|token| integer(token).is_some_and(is_larger));
                    larger.for_each(|entry| *entry = token(plain));
                });
            }
        }
        let singled_out = &numbers[..numbers.len().min(MOST_SINGLED_OUT)];
        for (index, &number) in singled_out.iter().enumerate() {
            let Some(value) = number else { continue };
            // Equal numbers may have to stay equal, as the names of a graph's vertices do.
            let leads_equals =
                !numbers[..index].contains(&number) && numbers[index + 1..].contains(&number);
            for lower in nearer_zero(value) {
                let lower_up_to = move |most: usize| {
                    move |table: &mut TokenTable| {
                        let tokens = table.tokens_mut().skip(index);
                        let equals = tokens.filter(|token| integer(token) == number);
                        equals.take(most).for_each(|entry| *entry = token(lower));
                    }
                };
                if leads_equals {
                    self.add(lower_up_to(usize::MAX));
                }
                self.add(lower_up_to(1));
            }
        }
    }

    /// Shortens each token that is no number, and fills it with the commonest character of those.
    fn simplify_words(&mut self) {
        let table = Arc::clone(&self.table);
        let is_word = |token: &[u8]| token.is_ascii() && integer(token).is_none();
        let mut tally = [0_usize; 128];
        let characters = table.tokens().filter(|token| is_word(token)).flatten();
        characters.for_each(|&character| tally[usize::from(character)] += 1);
        let commonest = (0..128).rev().max_by_key(|&character: &u8| tally[usize::from(character)]);
        let words = table.tokens().enumerate().filter(|(_, token)| is_word(token));
        for (index, word) in words.take(MOST_SINGLED_OUT) {
            let is_digits = word.iter().all(u8::is_ascii_digit);
            let plain = commonest.filter(|_| !is_digits).unwrap_or(b'0');
            for part in parts(word.len()) {
                let cut = part.clone();
                if cut.len() < word.len() {
                    self.edit_token(index, move |word| drop(word.drain(cut.clone())));
                }
                self.edit_token(index, move |word| word[part.clone()].fill(plain));
            }
        }
    }

    fn edit_token(&mut self, index: usize, edit: impl Fn(&mut Vec<u8>) + Send + Sync + 'static) {
        self.add(move |table| table.tokens_mut().nth(index).into_iter().for_each(&edit));
    }
}

/// Gives 0, 1, and then numbers ever closer to `value`, to find a threshold as by bisection.
fn nearer_zero(value: i64) -> impl Iterator<Item = i64> {
    let size = value.unsigned_abs();
    let closer = halvings(size as usize / 2).map(move |gap| value - value.signum() * gap as i64);
    [0, 1].into_iter().filter(move |plain: &i64| plain.unsigned_abs() < size).chain(closer)
}
