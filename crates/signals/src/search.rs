//! Adds the column that adds most, while any does. Then chooses each lead afresh, given the others.

use rayon::prelude::*;

use crate::study::{Model, Study};

/// The search ends with so many.
pub const MOST_SIGNALS: usize = 40;
/// After so many rounds, leads may only be dropped, which ends any cycle.
const FREE_ROUNDS: usize = 3;
/// A stand-in is a column to which the lead adds nothing at this level. It is low, since a lead is the
/// luckiest of its kind.
const STAND_IN_LEVEL: f64 = 0.003;
/// A column is tried only if it takes this share of what a stand-in must take from the lead's score.
const STAND_IN_SHARE: f64 = 0.3;
/// The best few columns get a second test, against a model that is refined for them.
const TRIED: usize = 4;
const BLEND_LEVEL: f64 = 0.05;
/// From this many leads on, the level is multiplied by their number.
const FULL_RISE_FROM: f64 = 12.0;
/// A difference in −ln p that chance and rounding make.
const NEGLIGIBLE: f64 = 0.5;
const MOST_PAIRED: usize = 120;

/// One thing that the outcomes depend on.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// The column that carries it best.
    pub lead: usize,
    /// The columns that the data cannot tell from the lead, the likeliest first.
    pub stand_ins: Vec<usize>,
    /// For what the lead adds to all other leads.
    pub p_value: f64,
}

struct Search<'a> {
    candidates: Vec<usize>,
    given: &'a [usize],
    barred: &'a [usize],
    level: f64,
    /// Only groups can leave a contrast less noise than a glance expects.
    has_groups: bool,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

/// A lead's score given the others, and the columns that might do as well.
type Review = (usize, f64, Vec<usize>);

impl Study<'_> {
    /// The signals beyond the `given` columns, the strongest first. The `barred` ones may stand in, but not lead.
    /// The first few leads' p-values are at most `level`, which should be
    /// an error rate divided by the number of all columns that were ever in question. `None` once `is_stopped` says so.
    ///
    /// # Panics
    /// If a position is out of range.
    pub fn signals(
        &self,
        (given, barred): (&[usize], &[usize]),
        level: f64,
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Option<Vec<Signal>> {
        let candidates = (0..self.variables.len()).filter(|column| !given.contains(column)).collect();
        let search = Search {
            candidates,
            given,
            barred,
            level,
            has_groups: !self.rows.groupings.is_empty(),
            is_stopped,
        };
        let mut model = self.model(given);
        for round in 0.. {
            let is_free = round < FREE_ROUNDS;
            while is_free && search.leads(&model).len() < MOST_SIGNALS && !is_stopped() {
                let Some(longer) = search.with_one_more(&model).or_else(|| search.with_a_pair(&model)) else {
                    break;
                };
                model = longer;
            }
            (!is_stopped()).then_some(())?;
            let (columns, leads) = (model.columns.clone(), search.leads(&model));
            model = model.refined(&columns);
            let mut reviews = Vec::new();
            for &lead in leads.iter().rev() {
                (!is_stopped()).then_some(())?;
                reviews.extend(search.review(&mut model, lead, is_free));
            }
            if reviews.len() == leads.len() {
                reviews.sort_by(|a, b| b.1.total_cmp(&a.1));
                return reviews.into_iter().map(|review| search.signal(&model, review)).collect();
            }
        }
        unreachable!("the later rounds shorten the list")
    }
}

