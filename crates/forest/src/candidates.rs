//! Draws a node's candidate features, 16 at a time, and gathers their codes.
//!
//! Features are drawn in quads: four lanes of one tile, which cost one load a row. Each node deals
//! every tile's lanes into quads afresh, so that no two features are bound to compete.

use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x16};
use shadowsel_core::Random;

use crate::layout::{LANES, Lanes, Layout};

const QUAD: usize = 4;
const QUADS: usize = LANES / QUAD;

/// Random orders of a tile's lanes.
static DEALS: LazyLock<[Lanes; 256]> = LazyLock::new(|| {
    let mut random = Random::new(0);
    std::array::from_fn(|_| {
        let mut lanes = std::array::from_fn(|lane| lane as u8);
        random.shuffle(&mut lanes);
        lanes
    })
});

/// The quads that a node has not drawn yet.
#[derive(Default)]
pub(crate) struct Deck {
    quads: Vec<u32>,
    drawn: usize,
    deal: usize,
}

/// Up to 16 candidate features, in random order.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    tiles: [usize; QUADS],
    lanes: Lanes,
}

impl Deck {
    pub fn start_tree(&mut self, layout: &Layout) {
        self.quads.clear();
        self.quads.extend(0..(layout.tiles.len() * QUADS) as u32);
    }

    pub fn start_node(&mut self, random: &mut Random) {
        self.drawn = 0;
        self.deal = random.bits() as usize;
    }

    #[inline(always)]
    pub fn draw(&mut self, random: &mut Random) -> Option<Batch> {
        let undrawn = self.quads.get_mut(self.drawn..).filter(|quads| !quads.is_empty())?;
        self.drawn += QUADS;
        let mut batch = Batch { tiles: [0; QUADS], lanes: [0; LANES] };
        for (place, &quad) in random.choose(undrawn, QUADS).iter().enumerate() {
            let (tile, part) = (quad as usize / QUADS, quad as usize % QUADS);
            let deal = &DEALS[self.deal.wrapping_add(tile) % DEALS.len()];
            batch.tiles[place] = tile;
            batch.lanes[place * QUAD..][..QUAD].copy_from_slice(&deal[part * QUAD..][..QUAD]);
        }
        Some(batch)
    }
}

impl Batch {
    /// The tile and lane that a candidate comes from.
    pub fn source(&self, candidate: usize) -> (usize, usize) {
        (self.tiles[candidate / QUAD], usize::from(self.lanes[candidate]))
    }

    /// Each candidate's highest code; 0 where it is no column.
    #[inline(always)]
    pub fn highest<S: Simd>(&self, simd: S, layout: &Layout) -> u8x16<S> {
        self.picker(simd).pick(self.tiles.map(|tile| &layout.tiles[tile].highest))
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, layout: &Layout, rows: &[u32], codes: &mut [Lanes]) {
        let picker = self.picker(simd);
        let length = layout.tiles[0].rows.len();
        let [a, b, c, d] = self.tiles.map(|tile| &layout.tiles[tile].rows[..length]);
        for (codes, &row) in codes.iter_mut().zip(rows) {
            let row = row as usize;
            *codes = *picker.pick([&a[row], &b[row], &c[row], &d[row]]);
        }
    }

    #[inline(always)]
    fn picker<S: Simd>(&self, simd: S) -> Picker<S> {
        const PLACES: Lanes = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        let (places, lanes) = (u8x16::load_array(simd, PLACES), u8x16::load_array(simd, self.lanes));
        let mut picker = Picker([lanes; QUADS]);
        for (place, indices) in picker.0.iter_mut().enumerate() {
            *indices = places.simd_eq(place as u8).select(lanes, u8x16::splat(simd, u8::MAX));
        }
        picker
    }
}

/// For each quad, the byte shuffle that moves its lanes into place and zeroes the others.
struct Picker<S: Simd>([u8x16<S>; QUADS]);

impl<S: Simd> Picker<S> {
    #[inline(always)]
    fn pick(&self, sources: [&Lanes; QUADS]) -> u8x16<S> {
        let simd = self.0[0].simd;
        let mut picked = u8x16::splat(simd, 0);
        for (source, indices) in sources.into_iter().zip(self.0) {
            picked |= u8x16::load_array_ref(simd, source).swizzle_dyn_precise(indices);
        }
        picked
    }
}
