//! Looks for each kind of dependence in turn.

use shadowsel_core::Target;
use shadowsel_report::{Dependence, DependenceKind, Feature};
use shadowsel_scan::dependence::less_effects;
use shadowsel_scan::residual_sizes;

use super::duplication::{may_hide_synthetic_rows, without_copies, without_synthetic_rows};
use super::file_order::FileOrder;
use super::rows::{Retest, Rows, retests};
use super::{subjects, time};
use crate::dataset::{Observations, Outcome, Table, outlasting_blocks, plain_response};
use crate::options::Plan;
use crate::{BinnedColumn, Error, Role};

/// A table may have many dates. So many are examined.
const MOST_DATES: usize = 3;

/// What the rows showed. It depends on the table and the settings, and on no trial.
#[derive(Debug, Default)]
pub(crate) struct Examination {
    pub found: Vec<Dependence>,
    /// What could not be sought.
    pub unexamined: Vec<DependenceKind>,
    pub structure: Structure,
    /// The numbers of the tested features, and the second tests of each.
    pub(super) features: Vec<u32>,
    pub(super) retests: Vec<Vec<Retest>>,
}

/// What was found, for analyses that make tests of their own.
#[derive(Debug, Default)]
pub(crate) struct Structure {
    /// The table without its synthetic rows and copies, if it has any and signals are sought.
    pub table: Option<Table>,
    /// For each kind of group, a label for each of those rows. For each order, a time.
    pub groups: Vec<Vec<u32>>,
    pub orders: Vec<Vec<u32>>,
}

impl Examination {
    /// Stands in for one that could not be made, and says so.
    pub fn failed() -> Self {
        Self { unexamined: DependenceKind::ALL.to_vec(), ..Self::default() }
    }

    /// Whether it will seek undeclared dependence, which the rule, the options or a declared structure may rule out.
    pub fn is_wanted(table: &Table, plan: &Plan) -> bool {
        let is_declared = plan.independent || table.roles.block.is_some() || table.roles.has(Role::Counts);
        plan.rule.method().has_error_rate() && !is_declared
    }

    pub fn new(table: &Table, plan: &Plan) -> Result<Self, Error> {
        let tested = (0..).zip(&table.features).filter(|(_, feature)| table.obstacle(feature).is_none());
        let features: Vec<u32> = tested.map(|(number, _)| number).collect();
        Self::of_features(table, plan, features)
    }

    /// The same for the features that only the target's spread gives away. That may cluster or drift where the target
    /// itself does not, as the size of a share's returns does.
    pub fn of_spread(table: &Table, plan: &Plan, features: &[Feature]) -> Result<Self, Error> {
        let features =
            Vec::from_iter((0..).zip(features).filter(|it| it.1.is_found_only_by_spread()).map(|it| it.0));
        if features.is_empty() {
            return Ok(Self::default());
        }
        let mut of_sizes = table.take(&Vec::from_iter(0..table.rows() as u32));
        let (rows, mut sizes) = (Rows::new(table, plan, &features), Vec::new());
        for (target, strong) in rows.targets.iter().zip(&rows.strong) {
            let values = Target::numbers(residual_sizes(&less_effects(strong, target.clone())))?;
            sizes.push(Observations {
                response: plain_response(values, &[]),
                ..table.outcomes[0].observations.clone()
            });
        }
        let as_outcome = |observations: Observations| Outcome { target: 0, class: None, observations };
        of_sizes.outcomes = sizes.into_iter().map(as_outcome).collect();
        Self::of_features(&of_sizes, plan, features)
    }

    fn of_features(table: &Table, plan: &Plan, features: Vec<u32>) -> Result<Self, Error> {
        let mut examination =
            Self { retests: vec![Vec::new(); features.len()], features: features.clone(), ..Self::default() };
        if !plan.rule.method().has_error_rate() || features.is_empty() {
            return Ok(examination);
        }
        if outlasting_blocks(table).contains(&table.roles.target(0)) {
            // No block is long enough for a trend or a random walk.
            examination.add_order(&Rows::new(table, plan, &features), None, &[])?;
        } else if !Self::is_wanted(table, plan) {
            if table.times.is_some() {
                examination.add_times(&Rows::new(table, plan, &features))?;
            }
        } else if table.row_names.is_none() {
            examination.unexamined = DependenceKind::ALL.to_vec();
        } else {
            examination.search(Rows::new(table, plan, &features), plan)?;
        }
        Ok(examination)
    }

