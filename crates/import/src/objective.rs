use shadowsel_core::Objective;

/// What a loss of XGBoost, LightGBM or CatBoost makes of so many outputs. Several outputs of a loss for two classes
/// are separate targets, and no softmax.
pub(crate) fn of_loss(loss: &str, outputs: usize) -> Option<Objective> {
    const LOGISTIC: [&str; 7] = [
        "binary:logistic",
        "binary:logitraw",
        "reg:logistic",
        "binary sigmoid:1",
        "cross_entropy",
        "Logloss",
        "CrossEntropy",
    ];
    match loss {
        _ if LOGISTIC.contains(&loss) => (outputs == 1).then_some(Objective::Logits),
        "multi:softmax" | "multi:softprob" | "MultiClass" => (outputs > 1).then_some(Objective::Logits),
        _ if loss.starts_with("multiclass num_class:") => (outputs > 1).then_some(Objective::Logits),
        "reg:linear" | "reg:squarederror" | "regression" | "RMSE" | "MultiRMSE" => {
            Some(Objective::SquaredError)
        }
        _ => None,
    }
}
