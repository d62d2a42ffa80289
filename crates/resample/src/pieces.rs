use crate::partition::Partition;

/// Groups or blocks, cut where they cross strata. A piece is the rows of one unit in one stratum.
#[derive(Debug)]
pub(crate) struct Pieces {
    pub rows: Partition,
    pub of_unit: Partition,
    pub stratum: Vec<usize>,
    /// Each stratum's pieces, in the order of their units.
    pub of_stratum: Vec<Vec<u32>>,
}

impl Pieces {
    pub fn new(row_count: usize, units: &Partition, strata: Option<&Partition>) -> Self {
        let stratum_of = |row| strata.map_or(0, |strata| strata.part_of(row));
        let rows = Partition::by((0..row_count as u32).map(|row| (units.part_of(row), stratum_of(row))));
        let of_unit = Partition::by(rows.parts().map(|piece| units.part_of(piece[0])));
        let stratum: Vec<usize> = rows.parts().map(|piece| stratum_of(piece[0])).collect();
        let mut of_stratum = vec![Vec::new(); strata.map_or(1, Partition::len)];
        for &piece in of_unit.parts().flatten() {
            of_stratum[stratum[piece as usize]].push(piece);
        }
        Self { rows, of_unit, stratum, of_stratum }
    }

    /// Whether each unit lies in a single stratum.
    pub fn are_whole_units(&self) -> bool {
        self.rows.len() == self.of_unit.len()
    }

    /// Whether some stratum holds several units.
    pub fn share_strata(&self) -> bool {
        self.rows.len() > self.of_stratum.len()
    }
}
