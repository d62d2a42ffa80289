//! What R's survival package makes of some random times. `tests/fixtures/survival.R` wrote them.

#[derive(serde::Deserialize)]
pub(crate) struct Case {
    pub times: Vec<f64>,
    pub events: Vec<bool>,
    pub entries: Option<Vec<f64>>,
    pub log_risks: Vec<f64>,
    pub weights: Vec<f64>,
    pub strata: Vec<usize>,
    pub martingale: Vec<f64>,
    pub concordance: f64,
}

pub(crate) fn cases() -> Vec<Case> {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../tests/fixtures/survival.json")).unwrap();
    assert_eq!(cases.len(), 5);
    cases
}
