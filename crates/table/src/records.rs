//! Gathers blocks of rows into columns.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::block::{Block, Cell, Row};
use crate::declared::Declared;
use crate::grid::{Draft, Grid, Origin, Plan, Repeats};
use crate::header::{self, Header};
use crate::store::{Store, Value, check_memory};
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
    comment_lines: Vec<u64>,
    repeats: Repeats,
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
        let header = Header::find(head, plan, place)?;
        let drafts = if plan.options.transpose {
            let ids = Draft::of_sample_ids(&header.names[1..], Some(header.line));
            vec![ids.map_err(|problem| place.at(header.line).error(problem))?]
        } else {
            let names = header.names.iter().cloned().enumerate();
            names.map(|(position, name)| plan.column(position, name, Declared::default())).collect()
        };
        let (comment_lines, repeats) = Default::default();
        let origin = Origin { place: place.clone(), lines: Vec::new(), points_may_group };
        Ok(Self { plan, header, origin, drafts, expected_rows: 0, totals_line: None, comment_lines, repeats })
    }

    /// The last line before the data.
    #[cfg(feature = "xlsx")]
    pub fn header_line(&self) -> u64 {
        self.header.line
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
            let mut rows = std::mem::take(&mut block.rows);
            rows.retain(|row| {
                if row.line <= self.header.line {
                    return false;
                }
                if block.is_comment(row, width) {
                    self.comment_lines.push(row.line);
                } else if row.cells.len() != width {
                    ragged.get_or_insert((row.line, row.cells.len()));
                }
                row.cells.len() == width && ragged.is_none()
            });
            block.rows = rows;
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
        let stores = || self.drafts.iter().filter_map(|draft| draft.store.as_ref());
        let capacity = |more| stores().next().map_or(0, |it| it.planned_capacity(more, self.expected_rows));
        check_memory(stores().count(), capacity(0), capacity(rows.len()))
            .map_err(|problem| self.origin.place.error(problem))?;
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
        check_memory(self.header.names.len(), self.drafts.len(), self.drafts.len() + rows.len())
            .map_err(|problem| self.origin.place.error(problem))?;
        let at_line = |row: &Row, problem| self.origin.place.at(row.line).error(problem);
        let first = self.drafts.len();
        for (block, row) in &rows {
            let name = header::name(&block.bytes(block.cells(row)[0])).map_err(|it| at_line(row, it))?;
            let name = self.repeats.number(name, self.plan.options);
            let draft = self.plan.column(self.drafts.len(), name, Declared::default());
            self.drafts.push(Draft { line: Some(row.line), ..draft });
        }
        let fill = |(draft, (block, row)): (&mut Draft, &(&Block, &Row))| {
            let (store, cells) = (draft.store.as_mut()?, &block.cells(row)[1..]);
            store.reserve(cells.len(), 0);
            let (_, problem) = store.extend(cells.iter().map(|&cell| (cell, &block.text[..]))).err()?;
            Some(at_line(row, problem))
        };
        self.drafts[first..].par_iter_mut().zip(&rows).find_map_first(fill).map_or(Ok(()), Err)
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
        self.header.notes.iter().chain(&self.repeats.note()).for_each(|note| grid.note(note));
        if let Some(line) = self.comment_lines.first() {
            grid.note(&format!("skipped {} comment(s), the first on line {line}", self.comment_lines.len()));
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
        stores.iter_mut().for_each(|store| store.take_rows(&kept));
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
