//! Null tables whose designs are drawn at random. The error rate must hold over all of them, and at each level of
//! each factor.

mod factors;
mod rows;
mod table;

use anyhow::{Context, Result};
use shadowsel::forest::Random;
use shadowsel::{Decision, Error, Selector};
use shadowsel_bench_suite::Dataset;

use self::factors::{FACTORS, Levels};
use crate::check::NullRuns;
use crate::interval::Share;
use crate::rule::LEVEL;
use crate::workers::for_each_seed;

struct Run {
    levels: Levels,
    /// Each accepted feature, with the evidence that found it. `None` if the design left nothing to test.
    accepted: Option<Vec<String>>,
}

/// Prints the share of runs that accept anything, and each such run to standard error.
pub fn measure(seeds: &[u64], selector: &Selector) -> Result<NullRuns> {
    let real = [("cancer", "diagnosis"), ("boston", "medv"), ("ozone", "V4")]
        .map(|(name, target)| Dataset::read(format!("datasets/{name}.csv"), Some(target)));
    let real: Vec<Dataset> = real.into_iter().collect::<Result<_>>()?;
    let runs =
        for_each_seed(seeds, |seed| run(seed, &real, selector).with_context(|| format!("seed {seed}")))?;
    for (seed, Run { levels, accepted }) in seeds.iter().zip(&runs) {
        match accepted.as_deref() {
            None => eprintln!("Seed {seed} is refused ({levels})"),
            Some([]) => {}
            Some(names) => eprintln!("Seed {seed} accepts {} ({levels})", names.join(", ")),
        }
    }

    let mut shares = NullRuns::default();
    let mut add = |name: String, is_counted: &dyn Fn(&Levels) -> bool| {
        let counted =
            || runs.iter().filter(|run| is_counted(&run.levels)).filter_map(|run| run.accepted.as_ref());
        shares.add(
            &name,
            Share { count: counted().filter(|names| !names.is_empty()).count(), total: counted().count() },
        );
    };
    add("all".to_owned(), &|_| true);
    for (factor, levels) in FACTORS {
        levels
            .iter()
            .for_each(|level| add(format!("{factor}: {level}"), &|drawn| drawn.of(factor) == *level));
    }
    Ok(shares)
}

fn run(seed: u64, real: &[Dataset], selector: &Selector) -> Result<Run> {
    let random = &mut Random::new(seed);
    let levels = Levels::draw(random);
    let data = match table::draw(&levels, real, random) {
        // Chance can put a whole class into strata of its own, which is rightly refused.
        Err(error) if matches!(error.downcast_ref(), Some(Error::ConstantWithinStrata { .. })) => {
            return Ok(Run { levels, accepted: None });
        }
        data => data.with_context(|| levels.to_string())?,
    };
    let selector = selector.clone().seed(seed).threads(1);
    let selector = match levels.of("rule") {
        "fdr" => selector.fdr(LEVEL),
        "strict" => selector.strict(true),
        _ => selector,
    };
    let results = selector.select(&data).with_context(|| levels.to_string())?;
    let accepted =
        results.with_decision(Decision::Accepted).map(|it| format!("{} by {:?}", it.name, it.found_by));
    Ok(Run { accepted: Some(accepted.collect()), levels })
}
