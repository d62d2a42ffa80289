//! What was done, as a paragraph for a paper.

use serde_json::Value;

use crate::number::{count, counted, percent};
use crate::text::{quoted, quoted_list, shortened};
use crate::{Decision, Dependence, DependenceKind, Method, Results, Task};

impl Results {
    /// The rule, its error rate, the design, the version and the seed, as a paragraph for the methods of a paper.
    /// It is safe to print on a terminal.
    pub fn methods(&self) -> String {
        let program = format!("shadowsel {}", shortened(&self.version, 30));
        let seed = self.settings.get("seed").and_then(Value::as_u64).map(|seed| format!("; seed {seed}"));
        let [accepted, tentative, rejected] =
            Decision::ALL.map(|each| count(self.with_decision(each).count()));
        let opening = format!(
            "We tested {} against {} in {}, with Boruta's comparison of each column with shuffled copies (Kursa and \
             Rudnicki 2010; {}{}).",
            counted(self.features.len(), "column") + if self.has_sets() { " or sets of columns" } else { "" },
            self.outcome_in_words(),
            counted(self.rows, "row"),
            program.trim(),
            seed.unwrap_or_default(),
        );
        let outcome = format!(
            "After {}, the numbers accepted, tentative and rejected were {accepted}, {tentative} and {rejected}.",
            counted(self.trials, "trial")
        );
        let signals = self.signals.as_ref().map(|signals| {
            format!(
                "Stepwise regression on curves and products of the accepted columns, with Bonferroni's correction for all \
                 columns, gave {}. A column was counted among a signal's stand-ins if the lead added nothing to it at 0.3%.",
                counted(signals.len(), "separate signal")
            )
        });
        let sentences = [opening, self.evidence_in_words()].into_iter().chain(self.design_in_words());
        Vec::from_iter(sentences.chain([self.rule_in_words(), outcome]).chain(signals)).join(" ")
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).and_then(Value::as_str)
    }

    fn outcome_in_words(&self) -> String {
        let target = self.quoted_targets().unwrap_or_else(|| "the target".into());
        match (&self.event, self.task) {
            (Some(event), _) => {
                let entry = self.setting("entry").map(|entry| format!(", at risk from {}", quoted(entry)));
                format!(
                    "the survival time {target} ({} where {} is {}, all else censored{})",
                    counted(event.count, "event"),
                    quoted(&event.column),
                    quoted(&event.value),
                    entry.unwrap_or_default()
                )
            }
            (_, Task::Classification) => format!("{target} ({} classes)", count(self.classes.len())),
            _ => target,
        }
    }

    fn evidence_in_words(&self) -> String {
        let learner = match self.setting("learner").unwrap_or("forest") {
            "forest" => "a random forest".to_owned(),
            other => format!("the model {}", quoted(other)),
        };
        let metric = match self.setting("importance").unwrap_or("auto") {
            "auto" => "its importance".to_owned(),
            "shap" => "its mean absolute TreeSHAP value".to_owned(),
            other => format!("its {} importance", quoted(other)),
        };
        if self.evidence.is_empty() {
            return format!("Each was scored by {metric} in {learner}.");
        }
        let trend = if self.has_ordered_classes { ", for a trend over the ordered classes too" } else { "" };
        let (fitted, kind) = match self.event {
            Some(_) => (" of observed against expected events", " log-rank"),
            None => ("", ""),
        };
        let has = |kind| self.evidence.contains(&kind);
        let spread = if has(crate::Evidence::Spread) { " and their size," } else { "" };
        let triples = if has(crate::Evidence::Triple) { " and triples" } else { "" };
        format!(
            "Each was scored by {metric} in {learner}{fitted}, and by{kind} permutation tests of the column \
             alone{trend}, against residuals{spread} and in pairs{triples}."
        )
    }

    fn design_in_words(&self) -> impl Iterator<Item = String> {
        let named = |name: Option<&str>, sentence: fn(String) -> String| name.map(quoted).map(sentence);
        let listed = |names: Vec<&str>, sentence: fn(String) -> String| {
            (!names.is_empty()).then(|| sentence(quoted_list(names)))
        };
        let block = self.settings.get("block").and_then(Value::as_u64);
        let sentences = [
            listed(self.adjusted_for.iter().map(String::as_str).collect(), |it| {
                format!("Tests were adjusted for {it}.")
            }),
            listed(self.strata_names(), |it| format!("Rows were compared within strata of {it}.")),
            named(self.groups.as_deref(), |it| format!("Rows with the same {it} were treated as dependent.")),
            named(self.setting("time"), |it| format!("Tests allowed for serial dependence along {it}.")),
            block.map(|rows| format!("Rows were permuted in blocks of {rows}.")),
            named(self.weights.as_deref(), |it| format!("Rows were weighted by {it}.")),
            named(self.setting("counts"), |it| format!("The rows were expanded from the counts in {it}.")),
            self.dependence_in_words(block.is_some()),
            (self.features.iter().any(|it| it.observed.is_some_and(|rows| rows < self.rows)))
                .then(|| "Missing cells were not imputed, and being missing counted as a value.".into()),
            listed(self.leaks.iter().map(|it| it.column.as_str()).collect(), |it| {
                format!("Flagged as possibly made from the target, and tested all the same: {it}.")
            }),
        ];
        sentences.into_iter().flatten()
    }

    fn dependence_in_words(&self, has_blocks: bool) -> Option<String> {
        let is_undeclared =
            |found: &&Dependence| found.column.is_none() || found.column.as_deref() != self.setting("time");
        let in_words = |found: &Dependence| {
            let kind = match (found.kind, &found.column) {
                (DependenceKind::Groups, _) => "groups of rows",
                (DependenceKind::Copies, _) => "duplicates or near duplicates",
                (DependenceKind::Order, None) => "serial correlation in the file's order",
                (other, _) => other.in_words(),
            };
            found.column.as_ref().map_or(kind.to_owned(), |column| format!("{kind} by {}", quoted(column)))
        };
        let found: Vec<String> = self.dependence.iter().filter(is_undeclared).map(in_words).collect();
        let is_examined = self.settings.get("independent") == Some(&Value::Bool(false))
            && self.unexamined.is_empty()
            && !matches!(self.method, Method::Classic | Method::HitsAlone)
            && self.setting("counts").is_none()
            && !has_blocks;
        match &found[..] {
            [] if is_examined => Some("A search for undeclared dependence among the rows found none.".into()),
            [] if has_blocks || self.groups.is_some() || self.setting("time").is_some() => None,
            [] => Some("Rows were assumed to be independent.".into()),
            _ => Some(format!(
                "The rows showed dependence ({}), and a column was accepted only if it passed a test that allows for it.",
                found.join("; ")
            )),
        }
    }

    fn rule_in_words(&self) -> String {
        let alpha = percent(self.settings.get("alpha").and_then(Value::as_f64).unwrap_or(0.05));
        let rate = "a rate that was checked by simulation and is not proved";
        match (self.method, self.applied_q_limit().map(percent)) {
            (Method::Strict | Method::ClassicStrict, _) => format!(
                "A column was accepted by a max-T permutation test at a family-wise error rate of {alpha}, {rate}."
            ),
            (Method::Fdr | Method::ClassicFdr, Some(limit)) => {
                format!("A column was accepted by its q-value, at a false discovery rate of {limit}, {rate}.")
            }
            (_, Some(limit)) => format!(
                "A column was accepted if it beat the copies in significantly more than half of the trials, and its \
                 q-value was within a false discovery rate of {limit}, {rate}."
            ),
            (_, None) => {
                let is_fixed = self.features.iter().any(|feature| feature.rough_fixed);
                let fix = if is_fixed { ", or by its median score if that was undecided" } else { "" };
                format!(
                    "A column was accepted if it beat the copies in significantly more than half of the trials \
                     (binomial test at {alpha}){fix}. This rule controls no error rate."
                )
            }
        }
    }
}
