//! What a result says, in sentences. The terminal and the HTML share them. All are safe to print.

use crate::number::{count, counted, plain};
use crate::text::{listed, quoted, quoted_list, terminal_safe};
use crate::{Decision, Dependence, Drift, Feature, Mention, Reason, Results, Rule, Stop};

/// A larger figure only says that the hit rate is next to a half.
const MOST_ADVISED_TRIALS: usize = 1000;

impl Results {
    /// The outcome, safe to print on a terminal. The first line counts the decisions, and in the classic
    /// contest it is the only one. Further lines say how much noise to expect among the accepted features,
    /// and how many of them the model itself relies on.
    pub fn verdict(&self) -> String {
        [vec![self.tally()], self.assurances()].concat().join("\n")
    }

    fn unexamined_note(&self) -> Option<String> {
        let kinds: Vec<String> = self.unexamined.iter().map(|kind| kind.in_words().to_owned()).collect();
        (!kinds.is_empty()).then(|| {
            format!("The rows were not examined for {}, which would void the error rate.", listed(kinds))
        })
    }

    fn dependence_note(&self) -> Option<String> {
        let held = self.features.iter().filter(|feature| feature.reason == Some(Reason::Dependence)).count();
        let which = match held {
            0 => return None,
            1 => "1 feature is tentative since it passes".to_owned(),
            many => format!("{} are tentative since they pass", counted(many, "feature")),
        };
        let independent = self.spelling.of(Mention::Switch("independent"));
        Some(format!(
            "{which} only if the rows are independent. If you know that they are, give {independent}."
        ))
    }

    fn drift_notes(&self) -> impl Iterator<Item = String> {
        let openings = [
            (Drift::Reverses, "Over time, the effect reverses for"),
            (Drift::Fades, "Over time, the effect fades for"),
            (Drift::Shifts, "Over time, the values shift for"),
        ];
        openings.into_iter().filter_map(|(drift, opening)| {
            let features =
                self.with_decision(Decision::Accepted).filter(|feature| feature.drift == Some(drift));
            let names: Vec<String> = features.map(|feature| quoted(&feature.name)).collect();
            (!names.is_empty()).then(|| format!("{opening} {}.", listed(names)))
        })
    }

