//! Numbers as short runs of characters that JSON does not escape.
//!
//! A digit has five bits, and the lowest comes first. `templates/js/search-index.js` reads them.

const DIGIT_BITS: u32 = 5;
const BASE: u32 = 1 << DIGIT_BITS;
/// The zero of the digits that end a number.
const LAST_ZERO: u8 = b'(';
/// The zero of the digits that another follows.
const INNER_ZERO: u8 = b'^';

pub const MAX_LENGTH: usize = length(u32::MAX);

/// How many digits `number` has.
pub const fn length(number: u32) -> usize {
    ((number | 1).ilog2() / DIGIT_BITS + 1) as usize
}

pub fn digits(number: u32) -> impl Iterator<Item = u8> {
    let last = length(number) as u32 - 1;
    (0..last + 1).map(move |index| {
        let zero = if index == last { LAST_ZERO } else { INNER_ZERO };
        zero + ((number >> (index * DIGIT_BITS)) % BASE) as u8
    })
}

/// The first number of `encoded`, and what follows it.
pub fn split_first(encoded: &[u8]) -> (u32, &[u8]) {
    let mut number = 0;
    for (index, &digit) in encoded.iter().enumerate() {
        let shift = index as u32 * DIGIT_BITS;
        if digit < INNER_ZERO {
            return (number + (u32::from(digit - LAST_ZERO) << shift), &encoded[index + 1..]);
        }
        number += u32::from(digit - INNER_ZERO) << shift;
    }
    (number, &[])
}

/// How many numbers `encoded` holds.
pub fn count(encoded: &str) -> usize {
    encoded.bytes().filter(|digit| *digit < INNER_ZERO).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_it_was_written() {
        assert_eq!(Vec::from_iter(digits(34)), b"`)");
        for number in [0, 31, 32, 1023, 1024, u32::MAX] {
            let encoded: Vec<u8> = digits(number).chain(digits(7)).collect();
            assert_eq!(split_first(&encoded), (number, &b"/"[..]));
        }
    }
}
