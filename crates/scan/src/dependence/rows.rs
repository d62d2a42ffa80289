//! The columns that tell rows apart best.

use rayon::prelude::*;
use shadowsel_core::Codes;

/// A column, with how surprising each of its codes is: −ln of its share of the rows.
pub(super) struct Informative<'a> {
    pub codes: &'a Codes,
    pub surprises: Vec<f32>,
    pub entropy: f64,
}

/// The dense columns among the first few hundred that vary, the most informative first.
pub(super) fn informative<'a>(columns: &[&'a Codes], most: usize) -> Vec<Informative<'a>> {
    const MOST_WEIGHED: usize = 512;
    let describe = |&codes: &&'a Codes| {
        let shares = codes.counts().map(|count| count as f64 / codes.rows() as f64);
        let surprises = shares.iter().map(|&share| if share > 0.0 { -share.ln() as f32 } else { 0.0 });
        let surprises: Vec<f32> = surprises.collect();
        let entropy =
            shares.iter().zip(&surprises).map(|(share, &surprise)| share * f64::from(surprise)).sum();
        Informative { codes, surprises, entropy }
    };
    let dense = columns.iter().copied().filter(|codes| codes.sparse().is_none() && !codes.is_constant());
    let mut described: Vec<Informative> =
        Vec::from_iter(dense.take(MOST_WEIGHED)).par_iter().map(describe).collect();
    described.sort_by(|a, b| b.entropy.total_cmp(&a.entropy));
    described.truncate(most);
    described
}
