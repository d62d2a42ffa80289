//! The command line that reproduces a run.

use serde_json::{Value, json};

use crate::Results;
use crate::stored::by_key;
use crate::text::is_unsafe;

impl Results {
    /// The command that reproduces the run, quoted for bash and zsh. `FILE` stands for the table, and
    /// `SETS` for the file of sets.
    pub fn command(&self) -> String {
        let roles = [
            ("target", json!(self.target_names())),
            ("event", json!(self.event.as_ref().map(|event| &event.column))),
            ("event-value", json!(self.event.as_ref().map(|event| &event.value))),
            ("adjust", json!(self.adjusted_for)),
            ("keep", json!(self.merely_kept())),
            ("sets", json!(self.has_sets().then_some("SETS"))),
            ("id", json!(self.id)),
            ("weights", json!(self.weights)),
            ("groups", json!(self.groups)),
            ("strata", json!(self.strata)),
        ];
        let roles = roles.iter().filter(|(flag, _)| !self.settings.contains_key(*flag));
        let settings = by_key(&self.settings);
        let mut command = String::from("shadowsel select FILE");
        for (flag, value) in roles.map(|(flag, value)| (*flag, value)).chain(settings) {
            push_flag(&mut command, &shell_word(&format!("--{flag}")), value);
        }
        command
    }
}

fn push_flag(command: &mut String, flag: &str, value: &Value) {
    let text = match value {
        Value::Null | Value::Bool(false) => return,
        Value::Bool(true) => return command.extend([" ", flag]),
        Value::Array(items) => return items.iter().for_each(|item| push_flag(command, flag, item)),
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").into(),
    };
    // Apart from its flag, a value with a dash in front would be read as another flag.
    let joint = if text.starts_with('-') { "=" } else { " " };
    command.extend([" ", flag, joint, &shell_word(&text)]);
}

fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "-_.,/:".contains(letter)) {
        return text.into();
    }
    let mut word = String::from("'");
    for letter in text.chars() {
        if letter == '\'' {
            word.push_str(r"'\''");
        } else if is_unsafe(letter) {
            let bytes: String = letter.to_string().bytes().map(|byte| format!(r"\x{byte:02x}")).collect();
            word.push_str(&format!("'$'{bytes}''"));
        } else {
            word.push(letter);
        }
    }
    word + "'"
}
