use shadowsel_core::Random;

use crate::Design;
use crate::bounded::draw_rising;
use crate::pieces::Pieces;

impl Pieces {
    /// Each piece's stratum and rows, with the units in a random order. One order serves all strata,
    /// so a subject seen in every batch has one donor in all of them.
    fn donors(&self, random: &mut Random) -> impl Iterator<Item = (usize, &[u32])> {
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
    /// | Groups | Each group reads another's rows in order, cycled or cut to fit |
    /// | Strata | The same, within each stratum |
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
        match (&self.clusters, &self.strata) {
            (None, None) => permute(&mut random, sources),
            (None, Some(strata)) => strata.parts().for_each(|rows| permute_among(&mut random, rows, sources)),
            (Some(units), _) => {
                let pieces =
                    self.derived.pieces.get_or_init(|| Pieces::new(self.rows, units, self.strata.as_deref()));
                if self.block_length.is_some() {
                    self.lay_blocks(pieces, &mut random, sources);
                } else {
                    swap_groups(pieces, &mut random, sources);
                }
            }
        }
    }

    fn lay_blocks(&self, blocks: &Pieces, random: &mut Random, sources: &mut [u32]) {
        let mut filled = vec![0; self.stratum_count()];
        for (stratum, donor) in blocks.donors(random) {
            let places = filled[stratum]..filled[stratum] + donor.len();
            filled[stratum] = places.end;
            match &self.strata {
                None => sources[places].copy_from_slice(donor),
                Some(strata) => fill(&strata.members(stratum)[places], donor, sources),
            }
        }
    }
}

fn swap_groups(pieces: &Pieces, random: &mut Random, sources: &mut [u32]) {
    let mut served = vec![0; pieces.of_stratum.len()];
    for (stratum, donor) in pieces.donors(random) {
        let receiver = pieces.of_stratum[stratum][served[stratum]];
        served[stratum] += 1;
        fill(pieces.rows.members(receiver as usize), donor, sources);
    }
}

fn fill(receiver: &[u32], donor: &[u32], sources: &mut [u32]) {
    for (&row, &source) in receiver.iter().zip(donor.iter().cycle()) {
        sources[row as usize] = source;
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
