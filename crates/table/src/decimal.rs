//! Short decimal numbers in five bytes, from which both the value and the typed text come back exactly.

use std::fmt;

/// `digits / 10^places`. Both parts are exact in an `f64`, so one division rounds as `str::parse` does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub digits: i32,
    /// The number of places, plus [`Self::COMMA`] if a comma comes before them.
    pub form: u8,
}

const POWERS_OF_TEN: [f64; 19] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

impl Decimal {
    pub const COMMA: u8 = 32;

    /// The form of three places in a cell that is known to be a number.
    const CERTAIN_THOUSANDTHS: u8 = 31;

    /// The same number, never to be read as thousands.
    #[cfg(feature = "xlsx")]
    pub fn certain(self) -> Self {
        if self.form == 3 { Self { form: Self::CERTAIN_THOUSANDTHS, ..self } } else { self }
    }

    /// Reads a number from the start of `text`. Also returns how many bytes were passed, all of them
    /// digits, signs or marks. Spellings that would not come back (`007`, `.5`, `-0`) give no number.
    #[inline(always)]
    pub fn scan(text: &[u8], comma_is_mark: bool) -> (Option<Self>, usize) {
        let negative = text.first() == Some(&b'-');
        let start = usize::from(negative);
        let mut digits = 0;
        let mut end = append_digits(text, start, &mut digits);
        let whole = end - start;
        if whole == 0 || (whole > 1 && text[start] == b'0') {
            return (None, end);
        }
        let (mut places, mut comma) = (0, 0);
        if let Some(&mark) = text.get(end).filter(|&&mark| mark == b'.' || (mark == b',' && comma_is_mark)) {
            places = append_many_digits(text, end + 1, &mut digits) - end - 1;
            if places == 0 {
                return (None, end);
            }
            end += 1 + places;
            comma = if mark == b',' { Self::COMMA } else { 0 };
        }
        if whole + places > POWERS_OF_TEN.len() || digits > i32::MAX as u64 || (digits == 0 && negative) {
            return (None, end);
        }
        let digits = if negative { -(digits as i32) } else { digits as i32 };
        (Some(Self { digits, form: places as u8 + comma }), end)
    }

    /// Reads a whole cell.
    #[inline]
    pub fn parse(cell: &[u8]) -> Option<Self> {
        let (number, end) = Self::scan(cell, true);
        number.filter(|_| end == cell.len())
    }

    #[inline]
    pub fn places(self) -> usize {
        if self.form == Self::CERTAIN_THOUSANDTHS { 3 } else { usize::from(self.form % Self::COMMA) }
    }

    #[inline]
    pub fn has_comma(self) -> bool {
        self.form >= Self::COMMA
    }

    #[inline]
    pub fn value(self) -> f64 {
        f64::from(self.digits) / POWERS_OF_TEN[self.places()]
    }

    /// Whether the mark could separate thousands, as in `1,234`.
    #[inline]
    pub fn could_be_grouped(self) -> bool {
        self.form % Self::COMMA == 3 && (1000..1_000_000).contains(&self.digits.abs())
    }
}

/// Appends the digits at `text[at..]` to `number`, and returns where they end.
#[inline(always)]
fn append_digits(text: &[u8], mut at: usize, number: &mut u64) -> usize {
    while let Some(digit) = text.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        *number = number.wrapping_mul(10).wrapping_add(u64::from(digit));
        at += 1;
    }
    at
}

/// The same, eight bytes at a time, without a branch on the number of digits.
#[inline(always)]
fn append_many_digits(text: &[u8], mut at: usize, number: &mut u64) -> usize {
    const SCALES: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    const EACH_BYTE: u64 = u64::MAX / 255;
    while let Some(&[a, b, c, d, e, f, g, h, next]) = text[at..].first_chunk() {
        let bytes = u64::from_le_bytes([a, b, c, d, e, f, g, h]) ^ (EACH_BYTE * u64::from(b'0'));
        let above_nine = (bytes.wrapping_add(EACH_BYTE * (128 - 10)) | bytes) & (EACH_BYTE * 128);
        let count = above_nine.trailing_zeros() as usize / 8;
        // Shifting puts zeros before the digits, which then merge into pairs, fours and one eight.
        let ones = bytes.unbounded_shl(64 - 8 * count as u32);
        let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        let eight = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
        *number = number.wrapping_mul(SCALES[count]).wrapping_add(eight);
        at += count;
        if !((count == 8) & next.is_ascii_digit()) {
            return at;
        }
    }
    append_digits(text, at, number)
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places();
        if places == 0 {
            return write!(out, "{}", self.digits);
        }
        let (size, unit) = (u64::from(self.digits.unsigned_abs()), 10u64.pow(places as u32));
        let sign = if self.digits < 0 { "-" } else { "" };
        let mark = if self.has_comma() { ',' } else { '.' };
        write!(out, "{sign}{}{mark}{:0places$}", size / unit, size % unit)
    }
}
