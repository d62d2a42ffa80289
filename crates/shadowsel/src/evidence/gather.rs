use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::Sums;

use super::scanner::{Scanner, Shares};
use crate::Error;

impl Scanner<'_> {
    /// Runs all scans on the rows at hand. The test of columns alone also takes in the sums of any `other_rows`.
    pub fn gather(&self, other_rows: Option<Sums>) -> Result<Vec<Evidence>, Error> {
        let remark = self.table.shape().rows.checked_sub(self.rows() + 1).map(|_| {
            let scans = if other_rows.is_some() { "Residuals and pairs were" } else { "The columns were" };
            format!("{scans} scanned in a random {} of the rows.", self.rows())
        });
        let scan = self.alone(other_rows)?;
        let alone = self.evidence((Kind::Alone, Shares::ALONE), &scan, std::iter::empty(), <[f64]>::to_vec);
        let alone = alone.with_remark(remark);
        let (residuals, pairs) =
            rayon::join(|| self.residuals(&alone, scan.observed()), || self.pairs(scan.observed()));
        Ok([alone].into_iter().chain(residuals?).chain(pairs?).collect())
    }
}
