use std::collections::HashSet;

use shadowsel_core::derive_seed;
use shadowsel_report::{Decision, Details, Feature, Task};
use shadowsel_resample::Draw;

use super::limits::{MOST_CHARTED, MOST_ROWS};
use super::{correlated, effects, scores};
use crate::analysis::validation::Reselect;
use crate::dataset::table_digest;
use crate::options::Options;
use crate::threads::cancellable;
use crate::{Data, Error, Observer, Results, Role};

impl Data {
    /// As [`details`](Self::details), given the way to select again.
    pub(crate) fn details_by(
        &self,
        select: Reselect,
        results: &Results,
        threads: Option<usize>,
        observer: &dyn Observer,
    ) -> Result<Details, Error> {
        let table = &*self.table;
        self.check_target(results)?;
        table.columns_of(&Vec::from_iter(results.features.iter().map(|feature| &feature.name)))?;
        let with_kept = |names: Vec<&str>| {
            let mut columns =
                table.named(&[names, results.kept.iter().map(String::as_str).collect()].concat())?;
            columns.retain(|column| !column.codes.is_constant());
            Ok::<_, Error>(columns)
        };
        let accepted = results.accepted_names();
        let mut modelled = table.named(&accepted)?;
        modelled.truncate(MOST_CHARTED);
        modelled.extend(with_kept(Vec::new())?);
        modelled.retain(|column| !column.codes.is_constant());

        let seed = Options::from_stored(&results.settings, &["seed"])?.seed.unwrap_or(0);
        let draw = |rows| {
            table.design().clone().ungrouped().bag(Draw::without_replacement(rows), derive_seed(seed, 3))
        };

        let reselected = scores::reselect(self, results, select, threads)?;
        cancellable(threads, observer, |cancellation| {
            let mut details = Details::default();
            details.weightless_rows = self.weightless_rows();
            let digests = results.table_digest.clone().zip(table_digest(table));
            details.is_other_table = digests.is_some_and(|(stored, given)| stored != given);
            correlated::add(&mut details, table, results)?;
            reselected.map(|it| scores::add(&mut details, (table, results), it, cancellation)).transpose()?;
            cancellation.check()?;
            details.pairs = super::pairs::strongest(table, results, seed)?;
            let rows = draw(effects::affordable_rows(table, modelled.len()).min(MOST_ROWS));
            let rows = effects::with_rare_values(rows.rows(), &modelled);
            for (target, name) in table.roles.all(Role::Target).enumerate() {
                // Of several targets, a column's chart is about the one that it tells most about.
                let is_about = |feature: &&Feature| feature.target.as_ref().is_none_or(|it| it == name);
                let features = results.with_decision(Decision::Accepted).filter(is_about);
                let described: HashSet<&String> = features.flat_map(Feature::column_names).collect();
                details.effects.extend(effects::measure(
                    (table, results),
                    target,
                    &modelled,
                    &described,
                    &rows,
                    seed,
                )?);
            }
            Ok(details)
        })
    }

    fn check_target(&self, results: &Results) -> Result<(), Error> {
        let describe = |names: Vec<&str>, task: Task| {
            let kind = match task {
                Task::Classification => "classes",
                Task::Survival => "a survival time",
                Task::MultiTarget => "several targets",
                _ => "a number",
            };
            format!("{} as {kind}", Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", "))
        };
        let given = describe(
            self.table.roles.all(Role::Target).map(String::as_str).filter(|it| !it.is_empty()).collect(),
            self.table.task(),
        );
        let wanted = describe(results.target_names(), results.task);
        if given == wanted {
            return Ok(());
        }
        Err(Error::Parameter { name: "the target", given, allowed: format!("the result's, {wanted}") })
    }
}
