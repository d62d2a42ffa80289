//! The Madelon table that the other experiments use.

use anyhow::Result;
use shadowsel::report::BoxPlot;

use crate::measure::{accepted, beyond, counts, timed};
use crate::page::{Block, Section, row};
use crate::setting::Setting;

pub fn run(setting: &Setting) -> Result<Section> {
    let mut section = Section::new("Madelon");
    section.extra_text(if setting.is_real_madelon {
        "This run used the real table. Its relevant columns are the 20 that Kursa and Rudnicki (2010) confirmed."
    } else {
        "This run generated Madelon by Guyon's recipe: 32 clusters on the corners of a 5-cube, dealt into two classes. \
         The 5 coordinates and 15 linear combinations of them are relevant, and the other columns are probes of noise."
    });
    let (table, data) = (&setting.madelon, setting.madelon.data()?);
    let mut rows = vec![row![
        "Settings",
        "Rows × columns",
        "Relevant accepted",
        "Probes accepted",
        "Tentative",
        "Trials",
        "Seconds"
    ]];
    let mut plots = Vec::new();
    for (way, selector) in setting.all_ways() {
        let (results, seconds) = timed(|| selector.select(&data))?;
        let ([all, tentative, _], probes) =
            (counts(&results), beyond(&accepted(&results), &table.relevant).len());
        rows.push(row![
            way,
            format!("{} × {}", table.rows(), table.names.len()),
            format!("{} of {}", all - probes, table.relevant.len()),
            probes,
            tentative,
            results.trials,
            format!("{seconds:.2}"),
        ]);
        let (stem, caption) = (format!("madelon-{way}"), format!("Madelon, {way}"));
        plots.push(Block::Figure { stem, caption, svg: BoxPlot::new(&results).to_svg() });
    }
    section.extra_table("madelon", rows);
    plots.into_iter().for_each(|plot| section.extra(plot));
    Ok(section)
}