    /// Each step works on the rows that those before it leave.
    fn search(&mut self, rows: Rows, plan: &Plan) -> Result<(), Error> {
        let (table, features) = (rows.table, rows.features);
        self.unexamined.extend(may_hide_synthetic_rows(table).then_some(DependenceKind::Synthetic));
        let real = without_synthetic_rows(table);
        let rows = real.as_ref().map_or(rows, |real| Rows::new(real, plan, features));
        let (real_rows, distinct) = (rows.table.rows(), without_copies(&rows));
        let mut rows = distinct.as_ref().map_or(rows, |distinct| Rows::new(distinct, plan, features));
        let left_out = [
            (DependenceKind::Synthetic, table.rows() - real_rows),
            (DependenceKind::Copies, real_rows - rows.table.rows()),
        ];
        self.found.extend(
            left_out
                .into_iter()
                .filter(|it| it.1 > 0)
                .map(|(kind, rows)| Dependence::new(kind, None, Some(rows))),
        );
        // The rows that are left hold all the evidence, so the first test counts for nothing.
        let inflation = (rows.table.rows() < table.rows()).then_some(f64::INFINITY);
        self.add_retests(retests(&vec![inflation; features.len()], || rows.scanned(Ok))?);

        if plan.signals && rows.table.rows() < table.rows() {
            self.structure.table = Some(rows.table.take(&Vec::from_iter(0..rows.table.rows() as u32)));
        }

        if rows.subjects.is_some() {
            return self.add_times(&rows);
        }
        let times = times(rows.table);
        let is_in_time_order = |(_, times): &(_, &[u32])| times.is_sorted() || times.iter().rev().is_sorted();
        let has_own_order = rows.table.times.is_none() && !times.iter().any(is_in_time_order);
        let has_own_order = self.add_subjects(&mut rows, has_own_order)?;
        self.add_times(&rows)?;
        if times.is_empty()
            && let Some((column, periods)) =
                rows.subjects.as_ref().and_then(|it| subjects::periods_of(&rows, it))
        {
            self.add_order(&rows, Some((&column.name, periods.labels())), &[column])?;
        }
        if has_own_order {
            self.add_order(&rows, None, &[])?;
        }
        Ok(())
    }

    /// `has_own_order` says that the file is not simply in the order of its times. It returns whether that order still needs
    /// a test: not if it comes from the target, or if the subjects account for all that neighbouring rows have in common.
    fn add_subjects(&mut self, rows: &mut Rows, has_own_order: bool) -> Result<bool, Error> {
        let order = FileOrder::of(rows);
        let found = subjects::find(rows, order.is_some());
        let stretches: Vec<Option<bool>> = found.iter().map(|it| it.are_stretches(order.as_ref()?)).collect();
        let is_one_series = stretches.contains(&Some(true));
        for (subjects, stretches) in found.into_iter().zip(&stretches) {
            if has_own_order && is_one_series && stretches.is_some() && !subjects.are_beyond_doubt() {
                continue;
            }
            let column = subjects.column.map(|column| column.name.clone());
            let retests = subjects.test(rows)?;
            self.structure.groups.extend((!retests.is_empty()).then(|| subjects.grouping.labels().to_vec()));
            self.add(Dependence::new(DependenceKind::Groups, column, None), retests);
            if rows.subjects.as_ref().is_none_or(|earlier| earlier.count() < subjects.grouping.count()) {
                rows.subjects = Some(subjects.grouping);
            }
        }
        Ok(has_own_order && order.is_some() && (is_one_series || !stretches.contains(&Some(false))))
    }

    fn add_times(&mut self, rows: &Rows) -> Result<(), Error> {
        for (name, times) in times(rows.table) {
            let own = Vec::from_iter(rows.table.tested.iter().filter(|column| column.name == *name));
            self.add_order(rows, Some((name, times)), &own)?;
        }
        Ok(())
    }

    /// Without a named time, the order is the file's. `own` is the column that the times come from.
    fn add_order(
        &mut self,
        rows: &Rows,
        time: Option<(&String, &[u32])>,
        own: &[&BinnedColumn],
    ) -> Result<(), Error> {
        let (column, times) = time.unzip();
        let retests = time::test(rows, times, own)?;
        let order = || times.map_or_else(|| (0..rows.table.rows() as u32).collect(), <[u32]>::to_vec);
        self.structure.orders.extend((!retests.is_empty()).then(order));
        self.add(Dependence::new(DependenceKind::Order, column.cloned(), None), retests);
        Ok(())
    }

    /// Dependence that could mislead no feature's test is not worth a word.
    fn add(&mut self, found: Dependence, retests: Vec<Option<Retest>>) {
        self.found.extend((!retests.is_empty()).then_some(found));
        self.add_retests(retests);
    }

    fn add_retests(&mut self, retests: Vec<Option<Retest>>) {
        self.retests.iter_mut().zip(retests).for_each(|(all, retest)| all.extend(retest));
    }
}

/// The declared time, or else the first few columns of dates, each with its name.
fn times(table: &Table) -> Vec<(&String, &[u32])> {
    match table.roles.get(Role::Time).zip(table.times.as_deref()) {
        Some(declared) => vec![declared],
        None => table.dates().take(MOST_DATES).collect(),
    }
}
