/// The test at an inner node, which sends a row to its left or its right child.
#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    feature: u32,
    children: [u32; 2],
    gaps_go_left: bool,
    zero_is_gap: bool,
    threshold: f64,
    gain: f64,
    levels: Option<Box<Levels>>,
}

/// Boxed, so that the common split on a number stays small.
#[derive(Debug, Clone, PartialEq)]
struct Levels(Vec<u32>);

impl Split {
    /// With [`Self::with_zero_as_gap`], values up to this size count as zero, as in LightGBM.
    const ZERO_TOLERANCE: f64 = 1e-35_f32 as f64;

    /// Values of at most `threshold` go to the first child; greater values and gaps to the second.
    #[inline]
    pub fn at_most(feature: u32, threshold: f64, children: [u32; 2]) -> Self {
        Self {
            feature,
            children,
            gaps_go_left: false,
            zero_is_gap: false,
            threshold,
            gain: 0.0,
            levels: None,
        }
    }

    /// Values whose whole part is among `levels` go to the first child; others and gaps to the second.
    pub fn among(feature: u32, mut levels: Vec<u32>, children: [u32; 2]) -> Self {
        levels.sort_unstable();
        levels.dedup();
        Self { levels: Some(Box::new(Levels(levels))), ..Self::at_most(feature, 0.0, children) }
    }

    /// Chooses the side that gaps (NaN) take.
    #[inline]
    pub fn with_gaps_left(self, gaps_go_left: bool) -> Self {
        Self { gaps_go_left, ..self }
    }

    /// Sends zeros the way that gaps go.
    pub fn with_zero_as_gap(self, zero_is_gap: bool) -> Self {
        Self { zero_is_gap, ..self }
    }

    /// Records by how much the split lowered the training loss.
    #[inline]
    pub fn with_gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    /// The feature that is tested.
    #[inline]
    pub fn feature(&self) -> usize {
        self.feature as usize
    }

    /// The node numbers of the left and the right child.
    #[inline]
    pub fn children(&self) -> [usize; 2] {
        self.children.map(|child| child as usize)
    }

    /// The greatest value that goes left, in a split on a number.
    #[inline]
    pub fn threshold(&self) -> Option<f64> {
        self.levels.is_none().then_some(self.threshold)
    }

    /// The levels that go left, ascending, in a split on a category.
    #[inline]
    pub fn levels(&self) -> Option<&[u32]> {
        self.levels.as_ref().map(|levels| levels.0.as_slice())
    }

    /// Whether gaps go left.
    #[inline]
    pub fn gaps_go_left(&self) -> bool {
        self.gaps_go_left
    }

    /// Whether zeros go the way that gaps go.
    #[inline]
    pub fn zero_is_gap(&self) -> bool {
        self.zero_is_gap
    }

    /// By how much the split lowered the training loss.
    #[inline]
    pub fn gain(&self) -> f64 {
        self.gain
    }

    /// Whether a row with this value of the feature goes left.
    #[inline]
    pub fn goes_left(&self, value: f64) -> bool {
        if value.is_nan() || (self.zero_is_gap && value.abs() <= Self::ZERO_TOLERANCE) {
            return self.gaps_go_left;
        }
        match self.levels() {
            None => value <= self.threshold,
            Some(levels) => value >= 0.0 && levels.binary_search(&(value as u32)).is_ok(),
        }
    }

    /// The child that a row with this value of the feature goes to.
    #[inline]
    pub fn child(&self, value: f64) -> usize {
        self.children[usize::from(!self.goes_left(value))] as usize
    }
}
