//! What a result says, in sentences. The terminal and the HTML share them. All are safe to print.

use crate::number::{count, counted, figure};
use crate::text::{listed, quoted, shortened, terminal_safe};
use crate::{Decision, Feature, Mention, Minimal, Results, Rule, Stop};

impl Results {
    /// The outcome in one sentence, safe to print on a terminal.
    pub fn verdict(&self) -> String {
        let [accepted, tentative, rejected] =
            Decision::ALL.map(|each| count(self.with_decision(each).count()));
        let target = if self.target.is_empty() { "the target".into() } else { quoted(&self.target) };
        format!(
            "Of {} tested against {target}: {accepted} accepted, {tentative} tentative, {rejected} rejected.",
            counted(self.features.len(), "feature")
        )
    }

    pub(crate) fn why_stopped(&self) -> String {
        let run = format!("{} on {}", counted(self.trials, "trial"), counted(self.rows, "row"));
        match self.stopped {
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
        let kept = listed(self.kept.iter().map(|name| quoted(name)));
        let reasons =
            self.set_aside.iter().map(|it| format!("{} ({})", quoted(&it.name), terminal_safe(&it.reason)));
        let notes = [
            self.empty_subset_note(),
            self.no_split_note(),
            (fixed > 0).then(|| {
                format!("The rough fix settled {} by medians, without a test.", counted(fixed, "feature"))
            }),
            (!self.kept.is_empty()).then(|| format!("Kept in every model and not tested: {kept}.")),
            (!self.set_aside.is_empty()).then(|| format!("Set aside and not tested: {}.", listed(reasons))),
            self.stability_note(),
        ];
        notes.into_iter().flatten().collect()
    }

    fn empty_subset_note(&self) -> Option<String> {
        let is_absent = |decision| self.with_decision(decision).next().is_none();
        let why = match is_absent(Decision::Tentative) {
            _ if self.scored_nothing() => "",
            true => " None beat its shuffled copies reliably; a weak effect may need more rows to show.",
            false => " More trials may settle the tentative ones.",
        };
        let subset = if self.kept.is_empty() { "is empty" } else { "holds only the kept columns" };
        is_absent(Decision::Accepted)
            .then(|| format!("No feature was accepted, so the subset {subset}.{why}"))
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

    /// What the p-values do and do not mean.
    pub(crate) fn p_value_note(&self) -> String {
        match self.rule {
            Rule::Binomial => format!(
                "The hit p-value is not an error rate; {} controls false acceptances.",
                self.spelling.of(Mention::Switch("strict"))
            ),
            Rule::MaxT => {
                "The adjusted p-value allows for testing all the features; the hit p-value does not.".into()
            }
        }
    }

    /// Each tentative feature that has advice, ranked, with that advice as a phrase.
    pub(crate) fn advice(&self) -> Vec<(&Feature, String)> {
        let tentative = self.ranked().into_iter().filter(|feature| feature.decision == Decision::Tentative);
        let rough_fix = self.spelling.of(Mention::Switch("rough-fix"));
        tentative.filter_map(|feature| Some((feature, advice_phrase(feature, &rough_fix)?))).collect()
    }
}

fn advice_phrase(feature: &Feature, rough_fix: &str) -> Option<String> {
    let advice = feature.advice?;
    let trials = match advice.more_trials {
        Some(more) => format!("about {} should decide it", counted(more, "more trial")),
        None => "more trials are unlikely to decide it".into(),
    };
    Some(match advice.rough_fix {
        Some(Decision::Accepted) => format!("{trials}; {rough_fix} would accept it"),
        Some(Decision::Rejected) => format!("{trials}; {rough_fix} would reject it"),
        _ => trials,
    })
}

impl Minimal {
    pub(crate) fn sentence(&self) -> String {
        let Some(last) = self.steps.last() else {
            return "The minimal subset is empty: no accepted feature improved the score.".into();
        };
        format!(
            "Minimal subset: {}, with a cross-validated {} of {}, against {} with all accepted.",
            counted(self.steps.len(), "feature"),
            shortened(&self.score, 20),
            figure(last.score, 4),
            figure(self.all_accepted, 4)
        )
    }
}
