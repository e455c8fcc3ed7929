//! The one way in which each value is written.

use std::cmp::Ordering;

/// Reads a number with exactly so many decimal places, and gives it with its length in bytes.
#[inline(always)]
pub fn number(text: &[u8], places: u32) -> Option<(i128, usize)> {
    let (value, length) = match short_number(text) {
        Some((value, length)) if places == 0 => (value.into(), length),
        _ => any_number(text, places as usize)?,
    };
    matches!(text.get(length), None | Some(b' ' | b'\n' | b'\r')).then_some((value, length))
}

/// Reads up to 15 digits, unless the text is about to end or they begin with a needless zero.
#[inline(always)]
pub fn short_number(text: &[u8]) -> Option<(i64, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let text: &[u8; 17] = text.first_chunk()?;
    let sign = usize::from(text[0] == b'-');
    let (mut size, mut digits) = leading_digits(text[sign..].first_chunk()?);
    if digits == 8 {
        let (lower, more) = leading_digits(text[sign + 8..].first_chunk()?);
        (size, digits) = (size * POWERS.get(more)? + lower, 8 + more);
    }
    let value = if sign == 0 { size as i64 } else { -(size as i64) };
    let length = sign + digits;
    (digits > 0 && (text[sign] != b'0' || length == 1)).then_some((value, length))
}

/// The value of the digits that eight bytes begin with, and how many they are. Unlike a loop, this
/// has no branch for the processor to guess wrong at each number's end.
#[inline]
fn leading_digits(bytes: &[u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let values = u64::from_le_bytes(*bytes) ^ (EACH * b'0' as u64);
    let others = (values | values.wrapping_add(EACH * 6)) & (EACH * 0xf0);
    let count = others.trailing_zeros() / 8;
    let ones = values.unbounded_shl(64 - 8 * count);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours & 0xffff) * 10_000 + (fours >> 32), count as usize)
}

fn any_number(text: &[u8], places: usize) -> Option<(i128, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let point = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    if point == start || (text[start] == b'0' && point > start + 1) {
        return None;
    }
    let fraction = match places {
        0 => &[][..],
        _ => text[point..].strip_prefix(b".")?.get(..places)?,
    };
    let mut digits = text[start..point].iter().chain(fraction).map(|&b| char::from(b).to_digit(10));
    let size: i128 = match point + places {
        ..=18 => digits.try_fold(0_i64, |sum, digit| Some(sum * 10 + i64::from(digit?)))?.into(),
        _ => {
            digits.try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add(digit?.into()))?
        }
    };
    let (value, length) = (if start == 0 { size } else { -size }, point + places + places.min(1));
    (start == 0 || size > 0).then_some((value, length))
}

/// The order of two rows, value by value. `is_word` tells which columns are not numbers.
pub fn compare_rows(a: &[u8], b: &[u8], is_word: &[bool]) -> Ordering {
    let is_gap = |byte: &u8| matches!(byte, b' ' | b'\n');
    let compare = |(column, (a, b)): (usize, (&[u8], &[u8]))| match (a, b) {
        _ if is_word.get(column) != Some(&false) => a.cmp(b),
        ([b'-', ..], [b'-', ..]) => (b.len(), b).cmp(&(a.len(), a)),
        ([b'-', ..], _) => Ordering::Less,
        (_, [b'-', ..]) => Ordering::Greater,
        _ => (a.len(), a).cmp(&(b.len(), b)),
    };
    let mut orders = a.split(is_gap).zip(b.split(is_gap)).enumerate().map(compare);
    orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}

/// What stands at the start of `text`, as a message shows it.
pub fn found(text: &[u8]) -> String {
    const LONGEST: usize = 44;
    match text.first() {
        None => "the end of the input".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b'\r') => "a carriage return (save the file with Unix line endings)".to_owned(),
        Some(b' ') => "an extra space".to_owned(),
        Some(_) => {
            let token = text.split(|byte| b" \r\n".contains(byte)).next().unwrap_or_default();
            let more = if token.len() > LONGEST { "..." } else { "" };
            format!("`{}{more}`", token[..token.len().min(LONGEST)].escape_ascii())
        }
    }
}
