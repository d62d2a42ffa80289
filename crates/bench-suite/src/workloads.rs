//! Every kind of generated table, by name.

use shadowsel::forest::Random;

use crate::awkward::AWKWARD;
use crate::held_out::HELD_OUT;
use crate::studies::STUDIES;
use crate::synthetic::{Generator, Synthetic};
use crate::tidy::TIDY;
use crate::undeclared::UNDECLARED;

fn generators() -> impl Iterator<Item = &'static (&'static str, Generator)> {
    TIDY.iter().chain(AWKWARD).chain(STUDIES).chain(UNDECLARED).chain(HELD_OUT)
}

/// The names that [`workload`] knows.
pub fn workload_names() -> impl Iterator<Item = &'static str> {
    generators().map(|(name, _)| *name)
}

/// A table of the named kind.
pub fn workload(name: &str, seed: u64) -> Option<Synthetic> {
    generators().find(|(kind, _)| *kind == name).map(|(_, generate)| generate(&mut Random::new(seed)))
}
