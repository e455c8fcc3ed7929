//! Writes a value as an input has it.

use super::model::{Field, FieldKind};

impl Field {
    #[inline(always)]
    pub fn print(&self, value: i128, out: &mut Vec<u8>) {
        match (&self.kind, i64::try_from(value)) {
            (FieldKind::Letter(letters), _) => out.push(letters[value as usize]),
            (_, Ok(whole)) if self.places == 0 => print_whole(whole, out),
            _ => print_decimal(value, self.places as usize, out),
        }
    }

    pub fn show(&self, value: i128) -> String {
        let mut text = Vec::new();
        self.print(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// Copying a number of bytes that varies would take longer than writing eight and dropping some.
#[inline(always)]
pub fn print_whole(value: i64, out: &mut Vec<u8>) {
    const EIGHT: u64 = 100_000_000;
    const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
    let size = value.unsigned_abs();
    if size >= EIGHT * EIGHT {
        return print_decimal(value.into(), 0, out);
    } else if value < 0 {
        out.push(b'-');
    }
    let first = eight_digits(if size < EIGHT { size } else { size / EIGHT } as u32);
    let zeros = (first | 1 << 56).trailing_zeros() as usize / 8;
    out.extend_from_slice(&((first | ZEROS) >> (8 * zeros)).to_le_bytes());
    out.truncate(out.len() - zeros);
    if size >= EIGHT {
        out.extend_from_slice(&(eight_digits((size % EIGHT) as u32) | ZEROS).to_le_bytes());
    }
}

/// A digit in each byte, the first in the lowest.
#[inline(always)]
fn eight_digits(value: u32) -> u64 {
    static FOUR_DIGITS: [u32; 10_000] = {
        let (mut table, mut number) = ([0; 10_000], 1);
        while number < table.len() {
            table[number] = table[number / 10] >> 8 | (number as u32 % 10) << 24;
            number += 1;
        }
        table
    };
    let four = |part: u32| u64::from(FOUR_DIGITS[part as usize]);
    four(value / 10_000) | four(value % 10_000) << 32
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
