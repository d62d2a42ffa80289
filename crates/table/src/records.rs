//! Gathers blocks of rows into columns.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::block::{Block, Cell, Row};
use crate::grid::{Draft, Grid, Origin, Plan};
use crate::header::{self, Header};
use crate::store::{Store, Value};
use crate::{Place, Problem, TableError, limits};

/// Neighbouring columns share cache lines, so one thread fills several.
const COLUMNS_A_TASK: usize = 8;

/// So few that their cache lines last until all of those columns are filled.
const ROWS_A_TILE: usize = 128;

pub(crate) struct Records<'a> {
    plan: &'a Plan<'a>,
    header: Header,
    origin: Origin,
    drafts: Vec<Draft>,
    expected_rows: usize,
    totals_line: Option<u64>,
}

/// Orders problems by their row and column.
fn order(&(row, position, _): &(usize, usize, Problem)) -> (usize, usize) {
    (row, position)
}

impl<'a> Records<'a> {
    /// Finds the header in the first block, which is then to be appended like any other.
    pub fn new(
        head: &Block,
        place: &Place,
        plan: &'a Plan,
        points_may_group: bool,
    ) -> Result<Self, TableError> {
        let header = Header::find(head, plan.options.header_line, place)?;
        let drafts = if plan.options.transpose {
            let mut ids = Store::new(true);
            for name in &header.names[1..] {
                ids.push_text(name.as_bytes()).map_err(|problem| place.at(header.line).error(problem))?;
            }
            vec![Draft { name: String::new(), store: Some(ids), line: Some(header.line) }]
        } else {
            header
                .names
                .iter()
                .enumerate()
                .map(|(position, name)| plan.column(position, name.clone()))
                .collect()
        };
        let origin = Origin { place: place.clone(), lines: Vec::new(), points_may_group };
        Ok(Self { plan, header, origin, drafts, expected_rows: 0, totals_line: None })
    }

    /// Takes an estimate of the number of rows, so that columns are allocated once.
    pub fn expect(&mut self, rows: f64) {
        self.expected_rows = (rows * 1.03) as usize;
    }

    pub fn append(&mut self, mut blocks: Vec<Block>, is_last: bool) -> Result<(), TableError> {
        let width = self.header.names.len();
        if let Some(block) = blocks.last_mut().filter(|block| is_last && ends_with_totals(block)) {
            self.totals_line = block.rows.pop().map(|row| row.line);
        }
        // Rows before a ragged one are still read, so that the first fault is the one reported.
        let mut ragged = None;
        for block in &mut blocks {
            block.rows.retain(|row| {
                if row.line > self.header.line && row.cells.len() != width {
                    ragged.get_or_insert((row.line, row.cells.len()));
                }
                row.line > self.header.line && ragged.is_none()
            });
        }
        if self.plan.options.transpose {
            self.append_as_columns(&blocks)
        } else {
            self.append_as_rows(&blocks)
        }?;
        ragged.map_or(Ok(()), |(line, found)| Err(self.ragged(line, found)))
    }

    fn ragged(&self, line: u64, found: usize) -> TableError {
        let expected =
            self.header.names.len() - usize::from(self.header.is_short && found >= self.header.names.len());
        self.origin.place.at(line).error(Problem::Ragged { found, expected })
    }

    fn append_as_rows(&mut self, blocks: &[Block]) -> Result<(), TableError> {
        let rows: Vec<(&[Cell], &[u8])> = blocks
            .iter()
            .flat_map(|block| block.rows.iter().map(|row| (block.cells(row), &block.text[..])))
            .collect();
        let first_row = self.origin.lines.len();
        self.origin.lines.extend(blocks.iter().flat_map(|block| &block.rows).map(|row| row.line));
        if self.origin.lines.len() > limits::ROWS {
            return Err(self.origin.place.error(Problem::TooManyRows));
        }
        let fill = |(task, drafts): (usize, &mut [Draft])| {
            let stores = drafts.iter_mut().filter_map(|draft| draft.store.as_mut());
            stores.for_each(|store| store.reserve(rows.len(), self.expected_rows));
            rows.chunks(ROWS_A_TILE).zip((first_row..).step_by(ROWS_A_TILE)).find_map(|(tile, tile_row)| {
                let faults = (task * COLUMNS_A_TASK..).zip(&mut *drafts).filter_map(|(position, draft)| {
                    let cells = tile.iter().map(move |&(cells, text)| (cells[position], text));
                    let (at, problem) = draft.store.as_mut()?.extend(cells).err()?;
                    Some((tile_row + at, position, problem))
                });
                faults.min_by_key(order)
            })
        };
        let faults = self.drafts.par_chunks_mut(COLUMNS_A_TASK).enumerate().filter_map(fill);
        let Some((row, position, problem)) = faults.min_by_key(order) else { return Ok(()) };
        Err(self
            .origin
            .place
            .at(self.origin.lines[row])
            .in_column(&self.drafts[position].name)
            .error(problem))
    }

