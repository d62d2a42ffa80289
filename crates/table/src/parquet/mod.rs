//! Parquet files and folders, and Feather, read a column at a time and in parallel.

mod arrays;
mod cells;
mod damage;
mod delta;
mod feather;
mod folder;
mod message;
mod pandas;
mod part;
mod piece;
mod write;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::folder::Listing;
use self::part::Part;
use self::piece::{Later, Outline, Piece};
pub(crate) use self::write::write;
use crate::declared::{Declared, Type};
use crate::error::{guard, list};
use crate::grid::{Draft, Grid, Origin, Plan, Purpose, Repeats};
use crate::meaning::in_order;
use crate::source::Input;
use crate::store::{Store, Value, check_memory};
use crate::{Place, Problem, TableError, expansion, header, limits};

/// Columns that wait keep their files open, and a process on macOS may have only 256.
const MOST_OPEN_FILES: usize = 200;

pub(crate) fn read_file(input: &Input, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let mut gathered = Gathered::default();
    let part = guard("Parquet", || Part::open(input.clone(), Vec::new(), None));
    gathered.append(Arc::new(part.map_err(|problem| place.error(problem))?), place, plan)?;
    gathered.finish(place, plan)
}

pub(crate) fn read_feather(input: &Input, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let at_place = |problem| place.error(problem);
    let mut gathered = Gathered::default();
    let mut batches = guard("Feather", || feather::batches(input)).map_err(at_place)?;
    while let Some(batch) = guard("Feather", || batches.next().transpose()).map_err(at_place)? {
        gathered.append(Arc::new(batch), place, plan)?;
    }
    gathered.finish(place, plan)
}

/// The files that would be read.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    Listing::of(folder).unwrap_or_default().parts
}

pub(crate) fn read_folder(path: &Path, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let Listing { parts, skipped, has_log, columns, .. } =
        Listing::of(path).map_err(|problem| place.error(problem))?;
    if parts.is_empty() {
        return Err(place.error(Problem::EmptyFolder));
    }
    let relative = |file: &Path| file.strip_prefix(path).unwrap_or(file).to_owned();
    let mut gathered = Gathered::default();
    let mut undescribed = BTreeSet::new();
    let plan = &Plan { is_lazy: plan.is_lazy && parts.len() <= MOST_OPEN_FILES, ..*plan };
    for file in &parts {
        let place = Place::new(file.display());
        let input = Input::open(file).map_err(|error| place.error(error))?;
        let part =
            guard("Parquet", || Part::open(input, folder::partition(&relative(file)), columns.as_deref()));
        let mut part = part.map_err(|problem| place.error(problem))?;
        undescribed.extend(part.undescribed.drain(..));
        gathered.append(Arc::new(part), &place, plan)?;
    }
    let mut grid = gathered.finish(place, plan)?;
    grid.skipped.extend(undescribed.intersection(&plan.options.drop).cloned());
    if has_log {
        grid.note(&format!("read the {} file(s) of the Delta table's latest version", parts.len()));
    }
    if !skipped.is_empty() {
        let names: Vec<String> = skipped.iter().map(|file| relative(file).display().to_string()).collect();
        grid.note(&format!(
            "skipped {} name(s) that are hidden, not Parquet or a link to what is read already: {}",
            names.len(),
            list(&names)
        ));
    }
    Ok(grid)
}

/// The files that have been read so far.
#[derive(Default)]
struct Gathered {
    first_file: Option<String>,
    drafts: Vec<Draft>,
    /// For each draft, the parts that have been left in their files.
    waiting: Vec<Vec<Later>>,
    rows: usize,
    size: u64,
    expanded: u64,
}

