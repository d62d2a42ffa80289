/// The test at an inner node, which sends a row to its left or its right child.
#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    feature: u32,
    children: [u32; 2],
    missing_goes_left: bool,
    zero_is_missing: bool,
    threshold: f64,
    gain: f64,
    levels: Option<Box<Levels>>,
}

/// Boxed, so that the common split on a number stays small.
#[derive(Debug, Clone, PartialEq)]
struct Levels(Vec<u32>);

impl Split {
    /// With [`Self::with_zero_as_missing`], values up to this size count as zero, as in LightGBM.
    const ZERO_TOLERANCE: f64 = 1e-35_f32 as f64;

    /// Values of at most `threshold` go to the first child; greater values and missing values to the second.
    #[inline]
    pub fn at_most(feature: u32, threshold: f64, children: [u32; 2]) -> Self {
        Self {
            feature,
            children,
            missing_goes_left: false,
            zero_is_missing: false,
            threshold,
            gain: 0.0,
            levels: None,
        }
    }

    /// Values whose whole part is among `levels` go to the first child; others and missing values to the second.
    pub fn among(feature: u32, mut levels: Vec<u32>, children: [u32; 2]) -> Self {
        levels.sort_unstable();
        levels.dedup();
        Self { levels: Some(Box::new(Levels(levels))), ..Self::at_most(feature, 0.0, children) }
    }

    /// Chooses the side that missing values (NaN) take.
    #[inline]
    pub fn with_missing_left(self, missing_goes_left: bool) -> Self {
        Self { missing_goes_left, ..self }
    }

    /// Sends zeros the way that missing values go.
    pub fn with_zero_as_missing(self, zero_is_missing: bool) -> Self {
        Self { zero_is_missing, ..self }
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

    /// Whether missing values go left.
    #[inline]
    pub fn missing_goes_left(&self) -> bool {
        self.missing_goes_left
    }

    /// Whether zeros go the way that missing values go.
    #[inline]
    pub fn zero_is_missing(&self) -> bool {
        self.zero_is_missing
    }

    /// By how much the split lowered the training loss.
    #[inline]
    pub fn gain(&self) -> f64 {
        self.gain
    }

    /// Whether a row with this value of the feature goes left.
    #[inline]
    pub fn goes_left(&self, value: f64) -> bool {
        if value.is_nan() || (self.zero_is_missing && value.abs() <= Self::ZERO_TOLERANCE) {
            return self.missing_goes_left;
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
