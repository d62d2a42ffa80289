//! Draws a node's candidate features, 16 at a time, and gathers their codes.
//!
//! Features are drawn in quads: four lanes of one tile, which cost one load a row. Each node sorts
//! every tile's lanes into quads afresh, so that no two features are bound to compete. A node
//! that tries very many features takes whole tiles, which reads a quarter of the memory.

use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x16};
use shadowsel_core::Random;

use crate::lanes::{LANES, Lanes};
use crate::layout::Layout;

const QUAD: usize = 4;
const QUADS: usize = LANES / QUAD;

/// From this `mtry` on, a feature's 15 neighbours are only a small part of its rivals.
const WHOLE_TILES_FROM: usize = 48;

/// Random orders of a tile's lanes. Picking one is far cheaper than shuffling at every node.
static LANE_ORDERS: LazyLock<[Lanes; 256]> = LazyLock::new(|| {
    let mut random = Random::new(0);
    std::array::from_fn(|_| {
        let mut lanes = std::array::from_fn(|lane| lane as u8);
        random.shuffle(&mut lanes);
        lanes
    })
});

/// Draws a node's features without replacement.
#[derive(Default)]
pub(crate) struct Candidates {
    /// The numbers of all quads, or of all tiles. Those that the node has drawn come first.
    groups: Vec<u32>,
    groups_are_tiles: bool,
    drawn: usize,
    /// Tile `t` takes the order of lanes that comes `t` after this one.
    first_order: usize,
}

/// Up to 16 candidate features, in random order.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    tiles: [usize; QUADS],
    lanes: Lanes,
}

impl Candidates {
    pub fn start_tree(&mut self, layout: &Layout, mtry: usize) {
        self.groups_are_tiles = mtry >= WHOLE_TILES_FROM.min(layout.columns);
        self.groups.clear();
        self.groups.extend(0..(layout.tiles.len() * if self.groups_are_tiles { 1 } else { QUADS }) as u32);
    }

    pub fn start_node(&mut self, random: &mut Random) {
        self.drawn = 0;
        self.first_order = random.bits() as usize;
    }

    #[inline(always)]
    pub fn draw(&mut self, random: &mut Random) -> Option<Batch> {
        let undrawn = self.groups.get_mut(self.drawn..).filter(|groups| !groups.is_empty())?;
        let order_of = |tile: usize| &LANE_ORDERS[self.first_order.wrapping_add(tile) % LANE_ORDERS.len()];
        if self.groups_are_tiles {
            self.drawn += 1;
            let tile = random.choose(undrawn, 1)[0] as usize;
            return Some(Batch { tiles: [tile; QUADS], lanes: *order_of(tile) });
        }
        self.drawn += QUADS;
        let mut batch = Batch { tiles: [0; QUADS], lanes: [0; LANES] };
        for (index, &quad) in random.choose(undrawn, QUADS).iter().enumerate() {
            let (tile, part) = (quad as usize / QUADS, quad as usize % QUADS);
            batch.tiles[index] = tile;
            batch.lanes[index * QUAD..][..QUAD].copy_from_slice(&order_of(tile)[part * QUAD..][..QUAD]);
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
        self.pick(simd, self.tiles.map(|tile| &layout.tiles[tile].highest))
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, layout: &Layout, rows: &[u32], codes: &mut [Lanes]) {
        if layout.has_sparse_tiles {
            return self.gather_any(simd, layout, rows, codes);
        }
        let length = layout.tiles[0].rows.len();
        let rows_of = |index: usize| &layout.tiles[self.tiles[index]].rows[..length];
        let [a, b, c, d] = [rows_of(0), rows_of(1), rows_of(2), rows_of(3)];
        if self.tiles == [self.tiles[0]; QUADS] {
            let lanes = u8x16::load_array(simd, self.lanes);
            for (codes, &row) in codes.iter_mut().zip(rows) {
                *codes = *u8x16::load_array_ref(simd, &a[row as usize]).swizzle_dyn_within_blocks(lanes);
            }
            return;
        }
        for (codes, &row) in codes.iter_mut().zip(rows) {
            let row = row as usize;
            *codes = *self.pick(simd, [&a[row], &b[row], &c[row], &d[row]]);
        }
    }

    /// As [`gather`](Self::gather), from tiles that may be sparse.
    #[inline(always)]
    fn gather_any<S: Simd>(self, simd: S, layout: &Layout, rows: &[u32], codes: &mut [Lanes]) {
        let [a, b, c, d] = self.tiles.map(|tile| &layout.tiles[tile]);
        let (is_one_tile, lanes) =
            (self.tiles == [self.tiles[0]; QUADS], u8x16::load_array(simd, self.lanes));
        for (codes, &row) in codes.iter_mut().zip(rows) {
            *codes = *match is_one_tile {
                true => u8x16::load_array_ref(simd, a.row(row)).swizzle_dyn_within_blocks(lanes),
                false => self.pick(simd, [a.row(row), b.row(row), c.row(row), d.row(row)]),
            };
        }
    }

    /// Each candidate's code, from its own tile's row.
    #[inline(always)]
    fn pick<S: Simd>(&self, simd: S, sources: [&Lanes; QUADS]) -> u8x16<S> {
        const QUAD_OF_LANE: Lanes = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        let (quads, lanes) = (u8x16::load_array(simd, QUAD_OF_LANE), u8x16::load_array(simd, self.lanes));
        let mut picked = lanes;
        for (index, source) in sources.into_iter().enumerate() {
            let shuffled = u8x16::load_array_ref(simd, source).swizzle_dyn_within_blocks(lanes);
            picked = quads.simd_eq(index as u8).select(shuffled, picked);
        }
        picked
    }
}