impl Gathered {
    fn append(&mut self, part: Arc<dyn Piece>, place: &Place, plan: &Plan) -> Result<(), TableError> {
        let Outline { names, rows, size, expanded } = part.outline();
        self.size += size;
        self.expanded = self.expanded.saturating_add(*expanded);
        expansion::check_cells(self.size, self.expanded).map_err(|problem| place.error(problem))?;
        self.rows += rows;
        if self.rows > limits::ROWS {
            return Err(place.error(Problem::TooManyRows));
        }
        let is_first = self.first_file.is_none();
        if is_first {
            let draft = |(position, name): (usize, &String)| match plan.options.transpose {
                true => Draft {
                    name: name.clone(),
                    store: Some(Store::new(true)),
                    line: None,
                    declared: Declared::default(),
                },
                false => plan.column(position, name.clone(), part.declared(position)),
            };
            self.drafts = names.iter().enumerate().map(draft).collect();
            self.waiting.resize_with(names.len(), Vec::new);
            self.first_file = Some(place.file().to_owned());
        }
        let columns = self.match_names(names).map_err(|name| {
            place.in_column(name).error(Problem::ColumnsDiffer(self.first_file.clone().unwrap_or_default()))
        })?;
        let waits = |draft: &Draft, column: usize| {
            let can_wait =
                plan.is_lazy && !draft.name.is_empty() && draft.store.as_ref().is_some_and(Store::can_wait);
            can_wait && part.number_type(column).is_some()
        };
        let waiting =
            self.drafts.iter().zip(&columns).filter(|&(draft, &column)| waits(draft, column)).count();
        let stores = self.drafts.iter().filter(|draft| draft.store.is_some()).count() - waiting;
        // A column that waits takes only its codes, which are a sixth of a stored one.
        check_memory(stores + waiting.div_ceil(6), self.rows - rows, self.rows)
            .map_err(|it| place.error(it))?;
        let file = Arc::new(place.clone());
        let fill = |(draft, earlier, column): (&mut Draft, &mut Vec<Later>, usize)| {
            if waits(draft, column) {
                earlier.push(Later { piece: part.clone(), column, file: file.clone() });
                return Ok(());
            }
            let Some(store) = &mut draft.store else { return Ok(()) };
            for Later { piece, column, file } in earlier.drain(..) {
                guard("Parquet", || piece.read(column, store))
                    .map_err(|it| file.in_column(&draft.name).error(it))?;
            }
            let at_column = |problem| place.in_column(&draft.name).error(problem);
            guard("Parquet", || part.read(column, store)).map_err(at_column)?;
            let declared = &mut draft.declared;
            if is_first {
                declared.order = guard("Parquet", || Ok(part.order(column))).map_err(at_column)?;
            }
            // A part in which a column is all null may not know that it holds text.
            if part.declared(column).cell_type == Type::Text && declared.cell_type != Type::Category {
                declared.cell_type = Type::Text;
            }
            if plan.purpose == Purpose::TypedCopy && !plan.options.transpose {
                let more = guard("Parquet", || Ok(part.original(column))).map_err(at_column)?;
                declared.original = match (declared.original.take(), more) {
                    (Some(mut original), Some(more)) => {
                        original.parts.extend(more.parts);
                        Some(original)
                    }
                    (_, more) => more.filter(|_| is_first).map(Box::new),
                };
            }
            Ok(())
        };
        in_order((&mut self.drafts, &mut self.waiting, columns).into_par_iter().map(fill)).map(drop)
    }

    /// Where each known column is among `names`; or a name that only one side has.
    fn match_names<'a>(&'a self, names: &'a [String]) -> Result<Vec<usize>, &'a String> {
        if names.iter().eq(self.drafts.iter().map(|draft| &draft.name)) {
            return Ok((0..names.len()).collect());
        }
        let mut positions: HashMap<&String, usize> = names.iter().zip(0..).collect();
        let found = self.drafts.iter().map(|draft| positions.remove(&draft.name).ok_or(&draft.name));
        let found = found.collect::<Result<_, _>>()?;
        positions.into_keys().min().map_or(Ok(found), Err)
    }

    fn finish(mut self, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
        let place = place.clone().counting_rows();
        for (draft, parts) in self.drafts.iter_mut().zip(self.waiting.drain(..)) {
            draft.declared.unread.extend(parts.into_iter().map(|part| Box::new(part) as _));
        }
        let (mut lines, mut repeats) = (Vec::new(), Repeats::default());
        if plan.options.transpose {
            let turned = self.transpose(plan, &mut repeats).map_err(|problem| place.error(problem))?;
            (self.rows, self.drafts) = (self.drafts.len().saturating_sub(1), turned);
        } else {
            lines.extend(1..=self.rows as u64);
        }
        let mut grid =
            Grid::new(Origin { place, lines, points_may_group: false }, self.rows, self.drafts, plan)?;
        repeats.note().iter().for_each(|note| grid.note(note));
        Ok(grid)
    }

    fn transpose(&self, plan: &Plan, repeats: &mut Repeats) -> Result<Vec<Draft>, Problem> {
        if self.rows >= limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        let mut stores = self.drafts.iter().filter_map(|draft| draft.store.as_ref());
        let ids: Vec<String> = self.drafts.iter().skip(1).map(|draft| draft.name.clone()).collect();
        let mut turned = vec![Draft::of_sample_ids(&ids, None)?];
        for (name, row) in stores.next().ok_or(Problem::NoRows)?.spellings().zip(1..) {
            let name = repeats.number(header::name(name.as_bytes())?, plan.options);
            turned.push(Draft { line: Some(row as u64), ..plan.column(row, name, Declared::default()) });
        }
        for source in stores {
            for (value, column) in source.values().zip(&mut turned[1..]) {
                match (value, &mut column.store) {
                    (_, None) => {}
                    (Value::Text(_), Some(store)) => store.push_text(source.spell(value).as_bytes())?,
                    (_, Some(store)) => store.push(value),
                }
            }
        }
        Ok(turned)
    }
}
