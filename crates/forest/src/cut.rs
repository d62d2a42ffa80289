//! A split in the learner's own terms: a lane of a tile, and a threshold among its codes.

use shadowsel_core::Codes;

/// One of a node's two children.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

/// Codes from 1 to `threshold` go left and higher ones right. Missing values, code 0, have their own side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cut {
    pub tile: usize,
    pub lane: usize,
    pub threshold: u8,
    pub missing: Side,
}

// The wrapping arithmetic here and in the search counts on it.
const _: () = assert!(Codes::MISSING == 0);

impl Cut {
    /// Takes no branch, since the processor could not predict one.
    #[inline(always)]
    pub fn goes_left(self, code: u8) -> bool {
        // Taking 1 from both sides wraps a missing value round to the top, and keeps the others in order.
        let shift = u8::from(self.missing == Side::Right);
        code.wrapping_sub(shift) <= self.threshold - shift
    }

    /// Moves the threshold to the middle of the codes above it that none of the node's rows has. Those rows
    /// are parted as before, and a new row in between goes to the nearer side.
    #[inline(always)]
    pub fn centred(self, codes: &[u8]) -> Self {
        // A threshold of 0 parts missing values from all others, and should stay so.
        if self.threshold == 0 {
            return self;
        }
        // Codes up to the threshold wrap round to distances that no higher code can have.
        let codes_between = |code: &u8| code.wrapping_sub(self.threshold).wrapping_sub(1);
        let unseen = codes.iter().map(codes_between).min().unwrap_or(0);
        let has_higher_code = unseen < u8::MAX - self.threshold;
        Self { threshold: self.threshold + if has_higher_code { unseen / 2 } else { 0 }, ..self }
    }
}
