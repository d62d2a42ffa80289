//! Settings to try in place of the automatic ones.

use shadowsel::{Cuts, ImportanceChoice, Mtry, SampleChoice, Selector};

#[derive(clap::Args)]
pub struct Overrides {
    #[arg(long)]
    importance: Option<ImportanceChoice>,
    #[arg(long)]
    trees: Option<usize>,
    #[arg(long)]
    max_depth: Option<usize>,
    #[arg(long)]
    min_leaf: Option<usize>,
    #[arg(long)]
    cuts: Option<Cuts>,
    #[arg(long)]
    mtry: Option<Mtry>,
    #[arg(long)]
    tree_rows: Option<usize>,
    #[arg(long)]
    sample: Option<SampleChoice>,
    #[arg(long)]
    min_shadows: Option<usize>,
    #[arg(long)]
    independent: bool,
}

impl Overrides {
    /// It uses one thread, since the study runs many selections side by side.
    pub fn selector(&self) -> Selector {
        (Selector::new().threads(1).importance(self.importance).trees(self.trees))
            .max_depth(self.max_depth)
            .min_leaf(self.min_leaf)
            .cuts(self.cuts)
            .mtry(self.mtry)
            .tree_rows(self.tree_rows)
            .sample(self.sample)
            .min_shadows(self.min_shadows)
            .independent(self.independent)
    }
}
