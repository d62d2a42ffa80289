use shadowsel_core::Random;

use crate::Design;
use crate::bounded::draw_rising;
use crate::pieces::Pieces;

impl Pieces {
    /// Each piece's stratum and rows, with the units in a random order.
    fn donors(&self, random: &mut Random) -> impl Iterator<Item = (usize, &[u32])> + use<'_> {
        let mut units = vec![0; self.of_unit.len()];
        permute(random, &mut units);
        let pieces = units.into_iter().flat_map(|unit| self.of_unit.members(unit as usize));
        pieces.map(|&piece| (self.stratum[piece as usize], self.rows.members(piece as usize)))
    }
}

impl Design {
    /// The source row of each row of a shadow: `shadow[row] = column[sources[row]]`.
    ///
    /// | Design | Sources |
    /// |---|---|
    /// | Plain rows | A uniform permutation |
    /// | Blocks | The blocks, end to end in a random order |
    /// | Groups | Each group reads another's rows, forwards or backwards, and cycled or cut to fit |
    /// | Strata | The same, within each stratum or [cell](Self::with_cells) |
    /// | Groups across strata | Each group reads one other, and that one's rows in the same stratum if it has any |
    /// | Strata within groups | Single rows, within each stratum |
    ///
    /// Without the turn of direction, a visit or a treatment that every group lists in the same order would be its
    /// own shadow.
    pub fn shuffle(&self, seed: u64) -> Vec<u32> {
        let mut sources = Vec::new();
        self.shuffle_into(seed, &mut sources);
        sources
    }

    /// Writes [`shuffle`](Self::shuffle) over `sources`, reusing its memory.
    pub fn shuffle_into(&self, seed: u64, sources: &mut Vec<u32>) {
        sources.resize(self.rows, 0);
        let sources = sources.as_mut_slice();
        let mut random = Random::new(seed);
        let pieces = self.clusters.as_ref().map(|units| {
            self.derived.pieces.get_or_init(|| Pieces::new(self.rows, units, self.strata.as_deref()))
        });
        match (pieces, self.cells.as_ref().or(self.strata.as_ref())) {
            (Some(blocks), _) if self.block_length.is_some() => self.lay_blocks(blocks, &mut random, sources),
            (Some(groups), None) => swap_groups(groups, &mut random, sources),
            (Some(groups), Some(_)) if groups.share_strata() => match groups.are_whole_units() {
                true => swap_groups(groups, &mut random, sources),
                false => self.swap_across_strata(groups, &mut random, sources),
            },
            (_, Some(cells)) => cells.parts().for_each(|rows| permute_among(&mut random, rows, sources)),
            (None, None) => permute(&mut random, sources),
        }
    }

    /// Swapping within each stratum would give a group a new donor in each, and so take the groups apart.
    fn swap_across_strata(&self, pieces: &Pieces, random: &mut Random, sources: &mut [u32]) {
        let mut donors = vec![0; self.units()];
        permute(random, &mut donors);
        let mut donors_piece_in = vec![None; self.stratum_count()];
        for (receiver, donor) in donors.iter().enumerate() {
            let (offered, is_backwards) = (pieces.of_unit.members(*donor as usize), random.below(2) == 1);
            offered.iter().for_each(|&piece| donors_piece_in[pieces.stratum[piece as usize]] = Some(piece));
            for (&piece, &other) in pieces.of_unit.members(receiver).iter().zip(offered.iter().cycle()) {
                let source = donors_piece_in[pieces.stratum[piece as usize]].unwrap_or(other);
                let [rows, source] = [piece, source].map(|piece| pieces.rows.members(piece as usize));
                fill(rows, source, is_backwards, sources);
            }
            offered.iter().for_each(|&piece| donors_piece_in[pieces.stratum[piece as usize]] = None);
        }
    }

    fn lay_blocks(&self, blocks: &Pieces, random: &mut Random, sources: &mut [u32]) {
        let mut filled = vec![0; self.stratum_count()];
        for (stratum, donor) in blocks.donors(random) {
            let positions = filled[stratum]..filled[stratum] + donor.len();
            filled[stratum] = positions.end;
            match &self.strata {
                None => sources[positions].copy_from_slice(donor),
                Some(strata) => fill(&strata.members(stratum)[positions], donor, false, sources),
            }
        }
    }
}

/// Each group lies in one stratum, and gets a donor from it.
fn swap_groups(pieces: &Pieces, random: &mut Random, sources: &mut [u32]) {
    let mut served = vec![0; pieces.of_stratum.len()];
    for (stratum, donor) in pieces.donors(random) {
        let receiver = pieces.of_stratum[stratum][served[stratum]];
        served[stratum] += 1;
        fill(pieces.rows.members(receiver as usize), donor, random.below(2) == 1, sources);
    }
}

fn fill(receiver: &[u32], donor: &[u32], is_backwards: bool, sources: &mut [u32]) {
    for (&row, index) in receiver.iter().zip((0..donor.len()).cycle()) {
        sources[row as usize] = donor[if is_backwards { donor.len() - 1 - index } else { index }];
    }
}

/// Fisher-Yates from the inside out, which needs no first pass to number the places.
fn permute(random: &mut Random, order: &mut [u32]) {
    draw_rising(random, 0..order.len(), |next, other| {
        order[next] = order[other];
        order[other] = next as u32;
    });
}

fn permute_among(random: &mut Random, rows: &[u32], sources: &mut [u32]) {
    draw_rising(random, 0..rows.len(), |next, other| {
        sources[rows[next] as usize] = sources[rows[other] as usize];
        sources[rows[other] as usize] = rows[next];
    });
}
