//! A table with the roles of its columns, and the options of a selection on it.

use rayon::prelude::*;
use savvy::{IntegerSexp, ListSexp, Result, Sexp, StringSexp, savvy, savvy_err};
use serde_json::{Map, Value, json};
use shadowsel::{Binner, Data, DataBuilder, Error, Roles, binding};

use crate::column::{Unbinned, read_column};
use crate::errors::{argument, message, selection_error};
use crate::job::{Job, Link};
use crate::results;
use crate::scorer::Scorer;
use crate::values::{field, optional, scalar, strings, to_r};

#[savvy]
struct Problem {
    /// The one job that a problem starts takes it.
    builder: Option<DataBuilder>,
    binner: Binner,
    row_numbers: Vec<i32>,
    options: Map<String, Value>,
}

/// The names of the options, as arguments.
#[savvy]
fn option_names() -> Result<Sexp> {
    to_r(&json!(Vec::from_iter(binding::option_names().chain(["threads"]).map(argument))))
}

#[savvy]
impl Problem {
    /// `roles` is what `read_roles()` gives.
    fn new(roles: ListSexp, options: ListSexp) -> Result<Self> {
        let by_key = |(name, value): (&str, Sexp)| Ok((name.replace('_', "-"), scalar(value)?));
        let options: Map<String, Value> = options.iter().map(by_key).collect::<Result<_>>()?;
        binding::selector(options.clone(), None).and_then(|it| it.check()).map_err(selection_error)?;
        let row_numbers = field::<IntegerSexp>(&roles, "row_numbers")?.to_vec();
        let builder = builder_for(&roles, &row_numbers)?;
        Ok(Self { binner: builder.binner(), builder: Some(builder), row_numbers, options })
    }

    /// Bins some more columns, so that only a few are ever held twice.
    fn add(&mut self, columns: ListSexp) -> Result<()> {
        let read = |column| Unbinned::read(column, &self.row_numbers);
        let columns: Vec<Unbinned> = columns.values_iter().map(read).collect::<Result<_>>()?;
        let pool = binding::thread_pool(self.threads())?;
        let features: std::result::Result<Vec<_>, Error> =
            pool.install(|| columns.into_par_iter().map(|column| column.binned(&self.binner)).collect());
        self.builder = Some(self.take_builder()?.features(features.map_err(selection_error)?));
        Ok(())
    }

    /// Starts the selection, which ends in its JSON. `scorer` is what `describe_scorer()` gives, if R scores each trial.
    fn select(&mut self, checkpoint: Option<&str>, scorer: Option<ListSexp>) -> Result<Job> {
        let (checkpoint, options) = (checkpoint.map(str::to_owned), self.options.clone());
        let scorer = scorer.as_ref().map(Scorer::read).transpose()?;
        self.start(move |data, link| {
            let estimator = scorer.map(|scorer| scorer.into_estimator(link, data)).transpose()?;
            let selector = binding::selector(options, estimator)?;
            let mut run =
                checkpoint.map_or_else(|| selector.start(data), |path| selector.resume(data, path))?;
            link.warn(run.warnings());
            run.advance(link)?;
            let results = run.finish(link)?;
            link.warn(&Vec::from_iter(
                results.warnings.iter().filter(|it| !run.warnings().contains(it)).cloned(),
            ));
            Ok(results.to_json())
        })
    }

    /// Starts the report of a result on this table, which ends in its HTML.
    fn report(&mut self, json: &str) -> Result<Job> {
        let (results, threads) = (results::read(json)?, self.threads());
        self.start(move |data, link| Ok(results.to_html(Some(&data.details(&results, threads, link)?))))
    }
}

impl Problem {
    fn threads(&self) -> Option<usize> {
        self.options.get("threads").and_then(Value::as_u64).map(|threads| threads as usize)
    }

    fn take_builder(&mut self) -> Result<DataBuilder> {
        self.builder.take().ok_or_else(|| savvy_err!("this table was used already"))
    }

    fn start(
        &mut self,
        work: impl FnOnce(&Data, &Link) -> std::result::Result<String, Error> + Send + 'static,
    ) -> Result<Job> {
        let (builder, row_numbers) = (self.take_builder()?, std::mem::take(&mut self.row_numbers));
        let pool = binding::thread_pool(self.threads())?;
        Job::start(move |link| {
            let data = pool.install(|| builder.build());
            drop(pool);
            data.and_then(|data| work(&data, link)).map_err(|error| message(error, &row_numbers))
        })
    }
}

fn builder_for(roles: &ListSexp, row_numbers: &[i32]) -> Result<DataBuilder> {
    let column = |(role, column): (&str, Sexp)| {
        Ok((role.parse().map_err(selection_error)?, read_column(&column.try_into()?, row_numbers)?))
    };
    let set = |(name, columns): (&str, Sexp)| {
        Ok((name.to_owned(), StringSexp::try_from(columns)?.iter().map(str::to_owned).collect()))
    };
    Ok(Data::with_roles(Roles {
        columns: field::<ListSexp>(roles, "columns")?.iter().map(column).collect::<Result<_>>()?,
        task: field::<&str>(roles, "task")?.parse().map_err(selection_error)?,
        orders: field::<ListSexp>(roles, "orders")?.iter().map(set).collect::<Result<_>>()?,
        event_value: strings(roles, "event_value")?.pop(),
        keep: strings(roles, "keep")?,
        adjust: strings(roles, "adjust")?,
        sets: field::<ListSexp>(roles, "sets")?.iter().map(set).collect::<Result<_>>()?,
        block: optional::<i32>(roles, "block")?.map(usize::try_from).transpose()?,
    }))
}
