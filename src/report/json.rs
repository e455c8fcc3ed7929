use std::io::Write;

use anyhow::Result;

use crate::model::Report;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(Defused { out: &mut *out, after_hash: false }, report)?;
    Ok(out.write_all(b"\n")?)
}

/// Spells the second of two hashes as an escape, which is the same JSON, so that a report in a CI
/// log holds no `##[command]`. A hash can only be inside a string.
struct Defused<'a> {
    out: &'a mut dyn Write,
    after_hash: bool,
}

impl Write for Defused<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'#') {
            let is_second = piece == b"#" && self.after_hash;
            self.out.write_all(if is_second { b"\\u0023" } else { piece })?;
            self.after_hash = !is_second && piece.ends_with(b"#");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}
