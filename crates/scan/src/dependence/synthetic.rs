//! Rows that were made by drawing a point on the line between two others of their class, as SMOTE does.
//!
//! They narrow every column's spread in one class, so no grouping mends them. Each lies the same part of the way between
//! its two parents in every column, as far as bins can tell, which a real row of many columns hardly ever does.

use std::collections::HashSet;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use shadowsel_core::Codes;

use super::rows::informative;

/// The search takes a time that grows with the square of a class's rows, so a larger class is passed over.
pub const MOST_ROWS_A_CLASS: usize = 100_000;
const WIDTH: usize = 64;
/// A row must lie strictly between the two in so many columns. In fewer, real rows do that by chance.
const FEWEST_COLUMNS: usize = 5;
/// With fewer values, a column may be a category, of which SMOTE takes the neighbours' commonest level.
const FEWEST_VALUES: usize = 4;
/// One of the two is sought among so many of the nearest rows.
const NEIGHBOURS: usize = 10;
/// So many rows of each class are tried first, with only their nearest few. Most tables end there.
const PROBES: usize = 16;
const PROBES_NEIGHBOURS: usize = 3;

type Row = [u8; WIDTH];

/// A column of numbers.
pub struct Quantity<'a> {
    /// Its bins.
    pub codes: &'a Codes,
    /// The lowest and the highest number that a code may stand for.
    pub range: Box<dyn Fn(u8) -> [f64; 2] + Sync + 'a>,
}

/// The ascending rows that are synthetic. Some class must be nearly free of them, or the columns are merely collinear.
pub fn synthetic_rows(columns: &[Quantity], classes: &[u32]) -> Vec<u32> {
    let mut members = vec![Vec::new(); classes.iter().max().map_or(0, |&last| last as usize + 1)];
    (0..).zip(classes).for_each(|(row, &class)| members[class as usize].push(row));
    members.retain(|rows: &Vec<u32>| (PROBES..=MOST_ROWS_A_CLASS).contains(&rows.len()));
    if members.len() < 2 || columns.len() < FEWEST_COLUMNS {
        return Vec::new();
    }
    let chosen = informative(&Vec::from_iter(columns.iter().map(|column| column.codes)), WIDTH);
    let chosen =
        chosen.iter().filter(|it| it.surprises.iter().filter(|&&it| it > 0.0).count() >= FEWEST_VALUES);
    let space = Space(
        chosen.filter_map(|it| columns.iter().find(|column| std::ptr::eq(column.codes, it.codes))).collect(),
    );

    let probe = |rows: &Vec<u32>| {
        let cells = space.cells_of(rows);
        let probes = (0..PROBES).map(|probe| &cells[probe * rows.len() / PROBES]);
        probes.filter(|row| space.is_between(row, &cells, PROBES_NEIGHBOURS)).count()
    };
    let found: Vec<usize> = members.par_iter().map(probe).collect();
    // Rows are added until a class is about as large as the largest, which is left as it was.
    let real =
        members.iter().zip(&found).min_by_key(|(rows, found)| (**found, std::cmp::Reverse(rows.len())));
    let Some((real, &among_real)) = real else { return Vec::new() };
    // Chance puts more rows in line in a class of more distinct ones, and copies add none.
    let distinct = |rows: &[u32]| HashSet::<Row>::from_iter(space.cells_of(rows)).len();
    let oversampled = members.iter().zip(&found).filter(|&(rows, &found)| {
        found >= (4 * among_real).max(3) && distinct(rows) <= distinct(real) * 5 / 4
    });
    let mut synthetic: Vec<u32> =
        oversampled.flat_map(|(rows, _)| space.synthetic_among(rows.clone())).collect();
    synthetic.sort_unstable();
    synthetic
}

struct Space<'a>(Vec<&'a Quantity<'a>>);

