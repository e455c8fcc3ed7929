//! Writes a value as an input has it.

use super::model::{Field, FieldKind};

impl Field {
    #[inline(always)]
    pub fn print(&self, value: i128, out: &mut Vec<u8>) {
        match (&self.kind, i64::try_from(value)) {
            (FieldKind::Letter(letters), _) => out.push(letters[value as usize]),
            (_, Ok(short @ 0..100_000_000)) if self.places == 0 => print_short(short as u64, out),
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

/// Works out all eight digits at once. Copying a number of bytes that varies would take longer.
#[inline]
fn print_short(value: u64, out: &mut Vec<u8>) {
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | ((twos - 10 * tens) << 8);
    let zeros = (digits.trailing_zeros() / 8).min(7);
    out.extend_from_slice(&((digits | u64::from_ne_bytes([b'0'; 8])) >> (8 * zeros)).to_le_bytes());
    out.truncate(out.len() - zeros as usize);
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
