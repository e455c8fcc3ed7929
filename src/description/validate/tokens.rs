//! The one way in which each value is written.

use std::cmp::Ordering;

/// Reads a number with exactly so many decimal places, and gives it with its length in bytes.
#[inline(always)]
pub fn number(text: &[u8], places: u32) -> Option<(i128, usize)> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let (mut small, digits) = text[sign..].first_chunk().map_or((0, 0), leading_digits);
    let mut end = sign + digits;
    while let Some(digit @ 0..=9) = text.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        small = small.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    if end == sign || (text[sign] == b'0' && end > sign + 1) {
        return None;
    }
    let mut size = i128::from(small);
    if places > 0 || end > 19 {
        (size, end) = long_number(text, sign, end, places as usize)?;
    }
    let is_whole_token = matches!(text.get(end), None | Some(b' ' | b'\n' | b'\r'));
    (is_whole_token && (sign == 0 || size > 0))
        .then_some((if sign == 0 { size } else { -size }, end))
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

fn long_number(text: &[u8], start: usize, point: usize, places: usize) -> Option<(i128, usize)> {
    let fraction = match places {
        0 => &[][..],
        _ => text[point..].strip_prefix(b".")?.get(..places)?,
    };
    let mut digits = text[start..point].iter().chain(fraction).map(|&b| char::from(b).to_digit(10));
    let size = match point + places {
        ..=18 => digits.try_fold(0_i64, |sum, digit| Some(sum * 10 + i64::from(digit?)))?.into(),
        _ => {
            digits.try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add(digit?.into()))?
        }
    };
    Some((size, point + places + usize::from(places > 0)))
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
