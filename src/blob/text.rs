//! A case as a candidate gets it, made a piece at a time however long its lines are.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use encoding_rs::{DecoderResult, UTF_8};

use super::{Blob, CHUNK, Spool};
use crate::text::{Encoding, LineEnds};

impl Blob {
    /// Whether the blob's start shows no byte order mark and no other line ending.
    pub fn starts_clean(&self) -> io::Result<bool> {
        let start = self.slice(0, CHUNK)?;
        Ok(encoding_rs::Encoding::for_bom(&start).is_none() && !start.contains(&b'\r'))
    }

    /// The blob as UTF-8 with LF and a final newline. It may be binary, so nothing is guessed:
    /// only a byte order mark or [`Self::decoded`] changes its encoding.
    pub fn cleaned(self) -> io::Result<Self> {
        let text = self.decoded(None)?;
        let (mut has_returns, mut has_line_feeds) = (false, false);
        text.pieces(|piece| {
            has_returns = has_returns || memchr::memchr(b'\r', piece).is_some();
            has_line_feeds = has_line_feeds || memchr::memchr(b'\n', piece).is_some();
            Ok(())
        })?;
        if !has_returns && (text.is_empty() || *text.slice(text.len() - 1, 1)? == *b"\n") {
            return Ok(text);
        }
        if !has_returns && matches!(text, Self::File(..)) {
            return Ok(Self::Joined(Arc::new((text.len(), text, "\n".into()))));
        }
        let mut lines = LineEnds::new(BufWriter::new(Spool::default()), has_line_feeds);
        text.pieces(|piece| lines.push(piece))?;
        Ok(lines.finish()?.into_inner()?.finish())
    }

    /// The blob as UTF-8, by its byte order mark or else from `stated`. UTF-8 stays as it is.
    pub fn decoded(self, stated: Option<Encoding>) -> io::Result<Self> {
        let marked = encoding_rs::Encoding::for_bom(&self.slice(0, 3)?);
        let encoding = match (marked, stated) {
            (Some((encoding, mark)), _) if encoding == UTF_8 => {
                let mut rest = Spool::default();
                io::copy(&mut self.buffered(mark as u64), &mut rest)?;
                return Ok(rest.finish());
            }
            (Some((encoding, _)), _) => Encoding(encoding),
            (None, Some(stated))
                if stated != Encoding::UTF_8 && !self.is_utf8_rather_than(stated)? =>
            {
                stated
            }
            (None, _) => return Ok(self),
        };
        let mut text = Spool::default();
        if !self.decode_each(encoding, |piece| text.write_all(piece))? {
            return Err(io::Error::other(format!(
                "it is neither UTF-8 nor {encoding}; if it is binary, set encoding = \"utf-8\" \
                 for this problem, which leaves its cases as they are"
            )));
        }
        Ok(text.finish())
    }

    fn is_utf8_rather_than(&self, stated: Encoding) -> io::Result<bool> {
        let mut is_stated = false;
        let is_valid = self.decode_each(Encoding::UTF_8, |piece| {
            is_stated = is_stated || stated.is_shown_by(piece);
            Ok(())
        })?;
        Ok(is_valid && !is_stated)
    }

    /// Gives the text to `each` in pieces, and says whether all of it was valid in `encoding`.
    fn decode_each(
        &self,
        encoding: Encoding,
        mut each: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<bool> {
        let (mut decoder, mut offset) = (encoding.0.new_decoder_with_bom_removal(), 0);
        let mut text = vec![0; 3 * CHUNK.min(self.len() as usize) + 16];
        loop {
            let piece = self.slice(offset, CHUNK)?;
            let is_last = offset + piece.len() as u64 == self.len();
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(&piece, &mut text, is_last);
            each(&text[..written])?;
            offset += read as u64;
            match result {
                DecoderResult::Malformed(..) => return Ok(false),
                DecoderResult::InputEmpty if is_last => return Ok(true),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(saved: &[u8], stated: &str) -> Vec<u8> {
        let blob = Blob::from(saved).on_disk().unwrap().decoded(stated.parse().ok()).unwrap();
        blob.cleaned().unwrap().bytes().unwrap().into_owned()
    }

    #[test]
    fn every_saved_form_cleans_to_the_same_bytes_across_pieces() {
        // Seven bytes a line in EUC-KR, so that pieces end inside a letter and inside a CRLF.
        let text = "김 12\n".repeat(CHUNK);
        let crlf = text.replace('\n', "\r\n");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for (index, (saved, stated)) in [
            (text.clone().into_bytes(), "euc-kr"),
            (text.trim_end().into(), ""),
            (text.replace('\n', "\r\r\n").into(), ""),
            (text.replace('\n', "\r").into(), ""),
            (format!("\u{feff}{crlf}").into(), "euc-kr"),
            (encoding_rs::EUC_KR.encode(&crlf).0.into(), "euc-kr"),
            (utf16(&format!("\u{feff}{crlf}"), u16::to_be_bytes), ""),
            (utf16(&text, u16::to_le_bytes), "utf-16le"),
        ]
        .into_iter()
        .enumerate()
        {
            assert!(cleaned(&saved, stated) == text.as_bytes(), "form {index}");
        }
    }

    #[test]
    fn binary_bytes_are_not_guessed_at() {
        for bytes in [&b""[..], b"a\0b\0\n", b"\xb1\xe8\ra\n"] {
            assert_eq!(cleaned(bytes, ""), bytes);
            assert_eq!(cleaned(bytes, "utf-8"), bytes);
        }
        assert!(Blob::from(b"\xff\0").decoded("euc-kr".parse().ok()).is_err());
    }
}
