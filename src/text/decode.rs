//! The one place where bytes become text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::Deserialize;

/// The value of `--encoding`, or of the key `encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Encoding(pub &'static encoding_rs::Encoding);

/// Names that Windows and Python use, and the web's list lacks.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("cp949", "euc-kr"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp950", "big5"),
    ("cp874", "windows-874"),
    ("latin-1", "latin1"),
];

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let other = OTHER_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        let label = other.map_or(name, |(_, label)| label);
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Self).ok_or("expected an encoding, such as utf-8, windows-1252 or euc-kr")
    }
}

impl TryFrom<String> for Encoding {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name().to_lowercase())
    }
}

impl Encoding {
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// Whether this is UTF-16 and `raw` has its NULs, which are valid UTF-8 as well.
    pub fn is_shown_by(self, raw: &[u8]) -> bool {
        !self.0.is_ascii_compatible() && raw.contains(&0)
    }

    /// The detector's best reading of `raw`. The more text it is given, the surer it is.
    pub fn guess(raw: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(raw, true);
        Self(detector.guess(None, Utf8Detection::Allow))
    }
}

/// Text by its byte order mark, else in the `stated` encoding, else in the likeliest one.
///
/// UTF-8 stays UTF-8 whatever is stated, since one class hands in both.
pub fn decode(raw: &[u8], stated: Option<Encoding>) -> Cow<'_, str> {
    let encoding = match stated {
        Some(stated) if stated.is_shown_by(raw) => stated,
        _ if str::from_utf8(raw).is_ok() => Encoding::UTF_8,
        Some(stated) => stated,
        None => Encoding::guess(raw),
    };
    encoding.0.decode(raw).0
}

/// A whole file as [`decode`] reads it, with LF and a final newline.
pub fn decode_file(raw: &[u8], stated: Option<Encoding>) -> String {
    String::from_utf8_lossy(&super::clean(decode(raw, stated).as_bytes())).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_detector_tells_western_from_korean() {
        assert_eq!(decode(b"print('Gr\xf6\xdfe')", None), "print('Größe')");
        assert_eq!(decode(b"\xc1ngel Ruiz", None), "Ángel Ruiz");
        assert_eq!(decode(b"\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4", None), "안녕하세요");
    }

    #[test]
    fn a_stated_encoding_beats_the_detector_but_not_utf8_or_a_mark() {
        assert_eq!(decode(b"\xb1\xe8", "CP949".parse().ok()), "김");
        assert_eq!(decode(b"a\0b\0", "utf-16le".parse().ok()), "ab");
        for name in ["euc-kr", "windows-1252", "utf-16le"] {
            for saved in ["김".as_bytes(), "\u{feff}김".as_bytes(), b"\xfe\xff\xae\x40"] {
                assert_eq!(decode(saved, name.parse().ok()), "김", "{name}");
            }
        }
    }
}
