/// `f32` or `f64`: the precision of the arithmetic, or the type of a row's cells.
pub trait Float: sealed::Float {}

impl Float for f32 {}
impl Float for f64 {}

pub(crate) mod sealed {
    use fearless_simd::{Level, dispatch};

    use crate::block::Block;
    use crate::program::Program;
    use crate::route::{Cells, Loaded};

    pub trait Float: fearless_simd::SimdFloatElement + Into<f64> + Send + Sync + 'static {
        /// Added to products of many ratios, to keep them clear of slow subnormal numbers.
        const TINY: Self;

        fn nearest(value: f64) -> Self;

        /// The greatest number of this type that is at most `value`.
        fn at_most(value: f64) -> Self;

        fn loaded(cells: Vec<Cells<Self>>) -> Loaded;

        /// Not generic, so that the kernel is compiled once, here, and not in every crate that calls it.
        fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]);
    }

    impl Float for f32 {
        const TINY: Self = 1e-20;

        #[inline(always)]
        fn nearest(value: f64) -> Self {
            value as f32
        }

        #[inline(always)]
        fn at_most(value: f64) -> Self {
            let nearest = value as f32;
            if f64::from(nearest) > value { nearest.next_down() } else { nearest }
        }

        fn loaded(cells: Vec<Cells<Self>>) -> Loaded {
            Loaded::Single(cells)
        }

        fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]) {
            dispatch!(level, simd => block.add_trees(simd, programs));
        }
    }

    impl Float for f64 {
        const TINY: Self = 1e-200;

        #[inline(always)]
        fn nearest(value: f64) -> Self {
            value
        }

        #[inline(always)]
        fn at_most(value: f64) -> Self {
            value
        }

        fn loaded(cells: Vec<Cells<Self>>) -> Loaded {
            Loaded::Double(cells)
        }

        fn explain(level: Level, block: &mut Block<Self>, programs: &[Program<Self>]) {
            dispatch!(level, simd => block.add_trees(simd, programs));
        }
    }
}
