//! The experiments' findings as Markdown, CSV and SVG files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::setting::Setting;

/// One statement of the article, and how it fared.
pub struct Claim {
    pub subject: String,
    pub stated: &'static str,
    pub measured: String,
    /// Whether each of its parts held. The verdict follows from these alone.
    pub parts: Vec<bool>,
    /// What can make it fail, shown only if a part did.
    pub why: &'static str,
}

impl Claim {
    fn holds(&self) -> bool {
        self.parts.iter().all(|&held| held)
    }

    fn verdict(&self) -> &'static str {
        match (self.holds(), self.parts.contains(&true)) {
            (true, _) => "agrees",
            (false, true) => "partly",
            (false, false) => "differs",
        }
    }
}

/// Makes a table's row of values that can be shown.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

pub enum Block {
    Text(String),
    /// A file's stem, and the rows with their header first.
    Table(String, Vec<Vec<String>>),
    Figure {
        stem: String,
        caption: String,
        svg: String,
    },
}

pub struct Section {
    title: &'static str,
    pub claims: Vec<Claim>,
    /// Each block, and whether the manual shows it.
    blocks: Vec<(Block, bool)>,
}

impl Section {
    pub fn new(title: &'static str) -> Self {
        Self { title, claims: Vec::new(), blocks: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push((Block::Text(text.into()), true));
    }

    pub fn table(&mut self, stem: &str, rows: Vec<Vec<String>>) {
        self.blocks.push((Block::Table(stem.to_owned(), rows), true));
    }

    pub fn figure(&mut self, stem: &str, caption: &str, svg: String) {
        self.blocks.push((Block::Figure { stem: stem.to_owned(), caption: caption.to_owned(), svg }, true));
    }

    /// Adds text that is too much for the manual.
    pub fn extra_text(&mut self, text: impl Into<String>) {
        self.extra(Block::Text(text.into()));
    }

    /// Adds a table that is too much for the manual.
    pub fn extra_table(&mut self, stem: &str, rows: Vec<Vec<String>>) {
        self.extra(Block::Table(stem.to_owned(), rows));
    }

    /// Adds a block that is too much for the manual.
    pub fn extra(&mut self, block: Block) {
        self.blocks.push((block, false));
    }
}

pub struct Page<'a> {
    pub setting: &'a Setting,
    pub sections: Vec<Section>,
}

impl Page<'_> {
    pub fn write_everything(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        for (block, _) in self.sections.iter().flat_map(|section| &section.blocks) {
            if let Block::Table(stem, rows) = block {
                let mut table = csv::Writer::from_writer(Vec::new());
                rows.iter().try_for_each(|row| table.write_record(row))?;
                save(folder.join(format!("{stem}.csv")), &table.into_inner()?)?;
            }
        }
        self.write(folder, name, "", true)
    }

    pub fn write_manual(&self, folder: &Path) -> Result<PathBuf> {
        self.write(folder, "reproduce", "figures/reproduce-", false)
    }

    fn write(&self, folder: &Path, name: &str, figure_prefix: &str, with_extras: bool) -> Result<PathBuf> {
        let mut parts = self.opening();
        for section in &self.sections {
            let shown: Vec<_> =
                section.blocks.iter().filter(|(_, in_manual)| with_extras || *in_manual).collect();
            if !shown.is_empty() {
                parts.push(format!("## {}", section.title));
            }
            for (block, _) in shown {
                parts.push(match block {
                    Block::Text(text) => text.clone(),
                    Block::Table(_, rows) => markdown(rows),
                    Block::Figure { stem, caption, svg } => {
                        let file = format!("{figure_prefix}{stem}.svg");
                        save(folder.join(&file), svg.as_bytes())?;
                        format!("{caption}:\n\n![{caption}]({file})")
                    }
                });
            }
        }
        save(folder.join(format!("{name}.md")), (parts.join("\n\n") + "\n").as_bytes())
    }

    fn opening(&self) -> Vec<String> {
        let mut parts = vec![include_str!("opening.md").trim_end().to_owned(), self.conditions()];
        let claims = || self.sections.iter().flat_map(|section| &section.claims);
        let mut rows = vec![row!["Subject", "The article", "We measure", "Verdict"]];
        // The runs that test one statement stand together, and only the first repeats it.
        let mut ordered: Vec<&Claim> = claims().collect();
        ordered.sort_by_key(|claim| claims().position(|other| other.stated == claim.stated));
        let mut previous = "";
        for claim in ordered {
            let stated = if claim.stated == previous { "" } else { claim.stated };
            rows.push(row![claim.subject, stated, claim.measured, claim.verdict()]);
            previous = claim.stated;
        }
        if rows.len() > 1 {
            parts.extend(["## Claims".to_owned(), markdown(&rows)]);
        }
        let mut reasons: Vec<String> = Vec::new();
        for reason in claims().filter(|claim| !claim.holds()).map(|claim| format!("- {}", claim.why)) {
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        if !reasons.is_empty() {
            parts.extend(["## Where we disagree, and why".to_owned(), reasons.join("\n")]);
        }
        parts
    }

    fn conditions(&self) -> String {
        let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let processor = model.map_or(std::env::consts::ARCH, |(_, model)| model);
        let warning = self
            .setting
            .size("**This is a quick run, with small tables and few trees. Don't quote it.** ", "");
        let madelon = if self.setting.is_real_madelon { "the real" } else { "a generated" };
        let threads = rayon::current_num_threads();
        format!("{warning}This run used {madelon} Madelon and {threads} threads ({processor}).")
    }
}

fn markdown(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| {
        format!("| {} |", row.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, "|---".repeat(rows[0].len()) + "|");
    lines.join("\n")
}

fn save(path: PathBuf, bytes: &[u8]) -> Result<PathBuf> {
    path.parent()
        .map(std::fs::create_dir_all)
        .transpose()
        .with_context(|| format!("cannot write {}", path.display()))?;
    shadowsel_table::write_atomically(&path, |out| out.write_all(bytes))?;
    Ok(path)
}
