//! One sheet of a workbook, turned into the same rows of cells as a CSV file.

use std::io::{self, BufReader, Read};

use calamine::{DataRef, ExcelDateTime, Reader as _, SheetType, SheetVisible, Xlsx};

use crate::block::{Block, Cell, Row};
use crate::decimal::Decimal;
use crate::error::{guard, list, quote};
use crate::grid::{Grid, Plan};
use crate::records::Records;
use crate::source::Input;
use crate::store::spell_float;
use crate::{Place, Problem, TableError, expansion, limits, names};

type Workbook = Xlsx<BufReader<Input>>;

pub(crate) fn read(input: &Input, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let place = place.clone().counting_rows();
    let (block, note) = guard("xlsx", || load(input, plan)).map_err(|problem| place.error(problem))?;
    let mut records = Records::new(&block, &place, plan, true)?;
    records.append(vec![block], true)?;
    let mut grid = records.finish()?;
    note.iter().for_each(|note| grid.note(note));
    Ok(grid)
}

fn damaged(reason: impl ToString) -> Problem {
    Problem::Damaged { format: "xlsx", reason: reason.to_string() }
}

fn load(input: &Input, plan: &Plan) -> Result<(Block, Option<String>), Problem> {
    let size = input.length()?;
    check_expansion(input, size)?;
    let mut workbook = Xlsx::new(BufReader::new(input.clone())).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<String> = worksheets.clone().map(|sheet| sheet.name.clone()).collect();
    let candidates: Vec<String> = match &plan.options.sheet {
        None => worksheets
            .filter(|sheet| sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect(),
        Some(name) => {
            let by_name = sheets.iter().find(|sheet| names::fold(sheet) == names::fold(name));
            let by_number = || sheets.get(name.parse::<usize>().ok()?.checked_sub(1)?);
            let missing = || Problem::NoSuchSheet { name: name.clone(), sheets: sheets.clone() };
            vec![by_name.or_else(by_number).ok_or_else(missing)?.clone()]
        }
    };
    let mut fallback = None;
    for name in candidates {
        let block = read_sheet(&mut workbook, &name, size, plan.options.keep_empty_rows)?;
        let note = (sheets.len() > 1 && plan.options.sheet.is_none())
            .then(|| format!("read the sheet {}; --sheet chooses among {}", quote(&name), list(&sheets)));
        // A cover sheet or a page of notes has one row or one column.
        match block.rows.get(1).map(|row| row.cells.len()) {
            Some(2..) => return Ok((block, note)),
            Some(_) => fallback = fallback.or(Some((block, note))),
            None => {}
        }
    }
    fallback.ok_or(Problem::NoRows)
}

/// Measures what the archive holds by unpacking it, as the sizes that it declares may be false.
fn check_expansion(input: &Input, size: u64) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(BufReader::new(input.clone())).map_err(damaged)?;
    if archive.index_for_name("[Content_Types].xml").is_none() {
        return Err(Problem::Unsupported("a zip archive that is not an xlsx workbook".to_owned()));
    }
    let mut expanded = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        while let count @ 1.. =
            io::copy(&mut entry.by_ref().take(1 << 20), &mut io::sink()).map_err(damaged)?
        {
            expanded += count;
            expansion::check(size, expanded)?;
        }
    }
    Ok(())
}

/// The rectangle around the sheet's filled cells, without its empty rows.
fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    size: u64,
    keep_empty_rows: bool,
) -> Result<Block, Problem> {
    let mut block = Block::default();
    let mut filled: Vec<((u32, u32), Cell)> = Vec::new();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let text = spell(cell.get_value());
        let start = block.text.len();
        let content = match Decimal::parse(text.as_bytes()) {
            Some(number) if matches!(cell.get_value(), DataRef::Float(_)) => Cell::decimal(number.certain()),
            Some(number) => Cell::decimal(number),
            None => {
                // Each cell may repeat one long shared string.
                block.text.extend_from_slice(text.as_bytes());
                expansion::check(size, block.text.len() as u64)?;
                i32::try_from(block.text.len()).map_err(|_| Problem::Expansion)?;
                Cell::text(start..block.text.len())
            }
        };
        filled.extend((!block.is_blank(content)).then_some((cell.get_position(), content)));
    }
    filled.sort_by_key(|&(position, _)| position);
    let columns = || filled.iter().map(|&((_, column), _)| column as usize);
    let (Some(left), Some(right)) = (columns().min(), columns().max()) else { return Ok(block) };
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
    Ok(block)
}

fn spell(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => spell_float(number),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::DateTime(moment) => spell_moment(moment),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// A date or a time in ISO form; a duration, or a date past the year 9999, as the number of days.
fn spell_moment(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    if moment.is_duration() || !(0.0..LAST_DAY).contains(&moment.as_f64()) {
        return spell_float(moment.as_f64());
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let fraction = if milli > 0 { format!(".{milli:03}") } else { String::new() };
    let time = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    match time.as_str() {
        _ if moment.as_f64() < 1.0 => time,
        "00:00:00" => date,
        _ => format!("{date} {time}"),
    }
}
