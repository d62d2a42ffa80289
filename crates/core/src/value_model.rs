use std::error::Error;

use crate::{Ensemble, Link};

/// A fitted model whose trees read a table's own values. Those of a [`Fitted`](crate::Fitted) read codes.
pub trait ValueModel {
    /// The trees.
    fn ensemble(&self) -> &Ensemble;

    /// What the trees read for a feature, given its column of a numeric matrix. By default, the same.
    fn read_column(
        &self,
        _feature: usize,
        values: Vec<f64>,
    ) -> Result<Vec<f64>, Box<dyn Error + Send + Sync>> {
        Ok(values)
    }

    /// The scale of the trees' outputs, if the model knows it.
    fn link(&self) -> Option<Link>;

    /// The same model, with the scale of its outputs stated.
    fn with_link(&self, link: Link) -> impl ValueModel
    where
        Self: Sized,
    {
        Linked { model: self, link }
    }
}

struct Linked<'a, M> {
    model: &'a M,
    link: Link,
}

impl<M: ValueModel> ValueModel for Linked<'_, M> {
    fn ensemble(&self) -> &Ensemble {
        self.model.ensemble()
    }

    fn read_column(
        &self,
        feature: usize,
        values: Vec<f64>,
    ) -> Result<Vec<f64>, Box<dyn Error + Send + Sync>> {
        self.model.read_column(feature, values)
    }

    fn link(&self) -> Option<Link> {
        Some(self.link)
    }
}
