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

/// A place in the list of steps, which changes each time that one is taken. Steps that have just
/// failed to help will mostly fail again, so they wait for the next lap.
#[derive(Default)]
pub struct StepCursor {
    next: usize,
}

impl StepCursor {
    pub fn untried<'a>(&self, steps: &'a [Step]) -> &'a [Step] {
        steps.get(self.next..).unwrap_or_default()
    }

    /// Notes which of the untried steps was taken. Gives `false` once a whole lap has taken none.
    pub fn advance(&mut self, taken: Option<usize>) -> bool {
        let goes_on = taken.is_some() || self.next > 0;
        self.next = taken.map_or(0, |index| self.next + index);
        goes_on
    }
}

/// Gives `whole`, then its half, and so on down to 1.
pub fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(whole), |part| Some(part / 2)).take_while(|&part| part > 0)
}