impl Search<'_> {
    /// −ln of the level for one more lead. It rises with the leads so far, towards that of Benjamini and Hochberg, since
    /// what matters is the share of false ones. The first few are the likeliest to be mere blends of several causes.
    fn bar(&self, model: &Model) -> f64 {
        let leads = (model.columns.len() - self.given.len() + 1) as f64;
        -(self.level * (leads * leads / FULL_RISE_FROM).clamp(1.0, leads)).ln()
    }

    fn leads(&self, model: &Model) -> Vec<usize> {
        model.columns[self.given.len()..].to_vec()
    }

    /// The columns that are not in the model, the best at a glance first.
    fn ranked(&self, model: &Model) -> Vec<(usize, f64)> {
        let others = self.candidates.par_iter().filter(|column| !model.columns.contains(column));
        let mut ranked: Vec<_> = others.map(|&column| (column, model.glance(column))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    fn with_one_more<'m>(&self, model: &Model<'m>) -> Option<Model<'m>> {
        let bar = self.bar(model);
        let ranked = self.ranked(model).into_iter().filter(|&(_, glance)| glance >= bar || self.has_groups);
        ranked
            .filter(|(column, _)| !self.barred.contains(column) && model.test(*column) >= bar)
            .take(TRIED)
            .find_map(|(column, _)| {
                let model = model.clone().refined_around(column);
                (model.test(column) >= bar).then(|| model.with(column))
            })
    }

    /// Two columns may act only together. There are many more pairs than columns, so the bar is higher.
    fn with_a_pair<'m>(&self, model: &Model<'m>) -> Option<Model<'m>> {
        let others = self.candidates.iter().copied().filter(|column| !model.columns.contains(column));
        let others = Vec::from_iter(others.filter(|it| !self.barred.contains(it)).take(MOST_PAIRED));
        let bar = self.bar(model) + (others.len() as f64).ln();
        model.likeliest_pairs(&others, TRIED).into_iter().find_map(|[first, second]| {
            let model = model.with(first).refined_around(second);
            (model.test(second) >= bar).then(|| model.with(second))
        })
    }

    /// Drops the lead if it adds too little, or swaps it for a better column. Otherwise returns its review.
    fn review(&self, model: &mut Model, lead: usize, may_swap: bool) -> Option<Review> {
        let rest = model.without(lead);
        let (score, own, bar) = (rest.test(lead), rest.glance(lead), self.bar(&rest));
        if score < bar {
            *model = rest;
            return None;
        }
        let mut rivals = self.ranked(&rest);
        // What a column takes from the lead, the lead takes from it. That rules out most without a model for each.
        let needed = STAND_IN_SHARE * own * (1.0 + STAND_IN_LEVEL.ln() / score).max(STAND_IN_SHARE);
        rivals.retain(|&(column, glance)| column != lead && glance >= needed);
        let rivals: Vec<_> =
            rivals.into_par_iter().filter(|it| it.1 - model.glance(it.0) >= needed).collect();
        let better = rivals.iter().take_while(|it| may_swap && it.1 > own + NEGLIGIBLE).take(TRIED);
        if let Some(rival) =
            better.map(|it| it.0).find(|rival| !self.barred.contains(rival) && rest.test(*rival) >= bar)
        {
            // One score speaks of one contrast, and a lead may act in several ways.
            let swapped = rest.with(rival);
            if model.glance(rival) >= swapped.glance(lead) {
                *model = swapped;
                return None;
            }
        }
        Some((lead, score, rivals.into_iter().map(|it| it.0).collect()))
    }

    fn signal(&self, model: &Model, (lead, score, rivals): Review) -> Option<Signal> {
        let mut signal = Signal { lead, stand_ins: Vec::new(), p_value: (-score).exp() };
        if rivals.is_empty() {
            return Some(signal);
        }
        let (rest, bar) = (model.without(lead), -STAND_IN_LEVEL.ln());
        let stands_in = |&rival: &usize| {
            let swapped = rest.with(rival);
            // What the model could not take of the rival itself must not count against it.
            swapped.test(lead) <= bar.max(swapped.test(rival) + NEGLIGIBLE)
        };
        let rivals = rivals.into_par_iter().filter(|_| !(self.is_stopped)());
        let (alone, others): (Vec<usize>, Vec<usize>) = rivals.partition(stands_in);

        // The lead may be a blend of two causes. Each then adds a little to it, and together they leave it nothing.
        let is_in_a_blend = |&rival: &usize| {
            let swapped = rest.with(rival);
            let mut partners = self.ranked(&swapped).into_iter().map(|it| it.0);
            let partner = partners.find(|column| *column != lead && !alone.contains(column));
            partner.is_some_and(|partner| swapped.with(partner).test(lead) <= bar)
        };
        let adding =
            others.into_par_iter().filter(|&it| model.glance(it) > -BLEND_LEVEL.ln() && !(self.is_stopped)());
        signal.stand_ins = [alone.clone(), adding.filter(is_in_a_blend).collect()].concat();
        (!(self.is_stopped)()).then_some(signal)
    }
}
