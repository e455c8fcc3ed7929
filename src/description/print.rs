//! Writes a value as an input has it.

use super::model::{Field, FieldKind};

impl Field {
    #[inline]
    pub fn print(&self, value: i128, out: &mut Vec<u8>) {
        match (&self.kind, i64::try_from(value)) {
            (FieldKind::Letter(letters), _) => out.push(letters[value as usize]),
            (_, Ok(digit @ 0..=9)) if self.places == 0 => out.push(b'0' + digit as u8),
            (_, Ok(small)) if self.places == 0 => {
                out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes());
            }
            _ => print_decimal(value, self.places as usize, out),
        }
    }

    pub fn show(&self, value: i128) -> String {
        let mut text = Vec::new();
        self.print(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

fn print_decimal(value: i128, places: usize, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(value.unsigned_abs()) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(value.unsigned_abs()),
    };
    out.extend((value < 0).then_some(b'-'));
    out.resize(out.len() + (places + 1).saturating_sub(digits.len()), b'0');
    out.extend_from_slice(digits.as_bytes());
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
}
