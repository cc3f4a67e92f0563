//! A program's text, positions in it, and the errors that point at them.

/// Something wrong at a byte offset.
pub struct Mistake {
    at: usize,
    message: String,
}

impl Mistake {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { at, message }
    }
}

/// Why a text is no program. It displays as `line:column: cause` above an excerpt.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{line}:{column}: {message}\n{excerpt}")]
pub struct ParseError {
    line: usize,
    column: usize,
    message: String,
    excerpt: String,
}

#[derive(Debug, Clone, Default)]
pub struct Source {
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Self { text, line_starts }
    }

    pub fn line(&self, at: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= at)
    }

    pub fn column(&self, at: usize) -> usize {
        let start = self.line_starts[self.line(at) - 1];
        self.text[start..at].chars().count() + 1
    }

    pub fn explain(&self, Mistake { at, message }: Mistake) -> ParseError {
        let (line, column) = (self.line(at), self.column(at));
        let skipped = column.saturating_sub(80);
        let shown: String = (self.text[self.line_starts[line - 1]..].chars())
            .take_while(|&c| c != '\n')
            .skip(skipped)
            .take(120)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let excerpt = format!("  {shown}\n  {:>1$}", "^", column - skipped);
        ParseError { line, column, message, excerpt }
    }
}