    /// The lines of the verdict after the first.
    pub(crate) fn assurances(&self) -> Vec<String> {
        [self.error_rate(), self.unexamined_note(), self.model_reliance(), self.dependence_note()]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The first line of the verdict.
    pub(crate) fn tally(&self) -> String {
        let [accepted, tentative, rejected] =
            Decision::ALL.map(|each| count(self.with_decision(each).count()));
        let target = self.quoted_targets().unwrap_or_else(|| "the target".into());
        format!(
            "Of {} tested against {target}: {accepted} accepted, {tentative} tentative, {rejected} rejected.",
            counted(self.features.len(), "feature")
        )
    }

    /// The target's name in quotes, or those of several.
    pub(crate) fn quoted_targets(&self) -> Option<String> {
        let names = self.target_names();
        (!names.is_empty()).then(|| quoted_list(names))
    }

    pub(crate) fn why_stopped(&self) -> String {
        let run = format!("{} on {}", counted(self.trials, "trial"), counted(self.rows, "row"));
        match self.stopped {
            Stop::AllDecided if self.with_decision(Decision::Tentative).next().is_some() => {
                format!("Stopped after {run}: more trials would change no decision.")
            }
            Stop::AllDecided => format!("Stopped after {run}: every feature was decided."),
            Stop::TrialLimit => format!("Stopped after {run}: the trial limit was reached."),
            Stop::NoChange => {
                let patience = self.spelling.of(Mention::Option("patience"));
                format!("Stopped after {run}: the last trials decided nothing, and {patience} ran out.")
            }
            Stop::Interrupted => format!("Interrupted after {run}: this is what was decided so far."),
        }
    }

    /// What else the reader needs in order to use the decisions.
    pub(crate) fn notes(&self) -> Vec<String> {
        let fixed = self.features.iter().filter(|feature| feature.rough_fixed).count();
        let kept = self.merely_kept();
        let reasons =
            self.set_aside.iter().map(|it| format!("{} ({})", quoted(&it.name), terminal_safe(&it.reason)));
        let notes = [
            self.missingness_note(),
            self.empty_subset_note(),
            self.no_split_note(),
            self.no_error_rate_note(),
            self.held_back_note(),
            self.too_few_hits_note(),
            (fixed > 0).then(|| {
                format!("The rough fix settled {} by medians, without a test.", counted(fixed, "feature"))
            }),
            (!self.adjusted_for.is_empty()).then(|| {
                let covariates = quoted_list(&self.adjusted_for);
                format!("Adjusted for {covariates}: a feature is accepted only for what it adds.")
            }),
            (!kept.is_empty())
                .then(|| format!("Kept in every model and not tested: {}.", quoted_list(&kept))),
            (!self.set_aside.is_empty()).then(|| format!("Set aside and not tested: {}.", listed(reasons))),
            self.stability_note(),
        ];
        let remarks = self.remarks.iter().map(|remark| self.spelling.respelled(&terminal_safe(remark)));
        let found = self.dependence.iter().map(Dependence::sentence);
        found.chain(self.drift_notes()).chain(notes.into_iter().flatten()).chain(remarks).collect()
    }

    /// The kept columns that are no covariates.
    pub(crate) fn merely_kept(&self) -> Vec<&String> {
        self.kept.iter().filter(|name| !self.adjusted_for.contains(name)).collect()
    }

    fn empty_subset_note(&self) -> Option<String> {
        if self.with_decision(Decision::Accepted).next().is_some() {
            return None;
        }
        let tentative: Vec<_> = self.with_decision(Decision::Tentative).collect();
        let why = match tentative.is_empty() {
            _ if self.scored_nothing() => "",
            true if self.method.rule() == Rule::Fdr => {
                " No q-value was low enough; a weak effect may need more rows to show."
            }
            true => " None beat its shuffled copies reliably; a weak effect may need more rows to show.",
            false if tentative.iter().all(|feature| feature.advice.is_none()) => "",
            false => " More trials may settle the tentative ones.",
        };
        let subset = if self.kept.is_empty() { "is empty" } else { "holds only the kept columns" };
        Some(format!("No feature was accepted, so the subset {subset}.{why}"))
    }

    /// Whether trials ran, and gave every feature and every shadow a score of 0.
    fn scored_nothing(&self) -> bool {
        let mut scores = self.features.iter().flat_map(|feature| &feature.history);
        !self.shadows.is_empty()
            && self.shadows.iter().all(|shadows| shadows.min == 0.0 && shadows.max == 0.0)
            && scores.all(|&score| score == 0.0)
    }

    fn no_split_note(&self) -> Option<String> {
        self.scored_nothing().then(|| match self.settings.get("min-leaf").and_then(|rows| rows.as_u64()) {
            Some(rows) => format!(
                "No tree split, so every score was 0. A split needs {} on each side; lower {}, or raise {}.",
                counted(rows as usize, "row"),
                self.spelling.of(Mention::Option("min-leaf")),
                self.spelling.of(Mention::Option("tree-rows")),
            ),
            None => {
                "Every score was 0: no tree split, or the model used no column. Check its settings.".into()
            }
        })
    }

    fn stability_note(&self) -> Option<String> {
        let stability = self.stability?;
        let repeats = counted(stability.repeats, "half-sample");
        Some(match stability.index.filter(|index| index.is_finite()) {
            Some(index) => {
                format!("Stability over {repeats}: {index:.2} (Nogueira's index; 1 is full agreement).")
            }
            None => {
                format!("Stability over {repeats} is undefined: all accepted nothing, or all everything.")
            }
        })
    }

    /// Each tentative feature of which there is something to say, ranked, with that as a phrase.
    pub(crate) fn advice(&self) -> Vec<(&Feature, String)> {
        let tentative = self.ranked().into_iter().filter(|feature| feature.decision == Decision::Tentative);
        tentative.filter_map(|feature| Some((feature, self.advice_phrase(feature)?))).collect()
    }

    fn advice_phrase(&self, feature: &Feature) -> Option<String> {
        if feature.is_held_back() {
            let limit = plain(self.q_limit?);
            return Some(format!(
                "hit in most trials, but its q-value is above {limit}; more trials cannot change that"
            ));
        }
        let advice = feature.advice?;
        let trials = match advice.more_trials.filter(|&more| more <= MOST_ADVISED_TRIALS) {
            Some(more) => format!("about {} should decide it", counted(more, "more trial")),
            None => "more trials are unlikely to decide it".into(),
        };
        let rough_fix = self.spelling.of(Mention::Switch("rough-fix"));
        Some(match advice.rough_fix {
            Some(Decision::Accepted) => format!("{trials}; {rough_fix} would accept it"),
            Some(Decision::Rejected) => format!("{trials}; {rough_fix} would reject it"),
            _ => trials,
        })
    }
}
