/// The items `0..n`, sorted into parts by a label. Parts are numbered in the order in which their
/// labels first appear, so that the labels' values change no draw. No part is empty.
#[derive(Debug, Clone)]
pub(crate) struct Partition {
    part_of: Vec<u32>,
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Partition {
    pub(crate) fn by<Label: Eq + std::hash::Hash>(labels: impl Iterator<Item = Label>) -> Self {
        let mut numbers = std::collections::HashMap::new();
        let number = |label| {
            let next = numbers.len() as u32;
            *numbers.entry(label).or_insert(next)
        };
        let part_of = labels.map(number).collect();
        Self::of_numbered(part_of, numbers.len())
    }

    /// The same, and quicker where the labels are small numbers, as they usually are.
    pub(crate) fn by_number(labels: &[u32]) -> Self {
        let span = labels.iter().max().map_or(0, |&highest| highest as usize + 1);
        if span > labels.len() {
            return Self::by(labels.iter());
        }
        let (mut numbers, mut parts) = (vec![None; span], 0);
        let mut next = || {
            parts += 1;
            parts - 1
        };
        let part_of =
            labels.iter().map(|&label| *numbers[label as usize].get_or_insert_with(&mut next)).collect();
        Self::of_numbered(part_of, parts as usize)
    }

    fn of_numbered(part_of: Vec<u32>, parts: usize) -> Self {
        let mut starts = vec![0; parts + 1];
        for &part in &part_of {
            starts[part as usize + 1] += 1;
        }
        for part in 0..parts {
            starts[part + 1] += starts[part];
        }
        let mut next = starts.clone();
        let mut members = vec![0; part_of.len()];
        for (item, &part) in part_of.iter().enumerate() {
            members[next[part as usize] as usize] = item as u32;
            next[part as usize] += 1;
        }
        Self { part_of, starts, members }
    }

    /// One part that holds every item.
    pub(crate) fn whole(items: usize) -> Self {
        let starts = if items == 0 { vec![0] } else { vec![0, items as u32] };
        Self { part_of: vec![0; items], starts, members: (0..items as u32).collect() }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn part_of(&self, item: u32) -> usize {
        self.part_of[item as usize] as usize
    }

    pub(crate) fn parts_by_item(&self) -> Vec<usize> {
        self.part_of.iter().map(|&part| part as usize).collect()
    }

    /// The part's items, ascending.
    pub(crate) fn members(&self, part: usize) -> &[u32] {
        &self.members[self.starts[part] as usize..self.starts[part + 1] as usize]
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|part| self.members(part))
    }

    pub(crate) fn subset(&self, items: &[u32]) -> Self {
        let (mut renumbered, mut parts) = (vec![None; self.len()], 0);
        let number = |&item: &u32| {
            *renumbered[self.part_of(item)].get_or_insert_with(|| {
                parts += 1;
                parts - 1
            })
        };
        let part_of = items.iter().map(number).collect();
        Self::of_numbered(part_of, parts as usize)
    }
}
