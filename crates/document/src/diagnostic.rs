//! Errors and warnings that point into the text.

use std::fmt;

use glam::DVec2;
use miette::{
    LabeledSpan, MietteError, MietteSpanContents, Severity, SourceCode, SourceSpan, SpanContents,
};

use super::syntax::Span;

/// Reading stops after this many errors.
pub const MAX_DIAGNOSTICS: usize = 50;
/// Advice lists at most this many names.
const MAX_LISTED: usize = 50;

/// How much of a long line is shown on either side of the fault, in bytes.
const CONTEXT: usize = 100;

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    help: Option<String>,
    pub warning: bool,
    /// The fields and indices that lead to the value that it is about.
    pub steps: Vec<String>,
    /// The floor and the point of the plan that it is about.
    pub place: Option<(usize, DVec2)>,
    excerpt: Option<Box<Excerpt>>,
}

/// The part of a line that is shown with a diagnostic. Line and column count from 0.
#[derive(Clone, Debug)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    fn of(span: &Span) -> Option<Self> {
        let (source, range) = span.0.as_ref()?;
        let text = source.text.trim_end();
        let start = text.floor_char_boundary(range.start);
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |n| start + n);
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.ceil_char_boundary(line_end.min(start + CONTEXT));
        // A file's control characters must not reach the terminal.
        let tame = |part: &str| part.replace(char::is_control, " ");
        let end = text.ceil_char_boundary(range.end.clamp(start, to));
        let (before, marked) = (tame(&text[from..start]), tame(&text[start..end]));
        Some(Self {
            file: source.name.clone(),
            line: text[..start].matches('\n').count(),
            column: text[line_start..start].chars().count(),
            text: format!("{before}{marked}{} ", tame(&text[end..to])),
            marked: (before.len(), marked.len().max(1)).into(),
        })
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            self.text.as_bytes(),
            (0, self.text.len()).into(),
            self.line,
            self.column,
            1,
        )))
    }
}

impl Diagnostic {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self {
            message: message.into().replace(char::is_control, " "),
            help: None,
            warning: false,
            steps: Vec::new(),
            place: None,
            excerpt: Excerpt::of(span).map(Box::new),
        }
    }

    pub fn placeless(message: String) -> Self {
        Self::new(&Span::default(), message)
    }

    pub fn help(mut self, help: Option<impl Into<String>>) -> Self {
        self.help = help.map(Into::into);
        self
    }

    /// The line it points at, counting from 1.
    pub fn line(&self) -> usize {
        self.excerpt.as_ref().map_or(0, |excerpt| excerpt.line + 1)
    }

    /// One line, in the form `file:line:column: cause`.
    pub fn plain(&self) -> String {
        let place = self.excerpt.as_ref().map_or_else(String::new, |at| {
            format!("{}:{}:{}: ", at.file, at.line + 1, at.column + 1)
        });
        place + &self.told()
    }

    /// The cause and the advice, without the place.
    pub fn told(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn severity(&self) -> Option<Severity> {
        self.warning.then_some(Severity::Warning)
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&**self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::underline(self.excerpt.as_ref()?.marked);
        Some(Box::new(std::iter::once(label)))
    }
}

/// All that is wrong with a scene. It displays as one `file:line:column: cause` a line.
#[derive(Clone, Debug)]
pub struct SceneError(pub Vec<Diagnostic>);

impl From<Diagnostic> for SceneError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Diagnostic::plain).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for SceneError {}

impl miette::Diagnostic for SceneError {}

/// The known name that `found` most likely misspells.
pub fn closest<'a>(found: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let found = found.get(..found.floor_char_boundary(100))?.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&found, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Advice for a name that is not among those known.
pub fn suggest(found: &str, known: &[&str]) -> String {
    match closest(found, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none".into(),
        None if known.len() > MAX_LISTED => format!(
            "expected one of `{}` or {} others",
            known[..MAX_LISTED].join("`, `"),
            known.len() - MAX_LISTED
        ),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}
