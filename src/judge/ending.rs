//! Whether a program ended as its case says that it must.

use std::path::Path;

use crate::problem::ExitRule;
use crate::sandbox::{Command, End};

/// Why `end` breaks a rule that the case states, if it does.
pub fn objection(rule: ExitRule, end: End) -> Option<String> {
    let End::Exit(code) = end else { return None };
    let wanted = match rule {
        ExitRule::Code(wanted) if code != i32::from(wanted) => format!("exit code {wanted}"),
        ExitRule::Nonzero if code == 0 => "an exit code other than 0".to_owned(),
        ExitRule::Waits => "it to ask for more input".to_owned(),
        _ => return None,
    };
    Some(format!("expected {wanted}, got exit code {code}"))
}

/// Makes a C program write at once, as on a terminal. One that is stopped while it waits would
/// otherwise take its prompt with it.
pub fn unbuffer(command: &mut Command) {
    const STDBUF: &str = "/usr/bin/stdbuf";
    if !Path::new(STDBUF).exists() {
        return;
    }
    command.words.splice(..0, [STDBUF.into(), "-o0".into()]);
    // The sanitizer refuses to start after another library, unless it is told not to look.
    let is_sanitizer = |one: &[u8]| one.starts_with(b"ASAN_OPTIONS=");
    for setting in command.env.iter_mut().filter(|one| is_sanitizer(one.as_encoded_bytes())) {
        setting.push(":verify_asan_link_order=0");
    }
}