    fn append_as_columns(&mut self, blocks: &[Block]) -> Result<(), TableError> {
        let rows: Vec<(&Block, &Row)> =
            blocks.iter().flat_map(|block| block.rows.iter().map(move |row| (block, row))).collect();
        if self.drafts.len() + rows.len() > limits::COLUMNS {
            return Err(self.origin.place.error(Problem::TooManyColumns));
        }
        let turn = |position: usize, block: &Block, row: &Row| {
            let cells = block.cells(row);
            let mut draft = self.plan.column(position, header::name(&block.bytes(cells[0]))?);
            if let Some(store) = &mut draft.store {
                store.reserve(cells.len() - 1, 0);
                store
                    .extend(cells[1..].iter().map(|&cell| (cell, &block.text[..])))
                    .map_err(|(_, problem)| problem)?;
            }
            Ok(Draft { line: Some(row.line), ..draft })
        };
        let turned: Vec<Result<Draft, Problem>> = rows
            .par_iter()
            .enumerate()
            .map(|(at, (block, row))| turn(self.drafts.len() + at, block, row))
            .collect();
        for (draft, (_, row)) in turned.into_iter().zip(rows) {
            self.drafts.push(draft.map_err(|problem| self.origin.place.at(row.line).error(problem))?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Grid, TableError> {
        let mut rows = self.origin.lines.len();
        if self.plan.options.transpose {
            rows = self.drop_trailing_separator();
        } else if let Some(row_names) = self.drafts[0].store.as_ref().filter(|_| self.header.is_short) {
            // R's row names never repeat, so this header has simply lost a name.
            let mut seen = HashSet::new();
            if !row_names.spellings().all(|name| seen.insert(name)) {
                return Err(self.ragged(self.origin.lines[0], self.header.names.len()));
            }
        }
        let mut grid = Grid::new(self.origin, rows, self.drafts, self.plan)?;
        if self.header.titles > 0 {
            let Header { titles, line, .. } = self.header;
            grid.note(&format!(
                "skipped {titles} row(s) above the header on line {line} (see --header-line)"
            ));
        }
        if let Some(line) = self.totals_line {
            grid.note(&format!("skipped the row of totals on line {line}"));
        }
        Ok(grid)
    }

    /// In a transposed file, a separator at the end of each line makes an empty last row. Returns the rows left.
    fn drop_trailing_separator(&mut self) -> usize {
        let rows = self.header.names.len() - 1;
        let mut stores: Vec<&mut Store> =
            self.drafts.iter_mut().filter_map(|draft| draft.store.as_mut()).collect();
        if !stores.iter().all(|store| matches!(store.values().last(), Some(Value::Blank))) {
            return if self.drafts.len() > 1 { rows } else { 0 };
        }
        let kept: Vec<usize> = (0..rows - 1).collect();
        stores.iter_mut().for_each(|store| store.reorder(&kept));
        rows - 1
    }
}

/// Whether the last row, and no row near it, is labelled as the total and otherwise holds no words.
fn ends_with_totals(block: &Block) -> bool {
    let is_labelled = |row: &Row| {
        block.filled(row).next().is_some_and(|cell| {
            let label = block.bytes(cell).trim_ascii().to_ascii_lowercase();
            matches!(
                label.strip_suffix(b":").unwrap_or(&label),
                b"total" | b"totals" | b"grand total" | b"sum"
            )
        })
    };
    let has_digit = |cell| block.bytes(cell).iter().any(u8::is_ascii_digit);
    block.rows.split_last().is_some_and(|(last, others)| {
        is_labelled(last) && block.filled(last).skip(1).all(has_digit) && !others.iter().any(is_labelled)
    })
}
