//! Parquet files and folders, read a column at a time and in parallel.

mod cells;
mod damage;
mod folder;
mod part;
mod write;

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use self::part::Part;
pub(crate) use self::write::write;
use crate::error::guard;
use crate::grid::{Draft, Grid, Origin, Plan};
use crate::meaning::in_order;
use crate::source::Input;
use crate::store::{Store, Value};
use crate::{Place, Problem, TableError, expansion, header, limits};

pub(crate) fn read_file(input: &Input, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let mut gathered = Gathered::default();
    gathered.append(input.clone(), Vec::new(), place, plan)?;
    gathered.finish(place, plan)
}

pub(crate) fn read_folder(path: &Path, place: &Place, plan: &Plan) -> Result<Grid, TableError> {
    let files = folder::files(path).map_err(|error| place.error(error))?;
    if files.is_empty() {
        return Err(place.error(Problem::EmptyFolder));
    }
    let mut gathered = Gathered::default();
    for file in files {
        let place = Place::new(file.display());
        let input = Input::open(&file).map_err(|error| place.error(error))?;
        gathered.append(input, folder::partition(file.strip_prefix(path).unwrap_or(&file)), &place, plan)?;
    }
    gathered.finish(place, plan)
}

/// The files that have been read so far.
#[derive(Default)]
struct Gathered {
    first_file: Option<String>,
    drafts: Vec<Draft>,
    rows: usize,
    size: u64,
    expanded: u64,
}

impl Gathered {
    fn append(
        &mut self,
        input: Input,
        partition: Vec<(String, String)>,
        place: &Place,
        plan: &Plan,
    ) -> Result<(), TableError> {
        let part =
            guard("Parquet", || Part::open(input, partition)).map_err(|problem| place.error(problem))?;
        self.size += part.size;
        self.expanded = self.expanded.saturating_add(part.expanded);
        expansion::check(self.size, self.expanded).map_err(|problem| place.error(problem))?;
        self.rows += part.rows;
        if self.rows > limits::ROWS {
            return Err(place.error(Problem::TooManyRows));
        }
        if self.first_file.is_none() {
            let draft = |(position, name): (usize, &String)| match plan.options.transpose {
                true => Draft { name: name.clone(), store: Some(Store::new(true)), line: None },
                false => plan.column(position, name.clone()),
            };
            self.drafts = part.names.iter().enumerate().map(draft).collect();
            self.first_file = Some(place.file().to_owned());
        }
        let columns = self.match_names(&part.names).map_err(|name| {
            place.in_column(name).error(Problem::ColumnsDiffer(self.first_file.clone().unwrap_or_default()))
        })?;
        let fill = |(draft, column): (&mut Draft, usize)| {
            let Some(store) = &mut draft.store else { return Ok(()) };
            guard("Parquet", || part.read(column, store))
                .map_err(|problem| place.in_column(&draft.name).error(problem))
        };
        in_order(self.drafts.par_iter_mut().zip(columns).map(fill)).map(drop)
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
        let mut lines = Vec::new();
        if plan.options.transpose {
            let turned = self.transpose(plan).map_err(|problem| place.error(problem))?;
            (self.rows, self.drafts) = (self.drafts.len().saturating_sub(1), turned);
        } else {
            lines.extend(1..=self.rows as u64);
        }
        Grid::new(Origin { place, lines, points_may_group: false }, self.rows, self.drafts, plan)
    }

    fn transpose(&self, plan: &Plan) -> Result<Vec<Draft>, Problem> {
        if self.rows >= limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        let mut stores = self.drafts.iter().filter_map(|draft| draft.store.as_ref());
        let mut turned = vec![Draft { name: String::new(), store: Some(Store::new(true)), line: None }];
        for (name, row) in stores.next().ok_or(Problem::NoRows)?.spellings().zip(1..) {
            turned.push(Draft { line: Some(row as u64), ..plan.column(row, header::name(name.as_bytes())?) });
        }
        for (source, draft) in stores.zip(&self.drafts[1..]) {
            turned[0].store.iter_mut().try_for_each(|ids| ids.push_text(draft.name.as_bytes()))?;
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
