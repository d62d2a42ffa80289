use serde::{Deserialize, Serialize};
use shadowsel_core::{Random, derive_seed};
use shadowsel_resample::Design;

use crate::Settings;
use crate::rule::Shuffles;
use crate::settings::Floor;

/// What a trial's seeds are for.
enum Purpose {
    Model,
    Shuffles,
    Filling,
}

/// A shuffled copy of a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shadow {
    source: u32,
    seed: u64,
}

impl Shadow {
    /// The feature that it copies.
    pub fn source(&self) -> u32 {
        self.source
    }

    /// The row that each of its rows reads: `shadow[row] = source[rows[row]]`.
    pub fn rows(&self, design: &Design) -> Vec<u32> {
        design.shuffle(self.seed)
    }

    /// Writes [`rows`](Self::rows) over `rows`, reusing its memory.
    pub fn rows_into(&self, design: &Design, rows: &mut Vec<u32>) {
        design.shuffle_into(self.seed, rows);
    }
}

/// Which selection a trial belongs to, and which features were live when it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) selection: u64,
    pub(crate) live: u64,
}

/// One model to fit and score. It holds feature numbers and seeds, never data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    index: usize,
    seed: u64,
    features: Vec<u32>,
    shadows: Vec<Shadow>,
    shares_one_shuffle: bool,
    pub(crate) origin: Origin,
    /// Whether its shadows' scores go into the pool that p-values come from.
    #[serde(default)]
    pub(crate) is_pooled: bool,
    #[serde(default)]
    wants_evidence: bool,
}

impl Trial {
    /// Its place in the run, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// A seed for the model, and for any rows that it draws. Every trial has its own.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The features not yet rejected, ascending.
    pub fn features(&self) -> &[u32] {
        &self.features
    }

    /// The shadows to fit beside them.
    pub fn shadows(&self) -> &[Shadow] {
        &self.shadows
    }

    /// Whether all shadows read the same rows, so that one call of [`Shadow::rows`] serves them all.
    pub fn shares_one_shuffle(&self) -> bool {
        self.shares_one_shuffle
    }

    /// Whether its scores should come [with the evidence](crate::Scores::with_evidence) from outside the model.
    pub fn wants_evidence(&self) -> bool {
        self.wants_evidence
    }
}

/// The features under test, from which trials are made.
#[derive(Debug, Clone)]
pub(crate) struct TestedFeatures {
    pub(crate) live: Vec<u32>,
    rejected: Vec<u32>,
    /// Whether trials still add to the pool of shadows' scores. No feature leaves while they do.
    pub(crate) is_pooling: bool,
    pub(crate) origin: Origin,
}

impl TestedFeatures {
    pub(crate) fn new(live: Vec<u32>, settings: &Settings) -> Self {
        // All that shapes a trial or its threshold. The trial limit must stay out, so that it can be raised.
        let shape = [
            digest(&live),
            settings.percentile().to_bits(),
            settings.min_shadows(live.len()) as u64,
            u64::from(settings.method().is_strict()),
            u64::from(settings.floor == Floor::DoubledToFive),
        ];
        let pooling =
            settings.method().pools_shadows().then(|| u64::from(settings.method().combines_evidence()));
        let selection = shape.into_iter().chain(pooling).fold(settings.seed(), derive_seed);
        let origin = Origin { selection, live: digest(&live) ^ u64::from(pooling.is_some()) };
        Self { live, rejected: Vec::new(), is_pooling: pooling.is_some(), origin }
    }

    pub(crate) fn tested(&self) -> usize {
        self.live.len() + self.rejected.len()
    }

    /// Lets the rejected features leave, which ends any pooling.
    pub(crate) fn remove(&mut self, is_rejected: impl Fn(u32) -> bool) {
        self.is_pooling = false;
        self.rejected.extend(self.live.extract_if(.., |feature| is_rejected(*feature)));
        self.rejected.sort();
        self.origin.live = digest(&self.live);
    }

    pub(crate) fn trial(&self, index: usize, settings: &Settings) -> Trial {
        let seed = |purpose: Purpose| derive_seed(derive_seed(settings.seed(), index as u64), purpose as u64);
        let shuffles = seed(Purpose::Shuffles);
        // Shadows under one shuffle keep the features' correlations. A narrow table needs several such sets.
        let shared_sets = match settings.rule(self.tested(), self.live.len()).shuffles() {
            Shuffles::Shared => 1,
            Shuffles::Separate if self.is_pooling => {
                settings.min_shadows(self.tested()).div_ceil(self.tested()).max(1)
            }
            Shuffles::Separate => 0,
        };
        let shadows = if shared_sets > 0 {
            let seeds = (0..shared_sets as u64)
                .map(|set| if set == 0 { shuffles } else { derive_seed(shuffles, set) });
            seeds.flat_map(|seed| self.all().into_iter().map(move |source| Shadow { source, seed })).collect()
        } else {
            let sources = self.sources(settings, &mut Random::new(seed(Purpose::Filling)));
            let shadow = |(source, position)| Shadow { source, seed: derive_seed(shuffles, position) };
            sources.into_iter().zip(0..).map(shadow).collect()
        };
        Trial {
            index,
            seed: seed(Purpose::Model),
            features: self.live.clone(),
            shadows,
            shares_one_shuffle: shared_sets == 1,
            origin: self.origin,
            is_pooled: self.is_pooling,
            wants_evidence: index == 0 && settings.method().combines_evidence(),
        }
    }

    /// Every live feature, then whatever reaches the floor.
    fn sources(&self, settings: &Settings, random: &mut Random) -> Vec<u32> {
        let floor = settings.min_shadows(self.tested());
        let mut sources = self.live.clone();
        let mut spare = self.rejected.clone();
        while sources.len() < floor {
            if settings.floor == Floor::DoubledToFive {
                sources.extend_from_within(..);
            } else {
                sources.extend_from_slice(random.choose(&mut spare, floor - sources.len()));
                if sources.len() < floor {
                    spare = self.all();
                }
            }
        }
        sources
    }

    /// The features that were not excluded, ascending.
    pub(crate) fn all(&self) -> Vec<u32> {
        let mut all = [self.live.as_slice(), &self.rejected].concat();
        all.sort();
        all
    }
}

fn digest(features: &[u32]) -> u64 {
    features.iter().map(|&feature| derive_seed(0, feature.into())).fold(0, u64::wrapping_add)
}
