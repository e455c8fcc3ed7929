//! Line ends as every system writes them, made LF.

use std::borrow::Cow;
use std::io::{self, Read, Write};

/// The same bytes with LF, no UTF-8 byte order mark and a final newline.
pub fn clean(raw: &[u8]) -> Cow<'_, [u8]> {
    let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
    if raw.last().is_none_or(|&last| last == b'\n') && !raw.contains(&b'\r') {
        return raw.into();
    }
    let mut lines = LineEnds::new(Vec::with_capacity(raw.len() + 1), raw.contains(&b'\n'));
    lines.push(raw).and_then(|()| lines.finish()).expect("a Vec takes every write").into()
}

/// Writes a text that comes in pieces, with LF and a final newline.
pub struct LineEnds<W> {
    out: W,
    /// A lone CR ends a line only in a text that has no LF at all, as old Macs saved them.
    has_line_feeds: bool,
    /// CRs that are dropped if their line ends next.
    held: u64,
    is_mid_line: bool,
}

impl<W: Write> LineEnds<W> {
    pub fn new(out: W, has_line_feeds: bool) -> Self {
        Self { out, has_line_feeds, held: 0, is_mid_line: false }
    }

    pub fn push(&mut self, piece: &[u8]) -> io::Result<()> {
        let mut start = 0;
        for at in memchr::memchr_iter(b'\r', piece) {
            self.write(&piece[start..at])?;
            if self.has_line_feeds {
                self.held += 1;
            } else {
                self.write(b"\n")?;
            }
            start = at + 1;
        }
        self.write(&piece[start..])
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        let (Some(&first), Some(&last)) = (text.first(), text.last()) else { return Ok(()) };
        let held = std::mem::take(&mut self.held);
        if held > 0 && first != b'\n' {
            io::copy(&mut io::repeat(b'\r').take(held), &mut self.out)?;
        }
        self.is_mid_line = last != b'\n';
        self.out.write_all(text)
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.is_mid_line {
            self.out.write_all(b"\n")?;
        }
        Ok(self.out)
    }
}
