//! Text to syntax tree. The `ron` crate's own reader keeps neither places nor comments.

use std::ops::Range;
use std::sync::Arc;

use super::diagnostic::{Diagnostic, MAX_DIAGNOSTICS};
use super::syntax::{Key, Kind, Node, Source, Span};

pub(super) const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 2_000_000;

/// Parses a text. An error that leaves the meaning plain, such as a missing comma, is added to
/// `errors`; any other ends the parse.
pub fn parse(name: &str, text: &str, errors: &mut Vec<Diagnostic>) -> Result<Node, Diagnostic> {
    let mut parser = Parser {
        source: Arc::new(Source { name: name.into(), text: text.into() }),
        text,
        at: 0,
        values: 0,
        errors,
    };
    let above = parser.comments()?;
    let mut root = parser.value(0)?;
    parser.eat(',');
    let below = parser.comments()?;
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("the end of the text"));
    }
    keep(&mut root, above, below);
    Ok(root)
}

fn keep(node: &mut Node, above: Vec<String>, beside: Vec<String>) {
    if !above.is_empty() || !beside.is_empty() {
        node.comments_mut().above.extend(above);
        node.comments_mut().beside.extend(beside);
    }
}

struct Parser<'a> {
    source: Arc<Source>,
    text: &'a str,
    at: usize,
    values: usize,
    errors: &'a mut Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len_utf8() } else { 0 };
        found
    }

    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += run.len();
        run
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span(Some((self.source.clone(), range)))
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.span(start..start + 1), message)
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let Some(found) = self.rest().chars().next() else {
            return self.error(self.at, format!("expected {wanted}, but the text ends"));
        };
        let message = format!("expected {wanted}, found `{}`", found.escape_debug());
        self.error(self.at, message).help(match found {
            '“' | '”' | '„' | '‘' | '’' | '\'' => {
                Some("write text in straight double quotes")
            }
            '−' | '–' => Some("write a minus sign as `-`"),
            '#' => Some("a comment starts with `//`"),
            '=' => Some("write a field as `name: value`"),
            _ => None,
        })
    }

    /// Skips space, and returns the comments in it, with an empty one for each blank line.
    fn comments(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut comments = Vec::new();
        loop {
            if self.eat_while(char::is_whitespace).matches('\n').count() > 1 {
                comments.push(String::new());
            }
            match self.comment()? {
                Some(comment) => comments.push(comment),
                None => return Ok(comments),
            }
        }
    }

    fn comment(&mut self) -> Result<Option<String>, Diagnostic> {
        let start = self.at;
        if self.rest().starts_with("//") {
            self.eat_while(|c| c != '\n');
        } else if self.rest().starts_with("#![") {
            // RON's extensions are always on, so the attribute that asks for them is only kept.
            self.eat_while(|c| c != ']');
            self.eat(']');
        } else if self.rest().starts_with("/*") {
            self.block_comment()?;
        }
        Ok((self.at > start).then(|| self.text[start..self.at].trim_end().into()))
    }

    fn block_comment(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        let mut depth = 0_usize;
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [] => return Err(self.error(start, "this comment is never closed")),
                _ => self.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let start = self.at;
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(self.error(start, format!("brackets nest more than {MAX_DEPTH} deep")));
        }
        if self.values > MAX_VALUES {
            return Err(self.error(start, format!("there are more than {MAX_VALUES} values")));
        }
        let mut node = if self.eat('[') {
            self.group(Kind::Square, ']', depth)?
        } else if self.eat('{') {
            self.group(Kind::Curly, '}', depth)?
        } else if let Some(text) = self.string()? {
            Node::leaf(Kind::Text, text)
        } else {
            self.word_or_round(depth)?
        };
        node.span = self.span(start..self.at);
        Ok(node)
    }

    fn word_or_round(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let word = self.eat_while(|c| c.is_alphanumeric() || "_.+-".contains(c));
        let end = self.at;
        self.eat_while(|c| c == ' ' || c == '\t');
        if self.eat('(') {
            let mut node = self.group(Kind::Round, ')', depth)?;
            node.word = word.into();
            return Ok(node);
        }
        self.at = end;
        if word.is_empty() {
            return Err(self.unexpected("a value"));
        }
        Ok(Node::leaf(Kind::Word, word))
    }

    fn string(&mut self) -> Result<Option<String>, Diagnostic> {
        let (start, rest) = (self.at, self.rest());
        let raw = rest.strip_prefix('r');
        let opened = raw.map_or(rest, |raw| raw.trim_start_matches('#'));
        let Some(body) = opened.strip_prefix('"') else {
            return Ok(None);
        };
        let closing = format!("\"{}", "#".repeat(raw.map_or(0, |raw| raw.len() - opened.len())));
        let mut escaped = false;
        let length = match raw {
            Some(_) => body.find(&closing),
            None => body.find(|c| {
                let ends = c == '"' && !escaped;
                escaped = c == '\\' && !escaped;
                ends
            }),
        };
        let length = length.ok_or_else(|| self.error(start, "this text is never closed"))?;
        self.at += rest.len() - body.len() + length + closing.len();
        if raw.is_some() || !body[..length].contains('\\') {
            return Ok(Some(body[..length].into()));
        }
        ron::from_str(&self.text[start..self.at]).map(Some).map_err(|_| {
            Diagnostic::new(&self.span(start..self.at), "this text holds an unknown `\\` escape")
                .help(Some("write a backslash as `\\\\`, and a path with `/`"))
        })
    }

    fn group(&mut self, kind: Kind, closing: char, depth: usize) -> Result<Node, Diagnostic> {
        let opened = self.at - 1;
        let mut group = Node::leaf(kind, "");
        let mut above = self.comments()?;
        let mut missing_comma = None;
        while !self.eat(closing) {
            if self.rest().is_empty() || self.rest().starts_with([')', ']', '}']) {
                let bracket = self.error(opened, "");
                let help = format!("the bracket on line {} is still open", bracket.line());
                return Err(self.unexpected(&format!("`{closing}`")).help(Some(help)));
            }
            let mut item = self.item(kind, depth, &mut above)?;
            if let Some(last) = missing_comma.filter(|_| self.errors.len() < MAX_DIAGNOSTICS) {
                self.errors.push(self.error(last, "a comma is missing after this"));
            }
            let end = self.at;
            let mut beside = self.comments_on_this_line()?;
            let mut below = self.comments()?;
            missing_comma = (!self.eat(',')).then_some(end - 1);
            beside.extend(self.comments_on_this_line()?);
            below.extend(self.comments()?);
            keep(&mut item, std::mem::replace(&mut above, below), beside);
            group.items.push(item);
        }
        if above.iter().any(|comment| !comment.is_empty()) {
            group.comments_mut().inside = above;
        }
        Ok(group)
    }

    fn comments_on_this_line(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut comments = Vec::new();
        loop {
            self.eat_while(|c| c.is_whitespace() && c != '\n');
            match self.comment()? {
                Some(comment) => comments.push(comment),
                None => return Ok(comments),
            }
        }
    }

    fn item(
        &mut self,
        within: Kind,
        depth: usize,
        above: &mut Vec<String>,
    ) -> Result<Node, Diagnostic> {
        let first = self.value(depth + 1)?;
        let end = self.at;
        let between = self.comments()?;
        if first.is_group() || !self.eat(':') {
            if within == Kind::Curly {
                return Err(self.unexpected("`:`"));
            }
            self.at = end;
            return Ok(first);
        }
        if within == Kind::Square {
            return Err(Diagnostic::new(&first.span, "a field cannot stand in a list")
                .help(Some("put an item's fields in `( )`, or close the list with `]`")));
        }
        above.extend(between);
        above.extend(self.comments()?);
        let mut value = self.value(depth + 1)?;
        value.key =
            Some(Key { name: first.word, quoted: first.kind == Kind::Text, span: first.span });
        Ok(value)
    }
}
