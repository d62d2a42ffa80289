//! `select`: from checked arguments to a printed result and its files.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::report::BoxPlot;
use crate::{Decision, Error, Results, Role, Roles, Run, Selector};
use anyhow::{Result, anyhow, bail};
use shadowsel_table::{Kind, Reader};

use crate::cli::args::{Format, Select};
use crate::cli::columns::Columns;
use crate::cli::console::{self, Bar};
use crate::cli::load::{Loaded, load};
use crate::cli::outputs::{self, PlotFile};
use crate::cli::reading::Reading;
use crate::cli::{interrupt, lists, opening, sets, wording};

/// A selection whose every argument has been checked, as far as can be without reading the table.
pub struct Job {
    selector: Selector,
    threads: Option<usize>,
    columns: Columns,
    reading: Reading,
    reader: Reader,
    /// The values of the list flags, as typed.
    lists: Vec<String>,
    format: Format,
    save: Option<PathBuf>,
    plot: Option<PlotFile>,
    report: Option<PathBuf>,
    subset: Option<PathBuf>,
    checkpoint: Option<PathBuf>,
}

impl Job {
    pub fn new(arguments: Select, threads: Option<usize>) -> Result<Self> {
        let Select { file, columns: flags, selector, output, reading } = arguments;
        let selector = selector.threads(threads);
        selector.check().map_err(wording::of_run)?;
        let mut roles = Roles {
            columns: Vec::new(),
            task: flags.task,
            orders: Vec::new(),
            event_value: flags.event_value,
            keep: lists::names("--keep", &flags.keep)?,
            adjust: lists::names("--adjust", &flags.adjust)?,
            sets: Vec::new(),
            block: flags.block,
        };
        for (role, names) in [
            (Role::Target, flags.target),
            (Role::Event, Vec::from_iter(flags.event)),
            (Role::Entry, Vec::from_iter(flags.entry)),
            (Role::Counts, Vec::from_iter(flags.counts)),
            (Role::Weights, Vec::from_iter(flags.weights)),
            (Role::Groups, Vec::from_iter(flags.groups)),
            (Role::Strata, flags.strata),
            (Role::Time, Vec::from_iter(flags.time)),
        ] {
            names.into_iter().for_each(|name| roles.give(role, name));
        }
        let columns = Columns {
            roles,
            drop: lists::names("--drop", &flags.drop)?,
            categorical: lists::names("--categorical", &flags.categorical)?,
            id: flags.id,
            sets: flags.sets.clone(),
        };
        columns.check()?;
        flags.sets.as_deref().map(|path| sets::read(path, &[])).transpose()?;
        let reader = columns.instruct(reading.open(&file)?);

        let lists = [flags.drop, flags.categorical, flags.keep, flags.adjust].concat();
        let inputs: Vec<PathBuf> =
            lists::files(&lists).chain(reading.labels.clone()).chain(flags.sets).chain([file]).collect();
        let paths = [
            ("--save", &output.save),
            ("--plot", &output.plot),
            ("--report", &output.report),
            ("--subset", &output.subset),
            ("--checkpoint", &output.checkpoint),
        ];
        let paths = paths.iter().filter_map(|&(flag, path)| Some((flag, path.as_ref()?)));
        if let Some((flag, _)) = paths.clone().find(|(_, path)| *path == Path::new("-")) {
            bail!("{flag} needs a file, since standard output holds the result; --format chooses its form");
        }
        outputs::check(paths, &inputs)?;
        output.subset.iter().try_for_each(Reader::check_subset_format)?;
        Ok(Self {
            selector,
            threads,
            columns,
            reading,
            reader,
            lists,
            format: output.format,
            save: output.save,
            plot: output.plot.as_deref().map(PlotFile::new).transpose()?,
            report: output.report,
            subset: output.subset,
            checkpoint: output.checkpoint,
        })
    }

    pub fn run(&self) -> Result<()> {
        let loaded = load(&self.reader, &self.columns).map_err(|error| self.with_hint(error))?;
        let run = self.start(&loaded)?;
        let (results, printed) = interrupt::deferred(|| {
            opening::announce(&loaded, &self.columns, &run);
            let done = run.selection().progress().trials;
            if done > 0 {
                console::note(format_args!(
                    "resuming after {} from the checkpoint",
                    crate::report::counted(done, "trial")
                ));
            }
            run.warnings().iter().for_each(console::warning);
            let results = self.decide(run, &loaded)?;
            let is_on_one_screen = matches!(self.format, Format::Table)
                && io::stdout().is_terminal()
                && io::stderr().is_terminal();
            // The table ends with these sentences too.
            results
                .dependence
                .iter()
                .filter(|_| !is_on_one_screen)
                .for_each(|it| console::say(it.sentence()));
            results.leaks.iter().for_each(|leak| console::warning(leak.sentence()));
            let printed = console::print(match self.format {
                // On one screen, the warnings stand just above the table.
                Format::Table if is_on_one_screen => {
                    results.to_table().split_inclusive('\n').skip(results.leaks.len()).collect()
                }
                Format::Table => results.to_table(),
                Format::Csv => results.to_csv(),
                Format::Json => results.to_json(),
            });
            anyhow::Ok((results, printed))
        })?;
        // One output that fails must not cost the others.
        let written = match interrupt::has_come() {
            true => vec![self.write_partial(&results)],
            false => self.write(&results, &loaded),
        };
        let mut errors: Vec<_> = [printed].into_iter().chain(written).filter_map(Result::err).collect();
        let last = errors.pop();
        errors.iter().for_each(console::error);
        last.map_or(Ok(()), Err)
    }

