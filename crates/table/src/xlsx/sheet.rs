//! A worksheet's cells as a person sees them: a merged cell in all of its places, and times as times.

use std::io::BufReader;

use calamine::{DataRef, Dimensions, ExcelDateTime, Xlsx};

use crate::block::{Block, Cell, Row};
use crate::decimal::Decimal;
use crate::source::Input;
use crate::store::spell_float;
use crate::{Problem, expansion, limits};

/// A row and a column, from 0.
type Position = (u32, u32);

/// A column whose dates all fall in the calendar's first year holds times, some of which have passed 24 hours.
const DAYS_OF_TIMES: f64 = 366.0;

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
    /// Merged cells are filled downwards only, since a header is known by its blanks.
    pub fn read(
        workbook: &mut Xlsx<BufReader<Input>>,
        name: &str,
        size: u64,
        keep_empty_rows: bool,
    ) -> Result<Self, Problem> {
        let mut sheet = Self::default();
        let mut filled: Vec<(Position, Cell)> = Vec::new();
        let mut moments: Vec<(Position, ExcelDateTime)> = Vec::new();
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            match cell.get_value() {
                DataRef::DateTime(moment) => moments.push((cell.get_position(), *moment)),
                value => {
                    let content = sheet.cell(&spell(value), matches!(value, DataRef::Float(_)), size)?;
                    filled.extend((!sheet.block.is_blank(content)).then_some((cell.get_position(), content)));
                }
            }
        }
        drop(cells);
        moments.sort_by_key(|&((_, column), _)| column);
        for column in moments.chunk_by(|a, b| a.0.1 == b.0.1) {
            let holds_times = column.iter().all(|(_, moment)| moment.as_f64() < DAYS_OF_TIMES);
            for (position, moment) in column {
                filled.push((*position, sheet.cell(&spell_moment(moment, holds_times), false, size)?));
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
        DataRef::DateTime(moment) => spell_moment(moment, false),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// A date or a time in ISO form; a duration, or a date past the year 9999, as the number of days.
fn spell_moment(moment: &ExcelDateTime, is_time: bool) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    if moment.is_duration() || !(0.0..LAST_DAY).contains(&moment.as_f64()) {
        return spell_float(moment.as_f64());
    }
    let fraction = |milli: u64| if milli > 0 { format!(".{milli:03}") } else { String::new() };
    if is_time || moment.as_f64() < 1.0 {
        let millis = (moment.as_f64() * 86_400_000.0).round() as u64;
        let (hours, minutes, seconds) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
        return format!("{hours:02}:{minutes:02}:{seconds:02}{}", fraction(millis % 1000));
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match format!("{hour:02}:{minute:02}:{second:02}{}", fraction(milli.into())).as_str() {
        "00:00:00" => date,
        time => format!("{date} {time}"),
    }
}
