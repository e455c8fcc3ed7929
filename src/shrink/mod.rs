//! Making a failing input smaller while it still fails.
//!
//! This module knows what to try and in which order. Whether an input is valid, and whether it
//! fails, is for the caller to find out.

mod counts;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use text::text_steps;

/// One way to simplify an input. It gives `None` where it would change nothing, and otherwise an
/// input that is strictly simpler, so that shrinking ends. That input may be invalid.
pub type Step = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;

/// Takes steps until none helps.
///
/// `first_failing` gives the first of some steps whose input still fails: its index among them,
/// and what was found.
pub fn descend<Find, Error>(
    mut best: Find,
    steps_from: impl Fn(&Find) -> Vec<Step>,
    mut first_failing: impl FnMut(&[Step]) -> Result<Option<(usize, Find)>, Error>,
) -> Result<Find, Error> {
    // Steps that have just failed to help will mostly fail again, so they wait for the next lap.
    let mut next = 0;
    loop {
        let steps = steps_from(&best);
        match first_failing(steps.get(next..).unwrap_or_default())? {
            Some((index, simpler)) => (best, next) = (simpler, next + index),
            None if next == 0 => return Ok(best),
            None => next = 0,
        }
    }
}

/// `whole`, then its half, and so on down to 1.
pub fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(whole), |part| Some(part / 2)).take_while(|&part| part > 0)
}
