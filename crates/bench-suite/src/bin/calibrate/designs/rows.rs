//! The groups and strata of a random design, and noise that follows them.

use std::f64::consts::TAU;

use shadowsel::forest::Random;
use shadowsel_bench_suite::normal;

use super::factors::Levels;

pub struct Rows {
    /// Each row's group. A group's rows are neighbours, in the order of its visits.
    pub groups: Vec<usize>,
    visits: Vec<usize>,
    /// The columns whose combinations are the strata.
    pub strata: Vec<Vec<usize>>,
    within_groups: &'static str,
}

impl Rows {
    pub fn draw(rows: usize, levels: &Levels, random: &mut Random) -> Self {
        let (mut groups, mut visits) = (Vec::new(), Vec::new());
        for group in 0..rows {
            let size = match levels.of("groups") {
                "none" => 1,
                "pairs" => 2,
                "balanced" => 6,
                "unequal" => 25_f64.powf(random.unit()) as usize,
                _ => rows.div_ceil(12),
            };
            for visit in 0..size.min(rows - groups.len()) {
                groups.push(group);
                visits.push(visit);
            }
        }
        let each = |stratum: &dyn Fn(usize) -> usize| Vec::from_iter((0..rows).map(stratum));
        let (sites, periods) =
            (each(&|row| groups[row] % 3), each(&|row| (visits[row] + groups[row] / 3) % 5));
        let strata = match levels.of("strata") {
            "none" => Vec::new(),
            "of four rows" => vec![each(&|row| row % rows.div_ceil(4))],
            "around groups" => vec![sites],
            "across groups" => vec![periods],
            "within groups" if levels.of("groups") == "none" => vec![each(&|row| row / 2)],
            "within groups" => vec![each(&|row| 2 * groups[row] + usize::from(visits[row] >= 3))],
            _ => vec![sites, periods],
        };
        Self { groups, visits, strata, within_groups: levels.of("within groups") }
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// A normal number for each label, in each row that has it.
    pub fn by_label(labels: &[usize], random: &mut Random) -> Vec<f64> {
        let values: Vec<f64> = (0..=*labels.iter().max().unwrap_or(&0)).map(|_| normal(random)).collect();
        labels.iter().map(|&label| values[label]).collect()
    }

    pub fn stratum_effects(&self, random: &mut Random) -> Vec<f64> {
        let effects: Vec<Vec<f64>> =
            self.strata.iter().map(|labels| Self::by_label(labels, random)).collect();
        (0..self.len()).map(|row| effects.iter().map(|effects| effects[row]).sum()).collect()
    }

    /// Standard normal noise, which depends on the rest of its group. Every visit has the same distribution, since
    /// two columns that both changed with the visits would truly be related.
    pub fn noise(&self, random: &mut Random) -> Vec<f64> {
        let [first, second] = [(); 2].map(|()| Self::by_label(&self.groups, random));
        let mut noise: Vec<f64> = Vec::new();
        for (row, &visit) in self.visits.iter().enumerate() {
            let (angle, fresh) = (TAU * visit as f64 / 10.0, normal(random));
            noise.push(match self.within_groups {
                "waves" => 0.8 * (first[row] * angle.cos() + second[row] * angle.sin()) + 0.6 * fresh,
                "memory" if visit > 0 => 0.8 * noise[row - 1] + 0.6 * fresh,
                "memory" => fresh,
                _ => 0.8 * first[row] + 0.6 * fresh,
            });
        }
        noise
    }

    /// A treatment that every group gets in the same order.
    pub fn alternating(&self) -> Vec<f64> {
        self.visits.iter().map(|visit| (visit % 2) as f64).collect()
    }
}
