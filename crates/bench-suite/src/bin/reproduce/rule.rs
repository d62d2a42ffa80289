//! The decision rule, as the selection's own machine applies it.

use anyhow::{Context, Result};
use shadowsel::boruta::{Decision, Scores, Selection, Settings};
use shadowsel_bench_suite::workload;
use statrs::distribution::{Binomial, Discrete, DiscreteCDF};

use crate::chart::distribution;
use crate::measure::{accepted, timed};
use crate::page::{Claim, Section, row};
use crate::setting::Setting;

const TRIALS: usize = 20;
const FEATURES: usize = 10;
const ALPHA: f64 = 0.05;
const REGIONS: [(Decision, &str); 3] =
    [(Decision::Accepted, "accept"), (Decision::Tentative, "tentative"), (Decision::Rejected, "reject")];

pub fn run(setting: &Setting) -> Result<Section> {
    let mut section = Section::new("The decision rule");
    let binomial = Binomial::new(0.5, TRIALS as u64)?;
    let (mut bars, mut rows) = (Vec::new(), vec![row!["Hits", "Chance", "Chance of no more", "Decision"]]);
    for hits in 0..=TRIALS {
        let decision = decide(hits)?;
        let region =
            REGIONS.iter().position(|region| region.0 == decision).expect("there are three decisions");
        let (chance, at_most) = (binomial.pmf(hits as u64), binomial.cdf(hits as u64));
        bars.push((chance, region));
        rows.push(row![hits, format!("{chance:.6}"), format!("{at_most:.6}"), REGIONS[region].1]);
    }
    let [accepts, _, rejects] = [0, 1, 2].map(|region| bars.iter().filter(|bar| bar.1 == region).count());
    section
        .text("The article calls its rule a t-test, but its code uses the binomial distribution, as we do.");
    section.extra_text(format!(
        "A column earns a hit when it beats the best shadow, and the rule compares its hits with fair coin \
         tosses. With {FEATURES} columns and an alpha of {ALPHA}, {TRIALS} trials reject a column with \
         under {rejects} hits and accept one with over {}.",
        TRIALS - accepts
    ));
    let title = format!("Hits in {TRIALS} fair trials");
    let svg = distribution(&title, "Hits", &bars, &REGIONS.map(|region| region.1));
    section.figure("rule", "The three decisions", svg);
    section.extra_table("rule", rows);
    section.claims.push(parallel_claim(setting)?);
    compare_on_noise(setting, &mut section)?;
    Ok(section)
}

fn compare_on_noise(setting: &Setting, section: &mut Section) -> Result<()> {
    let tables = setting.size(3, 100);
    section.extra_text(format!(
        "The coin is not fair to the luckiest noise column of a table, which is as lucky in every trial. Here each \
         selection runs on {tables} tables of pure noise, of the kind `null` in `cargo xtask calibrate`, with one seed each."
    ));
    let mut rows = vec![row!["Settings", "Runs that accept anything", "Columns accepted, mean"]];
    for (way, selector) in setting.all_ways() {
        let count_accepted = |seed: u64| {
            let data = workload("null", seed).context("no table is named null")?.data().build()?;
            Ok(accepted(&selector.clone().seed(seed).select(&data)?).len())
        };
        let counts: Vec<usize> = (0..tables).map(count_accepted).collect::<Result<_>>()?;
        rows.push(row![
            way,
            format!("{} of {tables}", counts.iter().filter(|&&count| count > 0).count()),
            format!("{:.2}", counts.iter().sum::<usize>() as f64 / tables as f64),
        ]);
    }
    section.extra_table("noise", rows);
    Ok(())
}

/// Hits and misses alternate while both last, so that no early run of either decides sooner than the total would.
fn decide(hits: usize) -> Result<Decision> {
    let mut selection = Selection::new(FEATURES, Settings::builder().trials(TRIALS).alpha(ALPHA).build()?)?;
    while let Some(trial) = selection.ask(1).pop() {
        let done = selection.progress().trials;
        let is_hit = if done < 2 * hits.min(TRIALS - hits) { done % 2 == 0 } else { 2 * hits > TRIALS };
        let scores = vec![if is_hit { 2.0 } else { 0.0 }; trial.features().len()];
        selection.tell(&trial, Scores::new(scores, vec![1.0; trial.shadows().len()]))?;
    }
    Ok(selection.outcome().features()[0].decision())
}

fn parallel_claim(setting: &Setting) -> Result<Claim> {
    let data = setting.madelon.data()?;
    let independent = setting.classic().start(&data)?.selection().certain();
    let select = |threads: usize| timed(|| setting.classic().threads(threads).select(&data));
    let ((alone, slow), (together, fast)) = (select(1)?, select(2)?);
    let is_same = alone.to_json() == together.to_json();
    Ok(Claim {
        subject: "Parallelism".to_owned(),
        stated: "Trials must run one after another",
        measured: format!(
            "{independent} can start at once. Two threads are {:.2}× as fast, with {} result",
            slow / fast,
            if is_same { "the same" } else { "another" }
        ),
        parts: vec![independent <= 1 || !is_same],
        why: "**Parallelism.** Trials depend on each other only through rejections, and we redo those that \
              one outdates.",
    })
}
