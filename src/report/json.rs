//! JSON, spelt so that it holds no command to a CI system whose log it lands in.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use crate::text::{Medium, break_markers};

pub fn write(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut lines = SafeLines { out, line: Vec::new() };
    serde_json::to_writer_pretty(&mut lines, value)?;
    Ok(lines.write_all(b"\n")?)
}

/// A writer that holds text back until its line ends, since a marker may come in pieces.
struct SafeLines<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Write for SafeLines<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.line.extend_from_slice(bytes);
        if bytes.ends_with(b"\n") {
            let safe = break_markers(&String::from_utf8_lossy(&self.line), Medium::Json);
            self.out.write_all(safe.as_bytes())?;
            self.line.clear();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
