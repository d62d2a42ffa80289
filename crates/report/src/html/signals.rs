//! The signals, each as a bar of its strength beside its columns.

use super::parts::{chips, note, plain_table};
use crate::markup::{element, escaped};
use crate::number::count;
use crate::{Signal, signal};

const NAMED: usize = 60;
/// The decades of a p-value that fill a bar.
const DECADES: f64 = 16.0;

pub(super) fn section(signals: &[Signal]) -> String {
    let heading = element("p", &signal::heading(signals));
    if signals.is_empty() {
        return heading;
    }
    let row = |signal: &Signal| {
        let width = 100.0 * (-signal.p_value.log10() / DECADES).clamp(0.0, 1.0);
        let more = (signal.stand_ins.len() > NAMED)
            .then(|| format!("and {} more", count(signal.stand_ins.len() - NAMED)));
        vec![
            format!(
                "<b>{}</b>{}{}",
                chips([&signal.lead].into_iter()),
                chips(signal.stand_ins.iter().take(NAMED)),
                more.unwrap_or_default()
            ),
            signal.verdict().to_owned(),
            format!(
                "<div class=\"strength\" style=\"width:{width:.0}%\"></div>{}",
                escaped(&signal.p_value_text())
            ),
        ]
    };
    let key = format!(
        "A lead is in bold, and the data cannot tell the columns beside it from it. {}",
        signal::CAVEAT
    );
    heading
        + &plain_table(&["columns", "verdict", "strength and p-value"], signals.iter().map(row))
        + &note(&key)
}
