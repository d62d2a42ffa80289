//! A worksheet's cells as a person sees them: a merged cell in all of its places, and times as times.

use std::collections::{BTreeSet, HashSet};
use std::io::BufReader;

use calamine::{DataRef, Dimensions, Style, Xlsx};

use super::moments::{Calendar, Format, is_number_with_unit};
use crate::block::{Block, Cell, Row};
use crate::decimal::Decimal;
use crate::source::Input;
use crate::store::spell_float;
use crate::{Problem, expansion, limits};

/// A row and a column, from 0.
type Position = (u32, u32);

/// Stands in a cell whose formula was never worked out. It starts with a digit, as a row of totals needs.
pub(super) const UNCOMPUTED: &str = "0 (an uncomputed formula)";

/// The rectangle around a sheet's filled cells, without its empty rows.
#[derive(Default)]
pub(super) struct Sheet {
    pub block: Block,
    merges: Vec<Dimensions>,
    /// The sheet's column that is the block's first.
    left: usize,
}

pub(super) fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged { format: "xlsx", reason: reason.to_string() }
}

impl Sheet {
    /// Merged cells are filled downwards only, since a header is known by its blanks. A workbook that
    /// `awaits_calculation` asks whatever opens it to work its formulas out.
    pub fn read(
        workbook: &mut Xlsx<BufReader<Input>>,
        name: &str,
        size: u64,
        awaits_calculation: bool,
        keep_empty_rows: bool,
    ) -> Result<Self, Problem> {
        let mut sheet = Self::default();
        let mut filled: Vec<(Position, Cell)> = Vec::new();
        let mut numbers: Vec<(Position, f64, Format)> = Vec::new();
        // A writer that cannot work formulas out saves nothing for every one of them, or 0.
        let (mut without_results, mut has_results) = (BTreeSet::new(), false);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let (position, is_formula) = (cell.pos, cell.formula.is_some());
            let (number, format) = match cell.value {
                DataRef::Float(number) => (number, Format::Number),
                DataRef::DateTime(it) if it.is_duration() => (it.as_f64(), Format::Duration),
                DataRef::DateTime(it) => (it.as_f64(), Format::Moment),
                DataRef::Empty if is_formula => {
                    without_results.insert(position);
                    continue;
                }
                value => {
                    has_results |= is_formula;
                    let content = sheet.cell(&spell(&value), false, size)?;
                    filled.extend((!sheet.block.is_blank(content)).then_some((position, content)));
                    continue;
                }
            };
            has_results |= is_formula && (number != 0.0 || !awaits_calculation);
            without_results.extend((is_formula && !has_results).then_some(position));
            numbers.push((position, number, format));
        }
        drop(cells);
        if !has_results {
            numbers.retain(|number| !without_results.contains(&number.0));
            // Formulas that stand only in the last row are totals, which no one misses.
            let rows = numbers.iter().map(|it| it.0.0).chain(filled.iter().map(|it| it.0.0));
            let last_row = rows.max().unwrap_or(0);
            for &position in
                without_results.iter().filter(|_| without_results.first().is_some_and(|it| it.0 < last_row))
            {
                filled.push((position, sheet.cell(UNCOMPUTED, false, size)?));
            }
        }
        if numbers.iter().any(|number| number.2 != Format::Number) {
            let with_units = cells_with_units(workbook, name)?;
            numbers.iter_mut().filter(|it| with_units.contains(&it.0)).for_each(|it| it.2 = Format::Number);
        }
        numbers.sort_by_key(|&((_, column), ..)| column);
        for column in numbers.chunk_by(|a, b| a.0.1 == b.0.1) {
            let calendar = Calendar::of(column.iter().map(|it| (it.1, it.2)), workbook.has_1904_epoch());
            for &(position, number, format) in column {
                let cell = match calendar.spell(number, format) {
                    Some(moment) => sheet.cell(&moment, false, size),
                    None => sheet.cell(&spell_float(number), true, size),
                };
                filled.push((position, cell?));
            }
        }
        sheet.lay_out(filled, size, keep_empty_rows)?;
        sheet.merges = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
        // Sound merges do not overlap, so they cover no more than the sheet.
        let area = |merge: &Dimensions| (sheet.rows_of(merge).len() * sheet.columns_of(merge).len()) as u64;
        expansion::check(size, sheet.merges.iter().map(area).fold(0, u64::saturating_add))?;
        sheet.fill_down();
        Ok(sheet)
    }

    /// Fills merged cells to the right, below the header. One that is alone in its row is a remark, and stays one.
    pub fn fill_across(&mut self, header_line: u64) {
        for merge in self.merges.iter().filter(|merge| u64::from(merge.start.0) >= header_line) {
            let columns = self.columns_of(merge);
            for row in self.rows_of(merge).filter(|_| columns.len() > 1) {
                let row = &self.block.rows[row];
                if self.block.filled(row).nth(1).is_some() {
                    let cells = &mut self.block.cells[row.cells.clone()][columns.clone()];
                    cells.fill(cells[0]);
                }
            }
        }
    }

    fn fill_down(&mut self) {
        for merge in &self.merges {
            let (rows, Some(column)) = (self.rows_of(merge), self.columns_of(merge).next()) else { continue };
            let Some((top, below)) = self.block.rows[rows].split_first() else { continue };
            let cell = self.block.cells[top.cells.start + column];
            below.iter().for_each(|row| self.block.cells[row.cells.start + column] = cell);
        }
    }

    /// The places in the block of a merged cell's rows.
    fn rows_of(&self, merge: &Dimensions) -> std::ops::Range<usize> {
        let rows_above = |row: u64| self.block.rows.partition_point(|it| it.line <= row);
        let start = rows_above(merge.start.0.into());
        start..rows_above(u64::from(merge.end.0) + 1).max(start)
    }

    /// The same for its columns. One that starts outside the block is empty, and has none.
    fn columns_of(&self, merge: &Dimensions) -> std::ops::Range<usize> {
        let width = self.block.rows.first().map_or(0, |row| row.cells.len());
        let Some(start) = (merge.start.1 as usize).checked_sub(self.left) else { return 0..0 };
        start..(merge.end.1 as usize + 1).saturating_sub(self.left).min(width)
    }

    fn cell(&mut self, text: &str, is_number: bool, size: u64) -> Result<Cell, Problem> {
        if let Some(number) = Decimal::parse(text.as_bytes()) {
            return Ok(Cell::decimal(if is_number { number.certain() } else { number }));
        }
        let (start, end) = (self.block.text.len(), self.block.text.len() + text.len());
        // Each cell may repeat one long shared string.
        expansion::check(size, end as u64)?;
        i32::try_from(end).map_err(|_| Problem::Expansion)?;
        self.block.text.extend_from_slice(text.as_bytes());
        Ok(Cell::text(start..end))
    }

    fn lay_out(
        &mut self,
        mut filled: Vec<(Position, Cell)>,
        size: u64,
        keep_empty_rows: bool,
    ) -> Result<(), Problem> {
        let block = &mut self.block;
        filled.sort_by_key(|&(position, _)| position);
        let columns = || filled.iter().map(|&((_, column), _)| column as usize);
        let (Some(left), Some(right)) = (columns().min(), columns().max()) else { return Ok(()) };
        let width = right - left + 1;
        if width > limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        for row in filled.chunk_by(|a, b| a.0.0 == b.0.0) {
            let line = u64::from(row[0].0.0) + 1;
            let first = block.rows.last().filter(|_| keep_empty_rows).map_or(line, |above| above.line + 1);
            for line in first..=line {
                let start = block.cells.len();
                expansion::check(size, ((start + width) * size_of::<Cell>()) as u64)?;
                block.cells.resize(start + width, Cell::text(0..0));
                block.rows.push(Row { line, cells: start..start + width });
            }
            let start = block.cells.len() - width;
            row.iter().for_each(|&((_, column), cell)| block.cells[start + column as usize - left] = cell);
        }
        self.left = left;
        Ok(())
    }
}

fn spell(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => spell_float(number),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::DateTime(moment) => spell_float(moment.as_f64()),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn cells_with_units(workbook: &mut Xlsx<BufReader<Input>>, name: &str) -> Result<HashSet<Position>, Problem> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let has_unit =
        |style: &Style| style.number_format.as_ref().is_some_and(|it| is_number_with_unit(&it.format_code));
    let have_units: Vec<bool> = cells.styles().iter().map(has_unit).collect();
    let mut found = HashSet::new();
    if have_units.contains(&true) {
        while let Some((row, column, style)) = cells.next_style_id().map_err(damaged)? {
            found.extend((have_units.get(style) == Some(&true)).then_some((row, column)));
        }
    }
    Ok(found)
}
