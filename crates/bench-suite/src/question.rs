use shadowsel::{Column, DataBuilder};

/// What a study asks beyond "which columns matter for this target". By default, nothing.
#[derive(Debug, Clone, Default)]
pub struct Question {
    /// Whether each row's time ended in the event, if the target is a survival time.
    pub event: Option<Column>,
    /// Columns to adjust for, with their names. They are not among the table's features.
    pub covariates: Vec<(String, Column)>,
    /// The targets after the first, with their names.
    pub other_targets: Vec<(String, Column)>,
    /// The names of sets, and of their columns.
    pub sets: Vec<(String, Vec<String>)>,
}

impl Question {
    /// Tells a table of this question.
    pub fn declare(&self, mut data: DataBuilder) -> DataBuilder {
        for (name, values) in &self.covariates {
            data = data.features([shadowsel::BinnedColumn::new(name, values)]).adjust([name]);
        }
        data = self.event.iter().fold(data, |data, event| data.event("event", event.clone()));
        data = self.other_targets.iter().fold(data, |data, (name, values)| data.target(name, values.clone()));
        self.sets.iter().fold(data, |data, (name, columns)| data.set(name, columns))
    }

    /// The columns that it adds to a table, with their names.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &Column)> {
        let named =
            self.covariates.iter().chain(&self.other_targets).map(|(name, values)| (name.as_str(), values));
        named.chain(self.event.iter().map(|event| ("event", event)))
    }

    /// Whether it asks nothing more.
    pub fn is_plain(&self) -> bool {
        self.columns().next().is_none() && self.sets.is_empty()
    }
}
