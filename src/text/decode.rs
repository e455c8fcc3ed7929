use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The same text as UTF-8 with LF, no byte order mark and a final newline.
///
/// Bytes in no encoding that we can tell stay as they are, since a case may hold them on purpose.
pub fn clean(raw: &[u8]) -> Cow<'_, [u8]> {
    if is_clean(raw) {
        return Cow::Borrowed(raw);
    }
    let decoded: Cow<'_, [u8]> = match unicode_form(raw) {
        Some((encoding, mark)) if encoding != UTF_8 => {
            let (text, _) = encoding.decode_without_bom_handling(&raw[mark..]);
            text.into_owned().into_bytes().into()
        }
        Some((_, mark)) => raw[mark..].into(),
        None => raw.into(),
    };
    // A lone CR ends a line only in a file that has no LF at all, as old Macs saved them.
    let has_line_feeds = decoded.contains(&b'\n');
    let mut text = Vec::with_capacity(decoded.len() + 1);
    for &byte in decoded.iter() {
        if byte == b'\n' {
            while text.pop_if(|last| *last == b'\r').is_some() {}
        }
        let ends_line = byte == b'\r' && !has_line_feeds;
        text.push(if ends_line { b'\n' } else { byte });
    }
    while text.pop_if(|last| *last == b'\r').is_some() {}
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    Cow::Owned(text)
}

/// Whether [`clean`] has nothing to change.
pub fn is_clean(raw: &[u8]) -> bool {
    raw.last().is_none_or(|&last| last == b'\n')
        && !is_marked(raw)
        && memchr::memchr(b'\r', raw).is_none()
}

/// Whether it starts with a byte order mark, or is UTF-16 without one.
pub fn is_marked(start: &[u8]) -> bool {
    unicode_form(start).is_some()
}

/// Whether it is UTF-16.
pub fn is_wide(start: &[u8]) -> bool {
    unicode_form(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Text that must be read as characters: UTF-8 if it is valid, else CP949, else Windows-1252.
pub fn decode_name(raw: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(raw) {
        return text.into();
    }
    EUC_KR
        .decode_without_bom_handling_and_without_replacement(raw)
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(raw).0)
}

/// A whole file, however it was saved, as clean characters.
pub fn decode(raw: &[u8]) -> String {
    decode_name(&clean(raw)).into_owned()
}

/// The encoding that a byte order mark names and the mark's length, or UTF-16 that lacks one.
fn unicode_form(raw: &[u8]) -> Option<(&'static Encoding, usize)> {
    if let Some(marked) = Encoding::for_bom(raw) {
        return Some(marked);
    }
    if raw.is_empty() || !raw.len().is_multiple_of(2) {
        return None;
    }
    let reads_as_text = |low: usize| {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let mut units = raw.chunks_exact(2).take(32);
        units.all(|unit| is_text(unit[low]) && unit[1 - low] == 0)
    };
    let encoding = [UTF_16LE, UTF_16BE][(0..2).find(|&low| reads_as_text(low))?];
    Some((encoding, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_cleans_to_the_same_bytes() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for saved in [
            b"1 2\n3\n".to_vec(),
            b"1 2\r\n3\r\n".to_vec(),
            b"1 2\r\r\n3".to_vec(),
            b"1 2\r3\r".to_vec(),
            b"\xef\xbb\xbf1 2\n3".to_vec(),
            utf16("\u{feff}1 2\r\n3\r\n", u16::to_le_bytes),
            utf16("\u{feff}1 2\n3\n", u16::to_be_bytes),
            utf16("1 2\n3\n", u16::to_le_bytes),
            utf16("1 2\n3\n", u16::to_be_bytes),
        ] {
            assert_eq!(clean(&saved).as_ref(), b"1 2\n3\n", "{saved:?}");
        }
        assert_eq!(clean(b"").as_ref(), b"");
    }

    #[test]
    fn names_fall_back_to_korean_then_western() {
        assert_eq!(decode_name(b"\xb1\xe8"), "김");
        assert_eq!(decode_name(b"Jos\xe9"), "José");
    }
}
