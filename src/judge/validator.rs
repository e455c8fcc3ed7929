//! Asking the problem's validators about an input.