impl Space<'_> {
    fn cells_of(&self, rows: &[u32]) -> Vec<Row> {
        let mut cells = vec![[0; WIDTH]; rows.len()];
        // A few rows at a time, which stay in the cache while their cells come in.
        cells.par_chunks_mut(256).zip(rows.par_chunks(256)).for_each(|(cells, rows)| {
            for (index, column) in self.0.iter().map(|column| column.codes.cells()).enumerate() {
                cells.iter_mut().zip(rows).for_each(|(cells, &row)| cells[index] = column[row as usize]);
            }
        });
        cells
    }

    fn synthetic_among(&self, mut left: Vec<u32>) -> Vec<u32> {
        /// A row that was drawn next to a parent is this much nearer to it than most rows are to each other.
        const NEXT_TO: f64 = 0.15;
        let mut synthetic = Vec::new();
        let mut remove = |left: &mut Vec<u32>, flags: Vec<bool>| {
            let mut flags = flags.into_iter();
            synthetic.extend(left.extract_if(.., |_| flags.next() == Some(true)));
        };
        // A row among many other synthetic ones may have no parent nearby until those are gone.
        for _ in 0..3 {
            let cells = self.cells_of(&left);
            remove(&mut left, cells.par_iter().map(|row| self.is_between(row, &cells, NEIGHBOURS)).collect());
        }
        let cells = self.cells_of(&left);
        let apart = cells.iter().zip(cells.iter().rev()).map(|(a, b)| f64::from(distance(a, b)));
        let least = NEXT_TO * apart.sum::<f64>() / cells.len() as f64;
        let is_next_to_one = |(index, row): (usize, &Row)| {
            cells[..index].iter().any(|it| f64::from(distance(row, it)) < least)
        };
        remove(&mut left, cells.par_iter().enumerate().map(is_next_to_one).collect());
        synthetic
    }

    fn is_between(&self, row: &Row, class: &[Row], neighbours: usize) -> bool {
        dispatch!(Level::new(), simd => nearest(simd, row, class, neighbours)).into_iter().any(|(_, near)| {
            let near = &class[near];
            let strictly =
                |far: &Row| (0..WIDTH).filter(|&at| near[at] != row[at] && far[at] != row[at]).count();
            dispatch!(Level::new(), simd => beyond(simd, near, row, class))
                .into_iter()
                .any(|far| strictly(far) >= FEWEST_COLUMNS && self.are_in_line([near, row, far]))
        })
    }

    /// Whether some one part of the way from the first row to the last could lead to the middle one in every column.
    fn are_in_line(&self, rows: [&Row; 3]) -> bool {
        let (mut least, mut most) = (0.0_f64, 1.0_f64);
        for (index, column) in self.0.iter().enumerate() {
            let [start, middle, end] = rows.map(|row| (column.range)(row[index]));
            // The lowest point at a part p of the way is not above the middle row's highest, and the other way round.
            for (offset, slope) in
                [(start[0] - middle[1], end[0] - start[0]), (middle[0] - start[1], start[1] - end[1])]
            {
                let limit = -offset / slope;
                if limit.is_finite() && slope.is_finite() {
                    (least, most) =
                        if slope > 0.0 { (least, most.min(limit)) } else { (least.max(limit), most) };
                }
            }
        }
        least <= most
    }
}

/// The distances and indices of the nearest few rows, ascending. One that is too near shows no direction.
#[simd]
#[inline(never)]
fn nearest<S: Simd>(_: S, row: &Row, class: &[Row], count: usize) -> Vec<(u32, usize)> {
    let (mut nearest, mut bound) = (Vec::with_capacity(count + 1), u32::MAX);
    for (index, other) in class.iter().enumerate() {
        let apart = distance(row, other);
        if apart < bound && row.iter().zip(other).filter(|(a, b)| a != b).count() >= FEWEST_COLUMNS {
            nearest.insert(nearest.partition_point(|&(known, _)| known <= apart), (apart, index));
            nearest.truncate(count);
            bound = nearest.get(count - 1).map_or(bound, |last| last.0);
        }
    }
    nearest
}

/// The rows that lie on the far side of `row`, wherever the near one differs from it.
#[simd]
#[inline(never)]
fn beyond<'a, S: Simd>(simd: S, near: &Row, row: &Row, class: &'a [Row]) -> Vec<&'a Row> {
    let lowest = u8x64::from_fn(simd, |at| if near[at] < row[at] { row[at] } else { 0 });
    let highest = u8x64::from_fn(simd, |at| if near[at] > row[at] { row[at] } else { u8::MAX });
    let mut beyond = Vec::new();
    for far in class {
        let cells = u8x64::load_array_ref(simd, far);
        if cells.max(lowest).min(highest).simd_eq(cells).all_true() {
            beyond.push(far);
        }
    }
    beyond
}

#[inline(always)]
fn distance(first: &Row, second: &Row) -> u32 {
    first.iter().zip(second).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}