    fn start(&self, loaded: &Loaded) -> Result<Run> {
        let run = match &self.checkpoint {
            Some(path) => self.selector.resume(&loaded.data, path),
            None => self.selector.start(&loaded.data),
        };
        run.map_err(wording::of_run)
    }

    fn decide(&self, mut run: Run, loaded: &Loaded) -> Result<Results> {
        run.advance(&Bar::trials(run.selection().progress())).map_err(wording::of_run)?;
        let mut results = finish(run).map_err(wording::of_run)?;
        results.id.clone_from(&loaded.id);
        self.columns.record(&mut results);
        self.reading.record(&mut results);
        if let Some(warning) = accepted_dates(&results, loaded) {
            console::warning(&warning);
            results.warnings.push(warning);
        }
        Ok(results)
    }

    fn write(&self, results: &Results, loaded: &Loaded) -> Vec<Result<()>> {
        let save = |path: &PathBuf| outputs::write(path, results.to_json());
        let plot = |file: &PlotFile| file.write(BoxPlot::new(results));
        let report = |path: &PathBuf| outputs::write_report(path, results, loaded, self.threads);
        let subset = |path: &PathBuf| {
            let _bar = Bar::waiting("Writing the subset");
            let names = results.subset(false, 0).into_iter().chain(self.columns.named().map(|role| role.1));
            Ok(self.reader.write_subset(names, path)?)
        };
        let written = [
            self.save.as_ref().map(save),
            self.plot.as_ref().map(plot),
            self.subset.as_ref().map(subset),
            self.report.as_ref().map(report),
        ];
        written.into_iter().flatten().collect()
    }

    /// After Ctrl-C. The saved result says that it is partial, and even so replaces no file.
    fn write_partial(&self, results: &Results) -> Result<()> {
        let save = self.save.as_ref().filter(|path| !path.exists());
        save.map(|path| outputs::write(path, results.to_json())).transpose()?;
        let skipped = [
            ("--save", self.save.is_some() && save.is_none()),
            ("--plot", self.plot.is_some()),
            ("--report", self.report.is_some()),
            ("--subset", self.subset.is_some()),
        ];
        let skipped: Vec<&str> = skipped.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        console::say(format_args!("Interrupted after {}.", crate::report::counted(results.trials, "trial")));
        if !skipped.is_empty() {
            console::note(format_args!("nothing was written for {}", skipped.join(", ")));
        }
        if self.checkpoint.is_some() {
            console::note("the same command carries on from the checkpoint");
        }
        Ok(())
    }

    /// A missing column may be a piece of a name that a comma list has cut up.
    fn with_hint(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(name) = wording::missing_column(&error) else { return error };
        match self.lists.iter().find(|list| list.contains(", ") && list.contains(name)) {
            Some(list) => {
                anyhow!("{error:#} (if the comma is part of a name, write '{}')", lists::spell(list))
            }
            None => error,
        }
    }
}

/// Adds the stability and the minimal subset. Ctrl-C does not wait for a model that is being fitted.
fn finish(run: Run) -> Result<Results, Error> {
    let cancelled = AtomicBool::new(true);
    let (bar, run) = (Arc::new(Bar::sequel(run.repeats())), Arc::new(run));
    let (worker, observer) = (Arc::clone(&run), Arc::clone(&bar));
    let finished = interrupt::unless_interrupted(move || worker.finish(&*observer));
    bar.clear();
    finished.unwrap_or_else(|| run.finish(&cancelled))
}

fn accepted_dates(results: &Results, loaded: &Loaded) -> Option<String> {
    let dates: HashSet<&String> =
        loaded.kinds.iter().filter(|(_, kind)| *kind == Kind::Date).map(|(name, _)| name).collect();
    let accepted = results.with_decision(Decision::Accepted).flat_map(|feature| feature.column_names());
    let names: Vec<&String> = accepted.filter(|name| dates.contains(name)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "A date column was accepted: {}. The target drifts over time, so whatever else drifts may be \
             accepted too, and may not help on later data; consider --time, or --drop.",
            crate::report::quoted_list(names)
        )
    })
}
