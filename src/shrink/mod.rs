//! Making a failing input smaller while it still fails.

/// One way to simplify an input. It gives `None` where it would change nothing, and otherwise an
/// input that is strictly simpler, so that shrinking ends. That input may be invalid.
pub type Step = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;

/// `whole`, then its half, and so on down to 1.
pub fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(whole), |part| Some(part / 2)).take_while(|&part| part > 0)
}
