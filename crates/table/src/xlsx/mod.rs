//! One sheet of a workbook, turned into the same rows of cells as a CSV file.

mod moments;
mod sheet;

use std::io::{self, BufReader, Read};

use calamine::{Reader as _, SheetType, SheetVisible, Xlsx};

use self::sheet::{Sheet, UNCOMPUTED, damaged};
use crate::declared::Type;
use crate::error::{guard, list, quote};
use crate::grid::{Grid, Plan};
use crate::records::Records;
use crate::source::Input;
use crate::store::Store;
use crate::{Place, Problem, TableError, expansion, names};

pub(crate) fn read(input: &Input, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let place = place.clone().counting_rows();
    let (mut sheet, note) = guard("xlsx", || load(input, plan)).map_err(|problem| place.error(problem))?;
    let mut records = Records::new(&sheet.block, &place, plan, true)?;
    sheet.fill_across(records.header_line());
    records.append(vec![sheet.block], true)?;
    let mut grid = records.finish()?;
    for field in &mut grid.fields {
        if field.name == UNCOMPUTED || field.store.texts().any(|(text, _)| text == UNCOMPUTED) {
            let row = field.store.spellings().position(|cell| cell == UNCOMPUTED);
            return Err(field.error(row.unwrap_or(usize::MAX), Problem::UncomputedFormula));
        }
        if holds_codes(&field.store) {
            field.declared.cell_type = Type::Category;
        }
    }
    note.iter().for_each(|note| grid.note(note));
    Ok(grid)
}

/// A number in a workbook has no leading zero, so `02134` was entered as text on purpose. Among decimals, it is a slip.
fn holds_codes(store: &Store) -> bool {
    let is_code =
        |text: &str| text.len() > 1 && text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit());
    let has_decimals = |cell: &str| cell.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
    store.texts().any(|(text, _)| is_code(text)) && !store.spellings().any(|cell| has_decimals(&cell))
}

fn load(input: &Input, plan: &Plan) -> Result<(Sheet, Option<String>), Problem> {
    let size = input.length()?;
    let mut archive = zip::ZipArchive::new(BufReader::new(input.clone())).map_err(damaged)?;
    check_expansion(&mut archive, size)?;
    let settings = archive.by_name("xl/workbook.xml").ok().and_then(|part| io::read_to_string(part).ok());
    let awaits_calculation = settings.is_some_and(|text| text.contains(r#"fullCalcOnLoad="1""#));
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
        let sheet =
            Sheet::read(&mut workbook, &name, size, awaits_calculation, plan.options.keep_empty_rows)?;
        let note = (sheets.len() > 1 && plan.options.sheet.is_none())
            .then(|| format!("read the sheet {}; --sheet chooses among {}", quote(&name), list(&sheets)));
        // A cover sheet or a page of notes has one row or one column.
        match sheet.block.rows.get(1).map(|row| row.cells.len()) {
            Some(2..) => return Ok((sheet, note)),
            Some(_) => fallback = fallback.or(Some((sheet, note))),
            None => {}
        }
    }
    fallback.ok_or(Problem::NoRows)
}

/// Measures what the archive holds by unpacking it, as the sizes that it declares may be false.
fn check_expansion(archive: &mut zip::ZipArchive<BufReader<Input>>, size: u64) -> Result<(), Problem> {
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
