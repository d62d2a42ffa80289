//! Reads the file of `--sets`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shadowsel_core::spelling::tidy;
use shadowsel_table::{Reader, Source};

/// Each set's name and some of its columns. A name may come again.
pub type Sets = Vec<(String, Vec<String>)>;

/// `columns` are the table's, which only a GMT file needs.
pub fn read(path: &Path, columns: &[String]) -> Result<Sets> {
    let is_gmt = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gmt"));
    let sets = if is_gmt { read_gmt(path, columns) } else { read_table(path) };
    let sets = sets.with_context(|| format!("--sets {}", path.display()))?;
    ensure!(!sets.is_empty(), "--sets {}: the file names no set", path.display());
    Ok(sets)
}

/// A line holds a set's name, a description and its columns, with tabs between them.
fn read_gmt(path: &Path, columns: &[String]) -> Result<Sets> {
    let text = fs::read_to_string(path)?.replace("\r\n", "\n");
    let mut sets = Sets::new();
    for (line, number) in text.trim_start_matches('\u{feff}').split(['\n', '\r']).zip(1..) {
        let cells: Vec<String> = line.split('\t').map(tidy).collect();
        match &cells[..] {
            _ if cells.iter().all(String::is_empty) => {}
            [name, _, ..] if !name.is_empty() => sets.push((name.clone(), cells[1..].to_vec())),
            _ => bail!(
                "line {number} must hold a set's name, a description and its columns, with tabs between them"
            ),
        }
    }
    // A file that was made by hand often has none, and then starts its sets with a column.
    let columns: HashSet<&String> = columns.iter().collect();
    let are_columns = sets.iter().filter(|(name, cells)| cells[0] != *name && columns.contains(&cells[0]));
    let descriptions = usize::from(4 * are_columns.count() <= sets.len());
    for (_, cells) in &mut sets {
        cells.drain(..descriptions);
        cells.retain(|cell| !cell.is_empty());
    }
    Ok(sets)
}

/// A row holds a column and its set. A header may put the two in another order, or among other columns.
fn read_table(path: &Path) -> Result<Sets> {
    const ADVICE: &str = "give two columns, named column and set, or a GMT file whose name ends in .gmt";
    let reader = Reader::new(Source::open(path)?).no_header(true);
    let table = reader.clone().verbatim(reader.names()?).read().context(ADVICE)?;
    let cells = |column: usize| -> Vec<String> {
        let Some(labels) = table.take_labels(column) else { return Vec::new() };
        let cell = |&code: &u32| labels.levels().get(code as usize).map_or(String::new(), |text| tidy(text));
        labels.codes().iter().map(cell).collect()
    };
    let all: Vec<Vec<String>> = (0..table.names().len()).map(cells).collect();
    let headed =
        |word: &str| all.iter().find(|cells| cells.first().is_some_and(|it| it.eq_ignore_ascii_case(word)));
    let (columns, sets) = match (headed("column"), headed("set"), &all[..]) {
        (Some(columns), Some(sets), _) => (&columns[1..], &sets[1..]),
        (_, _, [columns, sets]) => (&columns[..], &sets[..]),
        _ => bail!("it has {} column(s); {ADVICE}", all.len()),
    };
    let pairs = columns.iter().zip(sets).filter(|(column, set)| !column.is_empty() && !set.is_empty());
    Ok(pairs.map(|(column, set)| (set.clone(), vec![column.clone()])).collect())
}
