//! A page's blocks of code, and the output that it shows for them.

/// In a block of output, this line stands for any number of others.
pub const ANY_LINES: &str = "...\n";

pub struct Block {
    pub code: String,
    /// The next block if that is fenced as `output`, and otherwise [`ANY_LINES`].
    pub shown: String,
}

/// The fenced blocks of a language, without the indent of their fences.
pub fn blocks(markdown: &str, language: &str) -> Vec<Block> {
    let (mut found, mut lines) = (Vec::<Block>::new(), markdown.lines());
    let mut follows_code = false;
    while let Some(line) = lines.next() {
        let Some(label) = line.trim().strip_prefix("```") else { continue };
        let indent = &line[..line.len() - line.trim_start().len()];
        let body = lines.by_ref().take_while(|line| line.trim() != "```");
        let body: String = body.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        let is_code = label.split(',').next() == Some(language);
        if is_code {
            found.push(Block { code: body, shown: ANY_LINES.to_owned() });
        } else if let Some(block) = found.last_mut().filter(|_| follows_code && label == "output") {
            block.shown = body;
        }
        follows_code = is_code;
    }
    found
}

/// Whether these are the lines that were printed, but for spaces at their ends.
pub fn is_shown(printed: &str, shown: &str) -> bool {
    fn matches(printed: &[&str], shown: &[&str]) -> bool {
        match shown {
            [] => printed.is_empty(),
            ["...", rest @ ..] if rest.first() == Some(&"...") => matches(printed, rest),
            ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(&printed[skipped..], rest)),
            [line, rest @ ..] => printed.first() == Some(line) && matches(&printed[1..], rest),
        }
    }
    let [printed, shown] = [printed, shown].map(|text| Vec::from_iter(text.lines().map(str::trim_end)));
    matches(&printed, &shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_found_by_language_and_take_the_output_that_follows() {
        let page = "```python\na\n```\n```sh\nls\n```\n```output\nno\n```\n\
                    1. step\n   ```python\n   if b:\n       c\n   ```\nprose\n```output\nyes\n```\n";
        let found = Vec::from_iter(blocks(page, "python").into_iter().map(|block| block.code + &block.shown));
        assert_eq!(found, ["a\n...\n", "if b:\n    c\nyes\n"]);
        assert!(blocks(page, "").is_empty());
    }

    #[test]
    fn only_dots_may_leave_out_lines() {
        for shown in ["a\nb\nc\n", "a\n...\n", "...\nb\n...\n", "a\n...\n...\nb\nc\n"] {
            assert!(is_shown("a\nb \nc\n", shown), "{shown}");
        }
        for shown in ["a\nc\n", "a\nb\n", "b\n...\n", "...\nc\n...\na\n", "a\nB\nc\n"] {
            assert!(!is_shown("a\nb \nc\n", shown), "{shown}");
        }
    }
}
