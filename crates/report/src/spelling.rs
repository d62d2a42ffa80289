//! How sentences name the options of a selection, which each front end spells in its own way.

/// An option as a sentence refers to it. Its name is its key in [`Results::settings`](crate::Results::settings).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mention<'a> {
    /// The option itself, such as `min-leaf`.
    Option(&'a str),
    /// A switch that is turned on, such as `strict`.
    Switch(&'a str),
    /// An option with a word for its value, such as `task` and `regression`.
    Choice(&'a str, &'a str),
    /// The way to get the result as `csv` or as `json`.
    Format(&'a str),
}

/// A front end's way to write a [`Mention`]. The default is the command line's.
#[derive(Debug, Clone, Copy)]
pub struct Spelling(fn(Mention) -> String);

impl Spelling {
    /// Spells with this function.
    pub const fn new(spell: fn(Mention) -> String) -> Self {
        Self(spell)
    }

    /// What a user of the front end would type.
    pub fn of(self, mention: Mention) -> String {
        self.0(mention)
    }

    /// A stored sentence, whose flags are the command line's.
    pub(crate) fn respelled(self, sentence: &str) -> String {
        let word = |word: &str| match word.strip_prefix("--") {
            Some(flag) if flag.chars().all(|it| it.is_ascii_lowercase()) => self.of(Mention::Option(flag)),
            _ => word.to_owned(),
        };
        Vec::from_iter(sentence.split(' ').map(word)).join(" ")
    }
}

impl Default for Spelling {
    fn default() -> Self {
        Self(|mention| match mention {
            Mention::Option(name) | Mention::Switch(name) => format!("--{name}"),
            Mention::Choice(name, word) => format!("--{name} {word}"),
            Mention::Format(format) => format!("--format {format}"),
        })
    }
}

/// Results that differ only in their spelling say the same thing.
impl PartialEq for Spelling {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
